"""Branch and bound where each secret has a weight. It follows branch_and_bound.py."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.game.arrays import Floats, Ids, Ints
from arena.kernels.compiler import inner_kernel, kernel, lean_kernel
from arena.search import memo
from arena.search.families import lost_in_families
from arena.search.groups import (
    BY_CANDIDATES,
    BY_GUESSES,
    BY_SIZE,
    END,
    EXACT,
    STAGE,
    START,
    split_rows,
)
from arena.search.letter_facts import legal_columns
from arena.search.state import CUTS, SPENT, STOP, Bits, Key, Search, View
from arena.search.subtables import view_after
from arena.search.weighted_bounds import (
    NO_LIMIT,
    floor_by_candidates,
    floor_by_guesses,
    floor_by_weight,
    is_below,
    weigh_guesses,
    weights_of,
)

Costs = NDArray[np.complex128]


class Weighing(NamedTuple):
    """What a weighted search needs beside its `Search`."""

    weights: Floats
    """One for each allowed word."""
    floors: Costs
    """One for each slot of the memo, whose own entries only say that there is a floor."""


@kernel
def weighted_cost_of(
    search: Search,
    weighing: Weighing,
    view: View,
    rows: Ids,
    column: int,
    left: int,
    limit: complex,
) -> complex:
    """The cost of playing `column` against `rows` with `left` guesses, this one included.

    It is exact if it is below `limit`, and otherwise only a floor. Past the budget it is void.
    """
    guess, left = view.guesses[column], left - 1
    members, groups = split_rows(search, view, rows, column)
    floors, total = (
        np.empty(len(groups), np.complex128),
        1j * weights_of(view, weighing.weights, rows)[1],
    )
    total += raise_floors(
        search, weighing, view, members, groups, floors, guess, left, limit - total
    )
    for number, group in enumerate(groups):
        if not is_below(total, limit):
            break
        if group[STAGE] == EXACT:
            continue
        subset, floor = members[group[START] : group[END]], floors[number]
        key = memo.key_of(search, view, subset, guess, left)
        inside, subset, legal = view_after(search, view, subset, guess)

        room = limit - total + floor
        columns, totals = open_guesses(
            search, weighing.weights, inside, subset, legal, floor.real, room
        )
        best, count, tried = room, len(columns), 0
        while is_below(floor, best):
            count = _put_lowest_last(columns, totals, count, best - floor.real)
            if count == 0:
                break
            if tried == search.width:
                search.tally[CUTS] += 1
                break
            count, tried = count - 1, tried + 1
            cost = weighted_cost_of(search, weighing, inside, subset, columns[count], left, best)
            best = cost if is_below(cost, best) else best
            search.tally[SPENT] += count
            if search.tally[SPENT] > search.budget or search.tally[STOP]:
                return NO_LIMIT
        _remember(search, weighing, key, best, best != room)
        total += best - floor
    return total


@inner_kernel
def raise_floors(
    search: Search,
    weighing: Weighing,
    view: View,
    members: Ids,
    groups: Ints,
    floors: Costs,
    guess: int,
    left: int,
    limit: complex,
) -> complex:
    """Give the groups ever dearer floors until their sum reaches `limit`, and return that sum."""
    own, _ = weights_of(view, weighing.weights, members)
    wholes, total = np.zeros(len(groups)), 0j
    for group in range(len(groups)):
        start, end = groups[group, START], groups[group, END]
        for place in range(start, end):
            wholes[group] += own[place]
        floors[group], exact = floor_by_weight(wholes[group], own[start], end - start, left)
        groups[group, STAGE] = EXACT if exact else BY_SIZE
        total += floors[group]
    for stage in range(BY_CANDIDATES, EXACT):
        for group in range(len(groups)):
            if not is_below(total, limit):
                return total
            if groups[group, STAGE] >= stage:
                continue
            start, end, whole = groups[group, START], groups[group, END], wholes[group]
            rows = members[start:end]
            key = memo.key_of(search, view, rows, guess, left)
            known, exact = memo.recall(search, key)
            floor, reached = weighing.floors[memo.slot_of(search.memo, key)], BY_GUESSES
            if not known and stage == BY_CANDIDATES:
                floor, exact = floor_by_candidates(view, rows, own[start:end], whole, left)
                # No other guess has a floor below two guesses for each word.
                reached = BY_GUESSES if left > 2 and floor.imag < 2 * whole else BY_CANDIDATES
                if search.patience and not exact and len(rows) > left > 2:
                    floor += own[end - 1] * lost_in_families(search, view, rows, guess, left)[0]
            elif not known:
                legal = legal_columns(search, view, guess, view.secrets[rows[0]])
                floor, exact = floor_by_guesses(
                    search, view, rows, own[start:end], whole, legal, left
                )
                floor += floors[group].real
                _remember(search, weighing, key, floor, exact)
            total += floor - floors[group]
            floors[group], groups[group, STAGE] = floor, EXACT if exact else reached
    return total


@inner_kernel
def open_guesses(
    search: Search, weights: Floats, view: View, rows: Ids, legal: Bits, lost: float, limit: complex
) -> tuple[Ints, Floats]:
    """The columns whose floor is below `limit`, if each loses `lost`, and their floors' totals."""
    own, whole = weights_of(view, weights, rows)
    merits, _ = weigh_guesses(search, view, rows, own, legal)
    for place, row in enumerate(rows):
        merits[view.own_column[row]] += own[place]
    # A guess with the merit of one word tells nothing and cannot win; any candidate does better.
    least = own[0] if lost < limit.real else max(own[0], 3 * whole - limit.imag)
    columns, totals, count = np.empty(len(merits), np.int64), np.empty(len(merits)), 0
    for column, merit in enumerate(merits):
        columns[count], totals[count] = column, 3 * whole - merit
        count += merit > least
    return columns[:count], totals[:count]


@lean_kernel
def _put_lowest_last(columns: Ints, totals: Floats, count: int, limit: complex) -> int:
    """Of the first `count` columns, keep those below `limit`, and return how many those are."""
    kept = lowest = 0
    for place in range(count):
        if is_below(1j * totals[place], limit):
            columns[kept], totals[kept] = columns[place], totals[place]
            lowest = kept if totals[kept] < totals[lowest] else lowest
            kept += 1
    if kept:
        columns[lowest], columns[kept - 1] = columns[kept - 1], columns[lowest]
        totals[lowest], totals[kept - 1] = totals[kept - 1], totals[lowest]
    return kept


@lean_kernel
def _remember(search: Search, weighing: Weighing, key: Key, floor: complex, exact: bool) -> None:
    memo.remember(search, key, 1, exact, proven=True)
    weighing.floors[memo.slot_of(search.memo, key)] = floor
