"""Branch and bound where each secret has a weight. It mirrors branch_and_bound.py.

Weights are whole numbers, so that their sums are exact, and rows are in order of falling weight.
There is no separate search for the fewest losses here.
"""

from typing import NamedTuple

import numpy as np

from arena.game.arrays import Floats, Id, Ids, Ints
from arena.kernels.compiler import inner_kernel, kernel, lean_kernel
from arena.search.facts import legal_columns
from arena.search.families import lost_in_families
from arena.search.groups import (
    BY_CANDIDATES,
    BY_GUESSES,
    BY_SIZE,
    END,
    EXACT,
    STAGE,
    START,
    Groups,
    split_rows,
)
from arena.search.position_cache import Key, look_up, position_key, slot_of, store
from arena.search.state import SKIPS, STEPS, SearchState, Subtable, must_stop
from arena.search.subtables import subtable_for_group
from arena.search.weighted_bounds import (
    guesses_below_limit,
    weighted_bound_by_candidates,
    weighted_bound_by_guesses,
    weights_of_rows,
)
from arena.search.weighted_cost import WeightedCost, WeightedCosts, bound_by_weight, is_cheaper

INFINITE_WEIGHTED_COST = complex(1 << 50)
"""A cost that loses more weight than any position has."""


class WeightedState(NamedTuple):
    """What a weighted search needs beside its `SearchState`."""

    word_weights: Floats
    """The weight of each allowed word."""
    cached_costs: WeightedCosts
    """A cost for each slot of the cache, whose own entries have no room for two floats. They say
    only which position the cost is for, and whether it is exact."""


@kernel("weighted_search")
def weighted_cost_of_guess(
    search: SearchState,
    weighted: WeightedState,
    subtable: Subtable,
    rows: Ids,
    column: int,
    guesses_left: int,
    limit: WeightedCost,
) -> WeightedCost:
    """The weighted cost of playing the guess `column` against `rows`, and then playing best.

    A cost's real part is the weight lost, and its imaginary part the weighted guesses. `weighted`
    holds the words' weights and the cached costs. `guesses_left` includes this guess.

    A result below `limit` is the cost of real play, and any other is only a lower bound. If the
    budget runs out, the result means nothing. If the width does, the count of SKIPS rises, which
    marks the result as not proven.
    """
    guess = subtable.guesses[column]
    left = guesses_left - 1  # in each group
    members, groups = split_rows(search, subtable, rows, column)

    # Every game takes this guess, and each group then costs at least its bound.
    _, total_weight = weights_of_rows(subtable, weighted.word_weights, rows)
    cost = complex(0, total_weight)
    bounds = np.empty(len(groups), np.complex128)
    cost += _bound_weighted_groups(
        search, weighted, subtable, members, groups, bounds, guess, left, limit - cost
    )

    # Replace each bound that is not exact by the cost of the group's best guess.
    for index, group in enumerate(groups):
        if not is_cheaper(cost, limit):
            break
        if group[STAGE] == EXACT:
            continue
        group_rows = members[group[START] : group[END]]
        key = position_key(search, subtable, group_rows, guess, left)
        group_table, group_rows, legal = subtable_for_group(search, subtable, group_rows, guess)

        # The group's best guess matters only if it fits in the room that the other groups leave.
        bound = bounds[index]
        must_lose = bound.real
        room = limit - cost + bound
        columns, totals = guesses_below_limit(
            search, weighted.word_weights, group_table, group_rows, legal, must_lose, room
        )
        best = room
        untried = len(columns)
        tried = 0
        while is_cheaper(bound, best):
            # `totals` bounds only the guesses, so take the unavoidable losses out of the limit.
            untried = _prune_and_put_best_last(columns, totals, untried, best - must_lose)
            if untried == 0:
                break
            if tried == search.width:
                search.counters[SKIPS] += 1
                break
            untried -= 1
            tried += 1
            next_cost = weighted_cost_of_guess(
                search, weighted, group_table, group_rows, columns[untried], left, best
            )
            if is_cheaper(next_cost, best):
                best = next_cost
            search.counters[STEPS] += untried  # the work of pruning the list
            if must_stop(search):
                return INFINITE_WEIGHTED_COST

        _store_weighted(search, weighted, key, best, best != room)  # exact only if a guess fitted
        cost += best - bound
    return cost


@inner_kernel
def _bound_weighted_groups(
    search: SearchState,
    weighted: WeightedState,
    subtable: Subtable,
    members: Ids,
    groups: Groups,
    bounds: WeightedCosts,
    guess: Id,
    guesses_left: int,
    limit: WeightedCost,
) -> WeightedCost:
    """Write a lower bound on the cost of each group of `guess` to `bounds`, and return their sum.

    A cost's real part is the weight lost, and its imaginary part the weighted guesses. `groups` has
    a record for each group, whose rows are `members[START:END]`, the heaviest first, and each has
    `guesses_left`. This sets its STAGE, which says how far its bound has been worked out.

    Every group gets a cheap bound before any gets a dearer one: by its weight, by trying its
    candidates, and by trying every legal guess. The work stops once the sum reaches `limit`, since
    that already rules the guess out.
    """
    member_weights, _ = weights_of_rows(subtable, weighted.word_weights, members)
    group_weights = np.zeros(len(groups))
    total = 0j
    for group in range(len(groups)):
        start = groups[group, START]
        end = groups[group, END]
        for index in range(start, end):
            group_weights[group] += member_weights[index]
        bounds[group] = bound_by_weight(group_weights[group], member_weights[start], guesses_left)
        exact = guesses_left <= 1 or end - start <= 2
        groups[group, STAGE] = EXACT if exact else BY_SIZE
        total += bounds[group]

    for stage in range(BY_CANDIDATES, EXACT):
        for group in range(len(groups)):
            if not is_cheaper(total, limit):
                return total
            if groups[group, STAGE] >= stage:
                continue
            start = groups[group, START]
            end = groups[group, END]
            rows = members[start:end]
            group_weight = group_weights[group]
            key = position_key(search, subtable, rows, guess, guesses_left)
            # The cache's own value is only a flag. The cost is in `weighted.cached_costs`.
            is_cached, exact = look_up(search, key)

            stage_reached = BY_GUESSES
            if is_cached:
                bound = weighted.cached_costs[slot_of(search.cache, key)]
            elif stage == BY_CANDIDATES:
                bound, exact = weighted_bound_by_candidates(
                    subtable, rows, member_weights[start:end], group_weight, guesses_left
                )
                # If a candidate gets below two guesses a game, no other guess can, so the last
                # stage counts as done. With two guesses left, it is still needed to count losses.
                if guesses_left <= 2 or bound.imag >= 2 * group_weight:
                    stage_reached = BY_CANDIDATES
                if search.losses_first and not exact and len(rows) > guesses_left > 2:
                    # With weights, `losses_first` only turns on this bound from families. Each game
                    # that a family must lose weighs at least as much as the lightest.
                    lost, _ = lost_in_families(search, subtable, rows, guess, guesses_left)
                    bound += member_weights[end - 1] * lost
            else:
                legal = legal_columns(search, subtable, guess, subtable.secrets[rows[0]])
                weights = member_weights[start:end]
                bound, exact = weighted_bound_by_guesses(
                    search, subtable, rows, weights, group_weight, legal, guesses_left
                )
                bound += bounds[group].real  # keep the losses that the families have shown
                _store_weighted(search, weighted, key, bound, exact)

            total += bound - bounds[group]
            bounds[group] = bound
            groups[group, STAGE] = EXACT if exact else stage_reached
    return total


@lean_kernel
def _prune_and_put_best_last(columns: Ints, totals: Floats, count: int, limit: WeightedCost) -> int:
    """Update, in place, a list of guesses that are still to be tried. Return its new length.

    The list is the first `count` of `columns`, and `totals` has a lower bound on the weighted
    guesses of each. Those that cannot beat `limit` even with no game lost are dropped; a cost is
    `complex(weight lost, weighted guesses)`. The one with the lowest bound is moved to the end, for
    the caller to take next.
    """
    kept = 0
    best = 0
    for index in range(count):
        if is_cheaper(complex(0, totals[index]), limit):
            columns[kept] = columns[index]
            totals[kept] = totals[index]
            if totals[kept] < totals[best]:
                best = kept
            kept += 1

    if kept > 0:
        last = kept - 1
        columns[best], columns[last] = columns[last], columns[best]
        totals[best], totals[last] = totals[last], totals[best]
    return kept


@lean_kernel
def _store_weighted(
    search: SearchState, weighted: WeightedState, key: Key, cost: WeightedCost, exact: bool
) -> None:
    """Cache a position's weighted `cost`, which is a lower bound unless it is `exact`.

    `key` is the position's hash. A slot of the cache has no room for two floats, so it gets the
    value 1, which only says that there is a cost in `cached_costs`. It is marked as proven whatever
    the width, so the cache must be cleared before a wider search.
    """
    store(search, key, 1, exact, proven=True)
    weighted.cached_costs[slot_of(search.cache, key)] = cost
