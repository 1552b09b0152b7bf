"""The search's transposition table: what is already known about positions.

Many lines of play lead to the same candidates, so results are kept under a 128-bit hash of the
position. An entry holds two results: the last one that was proven, and the last one from a search
that skipped some guesses. Each is a lower bound or an exact value, packed into one number:

    bit 0         whether the value is exact
    bits 1 to 55  the value
    bits 56 up    in an unproven result, the `thoroughness` of the search that found it
"""

import numpy as np

from arena.game.arrays import BitRows, Id, Ids
from arena.kernels.compiler import lean_kernel
from arena.search.cost import INFINITE
from arena.search.facts import has_fact
from arena.search.state import SKIPS, SearchState, Subtable

Key = tuple[np.uint64, np.uint64]
"""The two halves of a 128-bit hash."""

# The kinds of item that go into a key, so that word 7 and fact 7 hash differently. They are numpy
# numbers, because numba compiles a kernel anew for each plain constant that it is given.
SECRET_TAG, GUESS_TAG, LEGAL_TAG, FACT_TAG, GUESSES_LEFT_TAG, FAMILY_TAG = np.arange(6)

# The columns of an entry. Columns 0 and 1 hold the key.
_PROVEN = 2
_UNPROVEN = 3
_ENTRY_LENGTH = 4

# The fields of a packed result.
_EXACT_BIT = 1
_VALUE_SHIFT = 1
_THOROUGHNESS_SHIFT = 56
_WITHOUT_THOROUGHNESS = (1 << _THOROUGHNESS_SHIFT) - 1

# A position with this many candidates is dear to search again. Such positions get the odd slots,
# where the many small ones cannot overwrite them.
_BIG_POSITION = 20


def empty_cache(candidate_count: int, max_bits: int) -> BitRows:
    """A new cache for what a search learns about positions, with one row for each slot.

    Few candidates lead to few positions, so the slots follow the square of their number, up to
    2**max_bits. Each slot takes 32 bytes.
    """
    bits = min(max_bits, (4 * candidate_count**2).bit_length())
    return np.zeros((1 << bits, _ENTRY_LENGTH), np.uint64)


@lean_kernel
def add_to_key(key: Key, tag: np.intp, number: int) -> Key:
    """A cache key, which is a 128-bit hash in two halves, with one more item hashed into it.

    The item is `number`, and `tag` says what kind of thing it is, so that word 7 and fact 7 hash
    differently. A key is the sum of its items' hashes, so the order of the items does not matter.
    """
    # Each number has 16 inputs to the hash to itself: one for each half of the key, for each tag.
    item = np.uint64(16 * number + 2 * tag)
    return key[0] + _scramble(item + np.uint64(1)), key[1] + _scramble(item + np.uint64(2))


@lean_kernel
def position_key(
    search: SearchState, subtable: Subtable, rows: Ids, last_guess: Id, guesses_left: int
) -> Key:
    """The cache key of the position in which `last_guess` has left the candidates `rows`.

    The key is a 128-bit hash, in two halves. It covers all that the position's cost depends on: the
    candidates, the guesses left, and which guesses hard or strict mode still allows.
    """
    # In strict mode this hash stands for the guesses that earlier moves allow. Otherwise it is 0.
    key = np.uint64(subtable.guesses_hash[0]), np.uint64(subtable.guesses_hash[1])
    key = add_to_key(key, GUESSES_LEFT_TAG, guesses_left)
    for row in rows:
        key = add_to_key(key, SECRET_TAG, subtable.secrets[row])

    if search.hard:
        # All the rows gave the same feedback, so any one shows which facts were revealed.
        for fact in search.facts[last_guess]:
            if has_fact(search.facts, subtable.secrets[rows[0]], fact):
                key = add_to_key(key, FACT_TAG, fact)
    if search.strict:  # the guess's other facts are now forbidden, so the whole word counts
        key = add_to_key(key, GUESS_TAG, last_guess)

    # The key's lowest bits choose its slot. Big positions are dear to search again, so they get the
    # odd slots, where the many small ones cannot overwrite them.
    is_big = np.uint64(len(rows) >= _BIG_POSITION)
    return (key[0] << np.uint64(1)) | is_big, key[1]


@lean_kernel
def losses_key(key: Key) -> Key:
    """The cache key for a position's number of lost games, given the key for its cost.

    Both figures share one cache, so they need different keys.
    """
    return key[0] + np.uint64(2), key[1]  # adding 2 keeps the bit that marks a big position


@lean_kernel
def look_up(search: SearchState, key: Key) -> tuple[int, bool]:
    """The cached lower bound for a position (0 if there is none), and whether it is exact.

    The cache holds a proven and an unproven result for each `key`, which is a position's hash. The
    unproven one is used if it says more, and comes from a search that was at least as thorough as
    this. That adds to the count of SKIPS, so that what follows from it is unproven too.
    """
    # Each packs, from the top: its search's thoroughness (if unproven), a value and an exact bit.
    proven, unproven = _packed_results(search.cache, key)
    if not proven & _EXACT_BIT and unproven >> _THOROUGHNESS_SHIFT >= search.thoroughness:
        unproven &= _WITHOUT_THOROUGHNESS
        if unproven & _EXACT_BIT or unproven > proven:
            search.counters[SKIPS] += 1
            return unproven >> _VALUE_SHIFT, bool(unproven & _EXACT_BIT)
    return proven >> _VALUE_SHIFT, bool(proven & _EXACT_BIT)


@lean_kernel
def cached_upper_bound(search: SearchState, key: Key) -> int:
    """The value that an earlier, unproven search of a position reached, or else `INFINITE`.

    The value is a cost or a number of lost games, whichever the cache `key` is for. Some play has
    that value, so a wider search need only look for a lower one.
    """
    _, unproven = _packed_results(search.cache, key)
    if unproven & _EXACT_BIT:  # otherwise it is absent, or only a lower bound
        return (unproven & _WITHOUT_THOROUGHNESS) >> _VALUE_SHIFT
    return INFINITE


@lean_kernel
def store(search: SearchState, key: Key, value: int, exact: bool, proven: bool) -> None:
    """Cache a position's `value`, which is a lower bound unless it is `exact`.

    `key` is the position's hash. Its slot holds one `proven` result and one unproven, which is
    marked with how thorough this search is, so that no more thorough one relies on it. Any other
    position in the same slot is overwritten. That may cost time, but changes no proof.
    """
    cache = search.cache
    slot = slot_of(cache, key)
    if cache[slot, 0] != key[0] or cache[slot, 1] != key[1]:  # columns 0 and 1 hold the key
        cache[slot, 0] = key[0]
        cache[slot, 1] = key[1]
        cache[slot, _PROVEN] = 0
        cache[slot, _UNPROVEN] = 0

    packed = (value << _VALUE_SHIFT) + (_EXACT_BIT if exact else 0)
    if proven:
        cache[slot, _PROVEN] = packed
    else:
        cache[slot, _UNPROVEN] = (search.thoroughness << _THOROUGHNESS_SHIFT) + packed


@lean_kernel
def slot_of(cache: BitRows, key: Key) -> np.uint64:
    """The one row of the search's cache in which the position with this hash may be stored.

    The cache's length is a power of 2, so the hash's lowest bits choose the row.
    """
    return key[0] & np.uint64(len(cache) - 1)


@lean_kernel
def _packed_results(cache: BitRows, key: Key) -> tuple[int, int]:
    """The proven and the unproven result that are cached under a position's hash, `key`.

    Each is still packed into one number with its flags, and is 0 if there is none.
    """
    slot = slot_of(cache, key)
    if cache[slot, 0] != key[0] or cache[slot, 1] != key[1]:  # empty, or another position's
        return 0, 0
    return int(np.int64(cache[slot, _PROVEN])), int(np.int64(cache[slot, _UNPROVEN]))


@lean_kernel
def _scramble(bits: np.uint64) -> np.uint64:
    """Hash a 64-bit number for a cache key, by the SplitMix64 algorithm and its constants."""
    bits *= np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))
