"""The weighted search from one position: which guesses it tries there, and how it widens."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from arena.game.arrays import Floats, Ids, Ints
from arena.search.cost import INFINITE
from arena.search.searcher import Searcher
from arena.search.state import SKIPS
from arena.search.weighted_bounds import weigh_guesses
from arena.search.weighted_branch_and_bound import (
    INFINITE_WEIGHTED_COST,
    WeightedState,
    weighted_cost_of_guess,
)

# The search is repeated with each of these widths in turn, until one skips no guess.
_WIDTHS = (2, 12, 100, INFINITE)

# Weights are rounded to this many digits of their sum. A hundred guesses for each unit of weight
# then still fit in a float exactly.
_DIGITS = 13


class WeightedBest(NamedTuple):
    """The best guess that a weighted search found, and how the games go after it."""

    guess: int
    total: float
    """The guesses of each game times its weight, summed."""
    lost: float
    """The weight of the games that are lost."""
    proven: bool


class _RootGuesses(NamedTuple):
    """The guesses that may be best in the position itself, with lower bounds on their costs."""

    columns: Ints
    must_lose: float
    """The weight that each of the columns must lose."""
    totals: Floats
    """For each column, a lower bound on its weighted guesses."""


def best_weighted_guess(
    searcher: Searcher, weights: Floats, choices: Ids, step_limit: int
) -> WeightedBest:
    """The best of the guesses `choices` that ever wider searches find within `step_limit` steps.

    Each game counts by its secret's weight. The searcher's secrets must be in order of falling
    weight, and `weights` has one for each.
    """
    # Search with weights in whole multiples of 10**exponent, so that sums and ties are exact.
    units, exponent = _in_whole_units(weights)
    best = searcher.run_interruptibly(lambda: _search_wider(searcher, units, choices, step_limit))

    # Reading a decimal rounds only once, so that 3 units of 0.1 give 0.3 exactly.
    total = float(f"{int(best.total)}e{exponent}")
    lost = float(f"{int(best.lost)}e{exponent}")
    return best._replace(total=total, lost=lost)


def _in_whole_units(weights: Floats) -> tuple[Floats, int]:
    """Round weights, the heaviest first, to whole units, so that their sums and ties are exact.

    Return each as a number of units, at least 1, and the exponent: a unit is 10**exponent. A power
    of ten keeps decimal weights exact. The unit is chosen so that the sum has `_DIGITS` digits, few
    enough for a float to hold any total of guesses exactly.
    """
    heaviest = weights[0]
    # Sum the weights as fractions of the heaviest, which cannot overflow.
    log_of_sum = math.log10(heaviest) + math.log10(math.fsum(weights / heaviest))
    exponent = math.ceil(log_of_sum) - _DIGITS

    # Divide in two steps, because 10**exponent itself may be beyond a float's range.
    half = exponent // 2
    units = np.round(weights / 10.0**half / 10.0 ** (exponent - half))
    return units.clip(min=1), exponent


def _search_wider(
    searcher: Searcher, weights: Floats, choices: Ids, step_limit: int
) -> WeightedBest:
    """Search `choices` with each width in turn, until the best is proven or the steps are spent.

    `choices` are word ids, and `weights` has a whole number for each of the searcher's secrets. A
    cost here is a complex number: the weight lost, and the weighted guesses. A width gives a proof
    if it skips no guess, as the last, which is unlimited, never does.
    """
    word_weights = np.zeros(len(searcher.position.table.words))
    word_weights[searcher.subtable.secrets] = weights
    # The second array holds a cost for each slot of the cache.
    weighted = WeightedState(word_weights, np.zeros(len(searcher.state.cache), complex))
    root = _bound_root_guesses(searcher, weights, choices)
    subtable = searcher.subtable
    guesses_left = searcher.position.guesses_left

    best_guess = 0
    best = INFINITE_WEIGHTED_COST
    for width in _WIDTHS:
        if width == _WIDTHS[0]:  # with no budget, so that there is always a move
            searcher.set_limits(width, INFINITE, losses_first=False)
        else:  # here `losses_first` only makes the bounds count the games that families must lose
            searcher.set_limits(width, step_limit, losses_first=True)
            searcher.clear_cache()  # what a narrower search has cached is no proof
        state = searcher.state
        state.counters[SKIPS] = 0

        for tried, (index, total) in enumerate(_lowest_first(root.totals)):
            # The guess loses at least the weight `must_lose`, and takes at least `total` guesses.
            if (root.must_lose, total) >= (best.real, best.imag):
                break  # by their lower bounds, neither this guess nor a later one can be better
            if tried == width:
                state.counters[SKIPS] += 1
                break
            column = int(root.columns[index])
            cost = weighted_cost_of_guess(
                state, weighted, subtable, searcher.rows, column, guesses_left, best
            )
            if searcher.is_exhausted:
                return WeightedBest(best_guess, total=best.imag, lost=best.real, proven=False)
            if (cost.real, cost.imag) < (best.real, best.imag):
                best_guess = int(subtable.guesses[column])
                best = cost

        if state.counters[SKIPS] == 0:
            break
    return WeightedBest(best_guess, total=best.imag, lost=best.real, proven=True)


def _bound_root_guesses(searcher: Searcher, weights: Floats, choices: Ids) -> _RootGuesses:
    """The guesses among `choices` that may be best, with lower bounds on their costs.

    Return their columns, the weight of the games that each must lose, and a bound on each one's
    weighted guesses. `weights` has one for each of the searcher's secrets. Candidates come first,
    so that they win ties. This may narrow the searcher's subtable.
    """
    if searcher.is_free_choice(choices):  # every legal guess is on offer
        searcher.drop_dominated_guesses()
        columns = np.arange(len(searcher.subtable.guesses))
    else:
        columns = searcher.subtable.guesses.searchsorted(choices)

    # For each column: the most weight that it and the next guess can win, and what it wins itself.
    won_by_next, _ = weigh_guesses(
        searcher.state, searcher.subtable, searcher.rows, weights, searcher.every_column()
    )
    won_now = np.zeros(len(won_by_next))
    won_now[searcher.subtable.winning_column] = weights

    guesses_left = searcher.position.guesses_left
    total_weight = weights.sum()
    # A game that is won now takes one guess, one won next takes two, and any other at least three.
    # A lost game counts one more than were left.
    if guesses_left == 1:
        won_in_time = won_now[columns]
        totals = 2 * total_weight - won_now
    else:
        won_in_time = won_by_next[columns]
        totals = 3 * total_weight - won_by_next - won_now

    must_lose = 0.0
    if guesses_left <= 2:  # the losses are exact, so only the guesses that lose least can be best
        columns = columns[won_in_time == won_in_time.max()]
        must_lose = total_weight - won_in_time.max()

    is_candidate = won_now[columns] > 0
    columns = np.concatenate([columns[is_candidate], columns[~is_candidate]])
    return _RootGuesses(columns, must_lose, totals[columns])


def _lowest_first(values: Floats) -> Iterator[tuple[int, float]]:
    """Yield each index and its value, the lowest first. Few are asked for, so this beats a sort."""
    values = values.copy()
    for _ in range(len(values)):
        index = int(values.argmin())
        yield index, values[index]
        values[index] = math.inf  # so that it is not picked again
