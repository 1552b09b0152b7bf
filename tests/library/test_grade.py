"""`grade`: the costs and the luck of a person's game, as a function and as a command."""

import json
import re
from datetime import date, timedelta
from functools import cache
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import WORDS, breach, made_up_days, word_lists

import arena
from arena import compare
from arena.game.modes import Mode


class Totals(NamedTuple):
    """The games lost and the guesses used, over one game for each possible secret."""

    lost: int
    guesses: int


def exhaustive_search(guesses, mode, limit):
    """Return two functions that find `Totals` by trying every legal guess.

    `best(words, history)` is for best play, and `after(words, history, guess)` for best play after
    one guess. `words` are the secrets that fit the history.
    """

    def after(words, history, guess):
        groups = {}
        for word in words:
            if word != guess:
                groups.setdefault(compare(word, guess), []).append(word)

        lost = 0
        guesses_used = len(words)
        for feedback, group in groups.items():
            rest = best(tuple(group), (*history, (guess, feedback)))
            lost += rest.lost
            guesses_used += rest.guesses
        return Totals(lost, guesses_used)

    @cache
    def best(words, history):
        if len(history) == limit:
            return Totals(lost=len(words), guesses=len(words))
        legal = (guess for guess in guesses if not breach(guess, history, mode))
        return min(after(words, history, guess) for guess in legal)

    return best, after


def cost_less_luck(grade):
    return sum(move["cost"] - move["luck"] for move in grade["moves"])


def assert_adds_up(grade):
    """Assert that best play's mean, plus the costs, minus the luck, is the game's score."""
    assert grade["best_mean"] + cost_less_luck(grade) == pytest.approx(grade["score"])


def on_one_line(text):
    """Undo the wrapping of a command's output, so that a sentence can be looked for."""
    return " ".join(text.split())


@given(word_lists(lengths=(2, 3, 4), most=8), st.sampled_from(Mode), st.integers(1, 3), st.data())
def test_costs_match_an_exhaustive_search_and_add_up_with_luck(guesses, mode, limit, data):
    secret = data.draw(st.sampled_from(guesses))
    best, after = exhaustive_search(guesses, mode, limit)
    all_words = tuple(sorted(guesses))

    words = all_words
    history = ()
    costs = []
    while len(history) < limit and secret not in dict(history):
        legal = [guess for guess in guesses if not breach(guess, history, mode)]
        guess = data.draw(st.sampled_from(legal))
        extra_guesses = after(words, history, guess).guesses - best(words, history).guesses
        costs.append(extra_guesses / len(words))

        feedback = compare(secret, guess)
        history += ((guess, feedback),)
        words = tuple(word for word in words if compare(word, guess) == feedback)
    game = [guess for guess, _ in history if guess != secret] + [secret]

    rules = {"hard": mode == Mode.HARD, "strict": mode == Mode.STRICT, "max_guesses": limit}
    grade = arena.grade(game, answers=guesses, **rules)
    assert [move["cost"] for move in grade["moves"]] == pytest.approx(costs)
    assert grade["secret"] == secret
    assert grade["solved"] == (secret in dict(history))
    best_mean = best(all_words, ()).guesses / len(all_words)
    assert cost_less_luck(grade) == pytest.approx(len(game) - best_mean)


def test_the_command_prints_the_grade_in_words_or_as_the_librarys_dict(cli):
    rules = ["--answers", "batch.txt", "--max-guesses", 2]
    words = ["batch", "catch", "hatch", "latch", "blech"]
    Path("batch.txt").write_text("\n".join(words))

    text = on_one_line(cli("grade", "HATCH", "latch", *rules).out)
    assert 'A risk: it loses 20% more of these games than "blech"' in text
    assert "You took 2 guesses, and best play averages" in text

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
        ("crane --date 31/1/2024", "is no day"),
        ("crane moist toast abbey --max-guesses 2", "the limit is 2"),
    ],
)
def test_a_game_that_cannot_have_been_played_is_refused(cli, game, cause):
    outcome = cli("grade", *game.split())
    assert outcome.code == 2
    assert cause in outcome.err


def test_explain_and_grade_give_each_move_the_same_cost():
    moves = arena.explain(lambda turn: turn.candidates[0], WORDS[-1], answers=WORDS)["moves"]
    graded = arena.grade([move["guess"] for move in moves], answers=WORDS)["moves"]
    assert [move["cost"] for move in moves] == pytest.approx([move["cost"] for move in graded])
    assert moves[0]["cost"] == moves[0]["regret"] / len(WORDS)
    assert moves[0]["cost"] > 0
    assert all(move["proven"] for move in graded)


def test_a_secret_listed_or_not_changes_no_verdict_on_the_moves_before_it():
    listed = arena.grade(["crane", "later", "lager"])
    unlisted = arena.grade(["crane", "later", "laser"])
    assert listed["moves"][0] == unlisted["moves"][0]
    assert listed["moves"][1]["cost"] == unlisted["moves"][1]["cost"]
    assert listed["best_mean"] == unlisted["best_mean"]
    assert_adds_up(unlisted)

    first_move, _, last_move = unlisted["moves"]
    assert first_move["proven"] is False
    assert last_move["proven"] is True
    answers = arena.start().rules.answers
    assert first_move["best"] in answers or first_move["alternative"] in answers


def test_likelys_own_moves_cost_nothing_and_its_luck_evens_out():
    rules = {"answers": WORDS[::2], "guesses": WORDS}
    days = made_up_days(WORDS[:20])
    likely = arena.strategy("likely")
    start = arena.start(**rules, past=days.values())

    expected_cost = 0
    expected_luck = 0
    for secret, chance in arena.forecast(start).items():
        turn = start
        while not turn.solved:
            guess = likely(turn)
            turn = turn.after(guess, arena.compare(secret, guess))
        moves = arena.grade(dict(turn.history), **rules, puzzles=days, date="2100-01-01")["moves"]
        expected_cost += chance * sum(move["cost"] for move in moves)
        expected_luck += chance * sum(move["luck"] for move in moves)

    assert expected_cost == pytest.approx(0, abs=0.01)
    assert expected_luck == pytest.approx(0, abs=0.01)


def test_a_game_that_was_given_up_is_lost_but_not_by_bad_luck(cli, small):
    first = WORDS[0]
    secret = WORDS[-1]
    [same_move_in_a_win, _] = arena.grade([first, secret], answers=WORDS)["moves"]
    grade = cli("grade", first, "--secret", secret.upper(), *small, "--format", "json").json
    [move] = grade["moves"]

    assert grade["solved"] is False
    assert grade["score"] == 7
    assert_adds_up(grade)
    assert move["cost"] == same_move_in_a_win["cost"]
    assert move["luck"] + grade["given_up"] == pytest.approx(same_move_in_a_win["luck"], abs=0.01)
    assert "Giving up cost" in on_one_line(cli("grade", first, "--secret", secret, *small).out)

    won = arena.grade([first, secret], secret=secret, answers=WORDS)
    assert won == arena.grade([first, secret], answers=WORDS)


@pytest.mark.parametrize(
    ("secret_ago", "given_ago", "expected_ago"),
    [(0, None, 0), (30, None, 30), (31, None, 0), (35, 35, 35)],
)
def test_the_day_is_the_one_given_or_the_secrets_recent_one_or_today(
    secret_ago, given_ago, expected_ago
):
    def days_ago(count):
        return str(date.today() - timedelta(count))

    days = made_up_days(WORDS[:40], date.today() - timedelta(39))
    secret = days[days_ago(secret_ago)]
    given_day = days_ago(given_ago) if given_ago else None
    expected_day = days_ago(expected_ago)

    grade = arena.grade([secret], answers=WORDS, puzzles=days, date=given_day)
    assert grade["date"] == expected_day

    earlier_days = {day: word for day, word in days.items() if day < expected_day}
    assert grade == arena.grade([secret], answers=WORDS, puzzles=earlier_days, date=expected_day)


def test_the_stored_answers_are_the_past_and_the_grade_says_which_day(cli, small):
    def printed_grade():
        return on_one_line(cli("grade", WORDS[0], *small).out)

    assert cli("grade", WORDS[0], *small, "--format", "json").json["date"] is None
    assert "without earlier answers" in printed_grade()

    Path("days.json").write_text(json.dumps(made_up_days(WORDS, date(2024, 1, 1))))
    cli("puzzles", "--from", "days.json")
    assert f"as the puzzle of {date.today()}" in printed_grade()


def test_a_secret_that_the_list_lacks_is_not_foreseen():
    listed = arena.grade([WORDS[0], WORDS[1]], answers=WORDS)
    lacking = arena.grade([WORDS[0], "zzzzz"], answers=WORDS)
    assert lacking["best_mean"] == listed["best_mean"]
    assert lacking["moves"][0]["candidates"] == len(WORDS)
    assert_adds_up(lacking)


def test_the_words_that_are_left_never_grow(cli):
    text = cli("grade", "crane", "grate", "irate", "orate", "prate").out
    words_left = re.findall(r"([\d,]+) left", text)  # the number in "1,024 left"
    assert words_left[1:] == ["6", "5", "4"]


def test_the_table_and_the_json_give_the_same_counts_of_words_and_of_listed_answers(cli):
    game = ["crane", "later", "laser"]  # the secret is no listed answer
    moves = cli("grade", *game, "--format", "json").json["moves"]
    text = cli("grade", *game).out

    turn = arena.start()
    for move in moves[:-1]:
        assert move["possible"] == len(turn.possible)
        assert move["listed"] == len(turn.candidates)
        assert move["candidates"] == len(turn.candidates)
        turn = turn.after(move["guess"], move["feedback"])
        assert move["possible_left"] == len(turn.possible)
        assert move["listed_left"] == len(set(turn.possible) & set(turn.rules.answers))

        counts = "{possible:,} words ({listed:,} listed), {possible_left:,} left ({listed_left:,} "
        assert counts.format(**move) in text


def test_no_listed_answer_is_counted_once_only_unlisted_words_fit():
    [_, move] = arena.grade("crane batch", answers=["crane"], guesses=["batch", "hatch"])["moves"]
    assert move["possible"] == 2
    assert move["listed"] == 0


def test_a_good_opener_is_not_charged_against_itself(cli):
    [opener, _] = arena.grade("slate shout")["moves"]
    assert opener["cost"] > 0
    assert opener["best"] != "slate"

    [best_opener, _] = arena.grade([opener["best"], "shout"])["moves"]
    assert best_opener["cost"] == 0
    assert best_opener["best"] == opener["best"]


@given(word_lists(lengths=(2, 3, 4), most=12), st.integers(1, 3), st.data())
def test_the_move_that_is_named_as_best_costs_nothing(guesses, limit, data):
    answers = data.draw(st.lists(st.sampled_from(guesses), min_size=1, unique=True))
    secret = data.draw(st.sampled_from(guesses))
    rules = {"answers": answers, "guesses": guesses, "max_guesses": limit, "secret": secret}

    [move] = arena.grade([data.draw(st.sampled_from(guesses))], **rules)["moves"]
    [best_move] = arena.grade([move["best"]], **rules)["moves"]
    assert best_move["cost"] == pytest.approx(0)


def test_a_listed_answer_is_named_beside_an_obscure_best_guess(cli):
    [opener, _] = arena.grade("adieu shout")["moves"]
    answers = arena.start().rules.answers
    assert opener["best"] not in answers
    assert opener["alternative"] in answers

    remark = 'The listed answer "{alternative}" is about as good as "{best}".'.format(**opener)
    assert remark in cli("grade", "adieu", "shout").out


def test_a_secret_that_was_not_the_days_answer_is_refused(cli, small):
    Path("days.json").write_text(json.dumps(made_up_days(WORDS[:3], date(2024, 1, 1))))
    game = [WORDS[5], WORDS[6], *small, "--puzzles", "days.json", "--date", "2024-01-03"]

    outcome = cli("grade", *game)
    assert outcome.code == 2
    assert f'The answer on 2024-01-03 was "{WORDS[2]}", not "{WORDS[6]}".' in outcome.err

    advised = cli("grade", *game, "--secret", WORDS[2])
    assert f'You did not find "{WORDS[2]}"' in advised.out


def test_a_mismatch_does_not_give_todays_answer_away():
    days = made_up_days(WORDS[:1], date.today())
    with pytest.raises(arena.ArenaError, match=f'is not "{WORDS[1]}"') as refusal:
        arena.grade([WORDS[1]], answers=WORDS, puzzles=days, date="today")
    assert WORDS[0] not in str(refusal.value)
