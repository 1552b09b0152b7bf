"""Branch and bound: the cost of one guess, followed by best play."""

import numpy as np

from arena.game.arrays import Ids, Ints
from arena.kernels.compiler import inner_kernel, kernel, lean_kernel
from arena.search import memo
from arena.search.bounds import floor_by_candidates, floor_by_guesses, floor_by_size, rank_guesses
from arena.search.cost import ENDLESS
from arena.search.groups import END, FLOOR, STAGE, START, split_rows
from arena.search.letter_facts import OPENING, has, legal_columns
from arena.search.state import CUTS, SPENT, STOP, Key, Search, View
from arena.search.subtables import narrow

WORTH_NARROWING = 20  # candidates

# A group's STAGE: how its floor was found.
BY_SIZE, BY_CANDIDATES, BY_GUESSES, EXACT = range(4)


@kernel
def cost_of(search: Search, view: View, rows: Ids, column: int, left: int, limit: int) -> int:
    """The cost of playing `column` against `rows` with `left` guesses, this one included.

    It is exact if it is below `limit`, and otherwise only a floor. Past the budget it is void.
    """
    guess, size, left = view.guesses[column], len(rows), left - 1
    members, groups = split_rows(search, view, rows, column)
    total = size + raise_floors(search, view, members, groups, guess, left, limit - size)
    for group in groups:
        if total >= limit:
            break
        if group[STAGE] == EXACT:
            continue
        inside, subset = view, members[group[START] : group[END]]
        key = _key(search, view, subset, guess, left)
        legal = legal_columns(search, view, guess, view.secrets[subset[0]])
        if len(subset) >= WORTH_NARROWING:
            inside = narrow(search, view, subset, legal)
            subset = inside.own_column  # in a narrowed view, row n is guessed by column n
            legal = legal_columns(search, inside, OPENING, OPENING)

        # The group's best guess matters only if it fits in the room that the others leave.
        room = limit - total + group[FLOOR]
        columns, floors = rank_guesses(search, inside, subset, legal, left, room)
        best, tried = ENDLESS, 0
        while floors[tried] < min(best, room) and group[FLOOR] < best:
            if tried == search.width:
                search.tally[CUTS] += 1
                break
            cost = cost_of(search, inside, subset, columns[tried], left, min(best, room))
            best, tried = min(best, cost), tried + 1
            if search.tally[SPENT] > search.budget or search.tally[STOP]:
                return ENDLESS
        if best >= room:  # none fitted, which gives a higher floor
            best = max(room, min(best, floors[tried]))
        memo.remember(search.memo, key, best, best < room)
        total += best - group[FLOOR]
    return int(total)


@inner_kernel
def raise_floors(
    search: Search, view: View, members: Ids, groups: Ints, guess: int, left: int, limit: int
) -> int:
    """Give the groups ever dearer floors until their sum reaches `limit`, and return that sum."""
    total = 0
    for group in range(len(groups)):
        floor, exact = floor_by_size(groups[group, END] - groups[group, START], left)
        groups[group, FLOOR], groups[group, STAGE] = floor, EXACT if exact else BY_SIZE
        total += floor
    for stage in range(BY_CANDIDATES, EXACT):
        for group in range(len(groups)):
            if total >= limit:
                return total
            if groups[group, STAGE] >= stage:
                continue
            rows = members[groups[group, START] : groups[group, END]]
            key = _key(search, view, rows, guess, left)
            floor, exact = memo.recall(search.memo, key)
            reached = BY_GUESSES
            if not floor and stage == BY_CANDIDATES:
                floor, exact = floor_by_candidates(view.codes, view.own_column, rows, left)
                reached = BY_CANDIDATES
            elif not floor:
                legal = legal_columns(search, view, guess, view.secrets[rows[0]])
                floor, exact = floor_by_guesses(search, view, rows, legal, left)
                memo.remember(search.memo, key, floor, exact)
            total += floor - groups[group, FLOOR]
            groups[group, FLOOR], groups[group, STAGE] = floor, EXACT if exact else reached
    return total


@lean_kernel
def _key(search: Search, view: View, rows: Ids, guess: int, left: int) -> Key:
    """A position is its candidates, its guesses left and, in hard mode, the facts it demands."""
    key = memo.including((np.uint64(0), np.uint64(0)), memo.GUESSES_LEFT, left)
    for row in rows:
        key = memo.including(key, memo.WORD, view.secrets[row])
    if search.hard:
        for fact in search.facts[guess]:
            if has(search.facts, view.secrets[rows[0]], fact):
                key = memo.including(key, memo.FACT, fact)
    return key
