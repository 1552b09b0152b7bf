"""`advise`: its figures are those of some legal play, and on few words those of best play."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import MODES, WORDS, word_lists

import arena
from arena.lists import shipped


@st.composite
def weighted_positions(draw):
    """The first turn of a small game in any mode, and a weight for each allowed word."""
    words = draw(word_lists(lengths=(2, 3, 5, 6, 11), most=9))
    mode = draw(st.sampled_from(MODES))
    answers = draw(st.lists(st.sampled_from(words), min_size=1, unique=True))
    max_guesses = draw(st.integers(1, 4))
    turn = arena.start(answers=answers, guesses=words, max_guesses=max_guesses, **mode)
    return turn, {word: draw(st.integers(1, 9)) for word in words}


@given(weighted_positions())
def test_no_advice_promises_more_than_best_play_gives(position):
    turn, weights = position
    total_weight = sum(weights.values())

    choices = arena.advise(turn, weights, n=5)
    assert len(choices) <= 5
    assert len({choice.guess for choice in choices}) == len(choices)
    assert choices[:1] == arena.advise(turn, weights)

    for choice in choices:
        best = arena.solve(turn.only([choice.guess]), weights=weights)
        promised_lost = round(choice.risk * total_weight)
        promised_total = round(choice.mean * total_weight)
        promised_cost = promised_lost, promised_total  # costs rank by losses first
        assert promised_cost >= (round(best.lost), round(best.total))
        assert choice.chance == pytest.approx(weights[choice.guess] / total_weight)
        if turn.guesses_left <= 2:
            assert promised_lost == pytest.approx(best.lost)
            assert promised_total == pytest.approx(best.total)


@given(word_lists(lengths=(1, 3, 5, 32)), st.data())
def test_playouts_group_words_as_compare_does(words, data):
    """With two guesses and equal weights, each group is one game won."""
    turn = arena.start(answers=words, max_guesses=2)
    guess = data.draw(st.sampled_from(words))

    [choice] = arena.advise(turn.only([guess]), dict.fromkeys(words, 1))
    assert choice.risk == pytest.approx(1 - len(turn.split(guess)) / len(words))


@pytest.mark.parametrize("mode", MODES, ids=str)
@pytest.mark.parametrize("feedback", ["BBYBY", "BYBBB", "BBBGB"])
def test_advice_is_legal_and_its_mean_is_close_to_best_play(mode, feedback):
    turn = arena.start(**mode).after("crane", feedback)
    draws = np.random.default_rng(0).uniform(1, 5, len(turn.candidates))
    weights = dict(zip(turn.candidates, draws / draws.sum(), strict=True))

    [choice] = arena.advise(turn, weights)
    best = arena.solve(turn, weights=weights)
    assert choice.guess in turn.legal
    assert choice.mean == pytest.approx(best.total, abs=0.04)


@pytest.mark.parametrize(("rare_weight", "expected"), [(0.2, "blech"), (0.0001, "batch")])
def test_advice_spends_a_guess_only_to_save_likely_words(rare_weight, expected):
    weights = {"batch": 1} | dict.fromkeys(["catch", "hatch", "latch"], rare_weight)
    turn = arena.start(answers=weights, guesses=["blech"], max_guesses=2)
    assert arena.advise(turn, weights)[0].guess == expected


def test_of_equal_guesses_a_listed_answer_is_advised_first():
    words = ["baaaa", "caaaa", "daaaa", "laaaa"]
    turn = arena.start(answers=[*words, "xblcx"], guesses=["qbclx"])

    choices = arena.advise(turn, dict.fromkeys(words, 1), n=2)
    assert [choice.guess for choice in choices] == ["xblcx", "qbclx"]
    assert [choice.mean for choice in choices] == [2, 2]


def test_advice_does_not_judge_many_equally_likely_words_by_the_first_of_them():
    [choice] = arena.advise(arena.start(), dict.fromkeys(shipped.answers("nyt"), 1))
    assert choice.guess in ("tarse", "salet", "reast", "slate", "crate", "trace")


@pytest.mark.parametrize(
    ("weights", "n", "message"),
    [
        ({"zzzzz": 1}, 1, "not an allowed word"),
        ({}, 1, "positive"),
        ({WORDS[0]: 1}, 0, "1 or more"),
    ],
)
def test_advise_refuses_bad_arguments(weights, n, message):
    with pytest.raises(arena.ArenaError, match=message):
        arena.advise(arena.start(answers=WORDS), weights, n)
