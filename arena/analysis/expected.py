"""The work of `--rank expected`: judging stored games, to take the luck out of their scores.

A game's score is best play's mean, plus the cost of each move, plus luck that averages zero. So the
first two alone estimate the entrant's mean, and vary far less from game to game.
"""

from collections.abc import Sequence
from statistics import fmean

from arena.analysis.judging import Judge
from arena.analysis.move_verdicts import Verdicts, judge_each_move, regret_of
from arena.challenges.challenge import Challenge
from arena.game.games import PlayedGame
from arena.machine import usable_cores
from arena.option_checks import checked_options
from arena.options import WorkerOptions
from arena.results.data import EntrantResult, Round
from arena.results.ranking import ExpectedScores, require_answers_as_secrets
from arena.search.solver import Solution
from arena.tournament.preparation import pool_and_selection
from arena.workers.jobs import Jobs
from arena.workers.pool import ProgressCallback, no_progress

# Best play's mean and the opener's cost add up to the mean after that opener, so the best opener
# need not be known. Beside this play, which takes no guess, an opener's regret is that whole sum.
_PLAY_WITHOUT_GUESSES = Solution("", total=0, lost=0, proven=True)

# The search's effort is that of `optimal`. A longer search would mostly prove the same figures.
_EFFORT = 1


def expected_scores(
    entrants: Sequence[EntrantResult],
    challenge: Challenge,
    jobs: Jobs | None,
    progress: ProgressCallback | None,
) -> dict[str, ExpectedScores]:
    """The scores with luck taken out of each row that has a score, by its name. No plugin runs.

    Workers judge the moves, which can take seconds for each opener. `jobs` is the run's option, and
    `progress` is told how far they have got.
    """
    require_answers_as_secrets(challenge)

    scored = [entrant for entrant in entrants if not entrant.error]
    games = []
    for entrant in scored:
        if not _is_free_of_luck(entrant, challenge):
            games += [game for played in entrant.rounds for game in played.games]
    verdicts = _judge_in_workers(games, challenge, jobs, progress) if games else {}

    expected = {}
    for entrant in scored:
        if _is_free_of_luck(entrant, challenge):
            rounds = [_mean_for_each_game(played) for played in entrant.rounds]
        else:
            rounds = [_judged_scores(played, verdicts) for played in entrant.rounds]
        scores = ExpectedScores.of_rounds(rounds)
        if entrant.chance == "unseeded" and not entrant.is_consistent:
            # Each game has its own luck, as a model's does. So the spread of the games tells all,
            # and a few rounds' means would only widen the interval.
            scores = scores._replace(by_round=[scores.mean])
        expected[entrant.name] = scores
    return expected


def _is_free_of_luck(entrant: EntrantResult, challenge: Challenge) -> bool:
    """Whether each round of an entrant is one decision tree on all the answers.

    Its luck then adds up to exactly zero, and no move need be judged.
    """
    if challenge.has_hidden_secrets:
        return False
    # A generator may forfeit in one game at a position that it plays in another.
    return not entrant.game_by_game or (entrant.is_consistent and not entrant.forfeits)


def _judge_in_workers(
    games: Sequence[PlayedGame],
    challenge: Challenge,
    jobs: Jobs | None,
    progress: ProgressCallback | None,
) -> Verdicts:
    """Start workers, and have them judge each distinct move of these games."""
    if isinstance(jobs, int):  # models are played with many more jobs than there are cores
        jobs = min(jobs, usable_cores())
    options = checked_options(WorkerOptions, {"jobs": jobs})
    # No entrant is selected: the workers only search for best play.
    with pool_and_selection([], challenge, options) as (pool, _):
        judge = Judge(pool, timeout=0, progress=progress or no_progress)
        return judge_each_move(games, _PLAY_WITHOUT_GUESSES, challenge.rules, judge, _EFFORT)


def _judged_scores(played: Round, verdicts: Verdicts) -> dict[str, float]:
    """Each game's score with the luck taken out, by its secret.

    That is the sum of its regrets, since its opener was set beside `_PLAY_WITHOUT_GUESSES`.
    """
    return {game.key: regret_of(game, verdicts) for game in played.games}


def _mean_for_each_game(played: Round) -> dict[str, float]:
    """The round's mean in place of each game's score, for a round whose mean has no luck in it."""
    return dict.fromkeys(played.games.keys, fmean(played.games.scores))
