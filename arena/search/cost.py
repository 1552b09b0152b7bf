"""Games lost and guesses made, as one number that ranks by losses first."""

from typing import NamedTuple

LOSS = 1 << 24
"""What a lost game adds, beyond its guesses. The limits keep every total of guesses below it."""
ENDLESS = 1 << 60
GUESSES_FOR_A_LOSS = 30
"""What advice, unlike best play, will give to save one game."""


class Finding(NamedTuple):
    """What a search made of one guess."""

    cost: int
    """If it is not below the search's limit, it is only a floor."""
    proven: bool


def as_cost(lost: int, total: int) -> int:
    return lost * LOSS + total


def lost_and_total(cost: int) -> tuple[int, int]:
    return divmod(cost, LOSS)
