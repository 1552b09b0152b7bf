"""A counting sort, for putting thousands of guesses in order in linear time."""

import numpy as np

from arena.game.arrays import Ids, Ints
from arena.kernels.compiler import inner_kernel


@inner_kernel
def sort_by_rank(columns: Ids, ranks: Ids, rank_count: int) -> tuple[Ids, Ints]:
    """Sort `columns` by their `ranks`, which are all below `rank_count`. Ties keep their order.

    Return the sorted columns and `starts`: those of rank r lie from starts[r] to starts[r + 1].
    """
    # Rank r is counted at r + 2, so that the running sum leaves its start at r + 1.
    starts = np.zeros(rank_count + 2, np.int64)
    for rank in ranks:
        starts[np.uint32(rank + 2)] += 1
    for index in range(2, len(starts)):
        starts[index] += starts[index - 1]

    # Placing the columns of rank r moves that entry on to their end, where rank r + 1 starts.
    in_order = np.empty(len(columns), np.int32)
    for index, column in enumerate(columns):
        cursor = np.uint32(ranks[index] + 1)
        in_order[np.uint32(starts[cursor])] = column
        starts[cursor] += 1
    return in_order, starts
