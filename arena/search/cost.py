"""Games lost and guesses made, as one number that ranks by losses first."""

LOSS = 1 << 24
"""What a lost game adds, beyond its guesses. The limits keep every total of guesses below it."""
ENDLESS = 1 << 60


def as_cost(lost: int, total: int) -> int:
    return lost * LOSS + total


def lost_and_total(cost: int) -> tuple[int, int]:
    return divmod(cost, LOSS)
