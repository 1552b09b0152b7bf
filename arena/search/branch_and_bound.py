"""Branch and bound: the cost of one guess, followed by best play in each of its groups."""

import numpy as np

from arena.game.arrays import Id, Ids
from arena.kernels.compiler import kernel
from arena.search.bounds import bound_by_candidates, bound_by_guesses, bound_by_size, rank_guesses
from arena.search.cost import INFINITE, LOSS_PENALTY
from arena.search.facts import legal_columns
from arena.search.groups import (
    BOUND,
    BY_CANDIDATES,
    BY_GUESSES,
    BY_SIZE,
    END,
    EXACT,
    LOST,
    STAGE,
    START,
    UNPROVEN,
    Groups,
    split_rows,
)
from arena.search.losses import bound_group_losses, fewest_lost
from arena.search.position_cache import cached_upper_bound, look_up, position_key, store
from arena.search.risks import safest_first
from arena.search.state import SCANS, SKIPS, TRIES_PER_WIDTH, SearchState, Subtable, must_stop
from arena.search.subtables import subtable_for_group

FULL_REACH = np.inf
"""The `reach` of a search that finds true costs."""


@kernel("search")
def cost_of_guess(
    search: SearchState,
    subtable: Subtable,
    rows: Ids,
    column: int,
    guesses_left: int,
    limit: int,
    reach: float,
) -> int:
    """The cost of playing the guess `column` against the candidates `rows`, and then playing best.

    `guesses_left` includes this guess. A result below `limit` is the cost of real play, and any
    other is only a lower bound. If the budget runs out, the result means nothing. If the count of
    SKIPS rises, the width has left out a guess that might be better, so the result is not proven.

    A shorter `reach` than `FULL_REACH` is for ruling a guess out quickly, and gives only a lower
    bound. The search of a group of n words then stops once it has raised the group's bound by
    `reach * n` guesses.

    The cost starts as a sum of lower bounds, one for each group that the guess makes. Then the
    groups are searched one by one, by calling this kernel for their own guesses, until every
    bound has been replaced by a true cost or the sum has reached the limit. That is all one
    function, because numba cannot cache two kernels that call each other.
    """
    guess = subtable.guesses[column]
    size = len(rows)
    left = guesses_left - 1  # in each group
    members, groups = split_rows(search, subtable, rows, column)

    # Step 1: bound the groups, which is enough to rule out most guesses. `losses_first` asks for
    # the lost games to be worked out before the guesses, which is quicker where games are at risk.
    # With at most two guesses left there is no need, as the bounds on cost count losses exactly.
    losses_first = search.losses_first and left > 2
    loss_limit = (limit + LOSS_PENALTY - 1) // LOSS_PENALTY  # so many losses reach the limit
    lost = 0
    if losses_first:
        lost = bound_group_losses(search, subtable, members, groups, guess, left, loss_limit)
    if lost >= loss_limit:
        return lost * LOSS_PENALTY
    cost = size + bound_group_costs(search, subtable, members, groups, guess, left, limit - size)

    # Step 2: learn the true losses, so that step 3 searches only the plays that lose no more. That
    # saves time, unless the cost is so near the limit that step 3 will soon rule the guess out.
    if losses_first and limit - cost > size // 4:
        this_guess = np.full(1, column, np.int32)
        fewest, _ = fewest_lost(search, subtable, rows, this_guess, guesses_left, lost, loss_limit)
        if fewest >= loss_limit:  # it is INFINITE if the budget ran out, hence the cap
            return min(fewest, INFINITE // LOSS_PENALTY) * LOSS_PENALTY
        if fewest > lost:  # the groups' true losses are cached now, so bound the groups again
            bound_group_losses(search, subtable, members, groups, guess, left, loss_limit)
            cost = size + bound_group_costs(
                search, subtable, members, groups, guess, left, limit - size
            )

    # Step 3: find the best guess for each group whose bound is not exact.
    for group in groups:
        if cost >= limit:
            break
        if group[STAGE] == EXACT:
            continue
        skips_before = search.counters[SKIPS]
        group_rows = members[group[START] : group[END]]
        key = position_key(search, subtable, group_rows, guess, left)
        group_table, group_rows, legal = subtable_for_group(search, subtable, group_rows, guess)

        # The group's best guess matters only if it fits in the room that the other groups leave.
        room = limit - cost + group[BOUND]
        if reach < FULL_REACH:
            room = min(room, group[BOUND] + 1 + int(reach * len(group_rows)))
        must_lose = group[BOUND] // LOSS_PENALTY
        columns, bounds = rank_guesses(
            search, group_table, group_rows, legal, left, room, must_lose * LOSS_PENALTY
        )
        best = cached_upper_bound(search, key)  # what an earlier search achieved, or INFINITE
        tried = 0
        # The width is counted in tries. A guess uses `TRIES_PER_WIDTH` of them, unless it loses
        # more games than the group must: then it uses one, or none if it needed no scan of guesses.
        tries_left = TRIES_PER_WIDTH * search.width
        while bounds[tried] < min(best, room) and group[BOUND] < best:
            if tries_left <= 0:
                search.counters[SKIPS] += 1
                break
            scans_before = search.counters[SCANS]
            next_cost = cost_of_guess(
                search, group_table, group_rows, columns[tried], left, min(best, room), FULL_REACH
            )
            if must_stop(search):
                return INFINITE
            best = min(best, next_cost)
            tried += 1
            if next_cost // LOSS_PENALTY <= must_lose or not losses_first:
                tries_left -= TRIES_PER_WIDTH
            elif search.counters[SCANS] != scans_before:  # it loses more, and was dear to rule out
                tries_left -= 1

        # If the width ran out on guesses that all lose more games than they must, try a safe one.
        if losses_first and tries_left <= 0 and best // LOSS_PENALTY > must_lose:
            by_safety = safest_first(search, group_table, group_rows, legal)
            fewest, safest = fewest_lost(
                search, group_table, group_rows, by_safety, left, must_lose, must_lose + 1
            )
            if fewest <= must_lose:
                next_cost = cost_of_guess(
                    search, group_table, group_rows, safest, left, min(best, room), FULL_REACH
                )
                best = min(best, next_cost)
            if must_stop(search):
                return INFINITE

        if best >= room:  # no guess fitted, which still gives the group a higher lower bound
            best = max(room, min(best, bounds[tried]))
        # No skipped guess can beat a proven bound, so if the group reached one, undo its skips.
        # UNPROVEN says that the bound came from a cached result that is not proven.
        if best == group[BOUND] and not group[UNPROVEN]:
            search.counters[SKIPS] = skips_before
        is_proven = search.counters[SKIPS] == skips_before and not group[UNPROVEN]
        store(search, key, best, best < room, is_proven)  # exact only if it fitted
        cost += best - group[BOUND]
    return int(cost)


@kernel("bounds", inner=True)
def bound_group_costs(
    search: SearchState,
    subtable: Subtable,
    members: Ids,
    groups: Groups,
    guess: Id,
    guesses_left: int,
    limit: int,
) -> int:
    """Set a lower bound on the cost of each group that `guess` has made, and return their sum.

    `groups` has a record for each group, whose rows are `members[START:END]`, and each has
    `guesses_left`. This reads LOST, the games that the group must lose. It sets BOUND, STAGE (how
    far the bound has been worked out) and UNPROVEN (whether it rests on an unproven cached result).

    Every group gets a cheap bound before any gets a dearer one: by its size, by trying its
    candidates, and by trying every legal guess. The work stops once the sum reaches `limit`, since
    that already rules the guess out.
    """
    total = 0
    for group in range(len(groups)):
        bound, exact = bound_by_size(groups[group, END] - groups[group, START], guesses_left)
        groups[group, BOUND] = groups[group, LOST] * LOSS_PENALTY + bound
        groups[group, STAGE] = EXACT if exact else BY_SIZE
        total += groups[group, BOUND]

    for stage in range(BY_CANDIDATES, EXACT):
        for group in range(len(groups)):
            if total >= limit:
                return total
            if groups[group, STAGE] >= stage:
                continue
            rows = members[groups[group, START] : groups[group, END]]
            penalty = groups[group, LOST] * LOSS_PENALTY

            key = position_key(search, subtable, rows, guess, guesses_left)
            skips_before = search.counters[SKIPS]
            bound, exact = look_up(search, key)
            if search.counters[SKIPS] != skips_before:  # the cached result is not proven
                groups[group, UNPROVEN] = 1

            # A cached bound has been through every stage, but is of no use unless it covers the
            # known losses. A new bound leaves those out, and so gets `penalty` unless it is exact.
            if exact or bound > penalty:
                stage_reached = BY_GUESSES
            elif stage == BY_CANDIDATES:
                stage_reached = BY_CANDIDATES
                bound, exact = bound_by_candidates(
                    subtable.labels, subtable.winning_column, rows, guesses_left
                )
                if not exact:
                    bound += penalty
            else:
                stage_reached = BY_GUESSES
                legal = legal_columns(search, subtable, guess, subtable.secrets[rows[0]])
                bound, exact = bound_by_guesses(search, subtable, rows, legal, guesses_left)
                if not exact:
                    bound += penalty
                store(search, key, bound, exact, exact or not groups[group, UNPROVEN])

            total += bound - groups[group, BOUND]
            groups[group, BOUND] = bound
            groups[group, STAGE] = EXACT if exact else stage_reached
    return total
