"""What the search's kernels pass to each other."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.game.arrays import Codes, Ids, Ints

LANES = 64
"""Guesses are compared this many at a time, and a set of guesses takes one bit for each."""

Bits = NDArray[np.uint64]
Key = tuple[np.uint64, np.uint64]

TALLIES = SPENT, PASSES, CUTS, STOP = range(4)


class Search(NamedTuple):
    """All that stays the same from one position to the next."""

    facts: Ids
    """One row for each allowed word; see letter_facts.py."""
    families: Ids
    """The same, if there is any patience; see families.py."""
    family_count: int
    hard: bool
    strict: bool
    bins: int
    """Every code is below this."""
    width: int
    """The most guesses to try in one position, not counting those that lose too many games."""
    patience: int
    """The most guesses to try in one position for fewer losses. With 0, losses get no search
    of their own."""
    attempt: int
    """It changes with the width or the patience."""
    budget: int
    memo: Bits
    tally: Ints
    """The work SPENT, the PASSES over the guesses, how often a limit CUTS a guess that might have
    been better, and whether another thread has asked the search to STOP."""


class View(NamedTuple):
    """A part of the feedback table: some secrets, and the guesses that are of use against them."""

    codes: Codes
    """One row a secret, one column a guess, padded to a whole number of LANES."""
    secrets: Ids
    guesses: Ids
    own_column: Ids
    """For each row, the column that guesses it."""
    slot: Ids
    """For each fact, its row in `holders`, or -1 if it makes no difference here."""
    holders: Bits
    """For each slot, the columns whose word has that fact."""
    key: tuple[int, int]
    """In strict mode, a hash of the guesses. It is signed, to keep its type through Python."""
