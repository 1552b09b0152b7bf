"""Branch and bound: the cost of one guess, followed by best play in each of its groups."""

from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from arena.game.arrays import Id, Ids
from arena.kernels.compiler import kernel, lean_kernel
from arena.search.bounds import (
    floor_by_candidates,
    floor_by_guesses,
    floor_by_size,
    is_safe_by_candidates,
    lost_in_families,
    rank_guesses,
)
from arena.search.cost import ENDLESS, LOSS
from arena.search.state import (
    CUTS,
    PASSES,
    SPENT,
    STOP,
    Search,
    View,
    ceiling,
    for_losses,
    key_of,
    recall,
    remember,
)
from arena.search.subtables import legal_columns, view_after

Groups = Annotated[NDArray[np.int64], "int64", 2]

# A group is the rows from START to before END. Beside them the search keeps its FLOOR, the part
# of that for games LOST, the STAGE that the floor has reached, whether it is UNPROVEN, and its
# RISK: where to look first for a lost game.
START, END, FLOOR, LOST, STAGE, UNPROVEN, RISK = range(7)

# The stages: how a group's floor was found.
BY_SIZE, BY_CANDIDATES, BY_GUESSES, EXACT = range(4)


@kernel("search")
def cost_of(
    search: Search, view: View, rows: Ids, column: int, left: int, limit: int, price: int
) -> int:
    """The cost of playing `column` against `rows` with `left` guesses, this one included.

    It is exact if it is below `limit`, and otherwise only a floor. Past the budget it is void.
    The `price` of a guess is 1, or 0 in a search for the fewest losses alone.
    """
    guess, size, left = view.guesses[column], len(rows), left - 1
    members, groups = split_rows(search, view, rows, column)
    careful, total = search.patience > 0 and left > 2, 0
    if careful:
        total = _raise_losses(search, view, members, groups, guess, left, limit)
    if total < limit and (price or not careful):
        total = size + _raise_floors(search, view, members, groups, guess, left, limit - size)
    if price and careful and limit > max(total, LOSS):
        # It is quicker to learn the losses first, and then to search only the plays that meet them.
        whole_losses = limit + -limit % LOSS
        penalty = cost_of(search, view, rows, column, left + 1, whole_losses, price - 1)
        if penalty >= limit:
            return penalty
        if penalty > total:
            _raise_losses(search, view, members, groups, guess, left, limit)
            total = size + _raise_floors(search, view, members, groups, guess, left, limit - size)

    if careful and not price and total < limit <= total + LOSS:
        _sort_by_falling_risk(groups)  # one more lost game refutes the guess
    for group in groups:
        if total >= limit:
            break
        if group[STAGE] == EXACT:
            continue
        subset, cuts = members[group[START] : group[END]], search.tally[CUTS]
        key = key_of(search, view, subset, guess, left)
        key = key if price else for_losses(key)
        inside, subset, legal = view_after(search, view, subset, guess)

        # The group's best guess matters only if it fits in the room that the others leave.
        room, penalty = limit - total + group[FLOOR], group[FLOOR] // LOSS * LOSS
        columns, floors = rank_guesses(search, inside, subset, legal, left, room, penalty, price)
        best, tried, width_used, patience_used = ceiling(search, key), 0, 0, 0
        while floors[tried] < min(best, room) and group[FLOOR] < best:
            if width_used == search.width or patience_used > search.patience > 0:
                search.tally[CUTS] += 1
                break
            passes = search.tally[PASSES]
            cost = cost_of(search, inside, subset, columns[tried], left, min(best, room), price)
            if search.tally[SPENT] > search.budget or search.tally[STOP]:
                return ENDLESS
            best, tried = min(best, cost), tried + 1
            if cost < penalty + LOSS or not careful:
                width_used += 1
            elif search.tally[PASSES] != passes:  # it loses more games, and that took a search
                patience_used += 1
        if best >= room:  # none fitted, which gives a higher floor
            best = max(room, min(best, floors[tried]))
        if best == group[FLOOR] and not group[UNPROVEN]:  # no guess that was cut can do better
            search.tally[CUTS] = cuts
        proven = search.tally[CUTS] == cuts and not group[UNPROVEN]
        remember(search, key, best, best < room, proven)
        total += best - group[FLOOR]
    return int(total if price else total // LOSS * LOSS)


@kernel("losses", inner=True)
def _raise_losses(
    search: Search, view: View, members: Ids, groups: Groups, guess: Id, left: int, limit: int
) -> int:
    """Give the groups floors for their losses alone until these reach `limit`; return the sum."""
    total = 0
    for group in range(len(groups)):
        rows = members[groups[group, START] : groups[group, END]]
        floor, exact, risk, cuts = 0, True, -len(rows), search.tally[CUTS]
        if not is_safe_by_candidates(view.codes, view.own_column, rows, left):
            key = key_of(search, view, rows, guess, left)
            floor, exact = recall(search, for_losses(key))
            if not (floor or exact):
                lost, largest = lost_in_families(search, view, rows, guess, left)
                # Groups with a long family go first. Small ones are quick, so they lead the rest.
                floor, risk = LOSS * lost, (largest > left) * len(members) - len(rows)
        groups[group, LOST] = groups[group, FLOOR] = floor
        groups[group, STAGE], groups[group, RISK] = EXACT if exact else BY_SIZE, risk
        groups[group, UNPROVEN] = search.tally[CUTS] != cuts
        total += floor
        if total >= limit:
            break
    return total


@kernel("floors", inner=True)
def _raise_floors(
    search: Search, view: View, members: Ids, groups: Groups, guess: Id, left: int, limit: int
) -> int:
    """Give the groups ever dearer floors until their sum reaches `limit`, and return that sum."""
    total = 0
    for group in range(len(groups)):
        floor, exact = floor_by_size(groups[group, END] - groups[group, START], left)
        groups[group, FLOOR] = groups[group, LOST] + floor
        groups[group, STAGE] = EXACT if exact else BY_SIZE
        total += groups[group, FLOOR]
    for stage in range(BY_CANDIDATES, EXACT):
        for group in range(len(groups)):
            if total >= limit:
                return total
            if groups[group, STAGE] >= stage:
                continue
            rows, penalty = members[groups[group, START] : groups[group, END]], groups[group, LOST]
            key, cuts = key_of(search, view, rows, guess, left), search.tally[CUTS]
            floor, exact = recall(search, key)
            groups[group, UNPROVEN] |= search.tally[CUTS] != cuts
            reached, known = BY_GUESSES, floor > penalty or exact
            if not known and stage == BY_CANDIDATES:
                floor, exact = floor_by_candidates(view.codes, view.own_column, rows, left)
                reached, floor = BY_CANDIDATES, floor + penalty * (not exact)
            elif not known:
                legal = legal_columns(search, view, guess, view.secrets[rows[0]])
                floor, exact = floor_by_guesses(search, view, rows, legal, left)
                floor += penalty * (not exact)
                remember(search, key, floor, exact, exact or not groups[group, UNPROVEN])
            total += floor - groups[group, FLOOR]
            groups[group, FLOOR], groups[group, STAGE] = floor, EXACT if exact else reached
    return total


@kernel("narrowing", inner=True)
def split_rows(search: Search, view: View, rows: Ids, column: int) -> tuple[Ids, Groups]:
    """The rows in order of their groups, and those groups, largest first, less the winning one."""
    group_of = np.zeros(search.bins, np.int32)
    groups = np.empty((min(len(rows), search.bins) + 1, RISK + 1), np.int64)
    homes = np.empty(len(rows), np.int32)
    count = groups[0, END] = 0
    for place, row in enumerate(rows):
        code = view.codes[row, column]
        if group_of[code] == 0 and view.own_column[row] != column:
            count += 1
            group_of[code], groups[count, END] = count, 0
        homes[place] = group_of[code]
        groups[group_of[code], END] += 1
    groups[0, END] = len(rows) - 1  # group 0 is the winning row, if there is one

    # END has counted the rows. Now it runs through each group as the rows are dealt out.
    start = 0
    for group in range(1, count + 1):
        size = groups[group, END]
        groups[group, START] = groups[group, END] = start
        groups[group, LOST] = groups[group, UNPROVEN] = 0
        start += size
    members = np.empty(len(rows), np.int32)
    for place, row in enumerate(rows):
        members[groups[homes[place], END]] = row
        groups[homes[place], END] += 1
    groups = groups[1 : count + 1]
    _sort_by_falling_size(groups)
    search.tally[SPENT] += 500 + 35 * len(rows)
    return members, groups


@lean_kernel
def _sort_by_falling_risk(groups: Groups) -> None:
    for unsorted in range(1, len(groups)):
        place = unsorted
        while place and groups[place - 1, RISK] <= groups[place, RISK]:
            for each in range(groups.shape[1]):
                above, below = groups[place - 1, each], groups[place, each]
                groups[place - 1, each], groups[place, each] = below, above
            place -= 1


@lean_kernel
def _sort_by_falling_size(groups: Groups) -> None:
    for unsorted in range(1, len(groups)):
        start, end, place = groups[unsorted, START], groups[unsorted, END], unsorted
        while place and groups[place - 1, END] - groups[place - 1, START] < end - start:
            groups[place, START] = groups[place - 1, START]
            groups[place, END] = groups[place - 1, END]
            place -= 1
        groups[place, START], groups[place, END] = start, end
