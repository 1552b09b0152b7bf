import math
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import MODES, WORDS, word_lists

import arena
from arena.lists import shipped
from arena.search import solver


def assert_optimal(turn, weights, truth, rng):
    for choices in turn.legal, rng.sample(turn.legal, min(2, len(turn.legal))):
        found = arena.solve(turn.only(choices), weights=weights)
        assert found.proven
        assert truth[found.guess] == min(map(truth.get, choices))
        assert (found.lost, found.total) == pytest.approx(truth[found.guess], rel=1e-12)


@given(
    word_lists(most=14),
    st.randoms(use_true_random=False),
    st.sampled_from(MODES),
    st.integers(1, 4),
)
@settings(max_examples=150)
def test_it_equals_an_exhaustive_search(exhaustive, words, rng, mode, limit):
    turn = arena.start(answers=words[:1], guesses=words, max_guesses=limit, **mode)
    values = rng.choice([(1, 2, 3), (0.1, 0.2, 0.3), (1e-6, 0.01, 1, 250), range(1, 1000)])
    weights = {word: rng.choice(values) for word in rng.sample(words, rng.randint(1, len(words)))}
    assert_optimal(turn, weights, exhaustive(turn, weights), rng)


@pytest.mark.parametrize("mode", MODES, ids=str)
@pytest.mark.parametrize("pattern", ["ee", "tch", "ill"])
def test_it_does_so_among_near_twins(exhaustive, pattern, mode):
    rng = random.Random(pattern)
    rhymes = rng.sample([word for word in shipped.guesses("nyt") if pattern in word], 21)
    probes = rng.sample(shipped.guesses("nyt"), 10)
    turn = arena.start(answers=rhymes, guesses=probes, max_guesses=4, **mode)
    weights = {word: rng.randint(1, 20) for word in rhymes}
    assert_optimal(turn, weights, exhaustive(turn, weights), rng)


@pytest.mark.parametrize(("opener", "feedback"), [("tarse", "BBYBB"), ("salet", "BBBBB")])
def test_equal_weights_give_the_unweighted_answer(opener, feedback):
    turn = arena.start().after(opener, feedback)
    plain, even = arena.solve(turn), dict.fromkeys(turn.candidates, 0.5)
    assert arena.solve(turn, weights=even) == arena.Solution(plain.guess, plain.total / 2, 0, True)
    # Equal weights go to the unweighted search, so the weighted one gets nearly equal ones.
    nearly = arena.solve(turn, weights=even | {turn.candidates[0]: 0.5001})
    assert nearly.proven
    assert nearly.total == pytest.approx(plain.total / 2, abs=0.001)


def test_a_favourite_is_tried_first_unless_that_risks_a_game():
    weights = {"batch": 100, "catch": 1, "hatch": 1, "latch": 1, "match": 1}
    assert arena.solve(arena.start(), weights=weights) == arena.Solution("batch", 112, 0, True)
    assert arena.solve(arena.start(max_guesses=2), weights=weights).total == 208


@pytest.mark.parametrize("scale", [1e-300, 1e-9, 1e12, 1e290])
def test_only_the_proportions_matter(scale):
    turn, weights = arena.start(answers=WORDS), {word: 1 + n % 5 for n, word in enumerate(WORDS)}
    usual = arena.solve(turn, weights=weights)
    scaled = arena.solve(turn, weights={word: scale * each for word, each in weights.items()})
    assert (scaled.guess, scaled.total / scale) == (usual.guess, pytest.approx(usual.total))


def test_a_search_that_is_cut_short_says_so():
    turn = arena.start().after("tarse", "BBYBY")
    weights = {word: 1 + n % 3 for n, word in enumerate(turn.candidates)}
    hasty, full = (arena.solve(turn, weights=weights, effort=each) for each in (0, math.inf))
    assert (hasty.proven, full.proven) == (False, True)
    assert full.total <= hasty.total <= 1.05 * full.total


def test_a_table_too_big_to_hold_is_solved_group_by_group(monkeypatch):
    turn, weights = arena.start(answers=WORDS), {word: 1 + n % 5 for n, word in enumerate(WORDS)}
    monkeypatch.setattr(solver, "TABLE_BYTES", len(WORDS) * 30)
    found = arena.solve(turn, weights=weights)
    monkeypatch.undo()
    assert not found.proven
    assert found.total == arena.solve(turn.only([found.guess]), weights=weights).total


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
def test_bad_weights_are_refused(weights, message):
    with pytest.raises(arena.ArenaError, match=message):
        arena.solve(arena.start().after("tarse", "BBBBB"), weights=weights)
