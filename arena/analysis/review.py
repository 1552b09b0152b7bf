"""Where an entrant gives guesses away against best play."""

from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from arena.errors import ArenaError
from arena.game.contest import Contest
from arena.game.feedback import History, is_win
from arena.game.games import Game, replay_games
from arena.game.rules import Rules, make_rules, mode_of
from arena.game.turn import Turn, opening
from arena.results.data import Round
from arena.search.cost import as_cost, lost_and_total
from arena.search.solver import solve
from arena.workers.pool import Pool, ProgressCallback
from arena.workers.task import ARENA, Collect, Item

EFFORT = 5  # a judge has more time than a player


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


@dataclass(frozen=True)
class Review:
    """One round of an entrant, beside best play on the same secrets."""

    strategy: str
    round: int
    total: int
    lost: int
    optimum: int
    optimum_lost: int
    proven: bool
    proven_after_opener: bool
    positions: list[Mistake]
    """Costliest first. In a tree, their regrets add up to `total - optimum`."""
    notes: list[str]


def review_tree(
    name: str,
    played: Round,
    by_chance: bool,
    contest: Contest,
    number: int,
    pool: Pool,
    timeout: float,
    progress: ProgressCallback,
) -> Review:
    """Judge a function's round, in a process that the entrant has not run in."""
    task = Collect(ARENA, _judge, played.games, contest, timeout=timeout)
    pool.tick = lambda: progress(
        sum(each.games for each in task.record.items), len(contest.secrets), "best play"
    )
    pool.run_each([task])
    verdicts = searched(task)
    mistakes = [each.mistake for each in verdicts if each.mistake]
    unproven = [each.history for each in verdicts if not each.proven]

    notes, rules = [], contest.rules
    if by_chance:
        seed = contest.options.seed
        notes.append(f"It uses chance, so this counts round {number} of seed {seed} alone.")
    if contest.secrets != rules.answers:
        notes.append("Best play was told which secrets are played; the strategy was not.")
    return summary(name, number, played, rules, verdicts[-1].cost, mistakes, unproven, notes)


def searched(task: Collect[Item]) -> list[Item]:
    if task.record.fault:
        raise ArenaError(f"The search for best play failed: {task.record.fault}")
    return task.record.items


def summary(
    name: str,
    number: int,
    played: Round,
    rules: Rules,
    best_cost: int,
    mistakes: list[Mistake],
    unproven: list[History],
    notes: list[str],
) -> Review:
    """A review of these findings, with the notes that they call for."""
    if played.lost:
        notes.append(
            f"A lost game counts as {rules.max_guesses + 1}. Best play avoids losses "
            "first, even at the price of guesses, so a regret can be negative."
        )
    if unproven:
        notes.append(
            "Some positions were too big for a proof. There, best play is the best found."
            if any(unproven)
            else "Best play is proven after the first guess. The opener is the best found."
        )
    fewest_lost, optimum = lost_and_total(best_cost)
    return Review(
        strategy=name,
        round=number,
        total=played.total,
        lost=played.lost,
        optimum=optimum,
        optimum_lost=fewest_lost,
        proven=not unproven,
        proven_after_opener=not any(unproven),
        positions=sorted(mistakes, key=lambda m: (-m.regret, -m.extra_losses, m.history)),
        notes=notes,
    )


class _Verdict(NamedTuple):
    history: History
    cost: int
    """That of best play from there."""
    proven: bool
    mistake: Mistake | None
    games: int
    """How many end there."""


def _judge(games: Sequence[Game], contest: Contest) -> Iterator[_Verdict]:
    """A verdict on each position of these games, after those on the positions below it."""
    rules = contest.rules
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
        best = solve(turn, effort=EFFORT)
        cost, is_proven = min(after_move, as_cost(best.lost, best.total)), is_proven and best.proven
        if cost < after_move:
            lost, total = lost_and_total(after_move)
            regret, losses = total - best.total, lost - best.lost
            mistake = Mistake(turn.history, size, guess, best.guess, regret, losses, is_proven)
        yield _Verdict(turn.history, cost, best.proven, mistake, ended)
        return cost, is_proven

    # Best play is told the secrets, so that it is scored on the very games that were played.
    informed = make_rules(contest.secrets, rules.guesses, mode_of(rules), rules.max_guesses)
    yield from judge(opening(informed))
