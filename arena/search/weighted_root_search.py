"""The search from one position, where each secret has a weight."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from arena.game.arrays import Floats, Ids, Ints
from arena.search.cost import ENDLESS
from arena.search.searcher import Searcher
from arena.search.state import CUTS
from arena.search.weighted_bounds import NO_LIMIT, weigh_guesses
from arena.search.weighted_branch_and_bound import Weighing, weighted_cost_of

_WIDTHS = 2, 12, 100, ENDLESS
_DIGITS = 13  # a hundred guesses for each unit of weight still fit in a float exactly


class WeightedBest(NamedTuple):
    """The best guess that was found, its weighted sums, and whether none can be better."""

    guess: int
    lost: float
    total: float
    proven: bool


def best_by_weight(searcher: Searcher, weights: Floats, choices: Ids, steps: int) -> WeightedBest:
    """The best of these guesses that ever wider searches find within so many steps.

    The searcher's secrets have these `weights`, the heaviest first.
    """
    units, power = _in_whole_units(weights)
    guess, cost, proven = searcher.interruptibly(lambda: _search(searcher, units, choices, steps))
    lost, total = (float(f"{int(part)}e{power}") for part in (cost.real, cost.imag))
    return WeightedBest(guess, lost, total, proven)


def _in_whole_units(weights: Floats) -> tuple[Floats, int]:
    """Each weight as 1 or more units of 10 to some power, which keeps decimal weights exact."""
    top = weights[0]
    power = math.ceil(math.log10(top) + math.log10(math.fsum(weights / top))) - _DIGITS
    half = power // 2  # in two steps, for the ends of a float's range
    return np.round(weights / 10.0**half / 10.0 ** (power - half)).clip(1), power


def _search(
    searcher: Searcher, units: Floats, choices: Ids, steps: int
) -> tuple[int, complex, bool]:
    by_word = np.zeros(len(searcher.position.table.words))
    by_word[searcher.view.secrets] = units
    weighing = Weighing(by_word, np.zeros(len(searcher.search.memo), complex))
    columns, lost, totals = _floors(searcher, units, choices)
    view, left = searcher.view, searcher.position.guesses_left
    best, least = 0, NO_LIMIT
    for width in _WIDTHS:
        if width == _WIDTHS[0]:  # with no budget, so that there is always a move
            searcher.restrict(width, patience=0, budget=ENDLESS)
        else:  # here, patience only turns on the floor from families
            searcher.restrict(width, patience=ENDLESS, budget=steps)
            searcher.forget()  # what a narrow search remembers is no proof
        search = searcher.search
        search.tally[CUTS] = 0
        for tried, (place, total) in enumerate(_lowest_first(totals)):
            if (lost, total) >= (least.real, least.imag):
                break
            if tried == width:
                search.tally[CUTS] += 1
                break
            column = int(columns[place])
            cost = weighted_cost_of(search, weighing, view, searcher.rows, column, left, least)
            if searcher.is_exhausted:
                return best, least, False
            if (cost.real, cost.imag) < (least.real, least.imag):
                best, least = int(view.guesses[column]), cost
        if not search.tally[CUTS]:
            break
    return best, least, True


def _floors(searcher: Searcher, units: Floats, choices: Ids) -> tuple[Ints, float, Floats]:
    """The columns that may be best, those that can win first; the weight that each must lose;
    and their floors for the total."""
    is_free = searcher.drop_needless_guesses(choices)
    view, left, whole = searcher.view, searcher.position.guesses_left, units.sum()
    firsts, _ = weigh_guesses(searcher.search, view, searcher.rows, units, searcher.every_column())
    hit = np.zeros(len(firsts))
    hit[view.own_column] = units
    columns = np.arange(len(view.guesses)) if is_free else view.guesses.searchsorted(choices)
    lost = 0.0
    if left <= 2:  # the losses are exact
        found = (hit if left == 1 else firsts)[columns]
        columns, lost = columns[found == found.max()], whole - found.max()
    can_win = hit[columns] > 0
    columns = np.concatenate([columns[can_win], columns[~can_win]])
    totals = 2 * whole - hit if left == 1 else 3 * whole - firsts - hit
    return columns, lost, totals[columns]


def _lowest_first(values: Floats) -> Iterator[tuple[int, float]]:
    """Each place and its value. Few are ever asked for, so this is quicker than a sort."""
    values = values.copy()
    for _ in values:
        place = int(values.argmin())
        yield place, values[place]
        values[place] = math.inf
