"""The search where each secret has a weight: its stages, its branch and bound, and its floors.

Weights are whole numbers, so that their sums are exact, and rows are in order of falling weight.
A cost does not fit in one number here, so it is a complex one: the weight of the games lost, and
as its imaginary part the weighted guesses.

The floors are those of bounds.py, with weights for counts. One guess hits at most the heaviest word
of a group, and the rest need another. A game that a family must lose weighs at least as much as the
lightest candidate.
"""

import math
from collections.abc import Iterator
from typing import Annotated, NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.game.arrays import Floats, Id, Ids, Ints, Labels, Unsigned
from arena.kernels.compiler import inner_kernel, kernel, lean_kernel
from arena.search.bounds import lost_in_families
from arena.search.cost import ENDLESS
from arena.search.groups import (
    BY_CANDIDATES,
    BY_GUESSES,
    BY_SIZE,
    END,
    EXACT,
    STAGE,
    START,
    Groups,
    split_rows,
)
from arena.search.searcher import Searcher
from arena.search.state import (
    CUTS,
    LANES,
    SPENT,
    Bits,
    Key,
    SearchState,
    View,
    is_over,
    key_of,
    recall,
    remember,
    slot_of,
)
from arena.search.subtables import legal_columns, view_after
from arena.search.vector_loops import MOST_ROWS, weigh_firsts

Costs = Annotated[NDArray[np.complex128], "complex128", 1]

NO_LIMIT = complex(1 << 50)
_WIDTHS = 2, 12, 100, ENDLESS
_DIGITS = 13  # a hundred guesses for each unit of weight still fit in a float exactly


class Weighing(NamedTuple):
    """What a weighted search needs beside its `Search`."""

    weights: Floats
    """One for each allowed word."""
    floors: Costs
    """One for each slot of the memo, whose own entries only say that there is a floor."""


def best_by_weight(
    searcher: Searcher, weights: Floats, choices: Ids, steps: int
) -> tuple[int, float, float, bool]:
    """The best of these guesses that ever wider searches find within so many steps; its weighted
    sums of guesses and of lost games; and whether none can be better.

    The searcher's secrets have these `weights`, the heaviest first.
    """
    units, power = _in_whole_units(weights)
    guess, cost, proven = searcher.interruptibly(lambda: _search(searcher, units, choices, steps))
    lost, total = (float(f"{int(part)}e{power}") for part in (cost.real, cost.imag))
    return guess, total, lost, proven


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
            searcher.restrict(width, ENDLESS, careful=False)
        else:  # here, care only turns on the floor from families
            searcher.restrict(width, steps, careful=True)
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


@kernel("weighted_search")
def weighted_cost_of(
    search: SearchState,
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
    floors = np.empty(len(groups), np.complex128)
    total = 1j * weights_of(view, weighing.weights, rows)[1]
    total += raise_floors(
        search, weighing, view, members, groups, floors, guess, left, limit - total
    )
    for number, group in enumerate(groups):
        if not is_below(total, limit):
            break
        if group[STAGE] == EXACT:
            continue
        subset, floor = members[group[START] : group[END]], floors[number]
        key = key_of(search, view, subset, guess, left)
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
            if is_over(search):
                return NO_LIMIT
        _remember(search, weighing, key, best, best != room)
        total += best - floor
    return total


@inner_kernel
def raise_floors(
    search: SearchState,
    weighing: Weighing,
    view: View,
    members: Ids,
    groups: Groups,
    floors: Costs,
    guess: Id,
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
            key = key_of(search, view, rows, guess, left)
            known, exact = recall(search, key)
            floor, reached = weighing.floors[slot_of(search.memo, key)], BY_GUESSES
            if not known and stage == BY_CANDIDATES:
                floor, exact = floor_by_candidates(view, rows, own[start:end], whole, left)
                # No other guess has a floor below two guesses for each word.
                reached = BY_GUESSES if left > 2 and floor.imag < 2 * whole else BY_CANDIDATES
                if search.careful and not exact and len(rows) > left > 2:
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
    search: SearchState,
    weights: Floats,
    view: View,
    rows: Ids,
    legal: Bits,
    lost: float,
    limit: complex,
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
def _remember(
    search: SearchState, weighing: Weighing, key: Key, floor: complex, exact: bool
) -> None:
    remember(search, key, 1, exact, proven=True)
    weighing.floors[slot_of(search.memo, key)] = floor


@lean_kernel
def is_below(cost: complex, other: complex) -> bool:
    return cost.real < other.real or (cost.real == other.real and cost.imag < other.imag)


@inner_kernel
def weights_of(view: View, weights: Floats, rows: Ids) -> tuple[Floats, float]:
    """The weight of each of these rows, and their sum."""
    own, whole = np.empty(len(rows)), 0.0
    for place, row in enumerate(rows):
        own[place] = weights[view.secrets[row]]
        whole += own[place]
    return own, whole


@lean_kernel
def floor_by_weight(whole: float, heaviest: float, size: int, left: int) -> tuple[complex, bool]:
    """A floor for any candidates of this weight, and whether it is exact."""
    if left == 0:
        return complex(whole, whole), True
    return complex((whole - heaviest) * (left == 1), 2 * whole - heaviest), left == 1 or size <= 2


@lean_kernel
def floor_by_firsts(whole: float, firsts: float, hit: float, left: int) -> complex:
    """A floor for a guess but the last, from its groups' heaviest words and its own weight."""
    return complex((whole - firsts) * (left == 2), 3 * whole - firsts - hit)


@lean_kernel
def floor_by_candidates(
    view: View, rows: Ids, own: Floats, whole: float, left: int
) -> tuple[complex, bool]:
    """A floor from trying the candidates alone, since any other guess takes two for each.

    It is exact if the best of them leaves single words, or pairs with time to try both.
    """
    floor, exact = complex(0, 2 * whole), False
    for candidate in range(len(rows)):
        column = np.uint32(view.own_column[rows[candidate]])
        total, most = 2 * whole - own[candidate], 0
        for place in range(1, len(rows)):
            if total > floor.imag:
                break
            code, repeats = view.codes[np.uint32(rows[place]), column], 0
            for earlier in range(place):
                repeats += view.codes[np.uint32(rows[earlier]), column] == code
            total, most = total + own[place] * (repeats > 0), max(most, repeats)
        is_reached = most <= min(left - 2, 1)
        if total < floor.imag or (total == floor.imag and is_reached):
            floor, exact = complex(0, total), is_reached
    return floor, exact


@inner_kernel
def floor_by_guesses(
    search: SearchState, view: View, rows: Ids, own: Floats, whole: float, legal: Bits, left: int
) -> tuple[complex, bool]:
    """The lowest floor of any legal guess, and whether it is exact."""
    firsts, most = weigh_guesses(search, view, rows, own, legal)
    floor = floor_by_firsts(whole, most, 0.0, left)
    for place, row in enumerate(rows):
        hitting = floor_by_firsts(whole, firsts[view.own_column[row]], own[place], left)
        floor = hitting if is_below(hitting, floor) else floor
    return floor, left == 2 or (most == whole and floor.imag == 2 * whole)


@kernel("weighted_floors")
def weigh_guesses(
    search: SearchState, view: View, rows: Ids, own: Floats, legal: Bits
) -> tuple[Floats, float]:
    """For each legal column (0 if illegal), the weight of each group's first row; and the most."""
    firsts = np.empty(view.codes.shape[1])
    seen = np.zeros((LANES if len(rows) > MOST_ROWS else 0, search.bins), np.uint8)
    for chunk, lanes in enumerate(legal):
        start = chunk * LANES
        if lanes and len(rows) <= MOST_ROWS:
            weigh_firsts(view.codes, rows, start, own, firsts)
        elif lanes:
            _weigh_by_ticking(view.codes, rows, start, own, firsts, seen)
        for lane in range(LANES if ~lanes else 0):
            if not lanes >> np.uint64(lane) & np.uint64(1):
                firsts[start + lane] = 0
        search.tally[SPENT] += 40 + bool(lanes) * len(rows) * (20 + min(len(rows), 400) // 4)
    most = np.int64(0)
    for weight in firsts.view(np.int64):  # these order alike, and are quicker to compare
        most = max(most, weight)
    return firsts, np.int64(most).view(np.float64)


@lean_kernel
def _weigh_by_ticking(
    codes: Labels, rows: Ids, start: int, own: Floats, firsts: Floats, seen: Unsigned
) -> None:
    """What `weigh_firsts` does, for so many rows that comparing every pair would be slower."""
    for lane in range(LANES):
        firsts[start + lane] = 0
        for code in range(seen.shape[1]):
            seen[lane, code] = 0
    for place, row in enumerate(rows):
        mine = codes[row, start:]
        for lane in range(LANES):
            firsts[start + lane] += own[place] * (1 - seen[lane, mine[lane]])
            seen[lane, mine[lane]] = 1
