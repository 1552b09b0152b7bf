import json
import re
from datetime import date, timedelta
from functools import cache
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import WORDS, breach, made_up_days, word_lists

import arena
from arena import compare
from arena.game.modes import Mode


def exhaustive(guesses, mode, limit):
    """Functions for the (lost, total) of best play, and of best play after one guess."""

    def after(words, history, guess):
        groups = {}
        for word in words:
            if word != guess:
                groups.setdefault(compare(word, guess), []).append(word)
        rests = [best(tuple(g), (*history, (guess, f))) for f, g in groups.items()]
        return sum(lost for lost, _ in rests), len(words) + sum(total for _, total in rests)

    @cache
    def best(words, history):
        if len(history) == limit:
            return len(words), len(words)
        legal = (guess for guess in guesses if not breach(guess, history, mode))
        return min(after(words, history, guess) for guess in legal)

    return best, after


@given(word_lists(lengths=(2, 3, 4), most=8), st.sampled_from(Mode), st.integers(1, 3), st.data())
def test_costs_are_an_exhaustive_searchs_and_add_up_with_luck(guesses, mode, limit, data):
    secret, history = data.draw(st.sampled_from(guesses)), ()
    best, after = exhaustive(guesses, mode, limit)
    words = everything = tuple(sorted(guesses))
    costs = []
    while len(history) < limit and secret not in dict(history):
        legal = [guess for guess in guesses if not breach(guess, history, mode)]
        guess = data.draw(st.sampled_from(legal))
        costs.append((after(words, history, guess)[1] - best(words, history)[1]) / len(words))
        history += ((guess, compare(secret, guess)),)
        words = tuple(word for word in words if compare(word, guess) == history[-1][1])
    game = [guess for guess, _ in history if guess != secret] + [secret]

    rules = {"hard": mode == Mode.HARD, "strict": mode == Mode.STRICT, "max_guesses": limit}
    grade = arena.grade(game, answers=guesses, **rules)
    assert [move["cost"] for move in grade["moves"]] == pytest.approx(costs)
    assert (grade["secret"], grade["solved"]) == (secret, secret in dict(history))
    net = sum(move["cost"] - move["luck"] for move in grade["moves"])
    assert net == pytest.approx(len(game) - best(everything, ())[1] / len(everything))


def test_the_command_says_it_in_words_and_as_the_library_does(cli):
    rules = ["--answers", "batch.txt", "--max-guesses", 2]
    words = ["batch", "catch", "hatch", "latch", "blech"]
    Path("batch.txt").write_text("\n".join(words))
    said = " ".join(cli("grade", "HATCH", "latch", *rules).out.split())
    assert 'A risk: it loses 20% more of these games than "blech"' in said
    assert "You took 2 guesses, and best play averages" in said
    data = cli("grade", "hatch,latch", *rules, "--format", "json").json
    assert data == arena.grade("hatch latch", answers=words, max_guesses=2)


@pytest.mark.parametrize(
    ("game", "cause"),
    [
        ("crane xyzzy", '"xyzzy" is not an allowed guess'),
        ("cat crane", "does not have 5 letters"),
        ("crane moist crane", "comes twice"),
        ("crane moist crate --hard", "breaks hard mode"),
        ("crane carol moist --strict", 'contain "c". Check the words, or leave out --strict'),
        ("crane moist --secret crane", "too early"),
        ("crane --secret xyzzy", '"xyzzy" is not an allowed guess'),
        ("crane --date 31/1/2024", "is no date"),
        ("crane moist toast abbey --max-guesses 2", "the limit is 2"),
    ],
)
def test_a_game_that_cannot_have_been_played_is_refused(cli, game, cause):
    outcome = cli("grade", *game.split())
    assert (outcome.code, cause in outcome.err) == (2, True)


def test_explain_gives_the_same_cost_a_game():
    moves = arena.explain(lambda turn: turn.candidates[0], WORDS[-1], answers=WORDS)["moves"]
    graded = arena.grade([move["guess"] for move in moves], answers=WORDS)["moves"]
    assert [move["cost"] for move in moves] == pytest.approx([move["cost"] for move in graded])
    assert moves[0]["cost"] == moves[0]["regret"] / len(WORDS) > 0
    assert all(move["proven"] for move in graded)


def adds_up(grade):
    net = sum(move["cost"] - move["luck"] for move in grade["moves"])
    return grade["best_mean"] + net == pytest.approx(grade["score"])


def test_a_secret_listed_or_not_changes_no_verdict_on_the_moves_before_it():
    listed, unlisted = (arena.grade(["crane", "later", word]) for word in ("lager", "laser"))
    assert listed["moves"][0] == unlisted["moves"][0]
    assert listed["moves"][1]["cost"] == unlisted["moves"][1]["cost"]
    assert listed["best_mean"] == unlisted["best_mean"]
    assert adds_up(unlisted)
    assert [move["proven"] for move in unlisted["moves"]][::2] == [False, True]
    assert unlisted["moves"][0]["best"] in arena.start().rules.answers


def test_likelys_own_moves_cost_nothing_and_its_luck_evens_out():
    rules = {"answers": WORDS[::2], "guesses": WORDS}
    days, likely = made_up_days(WORDS[:20]), arena.strategy("likely")
    start = arena.start(**rules, past=days.values())
    cost = luck = 0
    for secret, chance in arena.forecast(start).items():
        turn = start
        while not turn.solved:
            turn = turn.after(guess := likely(turn), arena.compare(secret, guess))
        moves = arena.grade(dict(turn.history), **rules, puzzles=days, date="2100-01-01")["moves"]
        cost += chance * sum(move["cost"] for move in moves)
        luck += chance * sum(move["luck"] for move in moves)
    assert (cost, luck) == pytest.approx((0, 0), abs=0.01)


def test_a_game_that_was_given_up_is_lost_but_not_by_bad_luck(cli, small):
    first, secret = WORDS[0], WORDS[-1]
    [finished, _] = arena.grade([first, secret], answers=WORDS)["moves"]
    grade = cli("grade", first, "--secret", secret.upper(), *small, "--format", "json").json
    [move] = grade["moves"]
    assert (grade["solved"], grade["score"], adds_up(grade)) == (False, 7, True)
    assert move["cost"] == finished["cost"]
    assert move["luck"] + grade["given_up"] == pytest.approx(finished["luck"], abs=0.01)
    assert "Giving up cost" in " ".join(cli("grade", first, "--secret", secret, *small).out.split())
    won = arena.grade([first, secret], secret=secret, answers=WORDS)
    assert won == arena.grade([first, secret], answers=WORDS)


@pytest.mark.parametrize(
    ("ago", "given", "expected"), [(0, None, 0), (30, None, 30), (31, None, 0), (5, 9, 9)]
)
def test_the_day_is_the_one_given_or_the_secrets_recent_one_or_today(ago, given, expected):
    def day(ago):
        return str(date.today() - timedelta(ago))

    days = made_up_days(WORDS[:40], date.today() - timedelta(39))
    options = {"answers": WORDS, "date": given and day(given)}
    grade = arena.grade([days[day(ago)]], puzzles=days, **options)
    assert grade["date"] == day(expected)
    before = {other: word for other, word in days.items() if other < day(expected)}
    assert grade == arena.grade([days[day(ago)]], answers=WORDS, puzzles=before, date=day(expected))


def test_the_stored_answers_are_the_past_and_the_grade_says_which_day(cli, small):
    def said():
        return " ".join(cli("grade", WORDS[0], *small).out.split())

    assert cli("grade", WORDS[0], *small, "--format", "json").json["date"] is None
    assert "without earlier answers" in said()
    Path("days.json").write_text(json.dumps(made_up_days(WORDS, date(2024, 1, 1))))
    cli("puzzles", "--from", "days.json")
    assert f"as the puzzle of {date.today()}" in said()


def test_a_secret_that_the_list_lacks_is_not_foreseen():
    listed, lacking = (arena.grade([WORDS[0], word], answers=WORDS) for word in (WORDS[1], "zzzzz"))
    assert lacking["best_mean"] == listed["best_mean"]
    assert lacking["moves"][0]["candidates"] == len(WORDS)
    assert adds_up(lacking)


def test_the_words_that_are_left_never_grow(cli):
    text = cli("grade", "crane", "grate", "irate", "orate", "prate").out
    assert re.findall(r"([\d,]+) left", text)[1:] == ["6", "5", "4"]
