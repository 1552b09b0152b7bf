"""What the search's kernels pass to each other: its limits, a view of the table, and the memo.

The memo holds what is already known about a position, under a 128-bit hash of it. An entry has two
findings: one that is proven, and one from a search that cut some guesses. Each is a floor or an
exact cost.
"""

from typing import Annotated, NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.game.arrays import Id, Ids, Ints, Labels
from arena.kernels.compiler import lean_kernel
from arena.search.cost import ENDLESS

LANES = 64
"""Guesses are compared this many at a time, and a set of guesses takes one bit for each."""

PATIENCE = 2
"""So many guesses that lose too many games count as one towards the width."""

Bits = Annotated[NDArray[np.uint64], "uint64", 1]
BitRows = Annotated[NDArray[np.uint64], "uint64", 2]
IdRows = Annotated[NDArray[np.int32], "int32", 2]
Singles = Annotated[NDArray[np.float32], "float32", 1]
Key = tuple[np.uint64, np.uint64]

TALLIES = SPENT, PASSES, CUTS, STOP = range(4)

# numpy numbers, because numba compiles a kernel anew for each plain constant that it is given.
SECRET, GUESS, LEGAL, FACT, GUESSES_LEFT, FAMILY = np.arange(6)

_PROVEN, _UNPROVEN = 2, 3  # an entry's columns, after the key
_ATTEMPT_SHIFT = 56
_FINDING = (1 << _ATTEMPT_SHIFT) - 1
_MANY = 20  # candidates


class SearchState(NamedTuple):
    """All that stays the same from one position to the next."""

    facts: IdRows
    """One row for each allowed word; see subtables.py."""
    families: IdRows
    """The same, if the search is careful; see bounds.py."""
    family_count: int
    binding: Singles
    """For each code, how much it restricts the later guesses, as a factor."""
    hard: bool
    strict: bool
    bins: int
    """Every code is below this."""
    width: int
    """The most guesses to try in one position."""
    careful: bool
    """Whether lost games get a search of their own."""
    attempt: int
    """It grows with the width, and with care."""
    budget: int
    memo: BitRows
    tally: Ints
    """The work SPENT, the PASSES over the guesses, how often a limit CUTS a guess that might have
    been better, and whether another thread has asked the search to STOP."""


class View(NamedTuple):
    """A part of the feedback table: some secrets, and the guesses that are of use against them."""

    codes: Labels
    """One row a secret, one column a guess, padded to a whole number of LANES."""
    secrets: Ids
    guesses: Ids
    own_column: Ids
    """For each row, the column that guesses it."""
    slot: Ids
    """For each fact, its row in `holders`, or -1 if it makes no difference here."""
    holders: BitRows
    """For each slot, the columns whose word has that fact."""
    key: tuple[int, int]
    """In strict mode, a hash of the guesses. It is signed, to keep its type through Python."""


@lean_kernel
def is_over(search: SearchState) -> bool:
    return bool(search.tally[SPENT] > search.budget or search.tally[STOP])


@lean_kernel
def has(facts: IdRows, word: Id, fact: int) -> bool:
    found = False
    for place in range(facts.shape[1]):
        found |= facts[word, place] == fact
    return found


def empty_memo(candidates: int, most_bits: int) -> BitRows:
    """Room for the search below so many candidates, at 32 bytes an entry."""
    return np.zeros((1 << min(most_bits, (candidates**2 * 4).bit_length()), 4), np.uint64)


@lean_kernel
def including(key: Key, kind: np.intp, number: int) -> Key:
    """The key with one more thing in it. Keys are sums, so the order does not matter."""
    thing = np.uint64(16 * number + 2 * kind)
    return key[0] + _scramble(thing + np.uint64(1)), key[1] + _scramble(thing + np.uint64(2))


@lean_kernel
def key_of(search: SearchState, view: View, rows: Ids, guess: Id, left: int) -> Key:
    """A position is its candidates, its guesses left and what its mode demands after `guess`."""
    key = including((np.uint64(view.key[0]), np.uint64(view.key[1])), GUESSES_LEFT, left)
    for row in rows:
        key = including(key, SECRET, view.secrets[row])
    if search.hard:
        for fact in search.facts[guess]:
            if has(search.facts, view.secrets[rows[0]], fact):
                key = including(key, FACT, fact)
    if search.strict:
        key = including(key, GUESS, guess)
    # Big positions are dear to search again, so they get slots that the many small ones do not.
    return key[0] << np.uint64(1) | np.uint64(len(rows) >= _MANY), key[1]


@lean_kernel
def for_losses(key: Key) -> Key:
    """The key of the same position when only its losses count."""
    return key[0] + np.uint64(2), key[1]


@lean_kernel
def recall(search: SearchState, key: Key) -> tuple[int, bool]:
    """A floor under the position's cost (0 if none is known), and whether it is the cost itself.

    An unproven finding holds only for attempts that are no wider, and to use it counts as a cut.
    """
    proven, unproven = _findings(search.memo, key)
    if not proven & 1 and unproven >> _ATTEMPT_SHIFT >= search.attempt:
        unproven &= _FINDING
        if unproven & 1 or unproven > proven:
            search.tally[CUTS] += 1
            return unproven >> 1, bool(unproven & 1)
    return proven >> 1, bool(proven & 1)


@lean_kernel
def ceiling(search: SearchState, key: Key) -> int:
    """A cost that an earlier attempt reached."""
    _, unproven = _findings(search.memo, key)
    return (unproven & _FINDING) >> 1 if unproven & 1 else ENDLESS


@lean_kernel
def remember(search: SearchState, key: Key, floor: int, exact: bool, proven: bool) -> None:
    """Overwrite any other position in the slot: forgetting costs time, never truth."""
    memo, slot = search.memo, slot_of(search.memo, key)
    if memo[slot, 0] != key[0] or memo[slot, 1] != key[1]:
        memo[slot, 0], memo[slot, 1] = key
        memo[slot, _PROVEN] = memo[slot, _UNPROVEN] = 0
    if proven:
        memo[slot, _PROVEN] = 2 * floor + exact
    else:
        memo[slot, _UNPROVEN] = (search.attempt << _ATTEMPT_SHIFT) + 2 * floor + exact


@lean_kernel
def slot_of(memo: BitRows, key: Key) -> np.uint64:
    return key[0] & np.uint64(len(memo) - 1)


@lean_kernel
def _findings(memo: BitRows, key: Key) -> tuple[int, int]:
    slot = slot_of(memo, key)
    if memo[slot, 0] != key[0] or memo[slot, 1] != key[1]:
        return 0, 0
    return int(np.int64(memo[slot, _PROVEN])), int(np.int64(memo[slot, _UNPROVEN]))


@lean_kernel
def _scramble(bits: np.uint64) -> np.uint64:
    """SplitMix64."""
    bits *= np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))
