"""Floors: costs that no play can beat.

With three or more guesses left, the `floor_by` functions bound the guesses however many games are
lost, and families bound the lost games. So the two can be added.

A *family* is m candidates that differ in one place, such as batch, catch and hatch. A guess singles
out a member only by testing its own letter, and the last guess finds one of the rest. So if the
other guesses can single out at most k, then m - 1 - k games are lost. A way to play a set is also a
way to play each part of it, so the losses of families that share no word add up.
"""

from functools import lru_cache

import numpy as np

from arena.game.arrays import Id, Ids, Ints, Labels, Unsigned
from arena.game.table import FeedbackTable
from arena.kernels.compiler import inner_kernel, kernel, lean_kernel
from arena.search.cost import LOSS
from arena.search.state import (
    FAMILY,
    LANES,
    PASSES,
    SPENT,
    Bits,
    IdRows,
    SearchState,
    View,
    has,
    including,
    key_of,
    recall,
    remember,
)
from arena.search.subtables import columns_in, count_bits, legal_columns
from arena.search.vector_loops import MOST_ROWS, count_distinct

_FEWEST_MEMBERS = 4  # three guesses always find three words, and two are counted exactly
_MOST_MEMBERS = 64  # one bit each
_MOST_STEPS = 2_000_000  # for one cover; past them, it is taken to exist
_ONE = np.uint64(1)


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
def floor_by_candidates(codes: Labels, own_column: Ids, rows: Ids, left: int) -> tuple[int, bool]:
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
def is_safe_by_candidates(codes: Labels, own_column: Ids, rows: Ids, left: int) -> bool:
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
    search: SearchState, view: View, rows: Ids, legal: Bits, left: int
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


@kernel("floors")
def rank_guesses(
    search: SearchState, view: View, rows: Ids, legal: Bits, left: int, limit: int, penalty: int
) -> tuple[Ints, Ints]:
    """The columns whose floor is below `limit`, by falling merit, and their floors.

    `penalty` is the cost of the losses that no guess avoids.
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
    while least <= 2 * most + 1 and penalty + floor_by_merit(size, least, left) >= limit:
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
        columns[place] = column
        floors[place] = penalty + floor_by_merit(size, merits[column], left)
    floors[count] = max(limit, penalty + floor_by_merit(size, least - 1, left))
    return columns, floors


@inner_kernel
def count_groups(
    search: SearchState, view: View, rows: Ids, legal: Bits, enough: int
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
    codes: Labels, rows: Ids, start: int, legal: np.uint64, groups: Ids, seen: Unsigned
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


# A family is words that differ in one place only. A guess singles out the members whose own letter
# it asks for, and leaves the rest together. So finding them all means covering their letters.


@lru_cache(maxsize=4)
def families_of(table: FeedbackTable) -> tuple[IdRows, int]:
    """For each word and place, its family's number (0 if that is small), and how many there are."""
    families, count = np.zeros(table.letters.shape, np.int32), 1
    for place in range(len(table.words[0])):
        others = table.letters.copy()
        others[:, place] = 0
        rows = others.view(f"V{others[0].nbytes}").ravel()
        _, family, sizes = np.unique(rows, return_inverse=True, return_counts=True)
        big = sizes >= _FEWEST_MEMBERS
        families[:, place] = np.where(big, count + big.cumsum() - 1, 0)[family]
        count += int(big.sum())
    return families, count


@inner_kernel
def lost_in_families(
    search: SearchState, view: View, rows: Ids, guess: Id, left: int
) -> tuple[int, int]:
    """A floor for how many of these rows are lost after `guess`, and the largest family's size."""
    search.tally[SPENT] += 200 + 15 * len(rows)
    sizes = np.zeros(search.family_count, np.uint16)
    largest = 0
    for row in rows:
        for family in search.families[view.secrets[row]]:
            sizes[family] += family > 0
            largest = max(largest, sizes[family])
    if largest <= left:
        return 0, largest

    # Losses add up only over families that share no word, so each word stays in its largest.
    homes = np.zeros(len(rows), np.int32)
    for place, row in enumerate(rows):
        for family in search.families[view.secrets[row]]:
            if sizes[family] > max(left, sizes[homes[place]]):
                homes[place] = family
    lost, members = 0, np.empty(_MOST_MEMBERS, np.int32)
    for first in range(len(rows)):
        family, count = homes[first], 0
        for place in range(first, len(rows) if family else 0):
            if homes[place] == family and count < _MOST_MEMBERS:
                members[count], homes[place] = rows[place], 0
                count += 1
        if count > left:
            lost += _lost_in_family(search, view, members[:count], guess, left)
    return lost, largest


@inner_kernel
def _lost_in_family(search: SearchState, view: View, members: Ids, guess: Id, left: int) -> int:
    key = including(key_of(search, view, members, guess, left), FAMILY, left)
    lost, known = recall(search, key)
    if not known:
        legal = legal_columns(search, view, guess, view.secrets[members[0]])
        masks = _singled_out(search, view, members, legal)
        # The last guess finds one of the members that no earlier one has singled out.
        while not _can_cover(search, masks, len(members), left - 1, 1 + lost):
            lost += 1
        remember(search, key, lost, exact=True, proven=True)
    return lost


@inner_kernel
def _singled_out(search: SearchState, view: View, members: Ids, legal: Bits) -> Bits:
    """The sets of members that one legal guess can single out, largest first, less subsets."""
    owner = np.zeros(len(view.slot), np.uint64)
    for place, row in enumerate(members):
        for fact in search.facts[view.secrets[row]]:
            if not has(search.facts, view.secrets[members[place - 1]], fact):
                owner[fact] = _ONE << np.uint64(place)
    columns = columns_in(legal)
    masks, count = np.empty(len(columns), np.uint64), 0
    for column in columns:
        masks[count], word = 0, view.guesses[column]
        for place in range(search.facts.shape[1]):
            masks[count] |= owner[np.uint32(search.facts[word, place])]
        count += masks[count] != 0
    kept, end = np.empty(count, np.uint64), 0
    for size in range(search.facts.shape[1] // 2, 0, -1):
        for mask in masks[:count]:
            if count_bits(mask) == size and not _is_within_any(mask, kept[:end]):
                kept[end] = mask
                end += 1
    search.tally[SPENT] += 1000 + 10 * len(columns) + count * (10 + end // 8)
    return kept[:end]


@inner_kernel
def _can_cover(search: SearchState, masks: Bits, members: int, picks: int, spare: int) -> bool:
    """Whether so many of the masks can cover all but `spare` of the members."""
    # A depth-first search. Each level takes the first open member, and covers it or spares it.
    open_members = np.empty(members + 1, np.uint64)
    spared, next_mask = np.zeros(members + 1, np.int64), np.zeros(members + 1, np.int64)
    open_members[0] = ~np.uint64(0) >> np.uint64(_MOST_MEMBERS - members)
    level = steps = 0
    while level >= 0 and steps < _MOST_STEPS:
        rest, choice = open_members[level], next_mask[level]
        needed, picks_left = count_bits(rest) - spare + spared[level], picks - level + spared[level]
        if needed <= picks_left:  # each member can be guessed itself
            break
        first = rest & ~(rest - _ONE)
        if choice == 0:
            steps += len(masks)
            if picks_left * _most_covered(masks, rest) < needed:
                level -= 1
                continue
        least = needed - (picks_left - 1) * count_bits(masks[0])
        while choice < len(masks) and not (
            masks[choice] & first and count_bits(masks[choice] & rest) >= least
        ):
            choice += 1
        steps += 10 + choice - next_mask[level]
        next_mask[level] = choice + 1
        sparing = choice == len(masks)
        if choice > len(masks) or (sparing and spared[level] == spare):
            level -= 1
            continue
        open_members[level + 1] = rest & ~(first if sparing else masks[choice])
        spared[level + 1], next_mask[level + 1] = spared[level] + sparing, 0
        level += 1
    search.tally[SPENT] += steps
    return level >= 0


@lean_kernel
def _most_covered(masks: Bits, members: np.uint64) -> int:
    most = 0
    for mask in masks:
        most = max(most, count_bits(mask & members))
    return most


@lean_kernel
def _is_within_any(mask: np.uint64, others: Bits) -> bool:
    for other in others:  # noqa: SIM110 (numba has no generator expressions)
        if not mask & ~other:
            return True
    return False
