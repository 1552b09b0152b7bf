"""Floors: costs that no play can beat. docs/search.md derives them."""

import numpy as np

from arena.game.arrays import Codes, Ids, Ints
from arena.kernels.compiler import inner_kernel, kernel, lean_kernel
from arena.search.cost import LOSS
from arena.search.state import LANES, PASSES, SPENT, Bits, Search, View
from arena.search.vector_loops import MOST_ROWS, count_distinct


@lean_kernel
def floor_by_size(size: int, left: int) -> tuple[int, bool]:
    """A floor for any `size` candidates, and whether it is exact.

    One can be hit at once, and each other takes a second guess, or counts one more if it is lost.
    """
    if left == 0:
        return size * (1 + LOSS), True
    if left == 1:
        return 2 * size - 1 + (size - 1) * LOSS, True
    return 2 * size - 1, size <= 2


@lean_kernel
def floor_by_merit(size: int, merit: int, left: int) -> int:
    """A floor for a guess: `floor_by_size` summed over its groups.

    A guess's merit is twice its number of groups, plus one if it is a candidate.
    """
    groups, hit = merit >> 1, merit & 1
    if left == 1:
        return size + (size - hit) * (1 + LOSS)
    return 3 * size - groups - hit + ((size - groups) * LOSS if left == 2 else 0)


@lean_kernel
def floor_by_candidates(codes: Codes, own_column: Ids, rows: Ids, left: int) -> tuple[int, bool]:
    """A floor from trying the candidates alone, and whether it is exact.

    Only a candidate that tells all the others apart gets below two guesses each. One that leaves
    a single pair takes exactly two each, if there is time to try both.
    """
    fewest = 2
    for candidate in rows:
        column = np.uint32(own_column[candidate])
        repeats = 0
        for place in range(1, len(rows)):
            code = codes[np.uint32(rows[place]), column]
            for earlier in range(place):
                repeats += codes[np.uint32(rows[earlier]), column] == code
            if repeats >= fewest:
                break
        fewest = min(fewest, repeats)
        if fewest == 0:
            return 2 * len(rows) - 1, True
    return 2 * len(rows), fewest == 1 and left > 2


@lean_kernel
def is_safe_by_candidates(codes: Codes, own_column: Ids, rows: Ids, left: int) -> bool:
    """Whether one of the first few candidates leaves groups that can be guessed word by word."""
    if len(rows) <= left or len(rows) > left * left:
        return len(rows) <= left
    for candidate in rows[:left]:
        column, largest = np.uint32(own_column[candidate]), 0
        for place in range(1, len(rows)):
            code, size = codes[np.uint32(rows[place]), column], 1
            for earlier in range(place):
                size += codes[np.uint32(rows[earlier]), column] == code
            largest = max(largest, size)
        if largest < left:
            return True
    return False


@inner_kernel
def floor_by_guesses(
    search: Search, view: View, rows: Ids, legal: Bits, left: int
) -> tuple[int, bool]:
    """A floor from the best merit of any legal guess, and whether it is exact.

    No candidate may tell all the others apart: `floor_by_candidates` comes first.
    """
    size = len(rows)
    groups, most = count_groups(search, view, rows, legal, size)
    if most == size:
        return 2 * size, True
    merit = 2 * most
    for row in rows:
        merit = max(merit, 2 * groups[view.own_column[row]] + 1)
    return floor_by_merit(size, merit, left), left == 2 or most == size - 1


@kernel
def rank_guesses(
    search: Search,
    view: View,
    rows: Ids,
    legal: Bits,
    left: int,
    limit: int,
    penalty: int,
    price: int,
) -> tuple[Ints, Ints]:
    """The columns whose floor is below `limit`, by falling merit, and their floors.

    `penalty` is the cost of the losses that no guess avoids, and `price` that of a guess.
    `floors` has one more entry, a floor for all the columns that were left out.
    """
    size = len(rows)
    merits, most = count_groups(search, view, rows, legal, size + 1)
    search.tally[SPENT] += 3 * len(merits)
    for column in range(len(merits)):
        merits[column] *= 2
    for row in rows:
        merits[view.own_column[row]] += 1
    # Merit 2 is a guess that tells nothing and cannot win; any candidate does better.
    least = 3
    while least <= 2 * most + 1 and penalty + price * floor_by_merit(size, least, left) >= limit:
        least += 1

    ends = np.zeros(2 * most + 3, np.int64)
    open_columns = np.empty(len(merits), np.int64)
    count = 0
    for column in range(len(merits)):
        open_columns[count] = column
        count += merits[column] >= least
    for column in open_columns[:count]:
        ends[merits[column]] += 1
    for merit in range(2 * most, -1, -1):
        ends[merit] += ends[merit + 1]
    columns, floors = np.empty(count, np.int64), np.empty(count + 1, np.int64)
    for column in open_columns[:count]:
        place = ends[merits[column] + 1]
        ends[merits[column] + 1] += 1
        columns[place], floors[place] = (
            column,
            penalty + price * floor_by_merit(size, merits[column], left),
        )
    floors[count] = max(limit, penalty + price * floor_by_merit(size, least - 1, left))
    return columns, floors


@inner_kernel
def count_groups(
    search: Search, view: View, rows: Ids, legal: Bits, enough: int
) -> tuple[Ids, int]:
    """How many groups each legal column splits the rows into (0 if illegal), and the most.

    It stops early, with the counts unfinished, once a column makes `enough` groups.
    """
    size = len(rows)
    groups = np.empty(view.codes.shape[1], np.int32)
    seen = np.zeros((LANES if size > MOST_ROWS else 0, search.bins), np.uint8)
    most = 0
    steps = size * (12 + size) // 4 if size <= MOST_ROWS else 2000 + 70 * size
    steps += 15 * size * (view.codes.size > 1 << 22)  # such a table is not in the cache
    search.tally[PASSES] += 1
    for chunk, lanes in enumerate(legal):
        start = chunk * LANES
        if not lanes:
            groups[start : start + LANES] = 0
            continue
        if size <= MOST_ROWS:
            most = max(most, count_distinct(view.codes, rows, start, lanes, groups))
        else:
            most = max(most, _count_by_ticking(view.codes, rows, start, lanes, groups, seen))
        search.tally[SPENT] += steps
        if most >= enough:
            break
    return groups, most


@lean_kernel
def _count_by_ticking(
    codes: Codes, rows: Ids, start: int, legal: np.uint64, groups: Ids, seen: Codes
) -> int:
    """What `count_distinct` does, for so many rows that comparing every pair would be slower."""
    for row in rows:
        mine = codes[row, start:]
        for lane in range(LANES):
            seen[lane, mine[lane]] = 1
    most = 0
    for lane in range(LANES):
        count = np.int32(0)
        for code in range(seen.shape[1]):
            count = np.int32(count + seen[lane, code])
            seen[lane, code] = 0
        groups[start + lane] = count if legal >> np.uint64(lane) & np.uint64(1) else 0
        most = max(most, groups[start + lane])
    return most
