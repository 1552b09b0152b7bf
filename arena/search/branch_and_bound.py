"""Branch and bound: the cost of one guess, followed by best play."""

from arena.game.arrays import Ids
from arena.kernels.compiler import kernel
from arena.search import memo
from arena.search.bounds import rank_guesses
from arena.search.cost import ENDLESS, LOSS
from arena.search.group_floors import raise_floors, raise_losses
from arena.search.groups import (
    END,
    EXACT,
    FLOOR,
    STAGE,
    START,
    UNPROVEN,
    sort_by_falling_risk,
    split_rows,
)
from arena.search.state import CUTS, PASSES, SPENT, STOP, Search, View
from arena.search.subtables import view_after


@kernel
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
        total = raise_losses(search, view, members, groups, guess, left, limit)
    if total < limit and (price or not careful):
        total = size + raise_floors(search, view, members, groups, guess, left, limit - size)
    if price and careful and limit > max(total, LOSS):
        # It is quicker to learn the losses first, and then to search only the plays that meet them.
        whole_losses = limit + -limit % LOSS
        penalty = cost_of(search, view, rows, column, left + 1, whole_losses, price - 1)
        if penalty >= limit:
            return penalty
        if penalty > total:
            raise_losses(search, view, members, groups, guess, left, limit)
            total = size + raise_floors(search, view, members, groups, guess, left, limit - size)

    if careful and not price and total < limit <= total + LOSS:
        sort_by_falling_risk(groups)  # one more lost game refutes the guess
    for group in groups:
        if total >= limit:
            break
        if group[STAGE] == EXACT:
            continue
        subset, cuts = members[group[START] : group[END]], search.tally[CUTS]
        key = memo.key_of(search, view, subset, guess, left)
        key = key if price else memo.for_losses(key)
        inside, subset, legal = view_after(search, view, subset, guess)

        # The group's best guess matters only if it fits in the room that the others leave.
        room, penalty = limit - total + group[FLOOR], group[FLOOR] // LOSS * LOSS
        columns, floors = rank_guesses(search, inside, subset, legal, left, room, penalty, price)
        best, tried, width_used, patience_used = memo.ceiling(search, key), 0, 0, 0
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
        memo.remember(search, key, best, best < room, proven)
        total += best - group[FLOOR]
    return int(total if price else total // LOSS * LOSS)
