"""Words as sets of facts, such as "has E in place 2" and "has at least two E".

Feedback tells exactly which of the guess's facts the secret shares. Three things follow:

- A guess whose useful facts are all among another's can tell nothing more than that one.
- In hard mode, the legal words are those that have every fact the last guess shared.
- In strict mode, they also lack every fact that any guess did not share.
"""

from functools import lru_cache
from typing import Any

import numpy as np

from arena.game.arrays import Ids
from arena.game.table import Table
from arena.kernels.compiler import inner_kernel, kernel, lean_kernel
from arena.search.state import LANES, Bits, Search, View

OPENING: Any = np.int32(-1)
"""Stands for the last guess where every column of the view is legal."""


@lru_cache(maxsize=4)
def facts_of(table: Table) -> tuple[Ids, int]:
    """Each word's facts as numbers (its places, then its copies), and how many facts there are."""
    letters = table.letters.astype(np.int64)
    length = letters.shape[1]
    places = np.broadcast_to(np.arange(length), letters.shape)
    copies = np.stack([(letters[:, :p] == letters[:, [p]]).sum(1) for p in range(length)], 1)
    facts = np.tile(letters, 2) * 2 * length + np.hstack([places, length + copies])
    distinct, numbers = np.unique(facts, return_inverse=True)
    return numbers.reshape(facts.shape).astype(np.int32), len(distinct)


@lean_kernel
def has(facts: Ids, word: int, fact: int) -> bool:
    found = False
    for place in range(facts.shape[1]):
        found |= facts[word, place] == fact
    return found


@kernel
def legal_columns(search: Search, view: View, guess: int, secret: int) -> Bits:
    """The columns that may be played once `guess` has been tried against `secret`."""
    legal = np.empty(view.codes.shape[1] // LANES, np.uint64)
    for chunk in range(len(legal)):
        padding = max(0, (chunk + 1) * LANES - len(view.guesses))
        legal[chunk] = ~np.uint64(0) >> np.uint64(padding)
    if search.hard and guess != OPENING:
        for fact in search.facts[guess]:
            shared = has(search.facts, secret, fact)
            if shared or search.strict:
                holders = view.holders[view.slot[fact]]
                for chunk in range(len(legal)):
                    legal[chunk] &= holders[chunk] if shared else ~holders[chunk]
    return legal


@inner_kernel
def columns_in(legal: Bits) -> Ids:
    columns, count = np.empty(len(legal) * LANES, np.int32), 0
    for chunk, lanes in enumerate(legal):
        while lanes:
            rest = lanes & (lanes - np.uint64(1))
            columns[count] = chunk * LANES + count_bits((lanes ^ rest) - np.uint64(1))
            lanes, count = rest, count + 1
    return columns[:count]


@lean_kernel
def count_bits(bits: np.uint64) -> int:
    count = 0
    while bits:  # LLVM makes one instruction of this loop
        bits &= bits - np.uint64(1)
        count += 1
    return count


@inner_kernel
def number_useful_facts(search: Search, secrets: Ids, fact_count: int) -> tuple[Ids, int]:
    """A slot for each fact that makes a difference against these secrets, and how many do.

    A fact that all of them have tells nothing, but in hard mode it still binds later guesses.
    In strict mode, so does one that none of them has.
    """
    owners = np.zeros(fact_count, np.int32)
    for secret in secrets:
        for fact in search.facts[secret]:
            owners[fact] += 1
    slots = 0
    for fact in range(fact_count):
        useful = search.strict or (
            owners[fact] > 0 and (search.hard or owners[fact] < len(secrets))
        )
        owners[fact] = slots if useful else -1
        slots += useful
    return owners, slots


@lean_kernel
def add_holder(facts: Ids, slot: Ids, holders: Bits, word: int, column: int) -> None:
    for place in range(facts.shape[1]):
        row = slot[facts[word, place]]
        if row >= 0:
            holders[row, column >> 6] |= np.uint64(1) << np.uint64(column & 63)
