"""Cutting the table down to what one position needs, so that the search below it is fast."""

import numpy as np

from arena.game.arrays import Codes, Ids
from arena.kernels.compiler import inner_kernel, kernel, lean_kernel
from arena.search.letter_facts import add_holder, contains, number_useful_facts
from arena.search.state import LANES, SPENT, Bits, Search, View


@kernel
def whole_view(
    search: Search, codes: Codes, secrets: Ids, guesses: Ids, own: Ids, facts: int
) -> View:
    """A view with every guess in it. Only hard mode asks it who holds a fact."""
    slot, slots = number_useful_facts(search, secrets, facts)
    holders = np.zeros((slots, codes.shape[1] // LANES), np.uint64)
    for column in range(len(guesses) if search.hard else 0):
        add_holder(search.facts, slot, holders, guesses[column], column)
    return View(codes, secrets, guesses, own, slot, holders)


@kernel
def narrow(search: Search, view: View, rows: Ids, legal: Bits) -> View:
    """A view of these rows with the legal guesses, less those that another makes needless.

    The candidates come first, in the order of their rows; then the guesses that ask the most.
    """
    secrets = np.empty(len(rows), np.int32)
    own_column = np.empty(len(rows), np.int32)
    kept = np.empty(len(view.guesses), np.int32)
    for place, row in enumerate(rows):
        secrets[place], own_column[place], kept[place] = (
            view.secrets[row],
            place,
            view.own_column[row],
        )
    slot, slots = number_useful_facts(search, secrets, len(view.slot))
    asked = _count_useful_facts(search.facts, view.guesses, slot, legal)
    holders = np.zeros((slots, len(legal)), np.uint64)
    for place in range(len(rows)):
        add_holder(search.facts, slot, holders, secrets[place], place)
        asked[kept[place]] = 0

    count = len(rows)
    rivals = np.empty(len(legal), np.uint64)
    for size in range(search.facts.shape[1], 0, -1):
        # In hard mode a guess that asks more also binds more, so only its equal can replace it.
        first_rival = count if search.hard else 0
        for column in range(len(asked)):
            if asked[column] == size:
                word = view.guesses[column]
                if not _is_covered(search.facts[word], slot, holders, first_rival, count, rivals):
                    add_holder(search.facts, slot, holders, word, count)
                    kept[count] = column
                    count += 1

    chunks = -(-count // LANES)
    codes = np.zeros((len(rows), chunks * LANES), view.codes.dtype)
    guesses = np.empty(count, np.int32)
    for column in range(count):
        guesses[column] = view.guesses[kept[column]]
    for place, row in enumerate(rows):
        for column in range(count):
            codes[place, column] = view.codes[row, np.uint32(kept[column])]
    search.tally[SPENT] += 100 * len(view.guesses) + 4 * codes.size
    return View(codes, secrets, guesses, own_column, slot, holders)


@inner_kernel
def _count_useful_facts(facts: Ids, guesses: Ids, slot: Ids, legal: Bits) -> Codes:
    counts = np.zeros(len(guesses), np.uint8)
    for column, word in enumerate(guesses):
        if contains(legal, column):
            for place in range(facts.shape[1]):
                counts[column] += slot[np.uint32(facts[word, place])] >= 0
    return counts


@lean_kernel
def _is_covered(facts: Ids, slot: Ids, holders: Bits, first: int, end: int, rivals: Bits) -> bool:
    """Whether one column, from `first` to before `end`, has every useful one of these facts."""
    low, high = first >> 6, (end + 63) >> 6
    rivals = rivals[low:high]
    if not len(rivals):
        return False
    rivals[:] = ~np.uint64(0)
    rivals[0] <<= np.uint64(first & 63)
    for fact in facts:
        if slot[fact] >= 0:
            holding = holders[slot[fact], low:high]
            for chunk in range(len(rivals)):
                rivals[chunk] &= holding[chunk]
    survivors = np.uint64(0)
    for chunk in range(len(rivals)):
        survivors |= rivals[chunk]
    return bool(survivors)
