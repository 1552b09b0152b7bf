"""The compiled loops behind `FeedbackTable`. Each has a plain twin in tests/game/test_table.py.

A table has a row for each secret and a column for each guess; arrays.py describes its codes and
labels. The inner loops run along many columns at once. They add and multiply comparisons where
plain code would branch, so that they become vector code.
"""

import numpy as np

from arena.game.arrays import Codes, Floats, Ints, Labels, Letters, Unsigned
from arena.kernels.compiler import kernel, lean_kernel

# The guesses that are handled at a time, so that their working rows stay in the first-level cache.
_BLOCK = 1024

# The guesses whose histograms are filled side by side.
_HISTOGRAMS = 16

# Up to this many secrets, comparing every pair of rows beats a histogram for each guess.
_MAX_ROWS_FOR_PAIRS = 48

# Knuth's multiplicative hash: a prime near 2**32 divided by the golden ratio.
_HASH_MULTIPLIER = np.uint64(2654435761)

# A green tile's digit in a code. A yellow tile's is 1, and a grey one's is 0.
_GREEN = np.uint8(2)


@kernel("codes")
def fill_codes(secrets: Letters, guesses: Letters, codes: Codes) -> None:
    """Write the feedback code of every secret for every guess to `codes`.

    `secrets` has a row of letters for each word, and `guesses` a column of letters for each word.
    `codes` has a row for each secret and a column for each guess. The guesses are taken a block at
    a time, so that the working space stays in the processor's cache.
    """
    length = len(guesses)
    scratch = np.empty((length + 1, _BLOCK), np.uint8)
    for start in range(0, guesses.shape[1], _BLOCK):
        for row in range(len(secrets)):
            _fill_row(secrets[row], guesses, start, codes[row, start : start + _BLOCK], scratch)


@lean_kernel
def _fill_row(
    secret: Unsigned, guesses: Letters, start: int, codes: Unsigned, scratch: Unsigned
) -> None:
    """Fill `codes` with one secret's feedback for a block of guesses, from column `start` on.

    A code has a digit in base 3 for each tile: 0 grey, 1 yellow, 2 green. `guesses` has a column of
    letters for each word. `scratch` is working space, with a row for each place and one more. The
    loops over the columns have no branches, so as to become vector code.
    """
    length = len(secret)
    width = len(codes)
    not_green = scratch[:length]
    spare_copies = scratch[length]

    for place in range(length):
        letters = guesses[place, start:]
        secret_letter = secret[place]
        for column in range(width):
            not_green[place, column] = letters[column] != secret_letter

    codes[:] = 0
    for place in range(length):
        letters = guesses[place, start:]

        # Count the secret's copies of this tile's letter that no green tile has matched.
        spare_copies[:width] = 0
        for other in range(length):
            secret_letter = secret[other]
            for column in range(width):
                is_copy = letters[column] == secret_letter
                spare_copies[column] += is_copy & not_green[other, column]

        # Each earlier tile with the same letter takes one of them, unless it is green.
        for other in range(place):
            earlier_letters = guesses[other, start:]
            for column in range(width):
                is_copy = letters[column] == earlier_letters[column]
                spare_copies[column] -= is_copy & not_green[other, column]

        # The tile is yellow if a copy is left. The count may be below zero, so read it as signed.
        for column in range(width):
            yellow_or_grey = np.uint8(np.int8(spare_copies[column]) > 0)
            digit = yellow_or_grey if not_green[place, column] else _GREEN
            codes[column] = codes[column] * np.uint8(3) + digit


@kernel("labels")
def renumber(codes: Codes, labels: Labels) -> None:
    """Number each column's distinct codes from 0, and write those numbers to `labels`.

    The codes of long words are too large to index a histogram, and their labels are not. A column
    with the codes 900, 17, 900 gets the labels 0, 1, 0.
    """
    # A hash table from code to label, with linear probing. A slot counts as empty unless it was
    # filled for the current column, so the table never needs clearing.
    slot_count = 2 * len(codes) + 1
    column_in_slot = np.full(slot_count, -1, np.int64)
    code_in_slot = np.empty(slot_count, codes.dtype)
    label_in_slot = np.empty(slot_count, labels.dtype)

    for column in range(codes.shape[1]):
        next_label = 0
        for row in range(len(codes)):
            code = codes[row, column]
            hashed = np.uint32(np.uint64(code) * _HASH_MULTIPLIER)
            slot = (int(np.int64(hashed)) * slot_count) >> 32  # scaled down, with no division
            while column_in_slot[slot] == column and code_in_slot[slot] != code:
                slot = slot + 1 if slot + 1 < slot_count else 0

            if column_in_slot[slot] != column:
                column_in_slot[slot] = column
                code_in_slot[slot] = code
                label_in_slot[slot] = next_label
                next_label += 1
            labels[row, column] = label_in_slot[slot]


@kernel("costs")
def fill_costs(
    labels: Labels, label_count: int, price: Floats, largest: bool, costs: Floats
) -> None:
    """Write to `costs`, for each guess, the sum (or the `largest`) of `price[size]` of its groups.

    A guess is a column of `labels`, and its groups are the rows with the same label. Every label is
    below `label_count`. `price[0]` must be neutral: a group is charged at its first row, and its
    other rows are charged `price[0]`.
    """
    costs[:] = price[0]
    if len(labels) <= _MAX_ROWS_FOR_PAIRS:  # with few rows, comparing every pair is quicker
        sizes = np.empty(_BLOCK, np.uint8)
        for start in range(0, len(costs), _BLOCK):
            _charge_by_pairs(labels, start, price, largest, costs[start : start + _BLOCK], sizes)
    else:
        counts = np.zeros((label_count, _HISTOGRAMS), np.uint32)
        for start in range(0, len(costs), _HISTOGRAMS):
            block_costs = costs[start : start + _HISTOGRAMS]
            _charge_by_histogram(labels, start, price, largest, block_costs, counts)


@lean_kernel
def _charge_by_pairs(
    labels: Labels, start: int, price: Floats, largest: bool, costs: Floats, sizes: Unsigned
) -> None:
    """Charge `costs` the price of each group, for a block of guesses from column `start` on.

    `costs` has a figure for each guess of the block, and a group of n rows has the price
    `price[n]`. Prices are added, or with `largest` the highest is kept. The groups' sizes are found
    by comparing every pair of rows, which is quickest for few rows. `sizes` is working space.
    """
    width = len(costs)
    for row in range(len(labels)):
        row_labels = labels[row, start:]

        # Count this row and the later ones of its group.
        sizes[:width] = 1
        for later in range(row + 1, len(labels)):
            other_labels = labels[later, start:]
            for column in range(width):
                sizes[column] += row_labels[column] == other_labels[column]

        # If an earlier row is in the group, that row has paid. The size becomes 0, which is free.
        for earlier in range(row):
            other_labels = labels[earlier, start:]
            for column in range(width):
                sizes[column] *= row_labels[column] != other_labels[column]

        for column in range(width):
            charge = price[sizes[column]]
            costs[column] = max(costs[column], charge) if largest else costs[column] + charge


@lean_kernel
def _charge_by_histogram(
    labels: Labels, start: int, price: Floats, largest: bool, costs: Floats, counts: Unsigned
) -> None:
    """Charge `costs` the price of each group, for a few guesses from column `start` on.

    `costs` has a figure for each of those guesses, and a group of n rows has the price `price[n]`.
    Prices are added, or with `largest` the highest is kept. `counts` is working space for a
    histogram of each guess's labels, which gives the groups' sizes. It begins and ends all zero.
    """
    for row in range(len(labels)):
        row_labels = labels[row, start:]
        for column in range(len(costs)):
            counts[row_labels[column], column] += 1

    # Visit every label or every row, whichever are fewer. A count is cleared once it is charged,
    # so a second visit finds size 0, which is free.
    visit_labels = len(counts) <= len(labels)
    for index in range(min(len(counts), len(labels))):
        row_labels = labels[index, start:]
        for column in range(len(costs)):
            label = np.uint32(index) if visit_labels else np.uint32(row_labels[column])
            charge = price[counts[label, column]]
            costs[column] = max(costs[column], charge) if largest else costs[column] + charge
            counts[label, column] = 0


@kernel("weights")
def weigh_groups(labels: Labels, label_count: int, weights: Floats) -> tuple[Floats, Ints]:
    """The total weight of every group of every guess, end to end, and where each guess's begin.

    A guess is a column of `labels`, and its groups are the rows with the same label. Every label is
    below `label_count`. `weights` has one for each row. They must be positive, because a total of
    zero marks a label as unused.
    """
    guess_count = labels.shape[1]
    most_groups = min(len(labels), label_count)
    group_weights = np.empty(guess_count * most_groups + 1)  # one more, for an unused label's write
    starts = np.empty(guess_count, np.int64)
    totals = np.zeros((_HISTOGRAMS, label_count))

    group_count = np.uint64(0)
    for start in range(0, guess_count, _HISTOGRAMS):
        block_starts = starts[start : start + _HISTOGRAMS]
        group_count = _append_group_weights(
            labels, start, weights, totals, group_weights, block_starts, group_count
        )
    return group_weights[:group_count], starts


@lean_kernel
def _append_group_weights(
    labels: Labels,
    start: int,
    weights: Floats,
    totals: Floats,
    group_weights: Floats,
    starts: Ints,
    group_count: np.uint64,
) -> np.uint64:
    """Append the groups' weights of a few guesses, from column `start` on, to `group_weights`.

    A group's weight is the sum of `weights` over its rows. `group_count` is how many
    `group_weights` holds so far, and the new count is returned. `starts` has a place for each
    guess, which gets the index of its first group. `totals` is working space for a histogram of
    each guess's weight by label. It begins and ends all zero.
    """
    for row in range(len(labels)):
        row_labels = labels[row, start:]
        weight = weights[row]
        for guess in range(len(starts)):
            totals[guess, row_labels[guess]] += weight

    # Visit every label or every row, whichever are fewer. A total is cleared once it is read.
    visit_labels = totals.shape[1] <= len(labels)
    for guess in range(len(starts)):
        starts[guess] = group_count
        histogram = totals[guess]
        column = np.uint64(start + guess)
        for index in range(min(len(histogram), len(labels))):
            label = np.uint32(index) if visit_labels else np.uint32(labels[index, column])
            total = histogram[label]
            histogram[label] = 0
            group_weights[group_count] = total  # a zero is overwritten by the next total
            group_count += np.uint64(total > 0)
    return group_count
