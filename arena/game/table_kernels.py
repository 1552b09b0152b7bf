"""The compiled loops behind `Turn`. Each has a plain twin in tests/game/test_table.py.

Inner loops run along many guesses at once, with no branches, so that they become vector code.
A feedback code is a number in base 3, first tile first: 0 grey, 1 yellow, 2 green.
"""

import numpy as np

from arena.game.arrays import Codes, Floats, Ints, Labels, Letters, Unsigned
from arena.kernels.compiler import kernel, lean_kernel

_BLOCK = 1024  # guesses at a time; their working rows stay in the first-level cache
_LANES = 16  # histograms filled side by side
_FEW_WORDS = 48  # up to here, comparing rows pairwise beats a histogram for each guess


@kernel("codes")
def fill_codes(secrets: Letters, guesses: Letters, codes: Codes) -> None:
    """Compare each secret (a row of letters) with each guess (a column of letters)."""
    scratch = np.empty((len(guesses) + 1, _BLOCK), np.uint8)
    for start in range(0, guesses.shape[1], _BLOCK):
        for row in range(len(secrets)):
            _fill_row(secrets[row], guesses, start, codes[row, start : start + _BLOCK], scratch)


@lean_kernel
def _fill_row(
    secret: Unsigned, guesses: Letters, start: int, codes: Unsigned, scratch: Unsigned
) -> None:
    length, width = len(secret), len(codes)
    missed, spare = scratch[:length], scratch[length]
    for place in range(length):
        letters, wanted = guesses[place, start:], secret[place]
        for g in range(width):
            missed[place, g] = letters[g] != wanted
    codes[:] = 0
    for place in range(length):
        # A tile is yellow if the secret has more unmatched copies than earlier tiles took.
        letters = guesses[place, start:]
        spare[:width] = 0
        for other in range(length):
            wanted = secret[other]
            for g in range(width):
                spare[g] += (letters[g] == wanted) & missed[other, g]
        for other in range(place):
            earlier = guesses[other, start:]
            for g in range(width):
                spare[g] -= (letters[g] == earlier[g]) & missed[other, g]
        for g in range(width):
            yellow = np.uint8(np.int8(spare[g]) > 0)
            codes[g] = codes[g] * np.uint8(3) + (yellow if missed[place, g] else np.uint8(2))


@kernel("labels")
def renumber(codes: Codes, labels: Labels) -> None:
    """Number each column's distinct codes from 0, so that they can index a small histogram."""
    slots = 2 * len(codes) + 1
    seen_in = np.full(slots, -1, np.int64)
    code_at = np.empty(slots, codes.dtype)
    label_at = np.empty(slots, labels.dtype)
    for g in range(codes.shape[1]):
        count = 0
        for row in range(len(codes)):
            code = codes[row, g]
            scrambled = np.uint32(np.uint64(code) * np.uint64(2654435761))
            slot = (int(np.int64(scrambled)) * slots) >> 32
            while seen_in[slot] == g and code_at[slot] != code:
                slot = slot + 1 if slot + 1 < slots else 0
            if seen_in[slot] != g:
                seen_in[slot], code_at[slot], label_at[slot] = g, code, count
                count += 1
            labels[row, g] = label_at[slot]


@kernel("costs")
def fill_costs(codes: Labels, bins: int, price: Floats, largest: bool, costs: Floats) -> None:
    """For each guess, the sum (or the largest) of `price[size]` over its groups.

    A group is charged at its first word. Its other words are charged `price[0]`, which is neutral.
    """
    costs[:] = price[0]
    if len(codes) <= _FEW_WORDS:
        sizes = np.empty(_BLOCK, np.uint8)
        for start in range(0, len(costs), _BLOCK):
            _cost_by_pairs(codes, start, price, largest, costs[start : start + _BLOCK], sizes)
    else:
        counts = np.zeros((bins, _LANES), np.uint32)
        for start in range(0, len(costs), _LANES):
            _cost_by_counts(codes, start, price, largest, costs[start : start + _LANES], counts)


@lean_kernel
def _cost_by_pairs(
    codes: Labels, start: int, price: Floats, largest: bool, costs: Floats, sizes: Unsigned
) -> None:
    width = len(costs)
    for row in range(len(codes)):
        mine = codes[row, start:]
        sizes[:width] = 1
        for later in range(row + 1, len(codes)):
            theirs = codes[later, start:]
            for g in range(width):
                sizes[g] += mine[g] == theirs[g]
        for earlier in range(row):
            theirs = codes[earlier, start:]
            for g in range(width):
                sizes[g] *= mine[g] != theirs[g]
        for g in range(width):
            costs[g] = max(costs[g], price[sizes[g]]) if largest else costs[g] + price[sizes[g]]


@lean_kernel
def _cost_by_counts(
    codes: Labels, start: int, price: Floats, largest: bool, costs: Floats, counts: Unsigned
) -> None:
    for row in range(len(codes)):
        mine = codes[row, start:]
        for g in range(len(costs)):
            counts[mine[g], g] += 1
    # Visit every bin or every word, whichever are fewer.
    by_bin = len(counts) <= len(codes)
    for row in range(min(len(counts), len(codes))):
        mine = codes[row, start:]
        for g in range(len(costs)):
            code = np.uint32(row) if by_bin else np.uint32(mine[g])
            charge = price[counts[code, g]]
            costs[g] = max(costs[g], charge) if largest else costs[g] + charge
            counts[code, g] = 0


@kernel("weights")
def weigh_groups(codes: Labels, bins: int, weights: Floats) -> tuple[Floats, Ints]:
    """The weight of every group of every guess, end to end, and where each guess's groups start.

    The weights must be positive: a total of zero marks a bin as empty.
    """
    groups = np.empty(codes.shape[1] * min(len(codes), bins) + 1)
    starts = np.empty(codes.shape[1], np.int64)
    totals = np.zeros((_LANES, bins))
    found = np.uint64(0)
    for start in range(0, len(starts), _LANES):
        lanes = starts[start : start + _LANES]
        found = _weigh_lanes(codes, start, weights, totals, groups, lanes, found)
    return groups[:found], starts


@lean_kernel
def _weigh_lanes(
    codes: Labels,
    start: int,
    weights: Floats,
    totals: Floats,
    groups: Floats,
    starts: Ints,
    found: np.uint64,
) -> np.uint64:
    for row in range(len(codes)):
        mine, weight = codes[row, start:], weights[row]
        for g in range(len(starts)):
            totals[g, mine[g]] += weight
    by_bin = totals.shape[1] <= len(codes)
    for g in range(len(starts)):
        starts[g], bins, column = found, totals[g], np.uint64(start + g)
        for row in range(min(len(bins), len(codes))):
            code = np.uint32(row) if by_bin else np.uint32(codes[row, column])
            groups[found] = total = bins[code]
            bins[code] = 0
            found += np.uint64(total > 0)
    return found
