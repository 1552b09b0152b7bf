"""Lower bounds on the cost of a position, from the cheapest to the dearest.

All rest on one idea: the next guess wins at most one game, and every other game takes at least one
guess more. With three or more guesses left, these bounds hold for the total of guesses however many
games are lost. So the penalty for the losses that families.py proves can be added to them.

A guess's *merit* is twice its number of groups, plus one if it is a candidate. The higher its
merit, the lower its bound.
"""

import numpy as np

from arena.game.arrays import Bits, Ids, Ints, Labels, Unsigned
from arena.kernels.compiler import inner_kernel, kernel, lean_kernel
from arena.search.bitsets import ONE_BIT
from arena.search.cost import LOSS_PENALTY
from arena.search.state import LANES, SCANS, STEPS, SearchState, Subtable
from arena.search.vector_loops import MAX_VECTOR_ROWS, count_distinct

# Merit 2 is a guess that tells nothing and cannot win. Any candidate does better.
_LEAST_USEFUL_MERIT = 3

# A subtable with more cells does not fit the processor's cache, and so is slower to read.
_CELLS_IN_CPU_CACHE = 1 << 22


@lean_kernel
def bound_by_size(size: int, guesses_left: int) -> tuple[int, bool]:
    """A lower bound on the cost of any `size` candidates, and whether it is exact.

    At best one is guessed at once, and each other takes two guesses. A lost game counts as one
    guess more than were left. The bound is exact, meaning that some play reaches it, for two words
    or with at most one guess left.
    """
    if guesses_left == 0:
        return size * (1 + LOSS_PENALTY), True
    if guesses_left == 1:
        return 2 * size - 1 + (size - 1) * LOSS_PENALTY, True
    return 2 * size - 1, size <= 2


@lean_kernel
def bound_by_merit(size: int, merit: int, guesses_left: int) -> int:
    """A lower bound on the cost of playing a guess against `size` candidates.

    `merit` is twice the number of groups that the guess makes, plus one if it is a candidate. The
    bound is one guess for each candidate, plus 2n - 1 for each group of n that is not won: at best
    one of its words is found next, and the others a guess later. `guesses_left` includes this
    guess.
    """
    group_count = merit >> 1
    won_now = merit & 1
    if guesses_left == 1:  # every other game is lost, and counts one guess extra
        return size + (size - won_now) * (1 + LOSS_PENALTY)

    total = 3 * size - group_count - won_now  # size, plus each group's 2n - 1 unless it is won
    if guesses_left == 2:  # only one word of each group can still be found
        return total + (size - group_count) * LOSS_PENALTY
    return total


@lean_kernel
def bound_by_candidates(
    labels: Labels, winning_column: Ids, rows: Ids, guesses_left: int
) -> tuple[int, bool]:
    """A lower bound on the cost of `rows` from guessing each of them, and whether it is exact.

    The bound holds for every other guess too, since only a candidate that tells all the others
    apart gets below two guesses a game. One that leaves a single pair together averages exactly
    two, if there is time to try both of the pair. `labels` is the subtable's feedback, and
    `winning_column` gives the column that guesses each row's word.
    """
    fewest_pairs = 2  # the bound is the same for two pairs or more, so the count stops there
    for candidate in rows:
        column = np.uint32(winning_column[candidate])
        pairs = 0
        for index in range(1, len(rows)):
            label = labels[np.uint32(rows[index]), column]
            for earlier in range(index):
                if labels[np.uint32(rows[earlier]), column] == label:
                    pairs += 1
            if pairs >= fewest_pairs:
                break
        fewest_pairs = min(fewest_pairs, pairs)
        if fewest_pairs == 0:
            return 2 * len(rows) - 1, True
    return 2 * len(rows), fewest_pairs == 1 and guesses_left > 2


@inner_kernel
def bound_by_guesses(
    search: SearchState, subtable: Subtable, rows: Ids, legal: Bits, guesses_left: int
) -> tuple[int, bool]:
    """A lower bound on the cost of `rows` from trying every `legal` guess, and whether it is exact.

    This is the bound of the guess that makes the most groups. It is exact if that guess leaves at
    most one pair together, or if only the last guess follows it. The caller must already know, from
    `bound_by_candidates`, that no candidate tells all the others apart.
    """
    size = len(rows)
    group_counts, most_groups = count_groups(search, subtable.labels, rows, legal, size)
    if most_groups == size:  # one guess tells them all apart, and the next one wins
        return 2 * size, True

    # A guess's merit is twice its number of groups, plus one if it is a candidate.
    best_merit = 2 * most_groups
    for row in rows:
        best_merit = max(best_merit, 2 * group_counts[subtable.winning_column[row]] + 1)
    leaves_one_pair = most_groups == size - 1
    return bound_by_merit(size, best_merit, guesses_left), guesses_left == 2 or leaves_one_pair


@kernel("bounds")
def rank_guesses(
    search: SearchState,
    subtable: Subtable,
    rows: Ids,
    legal: Bits,
    guesses_left: int,
    limit: int,
    penalty: int,
) -> tuple[Ints, Ints]:
    """The `legal` guesses that might cost less than `limit` against `rows`, in the order to try.

    Return their columns, by falling merit, and their lower bounds. A guess's *merit* is twice the
    number of groups that it makes, plus one if it is a candidate. The bounds have one extra item at
    the end, which holds for all the columns that were left out. `penalty` is the cost of the losses
    that no guess can avoid, and is part of every bound.
    """
    size = len(rows)
    never_enough = size + 1  # so that the scan does not stop early
    merits, most_groups = count_groups(search, subtable.labels, rows, legal, never_enough)
    search.counters[STEPS] += 3 * len(merits)
    for column in range(len(merits)):
        merits[column] *= 2
    for row in rows:
        merits[subtable.winning_column[row]] += 1

    # Keep the columns with enough merit for their bound to be below the limit. A guess that tells
    # nothing and cannot win is never kept.
    top_merit = 2 * most_groups + 1
    cutoff = _LEAST_USEFUL_MERIT
    while cutoff <= top_merit and penalty + bound_by_merit(size, cutoff, guesses_left) >= limit:
        cutoff += 1
    kept = np.empty(len(merits), np.int64)
    count = 0
    for column in range(len(merits)):
        kept[count] = column  # written either way, so that the loop needs no branch
        if merits[column] >= cutoff:
            count += 1

    # A counting sort. The columns of merit m start after all those with at least m + 1.
    with_at_least = np.zeros(top_merit + 2, np.int64)
    for column in kept[:count]:
        with_at_least[merits[column]] += 1
    for merit in range(top_merit - 1, -1, -1):
        with_at_least[merit] += with_at_least[merit + 1]
    columns = np.empty(count, np.int64)
    bounds = np.empty(count + 1, np.int64)
    for column in kept[:count]:
        index = with_at_least[merits[column] + 1]
        with_at_least[merits[column] + 1] += 1
        columns[index] = column
        bounds[index] = penalty + bound_by_merit(size, merits[column], guesses_left)

    bounds[count] = max(limit, penalty + bound_by_merit(size, cutoff - 1, guesses_left))
    return columns, bounds


@inner_kernel
def count_groups(
    search: SearchState, labels: Labels, rows: Ids, legal: Bits, enough: int
) -> tuple[Ids, int]:
    """How many groups each column of `labels` makes of `rows` (0 if not `legal`); and the most.

    `legal` has a bit for each column. The scan stops early, with the counts unfinished, once a
    column makes `enough` groups. To get every count, pass more than `len(rows)`.
    """
    size = len(rows)
    is_small = size <= MAX_VECTOR_ROWS
    # Few rows are compared pair by pair, and many are marked off in `seen`. The steps estimate the
    # time that each way takes.
    steps_per_chunk = size * (12 + size) // 4 if is_small else 2000 + 70 * size
    if labels.size > _CELLS_IN_CPU_CACHE:  # a big subtable is slower to read
        steps_per_chunk += 15 * size
    search.counters[SCANS] += 1  # the search watches this to tell which guesses were slow to try

    counts = np.empty(labels.shape[1], np.int32)
    seen = np.zeros((0 if is_small else LANES, search.label_count), np.uint8)
    most = 0
    for chunk, legal_bits in enumerate(legal):
        start = chunk * LANES
        if not legal_bits:
            counts[start : start + LANES] = 0
            continue
        if is_small:
            most = max(most, count_distinct(labels, rows, start, legal_bits, counts))
        else:
            most = max(most, _count_by_marking(labels, rows, start, legal_bits, counts, seen))
        search.counters[STEPS] += steps_per_chunk
        if most >= enough:
            break
    return counts, most


@lean_kernel
def _count_by_marking(
    labels: Labels, rows: Ids, start: int, legal_bits: np.uint64, counts: Ids, seen: Unsigned
) -> int:
    """Count the groups that each guess of one chunk, from column `start` on, splits `rows` into.

    Write the numbers to `counts`, with 0 where the lane's bit in `legal_bits` is clear, and return
    the highest. This stands in for `count_distinct` where there are too many rows to compare every
    pair. `seen` is scratch space, with a flag for each lane and label. It begins and ends all zero.
    """
    for row in rows:
        # If the compiler knew the next loop's length, it would unroll it and run out of registers.
        row_labels = labels[row, start : start + LANES]
        for lane in range(len(row_labels)):
            seen[lane, row_labels[lane]] = 1

    most = 0
    for lane in range(LANES):
        count = np.int32(0)
        flags = seen[lane]
        for index in range(len(flags)):
            count = np.int32(count + flags[index])
            flags[index] = 0
        is_legal = (legal_bits >> np.uint64(lane)) & ONE_BIT
        counts[start + lane] = count if is_legal else 0
        most = max(most, counts[start + lane])
    return most
