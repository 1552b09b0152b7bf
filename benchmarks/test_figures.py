"""Published figures on the full word lists, too slow for `make test`. `make figures` runs these."""

from pathlib import Path
from typing import Any

import pytest

import arena

RESULTS = Path(__file__).resolve().parent.parent / "results"


@pytest.mark.parametrize(
    ("name", "mean", "lost"), [("random", 4.056, 42), ("random-filter", 4.574, 165)]
)
def test_the_random_strategies_have_their_published_long_run_figures(
    name: str, mean: float, lost: int
) -> None:
    [row] = arena.run(name, rounds=30).rows
    assert row["chance"] == "seeded"
    assert row["ci95"] is not None
    assert row["mean"] == pytest.approx(mean, abs=1.5 * row["ci95"])
    assert row["lost"] == pytest.approx(lost, rel=0.2)


def test_optimal_finds_and_proves_the_optimum_of_hard_mode() -> None:
    [row] = arena.run("optimal", hard=True).rows
    assert row["opener"] == "salet"
    assert row["total"] == 8097
    assert row["lost"] == 0
    assert row["notes"] == {}


@pytest.mark.parametrize(
    ("rules", "totals"),
    [
        ({}, {"reast": 7896, "crate": 7899, "slate": 7899}),
        ({}, {"trace": 7899, "crane": 7902, "carle": 7909}),
        ({"words": "classic"}, {"reast": 7923, "crate": 7926, "trace": 7926}),
        ({"words": "classic"}, {"slate": 7928, "adieu": 8370}),
        ({"strict": True}, {"least": 8111, "reast": 8115, "tarse": 8128}),
    ],
)
def test_solve_proves_the_published_totals_of_openers(
    rules: dict[str, Any], totals: dict[str, int]
) -> None:
    turn = arena.start(**rules)
    for opener, total in totals.items():
        assert arena.solve(turn.only([opener])) == arena.Solution(opener, total, 0, True)


def test_the_best_fixed_pair_has_selbys_total_and_is_found_from_its_first_word() -> None:
    lists: dict[str, Any] = {"answers": "nyt", "guesses": "classic"}
    [row] = arena.run("optimal:opener=parse,clint", **lists).rows
    assert row["total"] == 8302

    [best] = arena.openers(after="parse", top=1, **lists)["openers"]
    assert best["word"] == "clint"
    assert best["total"] == 8302


@pytest.mark.parametrize("rules", [{"hard": True}, {"words": "classic", "strict": True}], ids=str)
def test_likely_loses_no_listed_word_where_clues_bind(rules: dict[str, Any]) -> None:
    assert arena.run("likely", **rules).rows[0]["lost"] == 0


@pytest.mark.parametrize("name", ["nyt-hard", "nyt-strict", "classic", "classic-hard", "played"])
def test_a_published_table_matches_its_verified_result(name: str) -> None:
    table = arena.load(RESULTS / f"{name}.json.gz").render("markdown")
    assert table == (RESULTS / f"{name}.md").read_text("utf-8")


@pytest.mark.parametrize(
    ("name", "games", "total"),
    [("primel", 8363, 28858), ("all-words", 12972, 52762), ("all-words-hard", 12972, 58715)],
)
def test_a_published_record_is_verified(name: str, games: int, total: int) -> None:
    [row] = arena.load(RESULTS / f"{name}.json.gz").rows
    assert row["games"] == games
    assert row["total"] == total
    assert row["lost"] == 0
    assert row["consistent"] is True
