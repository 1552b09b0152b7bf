"""A floor under the games lost, from families: words that differ in one place only.

A guess singles out the members whose own letter it asks for, and leaves the rest together. So
finding them all is a matter of covering their letters. docs/search.md derives the floor.
"""

from functools import lru_cache

import numpy as np

from arena.game.arrays import Ids
from arena.game.table import Table
from arena.kernels.compiler import inner_kernel, lean_kernel
from arena.search import memo
from arena.search.letter_facts import columns_in, count_bits, has, legal_columns
from arena.search.state import SPENT, Bits, Search, View

_FEWEST_MEMBERS = 4  # three guesses always find three words, and two are counted exactly
_MOST_MEMBERS = 64  # one bit each
_MOST_STEPS = 2_000_000  # for one cover; past them, it is taken to exist
_ONE = np.uint64(1)


@lru_cache(maxsize=4)
def families_of(table: Table) -> tuple[Ids, int]:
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
    search: Search, view: View, rows: Ids, guess: int, left: int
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
def _lost_in_family(search: Search, view: View, members: Ids, guess: int, left: int) -> int:
    key = memo.including(memo.key_of(search, view, members, guess, left), memo.FAMILY, left)
    lost, known = memo.recall(search, key)
    if not known:
        legal = legal_columns(search, view, guess, view.secrets[members[0]])
        masks = _singled_out(search, view, members, legal)
        # The last guess finds one of the members that no earlier one has singled out.
        while not _can_cover(search, masks, len(members), left - 1, 1 + lost):
            lost += 1
        memo.remember(search, key, lost, exact=True, proven=True)
    return lost


@inner_kernel
def _singled_out(search: Search, view: View, members: Ids, legal: Bits) -> Bits:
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
def _can_cover(search: Search, masks: Bits, members: int, picks: int, spare: int) -> bool:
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
