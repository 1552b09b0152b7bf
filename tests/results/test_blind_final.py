"""A final on a private list: its intervals, its ranges of ranks, and a board without its games."""

import random
import re
from pathlib import Path

import pytest
from msgspec.structs import replace
from support import WORDS

import arena
from arena.game.games import PlayedGame
from arena.library.result import data_of
from arena.lists import shipped
from arena.results.data import Round
from arena.results.standings import standings

USUAL, BETTER = [0, 4, 38, 45, 10, 2, 1], [0, 10, 60, 28, 2, 0, 0]
OFTEN_LOST = [0, 3, 20, 30, 20, 12, 15]
FORMATS = ["table", "markdown", "csv", "json", "latex", "html"]


@pytest.fixture(scope="module")
def final():
    """The ranges of entrants whose scores are drawn with these weights, on 100 secrets."""
    data = data_of(arena.run("frequency", secrets=shipped.answers("nyt")[:100], jobs=0))
    chance, [model] = random.Random(0), data.entrants

    def entrant(name, weights):
        scores = chance.choices(range(1, 8), weights, k=100)
        games = (
            PlayedGame(secret, (*["zzzzz"] * (score - 1), secret)[:6])
            for secret, score in zip(data.challenge.secrets, scores, strict=True)
        )
        return replace(model, name=name, rounds=(Round(tuple(games), 0),))

    def play(*field):
        entrants = tuple(entrant(f"{n:02}", weights) for n, weights in enumerate(field))
        rows = sorted(standings(replace(data, entrants=entrants)), key=lambda r: r["strategy"])
        assert all(row["rank_range"][0] <= row["rank"] <= row["rank_range"][1] for row in rows)
        return [row["rank_range"] for row in rows]

    return play


@pytest.mark.parametrize(("size", "finals"), [(2, 1500), (8, 200)])
@pytest.mark.parametrize("weights", [USUAL, OFTEN_LOST])
def test_the_ranges_of_equal_entrants_overlap(final, size, finals, weights):
    fields = [final(*[weights] * size) for _ in range(finals)]
    overlapping = sum(max(best for best, _ in f) <= min(worst for _, worst in f) for f in fields)
    assert overlapping / finals >= 0.94


def test_a_clearly_better_entrant_stands_alone(final):
    fields = [final(BETTER, USUAL, USUAL, USUAL) for _ in range(100)]
    assert sum(f[0] == [1, 1] and all(best > 1 for best, _ in f[1:]) for f in fields) >= 95


def test_exact_scores_leave_no_doubt():
    result = arena.run(
        "entropy", "frequency", {"twin": "frequency"}, answers=shipped.answers("nyt")[::5]
    )
    assert [row["rank_range"] for row in result.rows] == [[1, 1], [2, 2], [2, 2]]
    assert "range" not in result.render()


@pytest.mark.parametrize("form", FORMATS)
def test_every_form_shows_the_range(form):
    result = arena.run("entropy", "most-parts", answers=WORDS, secrets=WORDS[:9])
    assert [row["rank_range"] for row in result.rows] == [[1, 2], [1, 2]]
    assert re.search(r"\b1(-|\{-\}| to |,\s+)2\b", result.render(form))
    assert "1-2" in result._repr_html_()


def test_a_private_list_has_intervals_and_no_exact_verdict():
    options = {"answers": WORDS, "secrets": WORDS[:30]}
    assert arena.run("frequency", **options).rows[0]["sample_ci95"] > 0
    found = arena.versus("entropy", "frequency", **options)
    assert (found["sample_ci95"] > 0, "exact" in found["verdict"]) == (True, False)


@pytest.mark.parametrize("form", FORMATS)
def test_a_board_without_games_quotes_no_secret_and_no_guess(cli, plugin, form):
    words = [f"qx{a}{b}j" for a in "zvkw" for b in "zvkw"]
    Path("words.txt").write_text("\n".join(words))
    Path("final.txt").write_text("\n".join(words[::2]))
    telling = "raise ValueError(turn.candidates)"
    entrants = [
        plugin("fails", f"if turn.history: {telling}\nreturn turn.candidates[0]"),
        plugin("forfeits", f"turn = yield turn.candidates[0]\n{telling}"),
        plugin("notes", "turn.note(**{turn.candidates[0]: 1})\nreturn turn.candidates[0]"),
        plugin("broken", top="import nothing"),
    ]
    cli(
        "run",
        *entrants,
        "-j0",
        "--answers",
        "words.txt",
        "--secrets",
        "final.txt",
        "--save",
        "r.json",
    )
    assert "qx" in cli("leaderboard", "r.json", "--format", form).out
    shown = cli("leaderboard", "r.json", "--format", form, "--no-games").out
    assert ("qx" in shown.lower(), "It could not be loaded" in shown) == (False, True)
    assert form != "html" or '"games":null' in shown
