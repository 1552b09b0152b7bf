"""`solve` where each secret has a weight."""

import math
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import MODES, WORDS, word_lists

import arena
from arena.lists import shipped
from arena.search import solver


def uneven_weights(words, highest):
    """The weights 1, 2 and so on up to `highest`, over and over."""
    return {word: 1 + index % highest for index, word in enumerate(words)}


def assert_solve_is_optimal(turn, weights, true_costs, rng):
    """Check `solve` with a choice of every legal guess, and with a choice of two."""
    two_guesses = rng.sample(turn.legal, min(2, len(turn.legal)))
    for choices in (turn.legal, two_guesses):
        solution = arena.solve(turn.only(choices), weights=weights)
        true_lost, true_total = true_costs[solution.guess]
        assert solution.proven
        assert true_costs[solution.guess] == min(true_costs[guess] for guess in choices)
        assert solution.lost == pytest.approx(true_lost, rel=1e-12)
        assert solution.total == pytest.approx(true_total, rel=1e-12)


@given(
    word_lists(most=14),
    st.randoms(use_true_random=False),
    st.sampled_from(MODES),
    st.integers(1, 4),
)
@settings(max_examples=150)
def test_a_weighted_solve_equals_brute_force(brute_force, words, rng, mode, max_guesses):
    turn = arena.start(answers=words[:1], guesses=words, max_guesses=max_guesses, **mode)
    values = rng.choice([(1, 2, 3), (0.1, 0.2, 0.3), (1e-6, 0.01, 1, 250), range(1, 1000)])
    secrets = rng.sample(words, rng.randint(1, len(words)))
    weights = {word: rng.choice(values) for word in secrets}
    assert_solve_is_optimal(turn, weights, brute_force(turn, weights), rng)


@pytest.mark.parametrize("mode", MODES, ids=str)
@pytest.mark.parametrize("pattern", ["ee", "tch", "ill"])
def test_a_weighted_solve_equals_brute_force_among_near_twins(brute_force, pattern, mode):
    rng = random.Random(pattern)
    rhymes = rng.sample([word for word in shipped.guesses("nyt") if pattern in word], 21)
    probes = rng.sample(shipped.guesses("nyt"), 10)
    turn = arena.start(answers=rhymes, guesses=probes, max_guesses=4, **mode)
    weights = {word: rng.randint(1, 20) for word in rhymes}
    assert_solve_is_optimal(turn, weights, brute_force(turn, weights), rng)


@pytest.mark.parametrize(("opener", "feedback"), [("tarse", "BBYBB"), ("salet", "BBBBB")])
def test_equal_weights_give_the_unweighted_answer(opener, feedback):
    turn = arena.start().after(opener, feedback)
    unweighted = arena.solve(turn)
    halves = dict.fromkeys(turn.candidates, 0.5)
    expected = arena.Solution(unweighted.guess, unweighted.total / 2, lost=0, proven=True)
    assert arena.solve(turn, weights=halves) == expected

    # Equal weights go to the unweighted search, so the weighted one gets nearly equal ones.
    nearly_equal = arena.solve(turn, weights=halves | {turn.candidates[0]: 0.5001})
    assert nearly_equal.proven
    assert nearly_equal.total == pytest.approx(unweighted.total / 2, abs=0.001)


def test_a_heavy_word_is_guessed_first_unless_that_risks_a_game():
    weights = {"batch": 100, "catch": 1, "hatch": 1, "latch": 1, "match": 1}
    assert arena.solve(arena.start(), weights=weights) == arena.Solution("batch", 112, 0, True)
    assert arena.solve(arena.start(max_guesses=2), weights=weights).total == 208


@pytest.mark.parametrize("scale", [1e-300, 1e-9, 1e12, 1e290])
def test_only_the_proportions_of_the_weights_matter(scale):
    turn = arena.start(answers=WORDS)
    weights = uneven_weights(WORDS, highest=5)
    scaled_weights = {word: scale * weight for word, weight in weights.items()}

    unscaled = arena.solve(turn, weights=weights)
    scaled = arena.solve(turn, weights=scaled_weights)
    assert scaled.guess == unscaled.guess
    assert scaled.total / scale == pytest.approx(unscaled.total)


def test_a_weighted_search_that_is_cut_short_says_so():
    turn = arena.start().after("tarse", "BBYBY")
    weights = uneven_weights(turn.candidates, highest=3)
    hasty = arena.solve(turn, weights=weights, effort=0)
    full = arena.solve(turn, weights=weights, effort=math.inf)

    assert not hasty.proven
    assert full.proven
    assert full.total <= hasty.total <= 1.05 * full.total


def test_a_weighted_table_too_big_to_hold_is_solved_group_by_group(monkeypatch):
    turn = arena.start(answers=WORDS)
    weights = uneven_weights(WORDS, highest=5)
    monkeypatch.setattr(solver, "MAX_TABLE_BYTES", len(WORDS) * 30)
    solution = arena.solve(turn, weights=weights)
    monkeypatch.undo()

    assert not solution.proven
    assert solution.total == arena.solve(turn.only([solution.guess]), weights=weights).total


@pytest.mark.parametrize(
    ("weights", "message"),
    [
        ({"cloud": 1, "crane": 2}, '"crane" has a weight, but cannot be the secret'),
        ({"xyzzy": 1}, "not an allowed word"),
        ({1: 1}, "not an allowed word"),
        ({}, "one must be positive"),
        ({"cloud": -1, "clump": 1}, "not negative"),
        ({"cloud": math.nan}, "finite"),
        ({"cloud": "often"}, "must be a number"),
        ({"cloud": 1e308, "clump": 1e307}, "too large"),
        (["cloud"], "must be a dict"),
    ],
)
def test_solve_refuses_bad_weights(weights, message):
    with pytest.raises(arena.ArenaError, match=message):
        arena.solve(arena.start().after("tarse", "BBBBB"), weights=weights)
