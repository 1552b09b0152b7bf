"""Whether two entrants differ by more than luck, and so which ranks are in doubt."""

import math
from collections.abc import Sequence
from functools import cached_property
from itertools import combinations, cycle
from operator import ne
from statistics import fmean

from arena.game.contest import Contest
from arena.results.data import EntrantResult, consistency
from arena.results.intervals import combined, half_width, population_of, t_quantile, unseen_share

# With five games or fewer, even winning them all is not significant at 5%, by a sign test.
_FEWEST_TELLING_GAMES = 6
# Losses are a second test beside the mean. It is stricter, so that the two keep to 95% together.
_CAUTION_WITH_LOSSES = 1.5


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
        """The games of a random function's round share their opener, so one shows no spread."""
        entrant = self.entrant
        return entrant.chance != "none" and not entrant.game_by_game and len(entrant.rounds) == 1


class Difference:
    """The first's mean less the second's, with the half-widths of its 95% intervals."""

    def __init__(self, first: Figures, second: Figures, contest: Contest) -> None:
        self._first, self._second, both = first, second, [first.entrant, second.entrant]
        # Rounds are paired, and the one round of an entrant without chance stands for all.
        count = max(len(first.by_round), len(second.by_round))
        pairs = zip(range(count), cycle(first.by_round), cycle(second.by_round))
        by_round = [ours - theirs for _, ours, theirs in pairs]
        self.mean, self.ci95 = fmean(by_round), half_width(by_round)
        population = population_of(both, contest)
        self.is_choice_of_games = population is not None
        self.is_exact = population is None and all(each.chance == "none" for each in both)
        self.is_one_draw = first.is_one_draw or second.is_one_draw
        self.sample_ci95 = None
        if not (population is None or self.is_one_draw):
            self.sample_ci95 = _paired_half_width(first.by_game, second.by_game, population)
        is_consistent = all(consistency(each, contest) is not False for each in both)
        self._luck = combined(self.ci95, self.sample_ci95, is_consistent)

    def is_more_than_luck(self, caution: float = 1) -> bool:
        if self.is_one_draw or self._luck is None or abs(self.mean) <= caution * self._luck:
            return False
        return not self.is_choice_of_games or (
            sum(map(ne, self._first.by_game, self._second.by_game)) >= _FEWEST_TELLING_GAMES
        )


def rank_ranges(
    ranked: Sequence[tuple[int, EntrantResult]], contest: Contest, by_losses: bool
) -> list[list[int]]:
    """For each of these, best first: the best and the worst rank that it could have had."""
    ranges = [[rank, rank] for rank, _ in ranked]
    scores, losses = ([Figures(each, lost) for _, each in ranked] for lost in (False, True))
    for ahead, behind in combinations(range(len(ranked)), 2):
        gap = Difference(scores[ahead], scores[behind], contest)
        is_tie = ranked[ahead][0] == ranked[behind][0]
        if gap.is_exact or (not is_tie and gap.mean < 0 and gap.is_more_than_luck()):
            continue
        if by_losses and not is_tie:
            gap = Difference(losses[ahead], losses[behind], contest)
            if gap.is_more_than_luck(_CAUTION_WITH_LOSSES):
                continue
        ranges[ahead][1] += 1
        if is_tie:
            ranges[behind][1] += 1
        else:
            ranges[behind][0] -= 1
    return ranges


def _paired_half_width(
    ours: Sequence[float], theirs: Sequence[float], population: int
) -> float | None:
    """A board has thousands of pairs, so this takes the variance from sums that C computes."""
    if (size := len(ours)) < 2:
        return None
    squares = math.dist(ours, theirs) ** 2 - (sum(ours) - sum(theirs)) ** 2 / size
    error = math.sqrt(max(round(squares, 9), 0) / (size - 1) / size)
    return t_quantile(size - 1) * error * unseen_share(size, population)
