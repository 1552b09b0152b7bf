"""Branch and bound: the cost of one guess, followed by best play in each of its groups."""

import numpy as np

from arena.game.arrays import Id, Ids
from arena.kernels.compiler import kernel
from arena.search.bounds import floor_by_candidates, floor_by_guesses, floor_by_size, rank_guesses
from arena.search.cost import ENDLESS, LOSS
from arena.search.groups import (
    BY_CANDIDATES,
    BY_GUESSES,
    BY_SIZE,
    END,
    EXACT,
    FLOOR,
    LOST,
    STAGE,
    START,
    UNPROVEN,
    Groups,
    split_rows,
)
from arena.search.losses import fewest_lost, floor_losses
from arena.search.risks import by_risk
from arena.search.state import (
    CUTS,
    PASSES,
    PATIENCE,
    SearchState,
    View,
    ceiling,
    is_over,
    key_of,
    recall,
    remember,
)
from arena.search.subtables import legal_columns, view_after


@kernel("search")
def cost_of(search: SearchState, view: View, rows: Ids, column: int, left: int, limit: int) -> int:
    """The cost of playing `column` against `rows` with `left` guesses, this one included.

    It is exact if it is below `limit`, and otherwise only a floor. Past the budget it is void.
    """
    guess, size, left = view.guesses[column], len(rows), left - 1
    members, groups = split_rows(search, view, rows, column)
    careful, too_many = search.careful and left > 2, -(-limit // LOSS)
    lost = floor_losses(search, view, members, groups, guess, left, too_many) if careful else 0
    if lost >= too_many:
        return lost * LOSS
    total = size + _raise_floors(search, view, members, groups, guess, left, limit - size)
    if careful and limit - total > size // 4:
        # It is quicker to learn the losses first, and then to search only the plays that meet them,
        # unless the total is so near the limit that it will soon refute the guess anyway.
        alone = np.full(1, column, np.int32)
        fewest, _ = fewest_lost(search, view, rows, alone, left + 1, lost, too_many)
        if fewest >= too_many:
            return min(fewest, ENDLESS // LOSS) * LOSS
        if fewest > lost:
            floor_losses(search, view, members, groups, guess, left, too_many)
            total = size + _raise_floors(search, view, members, groups, guess, left, limit - size)

    for group in groups:
        if total >= limit:
            break
        if group[STAGE] == EXACT:
            continue
        subset, cuts = members[group[START] : group[END]], search.tally[CUTS]
        key = key_of(search, view, subset, guess, left)
        inside, subset, legal = view_after(search, view, subset, guess)

        # The group's best guess matters only if it fits in the room that the others leave.
        room, lost = limit - total + group[FLOOR], group[FLOOR] // LOSS
        columns, floors = rank_guesses(search, inside, subset, legal, left, room, lost * LOSS)
        best, tried, patience = ceiling(search, key), 0, PATIENCE * search.width
        while floors[tried] < min(best, room) and group[FLOOR] < best:
            if patience <= 0:
                search.tally[CUTS] += 1
                break
            passes = search.tally[PASSES]
            cost = cost_of(search, inside, subset, columns[tried], left, min(best, room))
            if is_over(search):
                return ENDLESS
            best, tried = min(best, cost), tried + 1
            if cost // LOSS <= lost or not careful:
                patience -= PATIENCE
            elif search.tally[PASSES] != passes:  # it loses more games, and that took a search
                patience -= 1
        if careful and patience <= 0 and best // LOSS > lost:
            # Each guess so far loses more games than it must, so one last try is a safe one.
            others = by_risk(search, inside, subset, legal)
            fewest, safest = fewest_lost(search, inside, subset, others, left, lost, lost + 1)
            if fewest <= lost:
                best = min(best, cost_of(search, inside, subset, safest, left, min(best, room)))
            if is_over(search):
                return ENDLESS
        if best >= room:  # none fitted, which gives a higher floor
            best = max(room, min(best, floors[tried]))
        if best == group[FLOOR] and not group[UNPROVEN]:  # no guess that was cut can do better
            search.tally[CUTS] = cuts
        proven = search.tally[CUTS] == cuts and not group[UNPROVEN]
        remember(search, key, best, best < room, proven)
        total += best - group[FLOOR]
    return int(total)


@kernel("floors", inner=True)
def _raise_floors(
    search: SearchState, view: View, members: Ids, groups: Groups, guess: Id, left: int, limit: int
) -> int:
    """Give the groups ever dearer floors until their sum reaches `limit`, and return that sum."""
    total = 0
    for group in range(len(groups)):
        floor, exact = floor_by_size(groups[group, END] - groups[group, START], left)
        groups[group, FLOOR] = groups[group, LOST] * LOSS + floor
        groups[group, STAGE] = EXACT if exact else BY_SIZE
        total += groups[group, FLOOR]
    for stage in range(BY_CANDIDATES, EXACT):
        for group in range(len(groups)):
            if total >= limit:
                return total
            if groups[group, STAGE] >= stage:
                continue
            rows = members[groups[group, START] : groups[group, END]]
            penalty = groups[group, LOST] * LOSS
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
