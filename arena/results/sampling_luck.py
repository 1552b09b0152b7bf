"""How far a mean may be off because of which games were played."""

from collections.abc import Sequence

from arena.game.contest import Contest
from arena.results.data import EntrantResult
from arena.results.interval import half_width_of_sample


def is_choice_of_games(entrants: Sequence[EntrantResult], contest: Contest) -> bool:
    """Whether other games could have been played in the place of these."""
    return _population(entrants, contest) is not None


def sample_ci95(entrant: EntrantResult, contest: Contest) -> float | None:
    population = _population([entrant], contest)
    if population is None:
        return None
    scores = list(entrant.scores_by_game.values())
    spread = half_width_of_sample(scores, population)
    # Equal scores show no spread. Yet this share of games could differ by a guess, and be missed.
    return 1 - 0.05 ** (1 / len(scores)) if spread == 0 else spread


def paired_ci95(first: EntrantResult, second: EntrantResult, contest: Contest) -> float | None:
    """The same for the difference between two entrants, which is taken game by game."""
    population = _population([first, second], contest)
    if population is None:
        return None
    ours, theirs = first.scores_by_game, second.scores_by_game
    return half_width_of_sample([ours[key] - theirs[key] for key in ours], population)


def _population(entrants: Sequence[EntrantResult], contest: Contest) -> int | None:
    """How many games these were drawn from: 0 for endlessly many, and None if they are all."""
    if contest.days:  # they stand for the days to come
        return 0
    # Without consistency, a secret could have had any number of other games.
    return contest.sampled_from if all(each.is_consistent for each in entrants) else 0
