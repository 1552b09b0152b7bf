"""Floors for all the groups of one guess, raised only until they refute it."""

from arena.game.arrays import Ids, Ints
from arena.kernels.compiler import inner_kernel
from arena.search import memo
from arena.search.bounds import (
    floor_by_candidates,
    floor_by_guesses,
    floor_by_size,
    is_safe_by_candidates,
)
from arena.search.cost import LOSS
from arena.search.families import lost_in_families
from arena.search.groups import (
    BY_CANDIDATES,
    BY_GUESSES,
    BY_SIZE,
    END,
    EXACT,
    FLOOR,
    LOST,
    RISK,
    STAGE,
    START,
    UNPROVEN,
)
from arena.search.letter_facts import legal_columns
from arena.search.state import CUTS, Search, View


@inner_kernel
def raise_losses(
    search: Search, view: View, members: Ids, groups: Ints, guess: int, left: int, limit: int
) -> int:
    """Give the groups floors for their losses alone until these reach `limit`; return the sum."""
    total = 0
    for group in range(len(groups)):
        rows = members[groups[group, START] : groups[group, END]]
        floor, exact, risk, cuts = 0, True, -len(rows), search.tally[CUTS]
        if not is_safe_by_candidates(view.codes, view.own_column, rows, left):
            key = memo.key_of(search, view, rows, guess, left)
            floor, exact = memo.recall(search, memo.for_losses(key))
            if not (floor or exact):
                lost, largest = lost_in_families(search, view, rows, guess, left)
                # Groups with a long family go first. Small ones are quick, so they lead the rest.
                floor, risk = LOSS * lost, (largest > left) * len(members) - len(rows)
        groups[group, LOST] = groups[group, FLOOR] = floor
        groups[group, STAGE], groups[group, RISK] = EXACT if exact else BY_SIZE, risk
        groups[group, UNPROVEN] = search.tally[CUTS] != cuts
        total += floor
        if total >= limit:
            break
    return total


@inner_kernel
def raise_floors(
    search: Search, view: View, members: Ids, groups: Ints, guess: int, left: int, limit: int
) -> int:
    """Give the groups ever dearer floors until their sum reaches `limit`, and return that sum."""
    total = 0
    for group in range(len(groups)):
        floor, exact = floor_by_size(groups[group, END] - groups[group, START], left)
        groups[group, FLOOR] = groups[group, LOST] + floor
        groups[group, STAGE] = EXACT if exact else BY_SIZE
        total += groups[group, FLOOR]
    for stage in range(BY_CANDIDATES, EXACT):
        for group in range(len(groups)):
            if total >= limit:
                return total
            if groups[group, STAGE] >= stage:
                continue
            rows, penalty = members[groups[group, START] : groups[group, END]], groups[group, LOST]
            key, cuts = memo.key_of(search, view, rows, guess, left), search.tally[CUTS]
            floor, exact = memo.recall(search, key)
            groups[group, UNPROVEN] |= search.tally[CUTS] != cuts
            reached, known = BY_GUESSES, floor > penalty or exact
            if not known and stage == BY_CANDIDATES:
                floor, exact = floor_by_candidates(view.codes, view.own_column, rows, left)
                reached, floor = BY_CANDIDATES, floor + penalty * (not exact)
            elif not known:
                legal = legal_columns(search, view, guess, view.secrets[rows[0]])
                floor, exact = floor_by_guesses(search, view, rows, legal, left)
                floor += penalty * (not exact)
                memo.remember(search, key, floor, exact, exact or not groups[group, UNPROVEN])
            total += floor - groups[group, FLOOR]
            groups[group, FLOOR], groups[group, STAGE] = floor, EXACT if exact else reached
    return total
