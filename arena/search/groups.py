"""The groups into which a guess splits the candidates, and what a search knows of each."""

from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from arena.game.arrays import Ids
from arena.kernels.compiler import kernel, lean_kernel
from arena.search.state import SPENT, SearchState, View

Groups = Annotated[NDArray[np.int64], "int64", 2]

# A group is the rows from START to before END. Beside them the search keeps its FLOOR, one for
# its games LOST, the STAGE that the floor has reached, whether it is UNPROVEN, and its
# RISK: where to look first for a lost game.
START, END, FLOOR, LOST, STAGE, UNPROVEN, RISK = range(7)

# The stages: how a group's floor was found.
BY_SIZE, BY_CANDIDATES, BY_GUESSES, EXACT = range(4)


@kernel("narrowing", inner=True)
def split_rows(search: SearchState, view: View, rows: Ids, column: int) -> tuple[Ids, Groups]:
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
def _sort_by_falling_size(groups: Groups) -> None:
    for unsorted in range(1, len(groups)):
        start, end, place = groups[unsorted, START], groups[unsorted, END], unsorted
        while place and groups[place - 1, END] - groups[place - 1, START] < end - start:
            groups[place, START] = groups[place - 1, START]
            groups[place, END] = groups[place - 1, END]
            place -= 1
        groups[place, START], groups[place, END] = start, end
