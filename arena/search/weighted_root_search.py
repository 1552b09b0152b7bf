"""The search from one position, where each secret has a weight."""

import math
from typing import NamedTuple

import numpy as np

from arena.game.arrays import Floats, Ids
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
    ranked, left = _ranked(searcher, units, choices), searcher.position.guesses_left
    best, least, proven = int(ranked.guesses[0]), NO_LIMIT, False
    for width in _WIDTHS:
        if width == _WIDTHS[0]:  # with no budget, so that there is always a move
            searcher.restrict(width, patience=0, budget=ENDLESS)
        else:  # here, patience only turns on the floor from families
            searcher.restrict(width, patience=ENDLESS, budget=steps)
        searcher.forget()  # what a narrow search remembers is no proof
        search = searcher.search
        search.tally[CUTS] = 0
        for tried, (guess, lost, total) in enumerate(zip(*ranked, strict=True)):
            if (lost, total) >= (least.real, least.imag):
                break
            if tried == width:
                search.tally[CUTS] += 1
                break
            column = searcher.column_of(guess)
            cost = weighted_cost_of(
                search, weighing, searcher.view, searcher.rows, column, left, least
            )
            if searcher.is_exhausted:
                return best, least, False
            if (cost.real, cost.imag) < (least.real, least.imag):
                best, least = int(guess), cost
        if proven := not search.tally[CUTS]:
            break
    return best, least, proven


class _Ranked(NamedTuple):
    guesses: Ids
    lost: Floats
    total: Floats


def _ranked(searcher: Searcher, units: Floats, choices: Ids) -> _Ranked:
    """The choices with their floors, the lowest first, and of equals those that can win."""
    is_free = searcher.drop_needless_guesses(choices)
    view, left, whole = searcher.view, searcher.position.guesses_left, units.sum()
    firsts, _ = weigh_guesses(searcher.search, view, searcher.rows, units, searcher.every_column())
    hit = np.zeros(len(firsts))
    hit[view.own_column] = units
    columns = np.arange(len(view.guesses)) if is_free else view.guesses.searchsorted(choices)
    hit, firsts = hit[columns], firsts[columns]
    if left == 1:
        lost, total = whole - hit, 2 * whole - hit
    else:
        lost, total = (whole - firsts) * (left == 2), 3 * whole - firsts - hit
    order = np.lexsort((-hit, total, lost))
    return _Ranked(view.guesses[columns[order]], lost[order], total[order])
