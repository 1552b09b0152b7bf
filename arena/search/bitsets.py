"""Sets of columns, held as one bit for each column. Column c is bit c % 64 of chunk c // 64."""

import numpy as np

from arena.game.arrays import Bits, Ids
from arena.kernels.compiler import inner_kernel, lean_kernel
from arena.search.state import LANES

# numba makes a float of a uint64 that meets a plain int, so these are numpy numbers.
ONE_BIT = np.uint64(1)
ALL_BITS = ~np.uint64(0)

CHUNK_SHIFT = 6
"""`column >> CHUNK_SHIFT` is the chunk that holds a column."""
LANE_MASK = LANES - 1
"""`column & LANE_MASK` is a column's bit within its chunk."""


@inner_kernel
def columns_in(column_set: Bits) -> Ids:
    """The columns in a set that is held as bits, in ascending order.

    `column_set` has one 64-bit number for each chunk, with a bit for each of its columns.
    """
    columns = np.empty(len(column_set) * LANES, np.int32)
    count = 0
    for chunk, bits in enumerate(column_set):
        while bits:
            higher_bits = bits & (bits - ONE_BIT)
            lowest_bit = bits ^ higher_bits
            # The number of bits below the lowest set bit is that bit's lane.
            columns[count] = chunk * LANES + count_bits(lowest_bit - ONE_BIT)
            count += 1
            bits = higher_bits
    return columns[:count]


@lean_kernel
def count_bits(bits: np.uint64) -> int:
    """How many bits of a number are set."""
    count = 0
    while bits:  # LLVM makes one instruction of this loop
        bits &= bits - ONE_BIT
        count += 1
    return count
