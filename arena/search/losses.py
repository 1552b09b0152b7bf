"""The search for the fewest lost games, however many guesses the games take.

This is much quicker than the search for the lowest cost, because it can stop at the first line of
play that loses no more games than it must.
"""

import numpy as np

from arena.game.arrays import Id, Ids, Labels
from arena.kernels.compiler import kernel, lean_kernel
from arena.search.bounds import count_groups
from arena.search.cost import INFINITE
from arena.search.facts import legal_columns
from arena.search.families import lost_in_families
from arena.search.groups import (
    BY_SIZE,
    END,
    EXACT,
    LOST,
    RISK,
    STAGE,
    START,
    UNPROVEN,
    Groups,
    split_rows,
)
from arena.search.position_cache import cached_upper_bound, look_up, losses_key, position_key, store
from arena.search.risks import safest_first
from arena.search.state import SCANS, SKIPS, TRIES_PER_WIDTH, SearchState, Subtable, must_stop
from arena.search.subtables import subtable_for_group


@kernel("search")
def fewest_lost(
    search: SearchState,
    subtable: Subtable,
    rows: Ids,
    columns: Ids,
    guesses_left: int,
    must_lose: int,
    limit: int,
) -> tuple[int, int]:
    """The fewest games that one of the guesses `columns` loses against `rows`, and that column.

    `guesses_left` includes this guess. The columns are tried in order, until one loses only
    `must_lose` games, which is a known lower bound. `limit` is a number of games too: a result
    below it is that of real play, and any other is only a lower bound.

    If the budget runs out, the result is for the columns that were finished. If the width does, the
    count of SKIPS rises, which marks the result as not proven.
    """
    left = guesses_left - 1  # in each group
    fewest = INFINITE
    safest = 0
    # A guess that is tried only for its losses counts as a fraction of one towards the width.
    tries_left = TRIES_PER_WIDTH * search.width
    for column in columns:
        if fewest <= must_lose or must_stop(search):
            break
        if tries_left == 0:
            search.counters[SKIPS] += 1
            break
        scans_before = search.counters[SCANS]
        guess = subtable.guesses[column]
        guess_limit = min(fewest, limit)

        # As an int64, the column needs no second compiled copy of `split_rows`.
        members, groups = split_rows(search, subtable, rows, int(np.int64(column)))
        lost = bound_group_losses(search, subtable, members, groups, guess, left, guess_limit)
        if lost + 1 == guess_limit and left > 2:  # one more lost game rules the guess out
            _sort_riskiest_first(groups)

        # Replace each group's lower bound by its true losses, while the guess may still be best.
        for group in groups:
            if lost >= guess_limit:
                break
            if group[STAGE] == EXACT:
                continue
            skips_before = search.counters[SKIPS]
            group_rows = members[group[START] : group[END]]
            key = losses_key(position_key(search, subtable, group_rows, guess, left))
            group_table, group_rows, legal = subtable_for_group(search, subtable, group_rows, guess)

            bound = group[LOST]
            room = guess_limit - lost + bound  # what the other groups leave of the limit
            upper_bound = cached_upper_bound(search, key)  # what an earlier search achieved, if any
            by_safety = safest_first(search, group_table, group_rows, legal)
            group_lost, _ = fewest_lost(
                search, group_table, group_rows, by_safety, left, bound, min(upper_bound, room)
            )
            if must_stop(search):
                return fewest, safest
            group_lost = min(group_lost, upper_bound)

            # No skipped guess can lose fewer than none, or than a proven bound, so undo the skips.
            # UNPROVEN says that the bound came from a cached result that is not proven.
            if group_lost == 0 or (group_lost == bound and not group[UNPROVEN]):
                search.counters[SKIPS] = skips_before
                group[UNPROVEN] = 0
            is_proven = search.counters[SKIPS] == skips_before and not group[UNPROVEN]
            store(search, key, group_lost, group_lost < room, is_proven)  # exact only if it fitted
            lost += group_lost - bound

        if lost < fewest:
            fewest = lost
            safest = column
        # A guess counts against the width only if it was dear: if it took a scan of every guess.
        if search.counters[SCANS] != scans_before:
            tries_left -= 1
    return fewest, safest


@kernel("families", inner=True)
def bound_group_losses(
    search: SearchState,
    subtable: Subtable,
    members: Ids,
    groups: Groups,
    guess: Id,
    guesses_left: int,
    limit: int,
) -> int:
    """Set a lower bound on the games lost in each group that `guess` has made. Return their sum.

    `groups` has a record for each group, whose rows are `members[START:END]`, and each has
    `guesses_left`. The work stops once the sum reaches `limit` games, since that already rules the
    guess out.

    This sets LOST to the bound, and STAGE to EXACT if it is exact, or else to the lowest stage. It
    sets UNPROVEN if the bound is a cached result that is not proven, which `look_up` shows by
    raising SKIPS. It also sets RISK: in looking for one more lost game, the search takes the groups
    with a higher risk first.
    """
    total = 0
    for group in range(len(groups)):
        rows = members[groups[group, START] : groups[group, END]]
        skips_before = search.counters[SKIPS]
        lost = 0
        exact = True
        risk = -len(rows)  # small groups are quick to search, so they go before big ones

        if guesses_left < 2:  # the last guess, if there is one, wins a single game
            lost = len(rows) - guesses_left
        elif not _is_plainly_safe(subtable.labels, subtable.winning_column, rows, guesses_left):
            key = losses_key(position_key(search, subtable, rows, guess, guesses_left))
            lost, exact = look_up(search, key)
            if guesses_left == 2 and not exact:  # the last guess finds one word of each group
                legal = legal_columns(search, subtable, guess, subtable.secrets[rows[0]])
                _, most_groups = count_groups(search, subtable.labels, rows, legal, len(rows))
                lost = len(rows) - most_groups
                exact = True
                store(search, key, lost, exact, proven=True)
            elif lost == 0 and not exact:  # the cache knows nothing
                lost, largest_family = lost_in_families(search, subtable, rows, guess, guesses_left)
                if largest_family > guesses_left:  # too big to guess word by word
                    risk += len(members)  # so it goes before every group without such a family

        groups[group, LOST] = lost
        groups[group, RISK] = risk
        groups[group, STAGE] = EXACT if exact else BY_SIZE
        groups[group, UNPROVEN] = search.counters[SKIPS] != skips_before
        total += lost
        if total >= limit:
            break
    return total


@lean_kernel
def _is_plainly_safe(labels: Labels, winning_column: Ids, rows: Ids, guesses_left: int) -> bool:
    """Whether a quick test shows that all the candidates `rows` can be won in `guesses_left`.

    They can if there is time to guess them one by one, or if one of the first few splits them into
    groups for which there is. True spares the group a search, and False means only that the test
    cannot tell. `labels` is the subtable's feedback, and `winning_column` gives the column that
    guesses each row's word.
    """
    if len(rows) <= guesses_left:
        return True
    if len(rows) > guesses_left * guesses_left:  # too many for the test to stay quick
        return False

    for candidate in rows[:guesses_left]:
        column = np.uint32(winning_column[candidate])
        largest_group = 0
        for index in range(1, len(rows)):
            label = labels[np.uint32(rows[index]), column]
            group_size = 1
            for earlier in range(index):
                if labels[np.uint32(rows[earlier]), column] == label:
                    group_size += 1
            largest_group = max(largest_group, group_size)
        if largest_group < guesses_left:
            return True
    return False


@lean_kernel
def _sort_riskiest_first(groups: Groups) -> None:
    """Sort the records of groups by falling RISK, in place, by insertion.

    The groups likeliest to lose a game are then searched first, which rules a bad guess out
    soonest.
    """
    for unsorted in range(1, len(groups)):
        index = unsorted
        while index > 0 and groups[index - 1, RISK] <= groups[index, RISK]:
            for field in range(groups.shape[1]):
                displaced = groups[index - 1, field]
                groups[index - 1, field] = groups[index, field]
                groups[index, field] = displaced
            index -= 1
