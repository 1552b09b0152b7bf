"""Words as sets of facts, and the guesses that hard and strict mode allow.

A fact is "has E in place 2" or "has at least two E". A word of five letters has ten: one for each
place, and one for each copy of a letter. Feedback tells exactly which of the guess's facts the
secret shares. So:

- In hard mode, the legal words are those that have every fact that the last guess shared.
- In strict mode, they also lack every fact that any guess did not share.
"""

from functools import lru_cache
from typing import Any

import numpy as np

from arena.game.arrays import Bits, Id, IdRows
from arena.game.table import FeedbackTable
from arena.kernels.compiler import kernel, lean_kernel
from arena.search.bitsets import ALL_BITS
from arena.search.state import LANES, SearchState, Subtable

NO_WORD: Any = np.int32(-1)
"""Pass this to `legal_columns` as the guess and the secret, to get every column."""


@lru_cache(maxsize=4)
def facts_of(table: FeedbackTable) -> tuple[IdRows, int]:
    """Number the facts of a word list. Return each word's facts, and how many facts there are.

    The first half of a word's row says which letter is in each place, and the second half which
    copy of its letter each place holds. For "eel", the numbers stand for: E in place 1, E in
    place 2, L in place 3; at least one E, at least two E, at least one L.

    Feedback tells just which of a guess's facts the secret shares. So the search uses these numbers
    to find the legal guesses, and those that tell nothing new.
    """
    letters = table.letters.astype(np.int64)
    length = letters.shape[1]
    places = np.arange(length)
    earlier_copies = np.empty_like(letters)
    for place in range(length):
        earlier_copies[:, place] = (letters[:, :place] == letters[:, [place]]).sum(axis=1)

    # Each letter gets a range of 2 * length numbers: its places, and then its copies.
    range_starts = letters * 2 * length
    sparse_facts = np.hstack([range_starts + places, range_starts + length + earlier_copies])
    distinct, facts = np.unique(sparse_facts, return_inverse=True)
    return facts.reshape(sparse_facts.shape).astype(np.int32), len(distinct)


@lean_kernel
def has_fact(facts: IdRows, word: Id, fact: int) -> bool:
    """Whether `fact` is true of `word`. `facts` has a row of fact numbers for each word."""
    is_true = False
    for index in range(facts.shape[1]):
        is_true |= facts[word, index] == fact
    return is_true


@kernel("narrowing")
def legal_columns(search: SearchState, subtable: Subtable, last_guess: Id, secret: Id) -> Bits:
    """The set of columns that may be played once `last_guess` has been tried against `secret`.

    The set has a bit for each column. Hard mode demands every fact of the guess that the secret
    shares, and strict mode also forbids its other facts. Any secret of a group gives the same set.
    In normal mode, or with `NO_WORD` for the guess, it is all the columns.
    """
    legal = np.empty(subtable.labels.shape[1] // LANES, np.uint64)
    for chunk in range(len(legal)):
        # The last chunk may end in padding, which is no guess.
        padding = max(0, (chunk + 1) * LANES - len(subtable.guesses))
        legal[chunk] = ALL_BITS >> np.uint64(padding)

    if search.hard and last_guess != NO_WORD:
        for fact in search.facts[last_guess]:
            is_shared = has_fact(search.facts, secret, fact)
            if is_shared or search.strict:
                with_fact = subtable.columns_with_fact[subtable.fact_index[fact]]
                for chunk in range(len(legal)):
                    legal[chunk] &= with_fact[chunk] if is_shared else ~with_fact[chunk]
    return legal
