"""Reviewing games move by move, where they are no decision tree, or only part of one.

A game's score is mostly the luck of its secret. But a move's regret is taken over all the secrets
that it could have met, so a few games tell much more. Best play is not told the secrets here, and a
forfeit counts as a move that loses the game.
"""

import logging
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from arena.analysis.judging import REVIEW_EFFORT, Judge, JudgedMove, RoundVerdict, items_of
from arena.game.feedback import History
from arena.game.games import PlayedGame
from arena.game.position import PositionTree
from arena.game.rules import Rules
from arena.game.turn import Turn
from arena.game.turn_internals import opening_turn, plain_turn_at, replay_history
from arena.matches import referee
from arena.matches.replies import Reply, played_game
from arena.search.cost import as_cost
from arena.search.solver import Solution, best_and_played, better_of, solve
from arena.wording import option
from arena.workers.collect import Collect
from arena.workers.task import ARENA

log = logging.getLogger(__name__)

_FORFEIT = "(forfeit)"
"""Stands in for the guess of a move at which the game was forfeited."""
_MANY_OPENERS = 50


class _PlayedMove(NamedTuple):
    history: History
    guess: str


class _BestGame(NamedTuple):
    """Best play's game against one secret."""

    cost: int
    opening: Solution[int]
    """Best play at the first move, which is the same in every game."""


class MoveVerdicts(NamedTuple):
    """What judging some games move by move has found."""

    round: RoundVerdict
    move_count: int
    regret_by_game: list[float]
    """For each game, the sum of its moves' regrets, each in guesses a game."""


def judge_moves(name: str, games: Sequence[PlayedGame], rules: Rules, judge: Judge) -> MoveVerdicts:
    """Set each move of these games beside the best one, for a review.

    It returns the verdict on the whole round, the number of moves, and the guesses that each game
    gave away. `name` is the entrant's, for a message, and `judge` has the workers that search.
    """
    moves_by_game = [_moves_of(game) for game in games]
    moves_by_opener = _distinct_moves_by_opener(moves_by_game)
    if len(moves_by_opener) > _MANY_OPENERS:
        log.info(
            f"{name} has {len(moves_by_opener):,} openers, and each takes "
            f"seconds to judge. {option('sample', _MANY_OPENERS)} is quicker."
        )

    best_games = _play_best([game.secret for game in games], rules, judge)
    # Best play's first move is the same in every game, so it is searched for only once.
    verdicts = _judge_each(moves_by_opener, best_games[0].opening, rules, judge)

    # A move's regret is the guesses that it gives away, summed over the candidates. Dividing by
    # their number gives one game's share.
    regret_by_game = [
        sum(verdicts[move].regret / verdicts[move].candidates for move in moves)
        for moves in moves_by_game
    ]
    whole_round = RoundVerdict(
        best_cost=sum(game.cost for game in best_games),
        mistakes=[verdict for verdict in verdicts.values() if verdict.best != verdict.played],
        unproven=[verdict.history for verdict in verdicts.values() if not verdict.proven],
    )
    return MoveVerdicts(whole_round, sum(len(moves) for moves in moves_by_game), regret_by_game)


def _moves_of(game: PlayedGame) -> list[_PlayedMove]:
    """Each position of a game, with the guess that was played there. A forfeit is a move too."""
    history = game.history
    guesses = [*game.guesses, _FORFEIT] if game.forfeit else game.guesses
    return [_PlayedMove(history[:number], guess) for number, guess in enumerate(guesses)]


def _distinct_moves_by_opener(games: list[list[_PlayedMove]]) -> list[list[_PlayedMove]]:
    """The games' moves without repeats, in one list for each opener.

    Only games with one opener can share later positions, so each list makes a task of its own.
    """
    by_opener: dict[str, list[_PlayedMove]] = defaultdict(list)
    for moves in games:
        by_opener[moves[0].guess] += moves
    return [list(dict.fromkeys(moves)) for moves in by_opener.values()]


def _play_best(secrets: list[str], rules: Rules, judge: Judge) -> Sequence[_BestGame]:
    """Have a worker play against these secrets with best play, to get the cost to compare with.

    There is one game for each distinct secret. The task's owner is `ARENA`, so that it runs in no
    worker that an entrant has used.
    """
    search = Collect(ARENA, _best_games, rules, secrets, timeout=judge.timeout)
    judge.show_progress(lambda: len(search.record.items), len(secrets))
    judge.pool.run_all([search])
    return items_of(search)


def _judge_each(
    move_lists: list[list[_PlayedMove]], best_opening: Solution[int], rules: Rules, judge: Judge
) -> dict[_PlayedMove, JudgedMove]:
    """Have workers set each move beside the best one. Each list of moves is one task.

    `best_opening` is best play at the first move, which spares each task that long search.
    """
    verdicts: dict[_PlayedMove, JudgedMove] = {}
    judge.show_progress(lambda: len(verdicts), sum(len(moves) for moves in move_lists))
    searches = (
        Collect(ARENA, _verdicts_on, moves, best_opening, rules, timeout=judge.timeout)
        for moves in move_lists
    )
    for search in judge.pool.run_as_supplied(lambda: next(searches, None)):
        for verdict in items_of(search):
            verdicts[_PlayedMove(verdict.history, verdict.played)] = verdict
    return verdicts


def _best_games(rules: Rules, secrets: list[str]) -> Iterator[_BestGame]:
    """In a worker: play each distinct secret with best play, and yield what that game costs.

    The cost is multiplied by how often the secret occurs. Each game comes with best play at the
    first move, so that the caller need not search for that again.
    """
    repeats = Counter(secrets)  # on real days a secret may recur
    start = opening_turn(rules)
    positions = PositionTree(rules)

    def best_reply(games: referee.OpenGames, _rest_of_batch: object) -> Reply:
        """Answer the referee with the best guess in the position that these games are in."""
        turn = plain_turn_at(positions.at(games.history))
        return Reply(guess=_best_play(turn).guess)

    for ended in referee.play(tuple(sorted(repeats)), best_reply, rules):
        for secret in ended.secrets:
            game = played_game(secret, ended.replies, rules)
            cost = as_cost(0 if game.solved else 1, game.score)
            yield _BestGame(repeats[secret] * cost, _best_play(start))


def _verdicts_on(
    moves: list[_PlayedMove], best_opening: Solution[int], rules: Rules
) -> Iterator[JudgedMove]:
    """In a worker: yield each move, set beside the best one in its position.

    A move that is as good as any is itself named as best. `best_opening` is best play at the first
    move, which has been searched for already.
    """
    start = opening_turn(rules)
    for history, guess in moves:
        turn = replay_history(start, history)
        size = len(turn.candidates)
        best = _best_play(turn) if history else best_opening
        if guess == _FORFEIT:
            # The entrant forfeited here, which would lose every candidate's game. A lost game
            # counts all the guesses that were left, and one more.
            played = Solution(guess, total=size * (turn.guesses_left + 1), lost=size, proven=True)
            best = better_of(played, best)  # if no play wins a game, a forfeit is as good as any
        else:
            # Play after the guess gets a shorter search than `best` had, as proving each poor
            # opener takes many seconds.
            best, played = best_and_played(turn, guess, best)
        yield JudgedMove(
            history,
            size,
            played=guess,
            best=best.guess,
            regret=played.total - best.total,
            extra_losses=played.lost - best.lost,
            proven=best.proven,
        )


@lru_cache(maxsize=4096)
def _best_play(turn: Turn) -> Solution[int]:
    """Best play from this turn, by a review's longer search. Cached, as games share positions."""
    return solve(turn, effort=REVIEW_EFFORT)
