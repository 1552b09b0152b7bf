"""How far a mean may be off by luck: that of the rounds, and that of which games were played."""

import math
import statistics
from collections.abc import Sequence
from functools import cache

from arena.game.contest import ANSWERS, SAMPLE, Contest
from arena.results.data import EntrantResult


def half_width(samples: Sequence[float]) -> float | None:
    """Half the width of Student's 95% interval for the samples' mean; None for a lone sample."""
    if len(samples) < 2:
        return None
    return t_quantile(len(samples) - 1) * statistics.stdev(samples) / math.sqrt(len(samples))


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
def t_quantile(freedom: int) -> float:
    """The t that 95% of Student's distribution lies within. It spares us a dependency on scipy."""
    low, high = 0.0, math.pi / 2
    for _ in range(50):
        angle = (low + high) / 2
        low, high = (angle, high) if _share_within(angle, freedom) < 0.95 else (low, angle)
    return math.sqrt(freedom) * math.tan(low)


def _share_within(angle: float, freedom: int) -> float:
    """With t = sqrt(freedom) * tan(angle), the density is in proportion to cos(angle) to the power
    freedom - 1. This integrates it by the reduction formula for powers of the cosine."""
    part, whole = (angle, math.pi / 2) if freedom % 2 else (math.sin(angle), 1.0)
    for power in range(3 - freedom % 2, freedom, 2):
        part = (math.cos(angle) ** (power - 1) * math.sin(angle) + (power - 1) * part) / power
        whole *= (power - 1) / power
    return part / whole


def sample_ci95(entrant: EntrantResult, contest: Contest) -> float | None:
    population = population_of([entrant], contest)
    if population is None:
        return None
    scores = list(entrant.scores_by_game.values())
    spread = half_width_of_sample(scores, population)
    # Equal scores show no spread. Yet this share of games could differ by a guess, and be missed.
    return 1 - 0.05 ** (1 / len(scores)) if spread == 0 else spread


def population_of(entrants: Sequence[EntrantResult], contest: Contest) -> int | None:
    """How many games these were drawn from: 0 for endlessly many, and None if they are all."""
    if contest.secrets_name not in (ANSWERS, SAMPLE):  # they stand for other days, or other lists
        return 0
    # Without consistency, a secret could have had any number of other games.
    return contest.sampled_from if all(each.is_consistent for each in entrants) else 0
