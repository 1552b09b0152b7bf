"""What each move of a game-by-game entrant gives away against best play.

A game's score is mostly the luck of its secret. A move's regret is taken over all the secrets that
it could have met, so it has none of that luck, and a few games tell much more.
"""

import logging
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import astuple, dataclass
from functools import lru_cache
from statistics import fmean

from arena.analysis.best_move import best_and_played, better_of
from arena.analysis.review import EFFORT, Mistake, Review, searched, summary
from arena.game.contest import Contest
from arena.game.feedback import History
from arena.game.games import Game
from arena.game.rules import Rules
from arena.game.turn import Turn, moved_to, opening, replay
from arena.messages import option
from arena.results.data import Round
from arena.results.interval import half_width
from arena.search.cost import as_cost
from arena.search.solver import Solution, solve
from arena.tournament import referee
from arena.tournament.replies import Reply, games_of
from arena.workers.pool import Pool, ProgressCallback
from arena.workers.task import ARENA, Collect

log = logging.getLogger(__name__)

_FORFEIT = "(forfeit)"
_MANY_OPENERS = 50

_Move = tuple[History, str]


@dataclass(frozen=True)
class MoveReview(Review):
    """A review that judges each move alone, for an entrant that yields or forfeits.

    Best play is not told the secrets, and a forfeit counts as a move that loses the game.
    """

    moves: int
    regret_per_move: float
    """The guesses that a move gives away, on average."""
    regret_per_game: float
    regret_per_game_ci95: float | None


def review_moves(
    name: str,
    played: Round,
    contest: Contest,
    number: int,
    pool: Pool,
    timeout: float,
    progress: ProgressCallback,
) -> MoveReview:
    games = list(map(_moves_of, played.games))
    by_opener = defaultdict[str, dict[_Move, None]](dict)
    for moves in games:
        by_opener[moves[0][1]] |= dict.fromkeys(moves)
    if len(by_opener) > _MANY_OPENERS:
        log.info(
            f"{name} has {len(by_opener):,} openers, and each takes seconds to judge. "
            f"{option('sample', _MANY_OPENERS)} is quicker."
        )
    best = Collect(ARENA, _best_play, contest, timeout=timeout)
    pool.tick = lambda: progress(len(best.record.items), len(contest.secrets), "best play")
    pool.run_each([best])
    best_cost, first = sum(cost for cost, _ in searched(best)), best.record.items[0][1]
    tasks = (
        Collect(ARENA, _cost_moves, contest.rules, list(moves), Solution(*first), timeout=timeout)
        for moves in by_opener.values()
    )
    verdicts: dict[_Move, Mistake] = {}
    pool.tick = lambda: progress(len(verdicts), sum(map(len, by_opener.values())), "best play")
    for task in pool.run_all(lambda: next(tasks, None)):
        verdicts |= {(each.history, each.played): each for each in searched(task)}

    regrets = [sum(verdicts[m].regret / verdicts[m].candidates for m in moves) for moves in games]
    mistakes = [each for each in verdicts.values() if each.best != each.played]
    unproven = [each.history for each in verdicts.values() if not each.proven]
    notes = ["A position's regret is summed over its words, as if each had been the secret."]
    review = summary(name, number, played, contest.rules, best_cost, mistakes, unproven, notes)
    count = sum(map(len, games))
    spread = half_width(regrets) if len(games) < len(contest.rules.answers) else None
    return MoveReview(
        **vars(review),
        moves=count,
        regret_per_move=round(sum(regrets) / count, 4),
        regret_per_game=round(fmean(regrets), 4),
        regret_per_game_ci95=spread and round(spread, 4),
    )


def _moves_of(game: Game) -> list[_Move]:
    history, guesses = game.history, (*game.guesses, *[_FORFEIT] * bool(game.forfeit))
    return [(history[:rows], guess) for rows, guess in enumerate(guesses)]


def _best_play(contest: Contest) -> Iterator[tuple[int, tuple[str, int, int, bool]]]:
    """The cost of best play against each secret, beside its `Solution` for the opening."""
    start = turn = opening(contest.rules)

    def ask(position: referee.Open, _: object) -> Reply:
        nonlocal turn
        turn = moved_to(turn, position[0])
        return Reply(guess=_best(turn).guess)

    for group, said in referee.play(contest.secrets, ask, contest.rules):
        for game in games_of([(secret, said) for secret in group], contest):
            yield as_cost(not game.solved, game.score), astuple(_best(start))


def _cost_moves(rules: Rules, moves: list[_Move], first: Solution) -> Iterator[Mistake]:
    """A verdict on each move. Where it is as good as any, it is named as the best."""
    start = opening(rules)
    for history, guess in moves:
        turn = replay(start, history)
        size, best = len(turn.candidates), _best(turn) if history else first
        if guess == _FORFEIT:
            move = Solution(guess, total=size * (turn.guesses_left + 1), lost=size, proven=True)
            best = better_of(move, best)
        else:  # at the usual effort, as proving each poor opener takes many seconds
            best, move = best_and_played(turn, guess, best)
        regret, losses = move.total - best.total, move.lost - best.lost
        yield Mistake(history, size, guess, best.guess, regret, losses, best.proven)


@lru_cache(maxsize=4096)
def _best(turn: Turn) -> Solution:
    return solve(turn, effort=EFFORT)
