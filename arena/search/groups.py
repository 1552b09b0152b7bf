"""The groups into which a guess splits the candidates, and what a search knows about each."""

from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from arena.game.arrays import Ids
from arena.kernels.compiler import kernel, lean_kernel
from arena.search.state import STEPS, SearchState, Subtable

Groups = Annotated[NDArray[np.int64], "int64", 2]
"""One record for each group, with the fields below. It goes with an array `members`, which lists
the candidates' rows group by group."""

START = 0  # the group is members[START:END]
END = 1
BOUND = 2  # a lower bound on the group's cost
LOST = 3  # a lower bound on the games that the group loses
STAGE = 4  # how far the bound has been worked out: one of the stages below
UNPROVEN = 5  # 1 if a bound rests on a cached result that is unproven
RISK = 6  # groups with a higher risk are searched first for a lost game
_FIELD_COUNT = 7

# The stages of a bound. Each is dearer to work out than the one before, and at least as tight.
BY_SIZE = 0  # from the number of candidates alone
BY_CANDIDATES = 1  # from trying each candidate as the next guess
BY_GUESSES = 2  # from trying every legal guess
EXACT = 3  # the bound is the true value, so the group needs no search


@kernel("narrowing", inner=True)
def split_rows(
    search: SearchState, subtable: Subtable, rows: Ids, column: int
) -> tuple[Ids, Groups]:
    """Split the candidates `rows` by the feedback that they give to the guess `column`.

    Return `members`, which is the rows group by group, and a record for each group, the largest
    first. A group is `members[START:END]`, and its rows keep their order. A row that the guess wins
    is in no group, and comes last in `members`.

    The records' other fields are for what the search learns. LOST and UNPROVEN begin at 0, and
    BOUND, STAGE and RISK are left for the caller to set.
    """
    # Number the groups from 1, and count their sizes in END. Group 0 is for the winning row.
    group_of_label = np.zeros(search.label_count, np.int32)
    group_of_row = np.empty(len(rows), np.int32)
    groups = np.empty((min(len(rows), search.label_count) + 1, _FIELD_COUNT), np.int64)
    groups[0, END] = 0
    group_count = 0
    for index, row in enumerate(rows):
        label = subtable.labels[row, column]
        if group_of_label[label] == 0 and subtable.winning_column[row] != column:
            group_count += 1
            group_of_label[label] = group_count
            groups[group_count, END] = 0
        group_of_row[index] = group_of_label[label]
        groups[group_of_label[label], END] += 1

    # Give each group its stretch of `members`. For now, END is where its next row goes.
    groups[0, END] = len(rows) - 1
    start = 0
    for group in range(1, group_count + 1):
        size = groups[group, END]
        groups[group, START] = start
        groups[group, END] = start
        groups[group, LOST] = 0
        groups[group, UNPROVEN] = 0
        start += size

    members = np.empty(len(rows), np.int32)
    for index, row in enumerate(rows):
        members[groups[group_of_row[index], END]] = row
        groups[group_of_row[index], END] += 1

    groups = groups[1 : group_count + 1]
    _sort_largest_first(groups)
    search.counters[STEPS] += 500 + 35 * len(rows)
    return members, groups


@lean_kernel
def _sort_largest_first(groups: Groups) -> None:
    """Sort the records of new groups by falling size, in place, by insertion.

    A group's size is END - START. Only those two fields are moved, since no other differs as yet.
    """
    for unsorted in range(1, len(groups)):
        start = groups[unsorted, START]
        end = groups[unsorted, END]
        index = unsorted
        while index > 0 and groups[index - 1, END] - groups[index - 1, START] < end - start:
            groups[index, START] = groups[index - 1, START]
            groups[index, END] = groups[index - 1, END]
            index -= 1
        groups[index, START] = start
        groups[index, END] = end
