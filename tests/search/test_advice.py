"""`advise`: its figures are those of some legal play, and on few words of the best."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import WORDS, word_lists

import arena
from arena.game.modes import Mode
from arena.lists import shipped


@st.composite
def positions(draw):
    words, mode = draw(word_lists(lengths=(2, 3, 5, 6, 11), most=9)), draw(st.sampled_from(Mode))
    answers = draw(st.lists(st.sampled_from(words), min_size=1, unique=True))
    rules = {"hard": mode == Mode.HARD, "strict": mode == Mode.STRICT}
    turn = arena.start(answers=answers, guesses=words, max_guesses=draw(st.integers(1, 4)), **rules)
    return turn, {word: draw(st.integers(1, 9)) for word in words}


@given(positions())
def test_no_advice_promises_more_than_best_play_gives(position):
    turn, weights = position
    whole, choices = sum(weights.values()), arena.advise(turn, weights, n=5)
    assert len({each.guess for each in choices}) == len(choices) <= 5
    assert choices[:1] == arena.advise(turn, weights)
    for each in choices:
        best = arena.solve(turn.only([each.guess]), weights=weights)
        promised = round(each.risk * whole), round(each.mean * whole)
        assert promised >= (round(best.lost), round(best.total))
        assert each.chance == pytest.approx(weights[each.guess] / whole)
        if turn.guesses_left <= 2:
            assert promised == pytest.approx((best.lost, best.total))


@given(word_lists(lengths=(1, 3, 5, 32)), st.data())
def test_the_kernel_groups_words_as_compare_does(words, data):
    """With two guesses and equal weights, each group is one game won."""
    turn = arena.start(answers=words, max_guesses=2)
    guess = data.draw(st.sampled_from(words))
    [choice] = arena.advise(turn.only([guess]), dict.fromkeys(words, 1))
    assert choice.risk == pytest.approx(1 - len(turn.split(guess)) / len(words))


@pytest.mark.parametrize("rules", [{}, {"hard": True}, {"strict": True}], ids=str)
@pytest.mark.parametrize("feedback", ["BBYBY", "BYBBB", "BBBGB"])
def test_its_guess_and_its_estimate_are_close_to_best_play(rules, feedback):
    turn = arena.start(**rules).after("crane", feedback)
    draws = np.random.default_rng(0).uniform(1, 5, len(turn.candidates))
    weights = dict(zip(turn.candidates, draws / draws.sum(), strict=True))
    [choice], best = arena.advise(turn, weights), arena.solve(turn, weights=weights)
    assert choice.guess in turn.legal
    assert choice.mean == pytest.approx(best.total, abs=0.04)


@pytest.mark.parametrize(("rare", "expected"), [(0.2, "blech"), (0.0001, "batch")])
def test_it_spends_a_guess_to_save_likely_words_alone(rare, expected):
    weights = {"batch": 1} | dict.fromkeys(["catch", "hatch", "latch"], rare)
    turn = arena.start(answers=weights, guesses=["blech"], max_guesses=2)
    assert arena.advise(turn, weights)[0].guess == expected


def test_of_equal_guesses_a_listed_one_comes_first():
    words = ["baaaa", "caaaa", "daaaa", "laaaa"]
    turn = arena.start(answers=[*words, "xblcx"], guesses=["qbclx"])
    choices = arena.advise(turn, dict.fromkeys(words, 1), n=2)
    assert [(each.guess, each.mean) for each in choices] == [("xblcx", 2), ("qbclx", 2)]


def test_many_equally_likely_words_are_not_judged_by_the_first_of_them():
    turn = arena.start()
    [choice] = arena.advise(turn, dict.fromkeys(shipped.answers("nyt"), 1))
    assert choice.guess in ("tarse", "salet", "reast", "slate", "crate", "trace")


@pytest.mark.parametrize(
    ("weights", "n", "cause"),
    [
        ({"zzzzz": 1}, 1, "not an allowed word"),
        ({}, 1, "positive"),
        ({WORDS[0]: 1}, 0, "1 or more"),
    ],
)
def test_bad_arguments_are_refused(weights, n, cause):
    with pytest.raises(arena.ArenaError, match=cause):
        arena.advise(arena.start(answers=WORDS), weights, n)
