"""Picking the cheapest words by a strategy's costs: the work of `Turn.lowest` and `Turn.ranked`.

Words are ordered by their first cost, and ties by the next. Among words that tie in every cost, the
candidates come first, since they may win at once, and then the order is alphabetical.

Everything here names a word by its index among the legal words, which are sorted.
"""

import math
from collections.abc import Iterator, Mapping, MappingView, Sequence, Set
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from arena.errors import InputError
from arena.game.arrays import Floats, Ints

Costs = ArrayLike | tuple[ArrayLike, ...]
"""A number for each legal word, or a tuple of such arrays, in which later ones break ties."""

# Costs that differ by no more than this share are tied, so that rounding does not pick the guess.
_TIE_TOLERANCE = 1e-9

# Collections that numpy does not read as a list of numbers.
_NOT_LISTS = (Mapping, MappingView, Set, Iterator)


class SortKey(NamedTuple):
    """One array of a strategy's costs."""

    costs: Floats
    least: float


def checked_keys(costs: Costs, legal_count: int) -> list[SortKey]:
    """A strategy's costs as keys to sort by. Each must have a number for every legal word."""
    # A tuple of plain numbers is one array, and not many.
    if isinstance(costs, tuple) and costs and _is_collection(costs[0]):
        return [_checked_key(array, legal_count) for array in costs]
    return [_checked_key(costs, legal_count)]


def as_numbers(costs: Any) -> Floats:
    """A strategy's costs as an array, or an `InputError` if they are not numbers."""
    try:
        return np.asarray(costs, float)
    except (TypeError, ValueError, OverflowError):
        raise InputError(
            "Each cost must be one number that fits a float, and not a word, a tuple or a function."
        ) from None


def cheapest(keys: Sequence[SortKey], candidates: Ints) -> int:
    """The index of the cheapest word. `candidates` has the indexes of those that may win."""
    # A shortcut for most positions, which have few candidates: one of those is lowest in every key.
    perfect = candidates
    for costs, least in keys:
        perfect = perfect[costs[perfect] <= _highest_tied_cost(least)]
    if len(perfect):
        return int(perfect[0])

    (costs, least), *tie_breaks = keys
    is_tied = costs <= _highest_tied_cost(least)
    for costs, _ in tie_breaks:
        is_tied &= costs <= _highest_tied_cost(costs.compress(is_tied).min())

    tied_candidates = candidates[is_tied[candidates]]
    if len(tied_candidates):
        return int(tied_candidates[0])
    return int(is_tied.argmax())  # the first that is true


def cheapest_first(keys: Sequence[SortKey], is_candidate: np.ndarray, count: int) -> list[int]:
    """The indexes of the `count` cheapest words, best first. `is_candidate` has a flag for each."""
    every_index = np.arange(len(is_candidate))
    return _first_in_order(every_index, keys, is_candidate, min(count, len(every_index)))


def _first_in_order(
    indexes: Ints, keys: Sequence[SortKey], is_candidate: np.ndarray, count: int
) -> list[int]:
    """The first `count` of these words' indexes, which must be as many, in the order of `keys`."""
    if not keys or len(indexes) == 1:
        order = np.lexsort((indexes, ~is_candidate[indexes]))  # the last key leads
        first: list[int] = indexes[order][:count].tolist()
        return first

    # Sort only the words that can be among the first.
    (all_costs, _), *tie_breaks = keys
    costs = all_costs[indexes]
    last_cost = np.partition(costs, count - 1)[count - 1]
    shortlist = indexes[costs <= _highest_tied_cost(last_cost)]
    shortlist = shortlist[all_costs[shortlist].argsort()]
    sorted_costs = all_costs[shortlist]

    # Take one run of tied words at a time, and let the later keys put it in order.
    first = []
    while len(first) < count:
        start = len(first)
        end = int(sorted_costs.searchsorted(_highest_tied_cost(sorted_costs[start]), "right"))
        wanted = min(end, count) - start
        first += _first_in_order(shortlist[start:end], tie_breaks, is_candidate, wanted)
    return first


def _checked_key(costs: Costs, legal_count: int) -> SortKey:
    """One array of a strategy's costs as a key to sort by, or an `InputError` if it is unfit."""
    if not isinstance(costs, np.ndarray) and isinstance(costs, _NOT_LISTS):
        raise InputError("Costs must be a list or an array, in the order of turn.legal.")
    values = as_numbers(costs)
    if values.shape != (legal_count,):
        advice = "Give one for each of turn.legal, or narrow it first with turn.only(words)."
        if values.ndim > 1:
            advice = "To break ties, give a tuple of arrays, as in turn.lowest((first, second))."
        raise InputError(f"Got {values.size:,} costs for {legal_count:,} legal words. {advice}")

    least = values.item(values.argmin())  # quicker than min(), and this runs at every move
    if math.isnan(least):  # argmin() finds a NaN if there is any, and numpy makes None a NaN
        raise InputError(
            "A cost is NaN or None, so the costs cannot be ranked. Check for 0/0, log(0) or a "
            "missing return."
        )
    return SortKey(values, least)


def _is_collection(item: object) -> bool:
    """Whether an item of a strategy's tuple holds many costs, and is not one number."""
    if isinstance(item, np.ndarray):
        return item.ndim > 0
    if isinstance(item, (list, tuple, *_NOT_LISTS)):  # np.ndim would raise for a ragged list
        return True
    return np.ndim(item) > 0  # type: ignore[arg-type]


def _highest_tied_cost(cost: float) -> float:
    """The highest cost that counts as a tie with this one, so that rounding never picks a guess."""
    if not math.isfinite(cost):
        return cost
    return cost + _TIE_TOLERANCE * abs(cost)
