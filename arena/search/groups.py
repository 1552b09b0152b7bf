"""Splitting a position's rows by one guess."""

import numpy as np

from arena.game.arrays import Ids, Ints
from arena.kernels.compiler import inner_kernel, lean_kernel
from arena.search.state import SPENT, Search, View

# A group is the rows from START to before END. The search keeps its FLOOR and STAGE beside them.
START, END, FLOOR, STAGE = range(4)


@inner_kernel
def split_rows(search: Search, view: View, rows: Ids, column: int) -> tuple[Ids, Ints]:
    """The rows in order of their groups, and those groups, largest first, less the winning one."""
    group_of = np.zeros(search.bins, np.int32)
    groups = np.empty((min(len(rows), search.bins) + 1, 4), np.int64)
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
        start += size
    members = np.empty(len(rows), np.int32)
    for place, row in enumerate(rows):
        members[groups[homes[place], END]] = row
        groups[homes[place], END] += 1
    groups = groups[1 : count + 1]
    _sort_by_falling_size(groups)
    search.tally[SPENT] += 1000 + 100 * len(rows)
    return members, groups


@lean_kernel
def _sort_by_falling_size(groups: Ints) -> None:
    for unsorted in range(1, len(groups)):
        start, end, place = groups[unsorted, START], groups[unsorted, END], unsorted
        while place and groups[place - 1, END] - groups[place - 1, START] < end - start:
            groups[place, START] = groups[place - 1, START]
            groups[place, END] = groups[place - 1, END]
            place -= 1
        groups[place, START], groups[place, END] = start, end
