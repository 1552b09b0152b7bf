"""What is already known about a position, under a 128-bit hash of it."""

import numpy as np

from arena.kernels.compiler import lean_kernel
from arena.search.state import Bits, Key

# numpy numbers, because numba compiles a kernel anew for each plain constant that it is given.
WORD, FACT, GUESSES_LEFT = np.arange(3)


def empty_memo(candidates: int) -> Bits:
    """Room for the search below so many candidates: 24 MB at most."""
    return np.zeros((1 << min(20, (candidates**2 * 4).bit_length()), 3), np.uint64)


@lean_kernel
def including(key: Key, kind: np.intp, number: int) -> Key:
    """The key with one more thing in it. Keys are sums, so the order does not matter."""
    thing = np.uint64(8 * number + 2 * kind)
    return key[0] + _scramble(thing + np.uint64(1)), key[1] + _scramble(thing + np.uint64(2))


@lean_kernel
def recall(memo: Bits, key: Key) -> tuple[int, bool]:
    """A floor under the position's cost (0 if none is known), and whether it is the cost itself."""
    slot = key[0] & np.uint64(len(memo) - 1)
    if memo[slot, 0] != key[0] or memo[slot, 1] != key[1]:
        return 0, False
    entry = int(np.int64(memo[slot, 2]))
    return entry >> 1, bool(entry & 1)


@lean_kernel
def remember(memo: Bits, key: Key, floor: int, exact: bool) -> None:
    """Overwrite whatever was in the slot: forgetting costs time, never truth."""
    slot = key[0] & np.uint64(len(memo) - 1)
    memo[slot, 0], memo[slot, 1], memo[slot, 2] = key[0], key[1], 2 * floor + exact


@lean_kernel
def _scramble(bits: np.uint64) -> np.uint64:
    """SplitMix64."""
    bits *= np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))
