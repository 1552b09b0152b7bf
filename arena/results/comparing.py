"""Whether two entrants differ by more than luck, and so which ranks are in doubt."""

import math
from collections.abc import Sequence
from functools import cached_property
from itertools import combinations
from operator import ne
from statistics import fmean

from arena.challenges.challenge import Challenge
from arena.results.data import EntrantResult, consistency
from arena.results.intervals import (
    CONFIDENCE,
    combined,
    half_width_of_steps,
    lowest_mean,
    population_of,
    t_quantile,
    unseen_share,
)

# With five games or fewer, even winning them all is not significant at 5%, by a sign test.
_FEWEST_TELLING_GAMES = 6
# Losses are a second test beside the mean. It is stricter, so that the two keep to 95% together.
_CONFIDENCE_WITH_LOSSES = 0.997


class Figures:
    """An entrant's scores, or with `of_losses` its losses."""

    def __init__(self, entrant: EntrantResult, of_losses: bool = False) -> None:
        self.entrant, self._of_losses = entrant, of_losses
        self.by_round = [(e.lost if of_losses else e.total) / len(e.games) for e in entrant.rounds]

    @cached_property
    def by_game(self) -> tuple[float, ...]:
        means = (
            self.entrant.mean_by_game(lambda game: not game.solved)
            if self._of_losses
            else self.entrant.scores_by_game
        )
        return tuple(means[key] for key in sorted(means))

    @property
    def is_one_draw(self) -> bool:
        """The games of a consistent round share their opener, so one round shows no spread."""
        entrant = self.entrant
        return entrant.chance != "none" and len(entrant.rounds) == 1 and entrant.is_consistent


class Difference:
    """The first's mean less the second's, with the half-widths of its confidence intervals."""

    def __init__(
        self, first: Figures, second: Figures, challenge: Challenge, confidence: float = CONFIDENCE
    ) -> None:
        self._first = first
        self._second = second
        both = [first.entrant, second.entrant]
        self.mean = fmean(first.by_round) - fmean(second.by_round)
        self.ci95 = _half_width_of_rounds(
            first.by_round, second.by_round, len(challenge.games), confidence
        )
        population = population_of(both, challenge)
        self.is_choice_of_games = population is not None
        self.is_exact = population is None and all(each.chance == "none" for each in both)
        self.is_one_draw = first.is_one_draw or second.is_one_draw
        self.sample_ci95 = None
        if not (population is None or self.is_one_draw):
            self.sample_ci95 = _paired_half_width(
                first.by_game, second.by_game, population, confidence
            )
        is_consistent = all(consistency(each, challenge) is not False for each in both)
        self._luck = combined(self.ci95, self.sample_ci95, is_consistent)

    def is_more_than_luck(self) -> bool:
        if self.is_one_draw or self._luck is None or abs(self.mean) <= self._luck:
            return False
        return not self.is_choice_of_games or (
            sum(map(ne, self._first.by_game, self._second.by_game)) >= _FEWEST_TELLING_GAMES
        )


def rank_ranges(
    ranked: Sequence[tuple[int, EntrantResult]], challenge: Challenge, by_losses: bool
) -> list[list[int]]:
    """For each of these, best first: the best and the worst rank that it could have had."""
    ranks = [rank for rank, _ in ranked]
    ranges = [[rank, rank] for rank in ranks]
    settled = _settled_pairs(ranked, challenge, by_losses)
    for ahead, behind in combinations(range(len(ranked)), 2):
        if behind in settled[ahead]:
            continue
        ranges[ahead][1] += 1
        if ranks[ahead] == ranks[behind]:
            ranges[behind][1] += 1
        else:
            ranges[behind][0] -= 1
    return ranges


def _settled_pairs(
    ranked: Sequence[tuple[int, EntrantResult]], challenge: Challenge, by_losses: bool
) -> list[set[int]]:
    """For each place on the board, the later places whose entrants luck could not put ahead."""
    ranks = [rank for rank, _ in ranked]
    scores = [Figures(entrant) for _, entrant in ranked]
    losses = [Figures(entrant, of_losses=True) for _, entrant in ranked]

    def is_settled(ahead: int, behind: int) -> bool:
        gap = Difference(scores[ahead], scores[behind], challenge)
        if gap.is_exact:
            return True
        if ranks[ahead] == ranks[behind]:
            return False
        if gap.mean < 0 and gap.is_more_than_luck():
            return True
        return by_losses and _surely_loses_less(losses[ahead], losses[behind], challenge)

    settled: list[set[int]] = [set() for _ in ranked]
    for ahead in reversed(range(len(ranked))):
        for behind in range(ahead + 1, len(ranked)):
            if behind not in settled[ahead] and is_settled(ahead, behind):
                # Whoever cannot pass the one behind cannot pass the one ahead either.
                settled[ahead] |= {behind, *settled[behind]}
    return settled


def _surely_loses_less(ahead: Figures, behind: Figures, challenge: Challenge) -> bool:
    """Whether the entrant that is ahead loses fewer games by more than luck."""
    if Difference(ahead, behind, challenge, _CONFIDENCE_WITH_LOSSES).is_more_than_luck():
        return True
    # Over a few rounds Student's interval reaches below zero, where no count of losses can be.
    # Against losses that are known exactly, a bound that stays above zero says more.
    is_known = ahead.entrant.chance == "none" and population_of([ahead.entrant], challenge) is None
    if not is_known:
        return False
    known_losses = fmean(ahead.by_round)
    if known_losses == 0:
        return any(behind.by_round)  # one lost game proves that it does sometimes lose
    return known_losses < lowest_mean(behind.by_round)


def _half_width_of_rounds(
    ours: Sequence[float], theirs: Sequence[float], games: int, confidence: float
) -> float | None:
    """The luck of the rounds in a difference of means; None if each side played only one."""
    if len(ours) == len(theirs):
        # Rounds of the same number share their random numbers, so they are paired.
        samples = [[one - other for one, other in zip(ours, theirs, strict=True)]]
    else:
        samples = [list(ours), list(theirs)]
    step = 1 / games  # one more guess, or one more loss, in a round
    widths = [half_width_of_steps(each, step, confidence) for each in samples if len(each) > 1]
    return math.hypot(*widths) if widths else None


def _paired_half_width(
    ours: Sequence[float], theirs: Sequence[float], population: int, confidence: float
) -> float | None:
    """A board has thousands of pairs, so this takes the variance from sums that C computes."""
    if (size := len(ours)) < 2:
        return None
    squares = math.dist(ours, theirs) ** 2 - (sum(ours) - sum(theirs)) ** 2 / size
    error = math.sqrt(max(round(squares, 9), 0) / (size - 1) / size)
    return t_quantile(size - 1, confidence) * error * unseen_share(size, population)
