"""The search where games are at risk."""

import math
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import MODES

import arena
from arena.game.turn_internals import position_and_legal_ids
from arena.lists import shipped
from arena.search import root_search
from arena.search.budget import MIN_CACHE_BITS
from arena.search.cost import INFINITE, LOSS_PENALTY
from arena.search.searcher import Searcher
from arena.search.solver import searcher_for
from arena.search.state import STOP_REQUESTED


def game_of_two_families(rng, mode, max_guesses):
    """A small game whose answers are a long family and a short one, with a few other guesses."""
    long_family = [letter + "ay" for letter in "abcdefghi"]
    short_family = [letter + "xy" for letter in "abcdefghi"]
    answers = rng.sample(long_family, rng.randint(5, 8))
    answers += rng.sample(short_family, rng.randint(0, 3))
    probes = ["".join(rng.choices("abcdefghixy", k=3)) for _ in range(rng.randint(1, 4))]
    return arena.start(answers=answers, guesses=probes, max_guesses=max_guesses, **mode)


@given(st.randoms(use_true_random=False), st.sampled_from(MODES), st.integers(4, 5))
def test_families_are_solved_as_brute_force_solves_them(brute_force, rng, mode, max_guesses):
    turn = game_of_two_families(rng, mode, max_guesses)
    true_costs = brute_force(turn)

    solution = arena.solve(turn)
    true_lost, true_total = true_costs[solution.guess]
    assert solution.proven
    assert solution.lost == true_lost
    assert solution.total == true_total
    assert true_costs[solution.guess] == min(true_costs.values())


@given(st.randoms(use_true_random=False), st.sampled_from(MODES), st.integers(1, 6))
def test_the_search_for_losses_agrees_with_brute_force(brute_force, rng, mode, max_guesses):
    turn = game_of_two_families(rng, mode, max_guesses)
    true_costs = brute_force(turn)
    position, choices = position_and_legal_ids(turn)
    searcher = searcher_for(position, turn.candidates, MIN_CACHE_BITS)

    columns = searcher.columns_by_safety(choices)
    assert sorted(columns) == list(range(len(true_costs)))

    for width in (1, 2, INFINITE):
        searcher.set_limits(width, INFINITE, losses_first=True)
        for one_column in columns.reshape(-1, 1):
            limit = rng.choice([1, 2, 3, 99]) * LOSS_PENALTY
            guess, losses = searcher.safest_guess(one_column, limit)
            true_lost, _ = true_costs[turn.rules.guesses[guess]]
            if width == INFINITE:
                assert losses.proven
            if losses.proven:  # a proven figure is a lower bound
                assert losses.cost <= true_lost * LOSS_PENALTY
            if losses.cost < limit:  # a figure below the limit is that of real play
                assert losses.cost >= true_lost * LOSS_PENALTY


@pytest.mark.parametrize("mode", MODES, ids=str)
def test_what_narrow_sweeps_cache_does_not_mislead_a_proof(mode, monkeypatch):
    rng = random.Random(1)
    rhymes = [word for word in shipped.guesses("nyt") if word.endswith("er")]
    turns = []
    for max_guesses in (4, 5, 4, 5, 4, 5):
        answers = rng.sample(rhymes, 45)
        guesses = rng.sample(rhymes, 60)
        turns.append(arena.start(answers=answers, guesses=guesses, max_guesses=max_guesses, **mode))

    def solve_all(first_sweep, wider_sweeps, rescue_widths):
        monkeypatch.setattr(root_search, "_FIRST_SWEEP", first_sweep)
        monkeypatch.setattr(root_search, "_WIDER_SWEEPS", wider_sweeps)
        monkeypatch.setattr(root_search, "_RESCUE_WIDTHS", rescue_widths)
        solutions = [arena.solve(turn, effort=math.inf) for turn in turns]
        return [(solution.lost, solution.total, solution.proven) for solution in solutions]

    narrow_sweeps = [root_search.Sweep(width, width) for width in (1, 2, 3)]
    after_narrow_sweeps = solve_all(narrow_sweeps[0], narrow_sweeps, rescue_widths=(1, 2, 8))
    in_one_full_sweep = solve_all(root_search._FULL_SWEEP, (), rescue_widths=())
    assert after_narrow_sweeps == in_one_full_sweep


def test_the_work_is_bounded_where_losses_cannot_be_avoided():
    words = [letter + "ight" for letter in "abcdefghijklmnopqrstuvwxyz"]
    solution = arena.solve(arena.start(answers=words, max_guesses=12, hard=True), effort=0.1)
    assert solution.lost == 14
    assert not solution.proven


@pytest.mark.parametrize(
    ("words", "rules", "opener", "lost", "total"),
    [
        ("classic", {"hard": True, "max_guesses": 5}, "palet", 0, 8206),
        ("classic", {"max_guesses": 4}, "rance", 18, 8016),
        ("nyt", {"strict": True}, "salet", 0, 8101),
    ],
)
def test_openers_under_tight_rules_get_their_published_totals(words, rules, opener, lost, total):
    turn = arena.start(words, **rules).only([opener])
    assert arena.solve(turn) == arena.Solution(opener, total, lost, proven=True)


@pytest.mark.parametrize("opener", ["trace", "crate", "slate"])
def test_some_openers_must_lose_a_game_in_strict_mode(opener):
    solution = arena.solve(arena.start(strict=True).only([opener]))
    assert solution.proven
    assert solution.lost > 0


def test_the_search_looks_past_the_guesses_that_make_the_most_groups():
    turn = arena.start("classic", hard=True, max_guesses=5).after("palet", "BBBGB")
    with_most_groups = turn.ranked(turn.costs(lambda size: -1), 100)

    solution = arena.solve(turn)
    assert solution.lost == 0
    assert solution.proven
    assert solution.guess not in with_most_groups


def test_the_search_wins_every_game_among_many_near_twins():
    opening = arena.start(answers=shipped.guesses("classic"), hard=True, max_guesses=7)
    solution = arena.solve(opening.after("thump", "BBBBY"), effort=0.3)
    assert solution.lost == 0


def test_a_search_that_is_stopped_tries_no_more_guesses(monkeypatch):
    evaluate = Searcher.evaluate
    calls = []

    def evaluate_but_stop_after_twelve(searcher, *arguments):
        calls.append(arguments)
        searcher.state.counters[STOP_REQUESTED] = len(calls) > 12
        return evaluate(searcher, *arguments)

    monkeypatch.setattr(Searcher, "evaluate", evaluate_but_stop_after_twelve)
    arena.solve(arena.start(hard=True, max_guesses=7), effort=math.inf)
    assert 12 < len(calls) < 20


def test_the_search_for_losses_stops_even_where_bounds_settle_every_guess():
    turn = arena.start(max_guesses=3)
    position, choices = position_and_legal_ids(turn)
    searcher = searcher_for(position, turn.candidates, MIN_CACHE_BITS)
    searcher.set_limits(INFINITE, INFINITE, losses_first=True)
    searcher.state.counters[STOP_REQUESTED] = True

    _, losses = searcher.safest_guess(choices[:50], LOSS_PENALTY)
    assert searcher.steps_spent == 0
    assert not losses.proven


def test_a_run_says_where_optimal_stopped_short_and_how_to_give_it_more_effort(cli):
    rules = "-w", "classic", "--hard", "--max-guesses", "5"
    output = cli("run", "optimal:effort=0", *rules).out
    unwrapped = " ".join(output.split())
    assert "stopped short of a proof in" in unwrapped
    assert "another opener may lose fewer games" in unwrapped
    assert "with the option effort=1." in unwrapped
    assert "proof" not in cli("run", "optimal:opener=palet", *rules).out
