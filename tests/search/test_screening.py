"""The quick bounds with which a proof rules openers out are never above the truth."""

import math
import random
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import MODES, word_lists

import arena
from arena.game.feedback import split_by_feedback
from arena.game.position import Position
from arena.lists import shipped
from arena.search import screening
from arena.search.cost import INFINITE, as_cost
from arena.search.fixed_opening import FixedOpening
from arena.search.solver import searcher_for


def searcher_at(turn):
    searcher = searcher_for(Position(turn.rules), turn.candidates, cache_bits=10)
    searcher.set_limits(INFINITE, INFINITE, losses_first=True)
    searcher.load_screening()
    return searcher


def assert_ceilings_hold(turn, secrets):
    searcher = searcher_at(turn)
    table = searcher.position.table
    fact_count = len(searcher.subtable.fact_index)
    ceilings = screening.ceilings_on_groups(
        searcher.state, screening.tiles_of(table), table.ids(secrets), fact_count
    )
    for word, ceiling in zip(table.words, ceilings, strict=True):
        assert len(split_by_feedback(tuple(secrets), word)) <= ceiling <= len(secrets)


def assert_bounds_hold(turn, true_costs, shortlist):
    """Try each bound at the limit that it must just fail to reach, and at others."""
    searcher = searcher_at(turn)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(screening, "SMALLEST_LARGE_GROUP", 3)  # so that small lists have large groups
        patch.setattr(screening, "SHORTLIST", shortlist)
        for word, lost_and_total in true_costs.items():
            guess = searcher.position.table.id_of[word]
            cost = as_cost(*lost_and_total)
            for limit in (cost - 1, cost + 1, INFINITE):
                assert searcher.quick_bound(guess, limit).cost <= cost
                assert searcher.evaluate(guess, limit, reach=0.1).cost <= cost
            # What those have left in the cache must not mislead the full search.
            assert searcher.evaluate(guess, cost + 1) == (cost, True)


@given(word_lists(most=40), st.randoms(use_true_random=False))
@settings(max_examples=200)
def test_no_guess_makes_more_groups_than_its_ceiling(words, rng):
    secrets = rng.sample(words, rng.randint(1, len(words)))
    assert_ceilings_hold(arena.start(answers=words, guesses=words), secrets)


@pytest.mark.parametrize("seed", range(30))
def test_the_ceilings_hold_among_every_mix_of_repeated_letters(seed):
    words = ["".join(letters) for letters in product("abc", repeat=4)]
    rng = random.Random(seed)
    alike = [word for word in words if word.count("a") >= seed % 4]
    assert_ceilings_hold(arena.start(answers=words), rng.sample(alike, rng.randint(2, 9)))


@pytest.mark.parametrize("pattern", ["", "ee", "l", "s"])
def test_the_ceilings_hold_for_real_words(pattern):
    rng = random.Random(pattern)
    words = rng.sample([word for word in shipped.guesses("nyt") if pattern in word], 300)
    assert_ceilings_hold(arena.start(answers=words, guesses=words), words[:150])


@given(
    word_lists(most=16),
    st.randoms(use_true_random=False),
    st.sampled_from(MODES),
    st.integers(1, 5),
    st.integers(1, 8),
)
@settings(max_examples=200)
def test_no_bound_is_above_brute_force(brute_force, words, rng, mode, max_guesses, shortlist):
    answers = rng.sample(words, rng.randint(1, len(words)))
    turn = arena.start(answers=answers, guesses=words, max_guesses=max_guesses, **mode)
    assert_bounds_hold(turn, brute_force(turn), shortlist)


@pytest.mark.parametrize("mode", MODES, ids=str)
@pytest.mark.parametrize("pattern", ["ight", "tch", "ee"])
def test_no_bound_is_above_brute_force_among_look_alikes(brute_force, pattern, mode):
    rng = random.Random(pattern)
    answers = rng.sample([word for word in shipped.guesses("nyt") if pattern in word], 14)
    probes = rng.sample(shipped.guesses("nyt"), 12)
    turn = arena.start(answers=answers, guesses=probes, max_guesses=4, **mode)
    assert_bounds_hold(turn, brute_force(turn), shortlist=4)


@pytest.mark.parametrize("hard", [False, True])
@pytest.mark.parametrize("word", ["tarse", "crane", "moist"])
def test_a_proof_rules_an_opener_out_at_its_cost_and_not_above(word, hard):
    turn = arena.start(hard=hard)
    best = arena.solve(turn.only([word]), effort=math.inf)
    cost = as_cost(best.lost, best.total)
    opening = FixedOpening(turn.rules, ())
    assert opening.evaluate(word, cost + 1, math.inf) == (cost, True)
    assert opening.evaluate(word, cost, math.inf) == (cost, True)
