"""A final on a private list: its intervals, its ranges of ranks, and a board without its games."""

import csv
import random
import re
from pathlib import Path

import pytest
from made_up_rounds import round_with_scores
from msgspec.structs import replace
from support import WORDS, first_candidate

import arena
from arena.library.result import data_of
from arena.lists import shipped
from arena.results.standings import standings

FORMATS = ["table", "markdown", "csv", "json", "latex", "html"]

# Kinds of entrant: how likely each is to score 1, 2, ... 6, and to lose.
TYPICAL = [0, 4, 38, 45, 10, 2, 1]
BETTER = [0, 10, 60, 28, 2, 0, 0]
OFTEN_LOSES = [0, 3, 20, 30, 20, 12, 15]


@pytest.fixture(scope="module")
def play_final():
    """A function that makes up a final on 100 secrets, and returns each entrant's range of ranks.

    It takes a list of weights for each entrant, by which that entrant's scores are drawn.
    """
    data = data_of(arena.run("frequency", secrets=shipped.answers("nyt")[:100], jobs=0))
    [template] = data.entrants
    rng = random.Random(0)

    def play(*weights_by_entrant):
        entrants = []
        for number, weights in enumerate(weights_by_entrant):
            scores = rng.choices(range(1, 8), weights, k=100)
            played = round_with_scores(data.challenge.secrets, scores)
            entrants.append(replace(template, name=f"{number:02}", rounds=(played,)))

        rows = standings(replace(data, entrants=tuple(entrants)))
        rows.sort(key=lambda row: row["strategy"])
        for row in rows:
            best, worst = row["rank_range"]
            assert best <= row["rank"] <= worst
        return [row["rank_range"] for row in rows]

    return play


@pytest.mark.parametrize(("entrant_count", "finals"), [(2, 1500), (8, 200)])
@pytest.mark.parametrize("weights", [TYPICAL, OFTEN_LOSES])
def test_the_ranges_of_equal_entrants_overlap(play_final, entrant_count, finals, weights):
    overlapping = 0
    for _ in range(finals):
        ranges = play_final(*[weights] * entrant_count)
        best_ranks, worst_ranks = zip(*ranges, strict=True)
        if max(best_ranks) <= min(worst_ranks):
            overlapping += 1
    assert overlapping / finals >= 0.94


def test_a_clearly_better_entrant_is_alone_in_first_place(play_final):
    times_alone = 0
    for _ in range(100):
        better, *others = play_final(BETTER, TYPICAL, TYPICAL, TYPICAL)
        if better == [1, 1] and all(best > 1 for best, _ in others):
            times_alone += 1
    assert times_alone >= 95


def test_exact_scores_leave_no_rank_in_doubt():
    answers = shipped.answers("nyt")[::5]
    result = arena.run("entropy", "frequency", {"twin": "frequency"}, answers=answers)
    assert [row["rank_range"] for row in result.rows] == [[1, 1], [2, 2], [2, 2]]
    assert "range" not in result.render()


@pytest.mark.parametrize("form", FORMATS)
def test_every_format_shows_a_range_of_ranks(form):
    result = arena.run("entropy", "most-parts", answers=WORDS, secrets=WORDS[:9])
    # 1-2 in most formats, 1{-}2 in LaTeX, 1 to 2 in CSV, and 1, 2 in JSON.
    one_to_two = re.compile(r"\b1(-|\{-\}| to |,\s+)2\b")

    assert [row["rank_range"] for row in result.rows] == [[1, 2], [1, 2]]
    assert one_to_two.search(result.render(form))
    assert "1-2" in result._repr_html_()


def test_a_private_list_has_intervals_and_no_exact_verdict():
    options = {"answers": WORDS, "secrets": WORDS[:30]}
    assert arena.run("frequency", **options).rows[0]["sample_ci95"] > 0

    comparison = arena.versus("entropy", "frequency", **options)
    assert comparison["sample_ci95"] > 0
    assert "exact" not in comparison["verdict"]


def test_two_copies_are_said_to_have_played_the_same_games():
    options = {"answers": WORDS, "secrets": WORDS[:30]}
    for name in ("frequency", "random"):
        comparison = arena.versus({"one": name}, {"other": name}, **options)
        assert comparison["verdict"] == "They played the same games, guess for guess."


@pytest.mark.parametrize("form", FORMATS)
def test_a_board_without_games_does_not_show_that_an_opener_was_a_secret(form):
    result = arena.run(first_candidate, answers=WORDS, secrets=WORDS[:9])
    assert result.rows[0]["distribution"][0] == 1

    board = result.render(form, no_games=True)
    for giveaway in ("won in 1", "▁", "█", '"distribution": ['):
        assert giveaway not in board
    if form == "csv":
        assert next(csv.DictReader(board.splitlines()))["won_in_1"] == ""
    elif form != "json":
        assert "The games are withheld" in board


@pytest.mark.parametrize("form", FORMATS)
def test_a_board_without_games_quotes_no_secret_and_no_guess(cli, plugin, form):
    # Every word begins with "qx", which nothing else on a board has.
    words = [f"qx{third}{fourth}j" for third in "zvkw" for fourth in "zvkw"]
    Path("words.txt").write_text("\n".join(words))
    Path("final.txt").write_text("\n".join(words[::2]))
    leak = "raise ValueError(turn.candidates)"
    entrants = [
        plugin("fails", f"if turn.history: {leak}\nreturn turn.candidates[0]"),
        plugin("forfeits", f"turn = yield turn.candidates[0]\n{leak}"),
        plugin("notes", "turn.note(**{turn.candidates[0]: 1})\nreturn turn.candidates[0]"),
        plugin("broken", top="import nothing"),
    ]
    lists = ["--answers", "words.txt", "--secrets", "final.txt"]
    cli("run", *entrants, "-j0", *lists, "--save", "r.json")

    with_games = cli("leaderboard", "r.json", "--format", form).out
    without_games = cli("leaderboard", "r.json", "--format", form, "--no-games").out

    assert "qx" in with_games
    assert "qx" not in without_games.lower()
    assert "It could not be loaded" in without_games
    if form == "html":
        assert '"games":null' in without_games
