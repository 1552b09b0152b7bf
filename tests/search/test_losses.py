"""The search where games are at risk."""

import math
import random
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import MODES

import arena
from arena.game.turn_internals import position_and_legal_ids
from arena.lists import shipped
from arena.search import root_search
from arena.search.cost import ENDLESS, LOSS
from arena.search.searcher import Searcher
from arena.search.solver import searcher_for
from arena.search.state import STOP


def twins_and_probes(rng, mode, limit):
    twins = ["".join(word) for word in product("abcdefghi", "ax", "y")]
    answers = rng.sample(twins[::2], rng.randint(5, 8)) + rng.sample(twins[1::2], rng.randint(0, 3))
    probes = ["".join(rng.choices("abcdefghixy", k=3)) for _ in range(rng.randint(1, 4))]
    return arena.start(answers=answers, guesses=probes, max_guesses=limit, **mode)


@given(st.randoms(use_true_random=False), st.sampled_from(MODES), st.integers(4, 5))
def test_families_are_solved_as_an_exhaustive_search_solves_them(exhaustive, rng, mode, limit):
    turn = twins_and_probes(rng, mode, limit)
    truth, found = exhaustive(turn), arena.solve(turn)
    assert found.proven
    assert (found.lost, found.total) == truth[found.guess] == min(truth.values())


@given(st.randoms(use_true_random=False), st.sampled_from(MODES), st.integers(1, 6))
def test_the_search_for_losses_agrees_with_an_exhaustive_one(exhaustive, rng, mode, limit):
    turn = twins_and_probes(rng, mode, limit)
    position, choices = position_and_legal_ids(turn)
    searcher, truth = searcher_for(position, turn.candidates, 20), exhaustive(turn)
    columns = searcher.by_risk(choices)
    assert sorted(columns) == list(range(len(truth)))
    for width in (1, 2, ENDLESS):
        searcher.restrict(width, ENDLESS, careful=True)
        for column in columns.reshape(-1, 1):
            too_many = rng.choice([1, 2, 3, 99]) * LOSS
            guess, (penalty, proven) = searcher.safest(column, too_many)
            least = truth[turn.rules.guesses[guess]][0] * LOSS
            assert proven or width < ENDLESS
            assert penalty <= least or not proven  # a proven figure is a floor
            assert penalty >= least or penalty >= too_many  # one below the limit is reached


@pytest.mark.parametrize("mode", MODES, ids=str)
def test_what_narrow_attempts_remember_does_not_mislead_a_proof(mode, monkeypatch):
    rng, rhymes = random.Random(1), [word for word in shipped.guesses("nyt") if word.endswith("er")]
    turns = [
        arena.start(
            answers=rng.sample(rhymes, 45),
            guesses=rng.sample(rhymes, 60),
            max_guesses=4 + n % 2,
            **mode,
        )
        for n in range(6)
    ]

    def solved(first, later, rescue_widths):
        monkeypatch.setattr(root_search, "_FIRST", first)
        monkeypatch.setattr(root_search, "_WIDER", later)
        monkeypatch.setattr(root_search, "_RESCUE_WIDTHS", rescue_widths)
        found = [arena.solve(turn, effort=math.inf) for turn in turns]
        return [(each.lost, each.total, each.proven) for each in found]

    narrow = [root_search.Attempt(n, n) for n in (1, 2, 3)]
    assert solved(narrow[0], narrow, (1, 2, 8)) == solved(root_search._FULL, (), ())


def test_the_work_is_bounded_where_losses_cannot_be_avoided():
    words = [letter + "ight" for letter in "abcdefghijklmnopqrstuvwxyz"]
    found = arena.solve(arena.start(answers=words, max_guesses=12, hard=True), effort=0.1)
    assert (found.lost, found.proven) == (14, False)


@pytest.mark.parametrize(
    ("words", "rules", "opener", "lost", "total"),
    [
        ("classic", {"hard": True, "max_guesses": 5}, "palet", 0, 8206),
        ("classic", {"max_guesses": 4}, "rance", 18, 8016),
        ("nyt", {"strict": True}, "salet", 0, 8101),
    ],
)
def test_the_totals_of_published_openers(words, rules, opener, lost, total):
    turn = arena.start(words, **rules).only([opener])
    assert arena.solve(turn) == arena.Solution(opener, total, lost, True)


@pytest.mark.parametrize("opener", ["trace", "crate", "slate"])
def test_some_openers_must_lose_a_game_in_strict_mode(opener):
    found = arena.solve(arena.start(strict=True).only([opener]))
    assert found.proven
    assert found.lost > 0


def test_it_looks_past_the_guesses_that_make_the_most_groups():
    turn = arena.start("classic", hard=True, max_guesses=5).after("palet", "BBBGB")
    found = arena.solve(turn)
    assert (found.lost, found.proven) == (0, True)
    assert found.guess not in turn.ranked(turn.costs(lambda size: -1), 100)


def test_it_wins_every_game_among_many_near_twins():
    start = arena.start(answers=shipped.guesses("classic"), hard=True, max_guesses=7)
    found = arena.solve(start.after("thump", "BBBBY"), effort=0.3)
    assert found.lost == 0


def test_a_search_that_is_stopped_tries_no_more_guesses(monkeypatch):
    examine, calls = Searcher.examine, []

    def stopping(searcher, *arguments):
        calls.append(arguments)
        searcher.search.tally[STOP] = len(calls) > 12
        return examine(searcher, *arguments)

    monkeypatch.setattr(Searcher, "examine", stopping)
    arena.solve(arena.start(hard=True, max_guesses=7), effort=math.inf)
    assert 12 < len(calls) < 20


def test_the_search_for_losses_stops_even_where_floors_settle_every_guess():
    turn = arena.start(max_guesses=3)
    position, choices = position_and_legal_ids(turn)
    searcher = searcher_for(position, turn.candidates, 20)
    searcher.restrict(ENDLESS, ENDLESS, careful=True)
    searcher.search.tally[STOP] = True
    _, finding = searcher.safest(choices[:50], LOSS)
    assert (searcher.spent, finding.proven) == (0, False)


def test_a_run_says_where_it_stopped_short_and_how_to_give_more(cli):
    rules = "-w", "classic", "--hard", "--max-guesses", "5"
    said = " ".join(cli("run", "optimal:effort=0", *rules).out.split())
    assert "stopped short of a proof in" in said
    assert "another opener may lose fewer games" in said
    assert "with the option effort=1." in said
    assert "proof" not in cli("run", "optimal:opener=palet", *rules).out
