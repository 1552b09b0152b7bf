"""Ranges of ranks when random entrants play only a few rounds."""

import random
from functools import cache
from itertools import permutations
from statistics import fmean

import pytest
from msgspec.structs import replace

import arena
from arena.game.games import PlayedGame
from arena.library.result import data_of
from arena.lists import shipped
from arena.results.comparing import Difference, Figures
from arena.results.data import Round
from arena.results.intervals import lowest_mean, t_quantile
from arena.results.standings import standings

SECRETS = shipped.answers("nyt")[:200]


@cache
def template():
    return data_of(arena.run("frequency", answers=SECRETS, jobs=0))


@cache
def round_of(lost, slow):
    """A round with so many games lost, so many won in four guesses, and the rest in three."""
    scores = [7] * lost + [4] * slow + [3] * (len(SECRETS) - lost - slow)
    games = (
        PlayedGame(secret, (*["zzzzz"] * (score - 1), secret)[:6])
        for secret, score in zip(SECRETS, scores, strict=True)
    )
    return Round(tuple(games), 0)


def exact(lost, slow):
    return replace(template().entrants[0], rounds=(round_of(lost, slow),))


def by_chance(*rounds):
    """A random entrant, with a pair (lost, slow) for each round."""
    played = tuple(round_of(lost, slow) for lost, slow in rounds)
    return replace(template().entrants[0], chance="seeded", rounds=played)


def ranges(*entrants, rank="lost"):
    """The entrants' ranges of ranks, in the order given."""
    named = tuple(replace(each, name=str(number)) for number, each in enumerate(entrants))
    rows = standings(replace(template(), entrants=named), rank)
    return [row["rank_range"] for row in sorted(rows, key=lambda row: row["strategy"])]


@pytest.mark.parametrize("rounds", [[(9, 90)], [(4, 60), (12, 130)], [(0, 20), (0, 150), (1, 90)]])
def test_an_entrant_that_has_lost_cannot_pass_one_that_never_loses(rounds):
    assert ranges(exact(0, 10), by_chance(*rounds)) == [[1, 1], [2, 2]]


def test_two_rounds_of_many_losses_are_behind_a_few_exact_ones():
    assert ranges(exact(2, 10), by_chance((20, 20), (40, 130))) == [[1, 1], [2, 2]]


def test_two_rounds_of_somewhat_more_losses_leave_doubt():
    assert ranges(exact(10, 10), by_chance((20, 20), (40, 130))) == [[1, 2], [1, 2]]


def test_losses_settle_nothing_in_a_ranking_by_mean():
    assert ranges(exact(0, 10), by_chance((4, 60), (12, 130)), rank="mean") == [[1, 2], [1, 2]]


def test_a_random_entrant_that_has_not_lost_yet_may_still_lose():
    assert ranges(by_chance((0, 10), (0, 90)), by_chance((1, 80), (3, 20))) == [[1, 2], [1, 2]]


def test_small_counts_that_repeat_do_not_pass_for_certainty():
    assert ranges(by_chance((0, 10), (0, 90)), by_chance((1, 80), (1, 20))) == [[1, 2], [1, 2]]


def test_doubt_does_not_reach_past_an_entrant_that_is_surely_between():
    first = by_chance((0, 0), (0, 40))
    second = by_chance((0, 30), (0, 70))
    third = by_chance((0, 130), (0, 180))
    assert ranges(first, second, third) == [[1, 1], [2, 2], [3, 3]]


def test_two_rounds_count_as_two_beside_an_entrant_with_ten():
    few = Figures(by_chance((0, 40), (0, 60)))
    many = Figures(by_chance(*[(0, 100), (0, 101)] * 5))
    for pair in permutations([few, many]):
        assert not Difference(*pair, template().challenge).is_more_than_luck()


@pytest.mark.parametrize("rounds", [(1, 1), (2, 2), (3, 3), (2, 10)])
@pytest.mark.parametrize("loss_rate", [0.02, 0.3])
def test_equal_entrants_are_told_apart_about_once_in_20_at_most(rounds, loss_rate):
    chance = random.Random(0)

    def draw_round():
        lost = sum(chance.random() < loss_rate for _ in range(30))
        return lost, round(chance.gauss(80, 15))

    def are_told_apart():
        pair = [by_chance(*(draw_round() for _ in range(count))) for count in rounds]
        best, worst = ranges(*pair)[0]
        return best == worst

    assert fmean(are_told_apart() for _ in range(600)) <= 0.065


@pytest.mark.parametrize("size", [1, 2, 3])
def test_the_lowest_mean_is_seldom_above_the_true_one(size):
    chance = random.Random(0)
    bounds = [lowest_mean([chance.expovariate(1) for _ in range(size)]) for _ in range(2000)]
    assert fmean(bound > 1 for bound in bounds) <= 0.025


@pytest.mark.parametrize(("freedom", "expected"), [(1, 63.657), (2, 9.925), (9, 3.250)])
def test_students_quantiles_at_99_percent_are_those_of_the_tables(freedom, expected):
    assert t_quantile(freedom, 0.99) == pytest.approx(expected, abs=1e-3)
