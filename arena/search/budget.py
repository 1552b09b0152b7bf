"""How many steps of work the search of one position may spend. A step is about a nanosecond."""

from typing import NamedTuple

from arena.search.cost import INFINITE

# A cache has 2**bits entries, in step with the budget: from 32 MB, up to 256 MB with more effort.
MIN_CACHE_BITS = 20
_MAX_CACHE_BITS = 23
_STEPS_PER_CACHE_ENTRY = 1 << 13

# A budget grows with the candidates, so that the positions on one level of a game tree get about as
# much work together, however that level is divided. At the default effort, the basic budget is
# from about half a second to six seconds, and a rescue may take at least two.
_STEPS_PER_CANDIDATE = 6e6
_MIN_STEPS = 0.5e9
_MAX_STEPS = 6e9
_MIN_RESCUE_STEPS = 2e9

# With more candidates no proof is in reach, and the wide budget follows their square instead.
_MAX_PROVABLE_CANDIDATES = 1000
_STEPS_PER_PAIR = 100
_MAX_UNPROVABLE_STEPS = 20e9


class SearchBudget(NamedTuple):
    """The steps that each part of a position's search may take."""

    basic: int
    """For the most promising guesses."""
    wide: int
    """For those guesses and all the others."""
    rescue: int
    """For finding a guess that loses fewer games."""

    @property
    def cache_bits(self) -> int:
        """The size of the search's cache of positions that suits this much work: 2**bits slots."""
        bits = (self.basic // _STEPS_PER_CACHE_ENTRY).bit_length()
        return min(max(bits, MIN_CACHE_BITS), _MAX_CACHE_BITS)


def budget_for(candidate_count: int, effort: float) -> SearchBudget:
    """The budget for a position with so many candidates, multiplied by the user's `effort`.

    It has three parts, in steps: `basic` for the most promising guesses, `wide` for those and all
    the others, and `rescue` for finding a guess that loses fewer games.
    """
    share = candidate_count * _STEPS_PER_CANDIDATE
    basic = min(max(share, _MIN_STEPS), _MAX_STEPS)
    rescue = max(share, _MIN_RESCUE_STEPS)
    if candidate_count <= _MAX_PROVABLE_CANDIDATES:
        wide = basic
    else:  # no proof is in reach, so the budget follows the pairs of candidates
        wide = min(max(candidate_count**2 * _STEPS_PER_PAIR, _MIN_STEPS), _MAX_UNPROVABLE_STEPS)

    def scaled(steps: float) -> int:
        """`steps` times `effort`, capped so that an infinite effort still gives an int."""
        return int(min(effort * steps, INFINITE))

    return SearchBudget(scaled(basic), scaled(wide), scaled(rescue))
