"""Cutting the table down to the guesses that are legal and of use in one position.

A word is a set of facts, such as "has E in place 2" and "has at least two E". Feedback tells
exactly which of the guess's facts the secret shares. Three things follow:

- A guess whose useful facts are all among another's splits no set more finely than that one, and
  splitting never raises a cost. So unless it can win, it is needless here and in all that follows.
- In hard mode, the legal words are those that have every fact the last guess shared.
- In strict mode, they also lack every fact that any guess did not share.
"""

from functools import lru_cache
from typing import Any

import numpy as np

from arena.game.arrays import Id, Ids, Ints, Labels
from arena.game.table import FeedbackTable
from arena.kernels.compiler import inner_kernel, kernel, lean_kernel
from arena.search.state import (
    LANES,
    LEGAL,
    PATIENCE,
    SPENT,
    BitRows,
    Bits,
    IdRows,
    SearchState,
    View,
    has,
    including,
)
from arena.search.vector_loops import BLOCK, have_common_bit

OPENING: Any = np.int32(-1)
"""Stands for the last guess where every column of the view is legal."""
WORTH_NARROWING = 20  # candidates

_ROWS_TO_REPAY = 2000  # narrowing all the guesses takes as long as trying one on so many rows


@lru_cache(maxsize=4)
def facts_of(table: FeedbackTable) -> tuple[IdRows, int]:
    """Each word's facts as numbers (its places, then its copies), and how many facts there are."""
    letters = table.letters.astype(np.int64)
    length = letters.shape[1]
    places = np.broadcast_to(np.arange(length), letters.shape)
    copies = np.stack([(letters[:, :p] == letters[:, [p]]).sum(1) for p in range(length)], 1)
    facts = np.tile(letters, 2) * 2 * length + np.hstack([places, length + copies])
    distinct, numbers = np.unique(facts, return_inverse=True)
    return numbers.reshape(facts.shape).astype(np.int32), len(distinct)


@kernel("narrowing")
def legal_columns(search: SearchState, view: View, guess: Id, secret: Id) -> Bits:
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
def _number_useful_facts(search: SearchState, secrets: Ids, fact_count: int) -> tuple[Ids, int]:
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
def _add_holder(facts: IdRows, slot: Ids, holders: BitRows, word: Id, column: int) -> None:
    for place in range(facts.shape[1]):
        row = slot[facts[word, place]]
        if row >= 0:
            holders[row, column >> 6] |= np.uint64(1) << np.uint64(column & 63)


@kernel("narrowing")
def whole_view(
    search: SearchState, codes: Labels, secrets: Ids, guesses: Ids, own: Ids, facts: int
) -> View:
    """A view with every guess in it. Only hard mode asks it who holds a fact."""
    slot, slots = _number_useful_facts(search, secrets, facts)
    holders = np.zeros((slots, codes.shape[1] // LANES), np.uint64)
    for column in range(len(guesses) if search.hard else 0):
        _add_holder(search.facts, slot, holders, guesses[column], column)
    return View(codes, secrets, guesses, own, slot, holders, (0, 0))


@kernel("narrowing", inner=True)
def view_after(search: SearchState, view: View, rows: Ids, guess: Id) -> tuple[View, Ids, Bits]:
    """A view, rows and legal columns for searching one of the groups of `guess`."""
    legal = legal_columns(search, view, guess, view.secrets[rows[0]])
    # In strict mode the last guess does not imply the earlier ones' demands, so a view holds them.
    if not (search.strict or _is_worth_narrowing(search, len(rows))):
        return view, rows, legal
    inside = narrow(search, view, rows, legal)
    # In a narrowed view, row n is guessed by column n.
    return inside, inside.own_column, legal_columns(search, inside, OPENING, OPENING)


@lean_kernel
def _is_worth_narrowing(search: SearchState, size: int) -> bool:
    tries = min(search.width, _ROWS_TO_REPAY) * (PATIENCE if search.careful else 1)
    return size >= WORTH_NARROWING and (search.hard or size * tries >= _ROWS_TO_REPAY)


@kernel("narrowing")
def narrow(search: SearchState, view: View, rows: Ids, legal: Bits) -> View:
    """A view of these rows with the legal guesses, less those that another makes needless.

    The candidates come first, in the order of their rows; then the guesses that ask the most.
    """
    secrets = np.empty(len(rows), np.int32)
    own_column = np.empty(len(rows), np.int32)
    kept = np.empty(len(view.guesses), np.int32)
    for place, row in enumerate(rows):
        secrets[place], own_column[place] = view.secrets[row], place
        kept[place] = view.own_column[row]
    slot, slots = _number_useful_facts(search, secrets, len(view.slot))
    holders = np.zeros((slots, len(legal) + BLOCK), np.uint64)
    others = legal.copy()
    for place in range(len(rows)):
        _add_holder(search.facts, slot, holders, secrets[place], place)
        others[kept[place] >> 6] &= ~(np.uint64(1) << np.uint64(kept[place] & 63))
    columns, starts = _by_useful_facts(search.facts, view.guesses, slot, others)

    count = len(rows)
    needed = np.empty(search.facts.shape[1], np.int32)
    for size in range(search.facts.shape[1], 0, -1):
        # In hard mode a guess that asks more also binds more, so only its equal can replace it.
        first_rival = count if search.hard else 0
        for column in columns[starts[size] : starts[size + 1]]:
            word = view.guesses[column]
            if search.strict or not _is_covered(
                search.facts[word], slot, holders, first_rival, count, needed
            ):
                _add_holder(search.facts, slot, holders, word, count)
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
    key = np.uint64(0), np.uint64(0)
    for word in guesses[: count * search.strict]:
        key = including(key, LEGAL, word)
    signed = int(np.int64(key[0])), int(np.int64(key[1]))
    search.tally[SPENT] += 3000 + (30 if search.hard else 70) * len(columns) + codes.size
    return View(codes, secrets, guesses, own_column, slot, holders, signed)


@inner_kernel
def _by_useful_facts(facts: IdRows, guesses: Ids, slot: Ids, legal: Bits) -> tuple[Ids, Ints]:
    """The legal columns in order of their number of useful facts, and where each number starts."""
    columns = columns_in(legal)
    counts = np.empty(len(columns), np.int32)
    for number, column in enumerate(columns):
        word, count = np.uint32(guesses[np.uint32(column)]), 0
        for place in range(facts.shape[1]):
            count += slot[np.uint32(facts[word, place])] >= 0
        counts[number] = count
    return sorted_by_rank(columns, counts, facts.shape[1] + 1)


@inner_kernel
def sorted_by_rank(columns: Ids, ranks: Ids, too_high: int) -> tuple[Ids, Ints]:
    """The columns in order of their ranks, and where each rank starts."""
    starts, in_order = np.zeros(too_high + 2, np.int64), np.empty(len(columns), np.int32)
    for rank in ranks:
        starts[np.uint32(rank + 2)] += 1
    for rank in range(2, len(starts)):
        starts[rank] += starts[rank - 1]
    for number, column in enumerate(columns):
        rank = np.uint32(ranks[number] + 1)
        in_order[np.uint32(starts[rank])] = column
        starts[rank] += 1
    return in_order, starts


@lean_kernel
def _is_covered(facts: Ids, slot: Ids, holders: BitRows, first: int, end: int, needed: Ids) -> bool:
    """Whether one column, from `first` to before `end`, has every useful one of these facts."""
    count = 0
    for fact in facts:
        needed[count] = slot[np.uint32(fact)]
        count += needed[count] >= 0
    chunk = first >> 6
    lanes = ~np.uint64(0) << np.uint64(first & 63)
    for row in needed[:count]:
        lanes &= holders[np.uint32(row), chunk]
    if lanes:
        return True
    for chunk in range((first >> 6) + 1, (end + 63) >> 6, BLOCK):
        if have_common_bit(holders, needed[:count], chunk):
            return True
    return False
