"""`solve` without weights: against brute force, against published totals, and on a budget."""

import math
import random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import MODES, breach, word_lists

import arena
from arena.game.feedback import split_by_feedback
from arena.game.position import Position
from arena.lists import shipped
from arena.search import solver
from arena.search.bounds import rank_guesses
from arena.search.cost import INFINITE
from arena.search.facts import legal_columns


def opening_searcher(turn):
    return solver.searcher_for(Position(turn.rules), turn.candidates, cache_bits=10)


def assert_is_best_of(choices, solution, true_costs):
    true_lost, true_total = true_costs[solution.guess]
    assert solution.lost == true_lost
    assert solution.total == true_total
    assert true_costs[solution.guess] == min(true_costs[guess] for guess in choices)


def assert_solve_is_optimal(turn, true_costs, rng):
    """Check `solve` with a free choice of guess, and with a choice of one or three."""
    solution = arena.solve(turn)
    assert solution.proven
    assert_is_best_of(turn.legal, solution, true_costs)

    for count in (1, 3):
        choices = rng.sample(turn.legal, min(count, len(turn.legal)))
        assert_is_best_of(choices, arena.solve(turn.only(choices)), true_costs)


@given(
    word_lists(most=16),
    st.randoms(use_true_random=False),
    st.sampled_from(MODES),
    st.integers(1, 4),
)
@settings(max_examples=200)
def test_solve_equals_brute_force(brute_force, words, rng, mode, max_guesses):
    answers = rng.sample(words, rng.randint(1, len(words)))
    turn = arena.start(answers=answers, guesses=words, max_guesses=max_guesses, **mode)
    assert_solve_is_optimal(turn, brute_force(turn), rng)


@pytest.mark.parametrize("mode", MODES, ids=str)
@pytest.mark.parametrize("seed", range(6))
def test_solve_equals_brute_force_where_dominated_guesses_are_dropped(brute_force, seed, mode):
    rng = random.Random(seed)
    pattern = ["ight", "er", "tch", "ll", "ound", "ee"][seed]
    rhymes = [word for word in shipped.guesses("nyt") if pattern in word]
    answers = rng.sample(rhymes, min(len(rhymes), 24))
    probes = rng.sample(shipped.guesses("nyt"), 20)
    turn = arena.start(answers=answers, guesses=probes, max_guesses=3 + seed % 2, **mode)
    assert_solve_is_optimal(turn, brute_force(turn), rng)


@pytest.mark.parametrize("size", [3, 128, 129, 400])
def test_the_search_counts_groups_as_split_does(size):
    words = shipped.answers("nyt")[: 5 * size : 5]
    searcher = opening_searcher(arena.start(answers=words))
    legal = searcher.every_column()

    columns, bounds = rank_guesses(
        searcher.state, searcher.subtable, searcher.rows, legal, 6, INFINITE, 0
    )
    # A candidate's bound is three guesses a game, less one for each group, and one for its win.
    expected = {
        column: 3 * size - len(split_by_feedback(words, guess)) - 1
        for column, guess in enumerate(words)
    }
    assert dict(zip(columns, bounds[:-1], strict=True)) == expected


@pytest.mark.parametrize(
    ("hard", "opener", "total"),
    [(False, "tarse", 7883), (False, "salet", 7894), (True, "salet", 8097)],
)
def test_the_best_openers_get_their_proven_totals(hard, opener, total):
    turn = arena.start(hard=hard).only([opener])
    assert arena.solve(turn) == arena.Solution(opener, total, lost=0, proven=True)


def test_a_search_that_is_cut_short_says_so_and_still_plays_well():
    turn = arena.start().after("tarse", "BBYBY")
    hasty = arena.solve(turn, effort=0)
    full = arena.solve(turn, effort=math.inf)

    assert not hasty.proven
    assert full.proven
    assert full.total == 327
    assert full.total <= hasty.total <= 1.05 * full.total


def test_a_move_does_not_depend_on_what_was_asked_before():
    opening = arena.start(hard=True)
    feedbacks = list(opening.split("crane"))[:30]
    turns = [opening.after("crane", feedback) for feedback in feedbacks]
    turns = [turn for turn in turns if not turn.solved]

    forwards = [arena.solve(turn, effort=0.01) for turn in turns]
    solver._cached_search.cache_clear()
    backwards = [arena.solve(turn, effort=0.01) for turn in reversed(turns)]
    assert backwards == forwards[::-1]


def test_a_table_too_big_to_hold_is_solved_group_by_group(monkeypatch):
    words = shipped.answers("nyt")[::9]
    monkeypatch.setattr(solver, "MAX_TABLE_BYTES", len(words) * 100)

    solution = arena.solve(arena.start(answers=words))
    assert not solution.proven
    assert solution.total == arena.run("optimal", answers=words).rows[0]["total"]


@pytest.mark.parametrize("effort", [-1, math.nan, None, "1"])
def test_solve_refuses_an_effort_that_is_negative_or_no_number(effort):
    with pytest.raises(arena.ArenaError, match="effort must be a number, 0 or more"):
        arena.solve(arena.start(), effort=effort)


def test_a_finished_game_cannot_be_solved():
    with pytest.raises(arena.ArenaError, match="nothing to solve"):
        arena.solve(arena.start().after("crane", "GGGGG"))


@given(word_lists(), st.randoms(use_true_random=False), st.sampled_from(["hard", "strict"]))
def test_the_search_allows_the_same_words_as_the_mode(words, rng, mode):
    searcher = opening_searcher(arena.start(answers=words, **{mode: True}))
    guess = np.int32(rng.randrange(len(words)))
    secret = np.int32(rng.randrange(len(words)))
    history = ((words[guess], arena.compare(words[secret], words[guess])),)

    [legal_bits] = legal_columns(searcher.state, searcher.subtable, guess, secret).tolist()
    allowed_by_search = [word for column, word in enumerate(words) if legal_bits >> column & 1]
    allowed_by_mode = [word for word in words if not breach(word, history, mode)]
    assert allowed_by_search == allowed_by_mode
