"""The search for the fewest lost games, whatever the guesses that it takes."""

from arena.game.arrays import Id, Ids
from arena.kernels.compiler import kernel, lean_kernel
from arena.search.bounds import count_groups, is_safe_by_candidates, lost_in_families
from arena.search.cost import ENDLESS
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
from arena.search.risks import by_risk
from arena.search.state import (
    CUTS,
    PASSES,
    PATIENCE,
    SearchState,
    View,
    ceiling,
    for_losses,
    is_over,
    key_of,
    recall,
    remember,
)
from arena.search.subtables import legal_columns, view_after


@kernel("search")
def fewest_lost(
    search: SearchState, view: View, rows: Ids, columns: Ids, left: int, floor: int, limit: int
) -> tuple[int, int]:
    """The fewest games that one of these columns loses, and that column. `floor` is few enough.

    The number is exact if it is below `limit`, and otherwise only a floor. Past the budget, it is
    for the columns that were finished.
    """
    fewest, safest, patience, left = ENDLESS, 0, PATIENCE * search.width, left - 1
    for column in columns:
        if fewest <= floor or is_over(search):
            break
        if patience == 0:
            search.tally[CUTS] += 1
            break
        guess, too_many, passes = view.guesses[column], min(fewest, limit), search.tally[PASSES]
        members, groups = split_rows(search, view, rows, int(column))
        lost = floor_losses(search, view, members, groups, guess, left, too_many)
        if lost + 1 == too_many and left > 2:  # one more lost game refutes the guess
            _sort_by_falling_risk(groups)
        for group in groups:
            if lost >= too_many:
                break
            if group[STAGE] == EXACT:
                continue
            subset, cuts = members[group[START] : group[END]], search.tally[CUTS]
            key = for_losses(key_of(search, view, subset, guess, left))
            inside, subset, legal = view_after(search, view, subset, guess)
            least, room, known = group[LOST], too_many - lost + group[LOST], ceiling(search, key)
            choices = by_risk(search, inside, subset, legal)
            found, _ = fewest_lost(search, inside, subset, choices, left, least, min(known, room))
            if is_over(search):
                return fewest, safest
            found = min(found, known)
            if found == 0 or (found == least and not group[UNPROVEN]):
                search.tally[CUTS], group[UNPROVEN] = cuts, False  # no guess can do better
            proven = search.tally[CUTS] == cuts and not group[UNPROVEN]
            remember(search, key, found, found < room, proven)
            lost += found - least
        if lost < fewest:
            fewest, safest = lost, column
        patience -= search.tally[PASSES] != passes  # those that a floor refutes come cheap
    return fewest, safest


@kernel("families", inner=True)
def floor_losses(
    search: SearchState, view: View, members: Ids, groups: Groups, guess: Id, left: int, limit: int
) -> int:
    """Give the groups floors for their lost games until these reach `limit`; return the sum."""
    total = 0
    for group in range(len(groups)):
        rows = members[groups[group, START] : groups[group, END]]
        lost, exact, risk, cuts = 0, True, -len(rows), search.tally[CUTS]
        if left < 2:
            lost = len(rows) - left
        elif not is_safe_by_candidates(view.codes, view.own_column, rows, left):
            key = for_losses(key_of(search, view, rows, guess, left))
            lost, exact = recall(search, key)
            if left == 2 and not exact:  # the last guess finds one word of each group
                legal = legal_columns(search, view, guess, view.secrets[rows[0]])
                _, most = count_groups(search, view, rows, legal, len(rows))
                lost, exact = len(rows) - most, True
                remember(search, key, lost, exact, proven=True)
            elif not (lost or exact):
                lost, largest = lost_in_families(search, view, rows, guess, left)
                # Groups with a long family go first. Small ones are quick, so they lead the rest.
                risk += (largest > left) * len(members)
        groups[group, LOST], groups[group, RISK] = lost, risk
        groups[group, STAGE] = EXACT if exact else BY_SIZE
        groups[group, UNPROVEN] = search.tally[CUTS] != cuts
        total += lost
        if total >= limit:
            break
    return total


@lean_kernel
def _sort_by_falling_risk(groups: Groups) -> None:
    for unsorted in range(1, len(groups)):
        place = unsorted
        while place and groups[place - 1, RISK] <= groups[place, RISK]:
            for each in range(groups.shape[1]):
                above, below = groups[place - 1, each], groups[place, each]
                groups[place - 1, each], groups[place, each] = below, above
            place -= 1
