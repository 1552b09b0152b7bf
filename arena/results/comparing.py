"""Whether two entrants differ by more than luck.

The method is a paired t-test. Both entrants played the same secrets, so their figures are
subtracted game by game and round by round, and the luck that they shared drops out.
"""

import math
import operator
from collections.abc import Sequence
from functools import cached_property
from statistics import fmean

from arena.challenges.challenge import Challenge
from arena.results.consistency import consistency_of
from arena.results.data import EntrantResult
from arena.results.intervals import (
    CONFIDENCE,
    combined_half_width,
    finite_population_correction,
    half_width_of_costs,
    half_width_of_counts,
    population_size,
    t_quantile,
)
from arena.results.ranking import ExpectedScores

# With five games or fewer, even winning them all is not significant at 5%, by a sign test.
_FEWEST_DIFFERING_GAMES = 6


class Performance:
    """An entrant's scores, as the samples that a comparison needs: by round, and by game."""

    def __init__(
        self,
        entrant: EntrantResult,
        expected: ExpectedScores | None = None,
        of_losses: bool = False,
    ) -> None:
        """Take the samples from a finished entrant's row, to test it against another entrant.

        Its `expected` scores, which have the luck taken out, stand in for the real ones if they are
        given. With `of_losses`, a lost game counts as 1 and a won game as 0.
        """
        self.entrant = entrant
        self.expected = expected
        self._of_losses = of_losses

    @cached_property
    def by_round(self) -> list[float]:
        """Each round's mean over its games."""
        if self.expected:
            return self.expected.by_round
        means = []
        for played in self.entrant.rounds:
            total = played.lost if self._of_losses else played.total
            means.append(total / len(played.games))
        return means

    @cached_property
    def by_game(self) -> tuple[float, ...]:
        """Each game's mean score over the rounds or, if losses are measured, its share of losses.

        The games are sorted by secret or date, so that two entrants' figures pair up by index.
        """
        if self.expected:
            return self.expected.by_game
        means = self.entrant.losses_by_game if self._of_losses else self.entrant.scores_by_game
        return tuple(means[key] for key in sorted(means))

    @property
    def is_one_draw(self) -> bool:
        """Whether the entrant is random, yet all its games are one draw of its luck.

        The games of a consistent round share their opener, so they are lucky or unlucky together.
        One such round shows no spread, and cannot show that a difference is significant.

        A contest's final has only one round, so there the tree that an entry played is what counts.
        """
        entrant = self.entrant
        if entrant.person:
            return False
        return entrant.chance != "none" and len(entrant.rounds) == 1 and entrant.is_consistent


class Difference:
    """One entrant's mean less another's, with the confidence intervals of that difference."""

    mean: float
    """It is negative if the first entrant did better."""
    ci95: float | None
    """The half-width for the luck of the rounds; None if each entrant played only one."""
    sample_ci95: float | None
    """The half-width for the luck of which games were played; None if there is none to measure."""
    is_sample: bool
    """Whether the games are a sample, so that other games might have been played."""
    is_exact: bool
    """Whether no luck is involved: the games are all that there are, and neither side is random."""
    is_one_draw: bool
    """Whether either entrant is random and has too few rounds to show its spread."""

    def __init__(
        self,
        first: Performance,
        second: Performance,
        challenge: Challenge,
        confidence: float = CONFIDENCE,
    ) -> None:
        """Work out the first entrant's mean less the second's, and how much of that may be luck.

        Luck has two sources: an entrant's own randomness, which shows between its rounds, and which
        games were played. Their half-widths are `ci95` and `sample_ci95`. Despite those names, both
        are at the level `confidence`.
        """
        self._first = first
        self._second = second
        entrants = [first.entrant, second.entrant]
        # How many games these are a sample of. It is None if they are all that there are.
        population = population_size(entrants, challenge)

        self.mean = fmean(first.by_round) - fmean(second.by_round)
        self.is_sample = population is not None
        # Exact means that there is no luck of either kind.
        self.is_exact = population is None and all(row.chance == "none" for row in entrants)
        # A random entrant with a single, consistent round has drawn its luck only once.
        self.is_one_draw = first.is_one_draw or second.is_one_draw

        game_count = len(challenge.secret_by_key)
        self.ci95 = _half_width_of_rounds(first.by_round, second.by_round, game_count, confidence)
        # The games of one draw share an opener, so they are no independent samples.
        if population is None or self.is_one_draw:
            self.sample_ci95 = None
        elif first.expected:
            differences = list(map(operator.sub, first.by_game, second.by_game))
            self.sample_ci95 = half_width_of_costs(differences, population)
        else:
            self.sample_ci95 = _half_width_of_games(
                first.by_game, second.by_game, population, confidence
            )

        # Consistency is None on real days, where the games cannot tell. That passes here.
        are_consistent = all(consistency_of(row, challenge) is not False for row in entrants)
        self._half_width = combined_half_width(self.ci95, self.sample_ci95, are_consistent)

    def is_more_than_luck(self) -> bool:
        """Whether the difference is significant: its interval, for all luck together, excludes 0.

        It never is if a random entrant has too few rounds to show its spread (`is_one_draw`), or if
        there is no interval. If the games are a sample, the entrants must also differ in enough of
        them, since winning a mere handful could always be luck.
        """
        if self.is_one_draw or self._half_width is None:
            return False
        if abs(self.mean) <= self._half_width:
            return False
        if not self.is_sample:
            return True

        # A board has thousands of pairs of entrants, so this loop over the games runs in C.
        differs = list(map(operator.ne, self._first.by_game, self._second.by_game))
        return differs.count(True) >= _FEWEST_DIFFERING_GAMES


def _half_width_of_rounds(
    first: Sequence[float], second: Sequence[float], game_count: int, confidence: float
) -> float | None:
    """The half-width that the luck of the rounds leaves in the difference of two entrants' means.

    `first` and `second` hold each round's mean over its `game_count` games. If they are equally
    many, the interval is that of their differences. If not, each side has its own interval, and the
    squares of the two add up. The result is None if neither side played more than one round.
    """
    if len(first) == len(second):
        # Rounds of the same number share their random numbers, so they are paired.
        differences = [one - other for one, other in zip(first, second, strict=True)]
        sample_sets: list[Sequence[float]] = [differences]
    else:
        sample_sets = [first, second]

    # One more guess, or one more loss, adds this to a round's mean. It sets a floor under the
    # spread, so that a few rounds that happen to be equal do not pass for certainty.
    step = 1 / game_count
    half_widths = [
        half_width_of_counts(samples, step, confidence)
        for samples in sample_sets
        if len(samples) > 1
    ]
    return math.hypot(*half_widths) if half_widths else None


def _half_width_of_games(
    first: Sequence[float], second: Sequence[float], population: int, confidence: float
) -> float | None:
    """The half-width that the choice of games leaves in the difference of two entrants' means.

    `first` and `second` hold each game's score or share of losses, in the same order. The interval
    is Student's for the mean of their differences, narrowed as the games come near to being all of
    the `population` that they were drawn from. It is None for a lone game.
    """
    count = len(first)
    if count < 2:
        return None

    # A board has thousands of pairs of entrants, so the variance comes from sums that C computes.
    sum_of_differences = sum(first) - sum(second)
    sum_of_squares = math.dist(first, second) ** 2
    squared_deviations = sum_of_squares - sum_of_differences**2 / count
    # Rounding errors can leave a little above or below zero where there is no spread at all.
    variance = max(round(squared_deviations, 9), 0) / (count - 1)

    standard_error = math.sqrt(variance / count)
    correction = finite_population_correction(count, population)
    return t_quantile(count - 1, confidence) * standard_error * correction
