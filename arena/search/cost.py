"""A cost: the games lost and the guesses made, as one number that ranks by losses first."""

from typing import NamedTuple

LOSS_PENALTY = 1 << 24
"""What a lost game adds to a cost. arena's limits keep every total of guesses below this."""

INFINITE = 1 << 60
"""Stands for "no limit" on a cost, a width or a budget. It leaves room to add to it in 64 bits."""

GUESSES_PER_LOSS = 30
"""How many guesses `advise` will spend to save one game. Best play would spend any number."""


class Evaluation(NamedTuple):
    """The cost that a search found for one guess."""

    cost: int
    """If this is not below the search's limit, it is only a lower bound."""
    proven: bool
    """Whether the search was complete, so that no play after the guess can cost less."""


def as_cost(lost: int, total: int) -> int:
    """The cost of play that loses `lost` games and takes `total` guesses, lost games' included."""
    return lost * LOSS_PENALTY + total


def lost_and_total(cost: int) -> tuple[int, int]:
    """The games lost and the total of guesses that make up a cost."""
    return divmod(cost, LOSS_PENALTY)
