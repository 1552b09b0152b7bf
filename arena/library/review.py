"""`review`: where an entrant gives guesses away against best play.

A function's round is judged as a tree. Other rounds are judged move by move: a game's score is
mostly the luck of its secret, but a move's regret is taken over all the secrets that it could have
met, so a few games tell much more.
"""

import logging
from collections import Counter, defaultdict
from collections.abc import Generator, Iterator, Sequence
from dataclasses import astuple, dataclass
from functools import lru_cache
from statistics import fmean
from typing import Any, NamedTuple, Unpack

from arena.errors import ArenaError, InputError
from arena.game.challenge import Challenge
from arena.game.challenge_setup import set_up_without_days
from arena.game.feedback import History, is_win
from arena.game.games import PlayedGame, replay_games
from arena.game.rules import Rules, make_rules, mode_of
from arena.game.turn import Turn, moved_to, opening, replay
from arena.library import as_plain, ignore
from arena.library.entering import names_of_inputs, start_workers
from arena.library.result import Result, data_of, load
from arena.options import ReviewOptions, as_flags, checked_options
from arena.plugins.resolving import Wanted
from arena.results.data import EntrantResult, Limits, Round
from arena.results.intervals import half_width
from arena.search.cost import as_cost, lost_and_total
from arena.search.solver import Solution, best_and_played, better_of, solve
from arena.tournament import referee
from arena.tournament.replies import Reply, game_of
from arena.tournament.schedule import Schedule
from arena.tournament.tally import Tally
from arena.tournament.transcript import transcribing
from arena.wording import counted, option
from arena.workers.pool import Pool, ProgressCallback
from arena.workers.task import ARENA, Collect, Item

log = logging.getLogger(__name__)

_EFFORT = 5  # a judge has more time than a player
_FORFEIT = "(forfeit)"
_MANY_OPENERS = 50

_Move = tuple[History, str]


@dataclass(frozen=True)
class Mistake:
    """A position in which the move played costs more than the best one."""

    history: History
    candidates: int
    played: str
    best: str
    regret: int
    """The best total after the move played, less the best total from the position."""
    extra_losses: int
    proven: bool


def review(
    entrant: Wanted, *, progress: ProgressCallback | None = None, **keywords: Unpack[ReviewOptions]
) -> dict[str, Any]:
    """Every position in which an entrant gives guesses away against best play.

    With `result`, the entrant is a row's name there, and its stored games are judged.
    """
    options, report = checked_options(ReviewOptions, keywords), progress or ignore
    if options["result"] is not None:
        row, played, challenge = _stored(entrant, options)
        with start_workers([], challenge, options) as (pool, _):
            return as_plain(_Judge(row, played, challenge, options, pool, report).review())
    challenge = set_up_without_days(options, "review")
    with (
        transcribing(options["transcript"], names_of_inputs([entrant], challenge)) as record,
        start_workers([entrant], challenge, options) as (pool, lineup),
    ):
        tally = Tally(lineup.only(entrant), challenge, Limits.of(options), record, options["round"])
        schedule = Schedule(pool, [tally])
        pool.tick = lambda: report(*schedule.progress())
        schedule.play()
        if error := tally.error():
            raise ArenaError(str(error))
        [played] = tally.rounds()
        return as_plain(_Judge(tally.result(), played, challenge, options, pool, report).review())


def _stored(name: Wanted, options: ReviewOptions) -> tuple[EntrantResult, Round, Challenge]:
    """A result's row, the round that was asked for, and the challenge that it was played in."""
    result = options["result"]
    data = data_of(result if isinstance(result, Result) else load(result or ""))
    # The file that a row was entered by will do for its name.
    names = {each.spec: each.name for each in data.entrants}
    names |= {each.name: each.name for each in data.entrants}
    row = data.entrant(names.get(str(name), str(name)))
    played = row.round(options["round"])
    if not played.games:
        raise InputError(f"{row.name} finished no game of that round. {row.error}")
    stored = as_flags(data.challenge.options | {"seed": row.seed})
    if other := [each for each in as_flags(options) if each not in stored]:
        raise InputError(f"The result was not played with {' '.join(other[0])}. Leave that out.")
    if options["transcript"] is not None:
        raise InputError(f"No game is played, so leave out {option('transcript')}.")
    return row, played, data.challenge


class _Judge:
    """Judges one round, in processes that the entrant has not run in."""

    def __init__(
        self,
        row: EntrantResult,
        played: Round,
        challenge: Challenge,
        options: ReviewOptions,
        pool: Pool,
        progress: ProgressCallback,
    ) -> None:
        self._row, self._played, self._challenge = row, played, challenge
        self._pool, self._progress = pool, progress
        self._is_whole = len(played.games) == len(challenge.games)
        self._number, self._timeout = options["round"], options["timeout"] or 0

    def review(self) -> dict[str, Any]:
        is_tree = not (self._row.game_by_game or self._played.forfeited or self._challenge.days)
        return self._as_tree() if is_tree and self._is_whole else self._move_by_move()

    def _as_tree(self) -> dict[str, Any]:
        """The regrets add up to `total - optimum`."""
        challenge = self._challenge
        task = Collect(ARENA, _judge_tree, self._played.games, challenge, timeout=self._timeout)
        self._pool.tick = lambda: self._tell(sum(each.games for each in task.record.items))
        self._pool.run_each([task])
        verdicts, notes = _searched(task), []
        if self._row.chance != "none":
            number, seed = self._number, self._row.seed
            notes.append(f"It is random, so this counts round {number} of seed {seed} alone.")
        if challenge.secrets != challenge.rules.answers:
            notes.append("Best play was told which secrets are played; the strategy was not.")
        mistakes = [each.mistake for each in verdicts if each.mistake]
        unproven = [each.history for each in verdicts if not each.proven]
        return self._summary(verdicts[-1].cost, mistakes, unproven, notes)

    def _move_by_move(self) -> dict[str, Any]:
        """Best play is not told the secrets, and a forfeit counts as a move that loses the game."""
        games = list(map(_moves_of, self._played.games))
        best_cost, verdicts = self._judge_moves(games)
        regrets = [sum(verdicts[m].regret / verdicts[m].candidates for m in each) for each in games]
        mistakes = [each for each in verdicts.values() if each.best != each.played]
        unproven = [each.history for each in verdicts.values() if not each.proven]
        notes = ["A position's regret is summed over its words, as if each had been the secret."]
        if not self._is_whole:
            notes.append(
                f"It is unfinished, so this counts its {counted(len(games), 'game')} alone."
            )
        count = sum(map(len, games))
        spread = half_width(regrets) if len(games) < len(self._challenge.rules.answers) else None
        return self._summary(best_cost, mistakes, unproven, notes) | {
            "moves": count,
            "regret_per_move": round(sum(regrets) / count, 4),
            "regret_per_game": round(fmean(regrets), 4),
            "regret_per_game_ci95": spread and round(spread, 4),
        }

    def _judge_moves(self, games: list[list[_Move]]) -> tuple[int, dict[_Move, Mistake]]:
        """The cost of best play on the same secrets, and a verdict on each move."""
        pool, challenge, timeout = self._pool, self._challenge, self._timeout
        by_opener = defaultdict[str, dict[_Move, None]](dict)
        for moves in games:
            by_opener[moves[0][1]] |= dict.fromkeys(moves)
        if len(by_opener) > _MANY_OPENERS:
            log.info(
                f"{self._row.name} has {len(by_opener):,} openers, and each takes "
                f"seconds to judge. {option('sample', _MANY_OPENERS)} is quicker."
            )
        secrets = [game.secret for game in self._played.games]
        best = Collect(ARENA, _best_play, challenge.rules, secrets, timeout=timeout)
        pool.tick = lambda: self._tell(len(best.record.items))
        pool.run_each([best])
        costs, first = [cost for cost, _ in _searched(best)], Solution(*best.record.items[0][1])
        tasks = (
            Collect(ARENA, _cost_moves, challenge.rules, list(moves), first, timeout=timeout)
            for moves in by_opener.values()
        )
        verdicts: dict[_Move, Mistake] = {}
        pool.tick = lambda: self._tell(len(verdicts), sum(map(len, by_opener.values())))
        for task in pool.run_all(lambda: next(tasks, None)):
            verdicts |= {(each.history, each.played): each for each in _searched(task)}
        return sum(costs), verdicts

    def _tell(self, done: int, total: int | None = None) -> None:
        self._progress(done, total or len(self._played.games), "best play")

    def _summary(
        self, best_cost: int, mistakes: list[Mistake], unproven: list[History], notes: list[str]
    ) -> dict[str, Any]:
        if self._played.lost:
            notes.append(
                f"A lost game counts as {self._challenge.rules.max_guesses + 1}. Best play avoids "
                "losses first, even at the price of guesses, so a regret can be negative."
            )
        if unproven:
            notes.append(
                "Some positions were too big for a proof. There, best play is the best found."
                if any(unproven)
                else "Best play is proven after the first guess. The opener is the best found."
            )
        fewest_lost, optimum = lost_and_total(best_cost)
        return {
            "strategy": self._row.name,
            "round": self._number,
            "total": self._played.total,
            "lost": self._played.lost,
            "optimum": optimum,
            "optimum_lost": fewest_lost,
            "proven": not unproven,
            "proven_after_opener": not any(unproven),
            "positions": sorted(mistakes, key=lambda m: (-m.regret, -m.extra_losses, m.history)),
            "notes": notes,
        }


def _searched(task: Collect[Item]) -> list[Item]:
    if task.record.fault:
        raise ArenaError(f"The search for best play failed: {task.record.fault}")
    return task.record.items


class _Verdict(NamedTuple):
    history: History
    cost: int
    """That of best play from there."""
    proven: bool
    mistake: Mistake | None
    games: int
    """How many end there."""


def _judge_tree(games: Sequence[PlayedGame], challenge: Challenge) -> Iterator[_Verdict]:
    """A verdict on each position of these games, after those on the positions below it."""
    rules = challenge.rules
    moves, _ = replay_games(games, rules)

    def judge(turn: Turn) -> Generator[_Verdict, None, tuple[int, bool]]:
        """It returns the cost of best play from here, and whether all of that is proven."""
        guess, size = moves[turn.history], len(turn.candidates)
        after_move, is_proven, ended, mistake = size, True, 0, None
        for feedback, group in turn.split(guess).items():
            if is_win(feedback) or turn.guesses_left == 1:
                after_move += 0 if is_win(feedback) else as_cost(len(group), len(group))
                ended += len(group)
            else:
                cost, proven = yield from judge(turn.after(guess, feedback))
                after_move, is_proven = after_move + cost, is_proven and proven
        best = solve(turn, effort=_EFFORT)
        cost, is_proven = min(after_move, as_cost(best.lost, best.total)), is_proven and best.proven
        if cost < after_move:
            lost, total = lost_and_total(after_move)
            regret, losses = total - best.total, lost - best.lost
            mistake = Mistake(turn.history, size, guess, best.guess, regret, losses, is_proven)
        yield _Verdict(turn.history, cost, best.proven, mistake, ended)
        return cost, is_proven

    # Best play is told the secrets, so that it is scored on the very games that were played.
    informed = make_rules(challenge.secrets, rules.guesses, mode_of(rules), rules.max_guesses)
    yield from judge(opening(informed))


def _moves_of(game: PlayedGame) -> list[_Move]:
    history, guesses = game.history, (*game.guesses, *[_FORFEIT] * bool(game.forfeit))
    return [(history[:rows], guess) for rows, guess in enumerate(guesses)]


def _best_play(
    rules: Rules, secrets: list[str]
) -> Iterator[tuple[int, tuple[str, int, int, bool]]]:
    """The cost of best play against each secret, beside its `Solution` for the opening."""
    start = turn = opening(rules)
    times = Counter(secrets)  # on real days a secret may recur

    def ask(position: referee.Open, _: object) -> Reply:
        nonlocal turn
        turn = moved_to(turn, position[0])
        return Reply(guess=_best(turn).guess)

    for group, said in referee.play(tuple(sorted(times)), ask, rules):
        for game in (game_of(secret, said, rules) for secret in group):
            yield times[game.secret] * as_cost(not game.solved, game.score), astuple(_best(start))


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
    return solve(turn, effort=_EFFORT)
