"""`review` of a result's row, which plays no game."""

from pathlib import Path

import pytest
from support import ROOT, WORDS, first_candidate, made_up_days

import arena


def by_game(turn):
    while True:
        turn = yield turn.rng.choice(turn.candidates) if turn.guesses_left > 3 else "xyzzy"


@pytest.mark.parametrize("options", [{}, {"hard": True, "sample": 9, "seed": 4}])
@pytest.mark.parametrize("entrant", [first_candidate, by_game, "random"])
def test_a_stored_review_equals_the_review_of_the_same_games_played_anew(entrant, options):
    result = arena.run({"it": entrant}, answers=WORDS, rounds=2, save="r.json", **options)
    number = result.rows[0]["rounds"]
    live = arena.review({"it": entrant}, answers=WORDS, round=number, **options)
    assert arena.review("it", result="r.json", round=number) == live
    assert arena.review("it", result=result, round=number, **options) == live


def test_a_stored_review_runs_no_plugin_and_finds_a_row_by_its_file(cli, small):
    cli("new", "mine")
    cli("run", "mine.py", *small, "--save", "r.json", "-j0")
    Path("mine.py").write_text("open('ran', 'w')")
    outcome = cli("review", "mine.py", "--result", "r.json", "-j0")
    assert outcome.code == 0
    assert not Path("ran").exists()
    assert outcome.out.startswith("mine takes")


def test_an_unfinished_row_is_judged_on_the_games_that_it_has():
    begun = []

    def tiring(turn):
        if len(begun) == 3:
            raise arena.Unavailable("no more")
        begun.append(turn)
        while True:
            turn = yield turn.candidates[0]

    result = arena.run(tiring, answers=WORDS)
    review = arena.review("tiring", result=result)
    assert review["total"] == sum(map(len, result.games("tiring").values()))
    best_games = arena.run("optimal", answers=WORDS).games("optimal")
    assert review["optimum"] == sum(len(best_games[secret]) for secret in result.games("tiring"))
    assert "its 3 games alone" in review["notes"][1]


def test_real_days_are_judged_move_by_move_and_a_repeated_secret_counts_twice():
    result = arena.run("optimal", answers=WORDS, puzzles=made_up_days(WORDS[:3] * 2), days=6)
    review = arena.review("optimal", result=result)
    assert review["optimum"] == result.rows[0]["total"]
    assert review["regret_per_game"] == 0


@pytest.mark.parametrize("version", [1, 2])
def test_a_released_result_can_be_reviewed(version):
    path = ROOT / f"tests/fixtures/result-v{version}.json"
    row = arena.load(path).rows[0]
    total = arena.review(row["strategy"], result=path)["total"]
    assert total == sum(map(len, arena.load(path).games(row["strategy"]).values()))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["minimax"], "It has: entropy"),
        (["entropy", "--hard"], "not played with --hard"),
        (["entropy", "--round", "2"], "has no round 2"),
        (["entropy", "--transcript", "t.jsonl"], "leave out --transcript"),
    ],
)
def test_what_the_result_does_not_hold_is_refused(cli, arguments, message):
    arena.run("entropy", answers=WORDS, save="r.json")
    outcome = cli("review", *arguments, "--result", "r.json", "-j0")
    assert outcome.code == 2
    assert message in outcome.err
