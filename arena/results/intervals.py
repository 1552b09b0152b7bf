"""How far a mean may be off by luck: that of the rounds, and that of which games were played."""

import math
import statistics
from collections.abc import Sequence
from functools import cache

from arena.challenges.challenge import ANSWERS, SAMPLE, Challenge
from arena.results.data import EntrantResult

CONFIDENCE = 0.95


def half_width(samples: Sequence[float]) -> float | None:
    """Half the width of Student's 95% interval for the samples' mean; None for a lone sample."""
    if len(samples) < 2:
        return None
    return half_width_of_steps(samples, step=0, confidence=CONFIDENCE)


def half_width_of_steps(samples: Sequence[float], step: float, confidence: float) -> float:
    """The half-width for two or more samples that can differ only by whole steps, as counts do.

    A few small counts are often equal by luck, which must not pass for certainty. So their spread
    is taken to be at least that of rounding to a step.
    """
    spread = max(statistics.stdev(samples), step / math.sqrt(12))
    return t_quantile(len(samples) - 1, confidence) * spread / math.sqrt(len(samples))


def lowest_mean(samples: Sequence[float]) -> float:
    """The lower end of a 95% interval for the mean of a figure that is never negative.

    This holds for any distribution, and for a lone sample. The product of n independent samples
    has the expectation mean ** n, and by Markov's inequality is 40 times that at most once in 40.
    """
    if min(samples) == 0:
        return 0
    return statistics.geometric_mean(samples) * math.pow(1 / 40, 1 / len(samples))


def half_width_of_sample(scores: Sequence[float], population: int) -> float | None:
    """The same for scores drawn without replacement from so many, where 0 is endlessly many."""
    spread = half_width(scores)
    return spread and spread * unseen_share(len(scores), population)


def unseen_share(size: int, population: int) -> float:
    """The factor by which an interval narrows, as a sample comes near to being all there is."""
    return math.sqrt(1 - size / population if population else 1)


def combined(
    of_rounds: float | None, of_games: float | None, is_consistent: bool | None
) -> float | None:
    """The half-width that both sources of luck leave together; None if there is neither."""
    known = [each for each in (of_rounds, of_games) if each is not None]
    if not known:
        return None
    # Without consistent play, the spread over games already includes the spread over rounds.
    return max(known) if is_consistent is False else math.hypot(*known)


@cache
def t_quantile(freedom: int, confidence: float = CONFIDENCE) -> float:
    """The t that this share of Student's distribution lies within. It spares us needing scipy."""
    low, high = 0.0, math.pi / 2
    for _ in range(50):
        angle = (low + high) / 2
        low, high = (angle, high) if _share_within(angle, freedom) < confidence else (low, angle)
    return math.sqrt(freedom) * math.tan(low)


def _share_within(angle: float, freedom: int) -> float:
    """With t = sqrt(freedom) * tan(angle), the density is in proportion to cos(angle) to the power
    freedom - 1. This integrates it by the reduction formula for powers of the cosine."""
    part, whole = (angle, math.pi / 2) if freedom % 2 else (math.sin(angle), 1.0)
    for power in range(3 - freedom % 2, freedom, 2):
        part = (math.cos(angle) ** (power - 1) * math.sin(angle) + (power - 1) * part) / power
        whole *= (power - 1) / power
    return part / whole


def sample_ci95(entrant: EntrantResult, challenge: Challenge) -> float | None:
    population = population_of([entrant], challenge)
    if population is None:
        return None
    scores = list(entrant.scores_by_game.values())
    spread = half_width_of_sample(scores, population)
    # Equal scores show no spread. Yet this share of games could differ by a guess, and be missed.
    return 1 - 0.05 ** (1 / len(scores)) if spread == 0 else spread


def population_of(entrants: Sequence[EntrantResult], challenge: Challenge) -> int | None:
    """How many games these were drawn from: 0 for endlessly many, and None if they are all."""
    if challenge.secrets_name not in (ANSWERS, SAMPLE):  # they stand for other days, or other lists
        return 0
    # Without consistency, a secret could have had any number of other games.
    return challenge.sampled_from if all(each.is_consistent for each in entrants) else 0
