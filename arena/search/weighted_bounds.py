"""Floors where each secret has a weight. docs/search.md derives them.

Weights are whole numbers, so that their sums are exact, and rows are in order of falling weight.
A cost does not fit in one number here, so it is a complex one: the weight of the games lost, and
as its imaginary part the weighted guesses.
"""

import numpy as np

from arena.game.arrays import Codes, Floats, Ids
from arena.kernels.compiler import inner_kernel, kernel, lean_kernel
from arena.search.state import LANES, SPENT, Bits, Search, View
from arena.search.vector_loops import MOST_ROWS, weigh_firsts

NO_LIMIT = complex(1 << 50)


@lean_kernel
def is_below(cost: complex, other: complex) -> bool:
    return cost.real < other.real or (cost.real == other.real and cost.imag < other.imag)


@inner_kernel
def weights_of(view: View, weights: Floats, rows: Ids) -> tuple[Floats, float]:
    """The weight of each of these rows, and their sum."""
    own, whole = np.empty(len(rows)), 0.0
    for place, row in enumerate(rows):
        own[place] = weights[view.secrets[row]]
        whole += own[place]
    return own, whole


@lean_kernel
def floor_by_weight(whole: float, heaviest: float, size: int, left: int) -> tuple[complex, bool]:
    """A floor for any candidates of this weight, and whether it is exact."""
    if left == 0:
        return complex(whole, whole), True
    return complex((whole - heaviest) * (left == 1), 2 * whole - heaviest), left == 1 or size <= 2


@lean_kernel
def floor_by_firsts(whole: float, firsts: float, hit: float, left: int) -> complex:
    """A floor for a guess but the last, from its groups' heaviest words and its own weight."""
    return complex((whole - firsts) * (left == 2), 3 * whole - firsts - hit)


@lean_kernel
def floor_by_candidates(
    view: View, rows: Ids, own: Floats, whole: float, left: int
) -> tuple[complex, bool]:
    """A floor from trying the candidates alone, since any other guess takes two for each.

    It is exact if the best of them leaves single words, or pairs with time to try both.
    """
    floor, exact = complex(0, 2 * whole), False
    for candidate in range(len(rows)):
        column = np.uint32(view.own_column[rows[candidate]])
        total, most = 2 * whole - own[candidate], 0
        for place in range(1, len(rows)):
            if total > floor.imag:
                break
            code, repeats = view.codes[np.uint32(rows[place]), column], 0
            for earlier in range(place):
                repeats += view.codes[np.uint32(rows[earlier]), column] == code
            total, most = total + own[place] * (repeats > 0), max(most, repeats)
        is_reached = most <= min(left - 2, 1)
        if total < floor.imag or (total == floor.imag and is_reached):
            floor, exact = complex(0, total), is_reached
    return floor, exact


@inner_kernel
def floor_by_guesses(
    search: Search, view: View, rows: Ids, own: Floats, whole: float, legal: Bits, left: int
) -> tuple[complex, bool]:
    """The lowest floor of any legal guess, and whether it is exact."""
    firsts, most = weigh_guesses(search, view, rows, own, legal)
    floor = floor_by_firsts(whole, most, 0.0, left)
    for place, row in enumerate(rows):
        hitting = floor_by_firsts(whole, firsts[view.own_column[row]], own[place], left)
        floor = hitting if is_below(hitting, floor) else floor
    return floor, left == 2 or (most == whole and floor.imag == 2 * whole)


@kernel
def weigh_guesses(
    search: Search, view: View, rows: Ids, own: Floats, legal: Bits
) -> tuple[Floats, float]:
    """For each legal column (0 if illegal), the weight of each group's first row; and the most."""
    firsts = np.empty(view.codes.shape[1])
    seen = np.zeros((LANES if len(rows) > MOST_ROWS else 0, search.bins), np.uint8)
    for chunk, lanes in enumerate(legal):
        start = chunk * LANES
        if lanes and len(rows) <= MOST_ROWS:
            weigh_firsts(view.codes, rows, start, own, firsts)
        elif lanes:
            _weigh_by_ticking(view.codes, rows, start, own, firsts, seen)
        for lane in range(LANES if ~lanes else 0):
            if not lanes >> np.uint64(lane) & np.uint64(1):
                firsts[start + lane] = 0
        search.tally[SPENT] += 40 + bool(lanes) * len(rows) * (20 + min(len(rows), 400) // 4)
    most = np.int64(0)
    for weight in firsts.view(np.int64):  # these order alike, and are quicker to compare
        most = max(most, weight)
    return firsts, np.int64(most).view(np.float64)


@lean_kernel
def _weigh_by_ticking(
    codes: Codes, rows: Ids, start: int, own: Floats, firsts: Floats, seen: Codes
) -> None:
    """What `weigh_firsts` does, for so many rows that comparing every pair would be slower."""
    for lane in range(LANES):
        firsts[start + lane] = 0
        for code in range(seen.shape[1]):
            seen[lane, code] = 0
    for place, row in enumerate(rows):
        mine = codes[row, start:]
        for lane in range(LANES):
            firsts[start + lane] += own[place] * (1 - seen[lane, mine[lane]])
            seen[lane, mine[lane]] = 1
