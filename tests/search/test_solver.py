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
from arena.search import bounds, solver, subtables
from arena.search.cost import ENDLESS


def opening_searcher(turn):
    return solver.searcher_for(Position(turn.rules), turn.candidates, 10)


def assert_optimal(turn, truth, rng):
    found = arena.solve(turn)
    assert found.proven
    assert (found.lost, found.total) == truth[found.guess] == min(truth.values())
    for count in (1, 3):
        choices = rng.sample(turn.legal, min(count, len(turn.legal)))
        found = arena.solve(turn.only(choices))
        assert (found.lost, found.total) == truth[found.guess] == min(map(truth.get, choices))


@given(
    word_lists(most=16),
    st.randoms(use_true_random=False),
    st.sampled_from(MODES),
    st.integers(1, 4),
)
@settings(max_examples=200)
def test_solve_equals_an_exhaustive_search(exhaustive, words, rng, mode, limit):
    answers = rng.sample(words, rng.randint(1, len(words)))
    turn = arena.start(answers=answers, guesses=words, max_guesses=limit, **mode)
    assert_optimal(turn, exhaustive(turn), rng)


@pytest.mark.parametrize("mode", MODES, ids=str)
@pytest.mark.parametrize("seed", range(6))
def test_it_does_so_where_needless_guesses_are_dropped(exhaustive, seed, mode):
    rng = random.Random(seed)
    pattern = ["ight", "er", "tch", "ll", "ound", "ee"][seed]
    rhymes = [word for word in shipped.guesses("nyt") if pattern in word]
    answers = rng.sample(rhymes, min(len(rhymes), 24))
    probes = rng.sample(shipped.guesses("nyt"), 20)
    turn = arena.start(answers=answers, guesses=probes, max_guesses=3 + seed % 2, **mode)
    assert_optimal(turn, exhaustive(turn), rng)


@pytest.mark.parametrize("size", [3, 128, 129, 400])
def test_groups_are_counted_as_split_counts_them(size):
    words = shipped.answers("nyt")[: 5 * size : 5]
    searcher = opening_searcher(arena.start(answers=words))
    search, view = searcher.search, searcher.view
    legal = searcher.every_column()
    columns, floors = bounds.rank_guesses(search, view, searcher.rows, legal, 6, ENDLESS, 0)
    assert dict(zip(columns, floors, strict=False)) == {
        column: 3 * size - len(split_by_feedback(words, guess)) - 1
        for column, guess in enumerate(words)
    }


@pytest.mark.parametrize(
    ("hard", "opener", "total"),
    [(False, "tarse", 7883), (False, "salet", 7894), (True, "salet", 8097)],
)
def test_the_totals_for_given_openers_are_the_proven_ones(hard, opener, total):
    turn = arena.start(hard=hard).only([opener])
    assert arena.solve(turn) == arena.Solution(opener, total, 0, True)


def test_a_search_that_is_cut_short_says_so_and_still_plays_well():
    turn = arena.start().after("tarse", "BBYBY")
    hasty, full = arena.solve(turn, effort=0), arena.solve(turn, effort=math.inf)
    assert (hasty.proven, full.proven, full.total) == (False, True, 327)
    assert full.total <= hasty.total <= 1.05 * full.total


def test_a_move_does_not_depend_on_what_was_asked_before():
    opening = arena.start(hard=True)
    turns = [opening.after("crane", feedback) for feedback in list(opening.split("crane"))[:30]]
    forwards = [arena.solve(turn, effort=0.01) for turn in turns if not turn.solved]
    solver._search_once.cache_clear()
    assert [arena.solve(turn, effort=0.01) for turn in turns[::-1] if not turn.solved] == forwards[
        ::-1
    ]


def test_a_table_too_big_to_hold_is_solved_group_by_group(monkeypatch):
    words = shipped.answers("nyt")[::9]
    monkeypatch.setattr(solver, "TABLE_BYTES", len(words) * 100)
    found = arena.solve(arena.start(answers=words))
    assert not found.proven
    assert found.total == arena.run("optimal", answers=words).rows[0]["total"]


@pytest.mark.parametrize("effort", [-1, math.nan, None, "1"])
def test_effort_is_a_number(effort):
    with pytest.raises(arena.ArenaError, match="effort must be a number, 0 or more"):
        arena.solve(arena.start(), effort=effort)


def test_a_finished_game_cannot_be_solved():
    with pytest.raises(arena.ArenaError, match="nothing to solve"):
        arena.solve(arena.start().after("crane", "GGGGG"))


@given(word_lists(), st.randoms(use_true_random=False), st.sampled_from(["hard", "strict"]))
def test_the_searchs_legal_words_are_those_of_the_mode(words, rng, mode):
    searcher = opening_searcher(arena.start(answers=words, **{mode: True}))
    guess, secret = (np.int32(rng.randrange(len(words))) for _ in range(2))
    [bits] = subtables.legal_columns(searcher.search, searcher.view, guess, secret).tolist()
    row = words[guess], arena.compare(words[secret], words[guess])
    assert [bits >> n & 1 for n in range(len(words))] == [
        not breach(w, (row,), mode) for w in words
    ]
