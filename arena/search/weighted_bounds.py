"""Lower bounds where each secret has a weight: those of bounds.py, with weights in place of counts.

Rows are always in order of falling weight. So the first row of a group, its *leader*, is its
heaviest, and is the best that one more guess can win there. A guess's *leaders' weight*, summed
over its groups, plays the part that its number of groups plays without weights.
"""

import numpy as np

from arena.game.arrays import Bits, Floats, Ids, Ints, Labels, Unsigned
from arena.kernels.compiler import inner_kernel, kernel, lean_kernel
from arena.search.bitsets import ALL_BITS, ONE_BIT
from arena.search.state import LANES, STEPS, SearchState, Subtable
from arena.search.vector_loops import MAX_VECTOR_ROWS, weigh_leaders
from arena.search.weighted_cost import WeightedCost, is_cheaper


@inner_kernel
def weights_of_rows(subtable: Subtable, word_weights: Floats, rows: Ids) -> tuple[Floats, float]:
    """The weight of each of `rows`, and their sum. `word_weights` has one for each allowed word.

    A weight says how much a candidate's game counts in the weighted search.
    """
    weights = np.empty(len(rows))
    total_weight = 0.0
    for index, row in enumerate(rows):
        weights[index] = word_weights[subtable.secrets[row]]
        total_weight += weights[index]
    return weights, total_weight


@lean_kernel
def _bound_by_leaders(
    total_weight: float, leaders_weight: float, won_now: float, guesses_left: int
) -> WeightedCost:
    """A lower bound on the weighted cost of playing a guess, with at least two `guesses_left`.

    `won_now` is the weight of the guess itself, or 0 if it is no candidate. `leaders_weight` is
    that of the heaviest word of each of its groups: the most that two guesses can win. Every other
    game takes three guesses or more, or is lost if only two are left. The bound's real part is the
    weight lost, and its imaginary part the weighted guesses.
    """
    lost = total_weight - leaders_weight if guesses_left == 2 else 0.0
    return complex(lost, 3 * total_weight - leaders_weight - won_now)


@lean_kernel
def weighted_bound_by_candidates(
    subtable: Subtable, rows: Ids, weights: Floats, total_weight: float, guesses_left: int
) -> tuple[WeightedCost, bool]:
    """A lower bound on the cost of `rows` from guessing each of them, and whether it is exact.

    `weights` has one for each of the rows, the heaviest first, and sums to `total_weight`. The
    bound is a complex number: no weight lost, and the weighted guesses.

    Any guess that is no candidate takes at least two guesses a game, so the bound is no higher than
    that. It is exact if the best candidate leaves single words, or pairs with time to try both.
    """
    lowest_total = 2 * total_weight
    exact = False
    for candidate in range(len(rows)):
        column = np.uint32(subtable.winning_column[rows[candidate]])

        # The candidate takes one guess, each other group's heaviest word two, and the rest three.
        total = 2 * total_weight - weights[candidate]
        largest_group = 1
        for index in range(1, len(rows)):
            if total > lowest_total:
                break
            label = subtable.labels[np.uint32(rows[index]), column]
            group_size = 1  # of this row's group, counting only as far as this row
            for earlier in range(index):
                if subtable.labels[np.uint32(rows[earlier]), column] == label:
                    group_size += 1
            total += weights[index] if group_size > 1 else 0.0
            largest_group = max(largest_group, group_size)

        is_reachable = largest_group <= min(guesses_left - 1, 2)
        if total < lowest_total or (total == lowest_total and is_reachable):
            lowest_total = total
            exact = is_reachable
    return complex(0, lowest_total), exact


@inner_kernel
def weighted_bound_by_guesses(
    search: SearchState,
    subtable: Subtable,
    rows: Ids,
    weights: Floats,
    total_weight: float,
    legal: Bits,
    guesses_left: int,
) -> tuple[WeightedCost, bool]:
    """A lower bound on the cost of `rows` from trying every `legal` guess, and whether it is exact.

    `weights` has one for each of the rows, and sums to `total_weight`. The bound's real part is the
    weight lost, and its imaginary part the weighted guesses.

    The result is the lowest bound of any one guess. That follows from its *leaders*, the heaviest
    word of each of its groups, which are the most that two guesses can win. It is exact if only two
    guesses are left, or if the best guess tells all the words apart.
    """
    leaders_weights, highest = weigh_guesses(search, subtable, rows, weights, legal)
    bound = _bound_by_leaders(total_weight, highest, 0.0, guesses_left)

    # A candidate may do better than that, since it can also win at once.
    for index, row in enumerate(rows):
        leaders_weight = leaders_weights[subtable.winning_column[row]]
        as_guess = _bound_by_leaders(total_weight, leaders_weight, weights[index], guesses_left)
        if is_cheaper(as_guess, bound):
            bound = as_guess

    # A guess that tells all the words apart takes two guesses a game. If a candidate has a lower
    # bound than that, it is not known whether any play reaches it.
    best_tells_all_apart = highest == total_weight and bound.imag == 2 * total_weight
    return bound, guesses_left == 2 or best_tells_all_apart


@inner_kernel
def guesses_below_limit(
    search: SearchState,
    word_weights: Floats,
    subtable: Subtable,
    rows: Ids,
    legal: Bits,
    must_lose: float,
    limit: WeightedCost,
) -> tuple[Ints, Floats]:
    """The `legal` guesses that might cost less than `limit` against `rows`, in no special order.

    Return their columns, and for each a lower bound on its weighted total of guesses.
    `word_weights` has a weight for each allowed word, and `must_lose` is the weight of the games
    that no guess can save. The real part of `limit` is a weight lost, and its imaginary part is
    weighted guesses.
    """
    # A guess's merit is what it saves from three guesses a game: one guess on the heaviest word of
    # each group, and one more on its own word.
    weights, total_weight = weights_of_rows(subtable, word_weights, rows)
    merits, _ = weigh_guesses(search, subtable, rows, weights, legal)
    for index, row in enumerate(rows):
        merits[subtable.winning_column[row]] += weights[index]

    # A guess that tells nothing and cannot win has the merit of the heaviest word alone. Any
    # candidate does better, so a guess must exceed that.
    cutoff = weights[0]
    if must_lose >= limit.real:  # no guess can beat the limit on losses, so its total must
        cutoff = max(cutoff, 3 * total_weight - limit.imag)

    columns = np.empty(len(merits), np.int64)
    totals = np.empty(len(merits))
    count = 0
    for column, merit in enumerate(merits):
        columns[count] = column  # written either way, so that the loop needs no branch
        totals[count] = 3 * total_weight - merit
        if merit > cutoff:
            count += 1
    return columns[:count], totals[:count]


@kernel("weighted_bounds")
def weigh_guesses(
    search: SearchState, subtable: Subtable, rows: Ids, weights: Floats, legal: Bits
) -> tuple[Floats, float]:
    """For each column, the weight of its groups' heaviest words (0 if not `legal`); and the most.

    That is the most weight that the guess and the next one can win. `rows` are the candidates,
    the heaviest first, and `weights` has one for each.
    """
    size = len(rows)
    is_small = size <= MAX_VECTOR_ROWS  # few enough rows to compare every pair
    leaders_weights = np.empty(subtable.labels.shape[1])
    seen = np.zeros((0 if is_small else LANES, search.label_count), np.uint8)
    for chunk, legal_bits in enumerate(legal):
        start = chunk * LANES
        search.counters[STEPS] += 40
        if legal_bits:
            search.counters[STEPS] += size * (20 + min(size, 400) // 4)
            if is_small:
                weigh_leaders(subtable.labels, rows, start, weights, leaders_weights)
            else:
                _weigh_by_marking(subtable.labels, rows, start, weights, leaders_weights, seen)
        if legal_bits != ALL_BITS:
            for lane in range(LANES):
                if not (legal_bits >> np.uint64(lane)) & ONE_BIT:
                    leaders_weights[start + lane] = 0

    # The bits of floats that are not negative have the same order, and are quicker to compare.
    highest_bits = np.int64(0)
    for bits in leaders_weights.view(np.int64):
        highest_bits = max(highest_bits, bits)
    return leaders_weights, np.int64(highest_bits).view(np.float64)


@lean_kernel
def _weigh_by_marking(
    labels: Labels, rows: Ids, start: int, weights: Floats, sums: Floats, seen: Unsigned
) -> None:
    """Write to `sums` the weight of the groups' heaviest words, for the chunk at column `start`.

    `rows` has the heaviest first, and `weights` has one for each, so this adds up the first row of
    every group. It stands in for `weigh_leaders` where there are too many rows to compare every
    pair. `seen` is scratch space: a flag for each lane and label.
    """
    for lane in range(LANES):
        sums[start + lane] = 0
        for label in range(seen.shape[1]):
            seen[lane, label] = 0

    for index, row in enumerate(rows):
        row_labels = labels[row, start:]
        for lane in range(LANES):
            is_first = 1 - seen[lane, row_labels[lane]]  # as a number, to need no branch
            sums[start + lane] += weights[index] * is_first
            seen[lane, row_labels[lane]] = 1
