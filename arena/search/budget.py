"""How much work the search of one position may take.

Work is counted in steps of roughly a nanosecond, so that no move depends on the machine.
"""

from typing import NamedTuple

from arena.search.cost import ENDLESS

FEWEST_MEMO_BITS, _MOST_MEMO_BITS = 20, 23

_STEPS_PER_CANDIDATE = 6e6
_FEWEST_STEPS, _MOST_STEPS = 0.5e9, 6e9
_RESCUE_PER_CANDIDATE = 30e6
_FEWEST_RESCUE_STEPS, _RESCUE_FOR_ALL_ANSWERS = 1e9, 20e9
_TOO_MANY_TO_PROVE = 1000  # candidates
_STEPS_PER_PAIR = 100
_MOST_STEPS_UNPROVABLE = 20e9


class Budget(NamedTuple):
    """The steps that each part of the search may take."""

    basic: int
    """For the most promising guesses."""
    wide: int
    """For those and all the others."""
    rescue: int
    """For a guess that loses fewer games."""
    screening: int
    """For learning whether one guess can win every game; 0 where a proof is in reach instead.
    It does not grow with the effort, which goes to more guesses."""

    @property
    def memo_bits(self) -> int:
        """The size of a memo that serves so much work."""
        return min(max(FEWEST_MEMO_BITS, (self.basic >> 13).bit_length()), _MOST_MEMO_BITS)


def budget_for(candidates: int, answers: int, effort: float) -> Budget:
    """A budget grows with the candidates, so that the positions on one level of a game tree get
    about as much together, however that level is divided."""
    basic = wide = min(max(candidates * _STEPS_PER_CANDIDATE, _FEWEST_STEPS), _MOST_STEPS)
    each = min(_RESCUE_PER_CANDIDATE, _RESCUE_FOR_ALL_ANSWERS / max(answers, candidates))
    rescue, screening = max(candidates * each, _FEWEST_RESCUE_STEPS), 0.0
    if candidates > _TOO_MANY_TO_PROVE:
        wide = min(max(candidates**2 * _STEPS_PER_PAIR, _FEWEST_STEPS), _MOST_STEPS_UNPROVABLE)
        rescue, screening = rescue + 2 * wide, 2e9 + 30 * candidates**2

    def scaled(steps: float) -> int:
        return int(min(effort * steps, ENDLESS))

    return Budget(scaled(basic), scaled(wide), scaled(rescue), int(screening))
