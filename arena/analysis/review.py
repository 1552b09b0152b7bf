"""Where an entrant gives guesses away against best play."""

from dataclasses import dataclass
from typing import Any

from arena.errors import ArenaError
from arena.game.contest import Contest
from arena.game.feedback import History, is_win
from arena.game.games import replay_games
from arena.game.rules import Rules, make_rules, mode_of
from arena.game.turn import Turn, opening
from arena.results.data import Round
from arena.search.cost import as_cost, lost_and_total
from arena.search.solver import solve
from arena.workers.pool import Pool
from arena.workers.progress import Progress
from arena.workers.task import ARENA, Failure, Task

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
) -> Review:
    """Judge a round of the tree's referee, in a process that the entrant has not run in."""
    [verdict] = pool.run_each([Task(ARENA, _judge, (played, contest), timeout)])
    cost, mistakes, unproven = searched(verdict)

    notes, rules = [], contest.rules
    if by_chance:
        seed = contest.options.seed
        notes.append(f"It uses chance, so this counts round {number} of seed {seed} alone.")
    if contest.secrets != rules.answers:
        notes.append("Best play was told which secrets are played; the strategy was not.")
    return summary(name, number, played, rules, cost, mistakes, unproven, notes)


def searched(outcome: Any) -> Any:
    if isinstance(outcome, Failure):
        raise ArenaError(f"The search for best play failed: {outcome.cause}")
    return outcome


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


def _judge(
    progress: Progress, played: Round, contest: Contest
) -> tuple[int, list[Mistake], list[History]]:
    """The cost of best play, the round's mistakes, and the positions that have no proof."""
    rules = contest.rules
    moves, _ = replay_games(played.games, rules)
    mistakes: list[Mistake] = []
    unproven: list[History] = []

    def best_cost(turn: Turn) -> int:
        """The cost of best play from here, noting each mistake at or below this position."""
        guess, size = moves[turn.history], len(turn.candidates)
        after_move, doubts = size, len(unproven)
        for feedback, group in turn.split(guess).items():
            if is_win(feedback) or turn.guesses_left == 1:
                after_move += 0 if is_win(feedback) else as_cost(len(group), len(group))
                progress.note(turn.history, progress.done + len(group))
            else:
                after_move += best_cost(turn.after(guess, feedback))
        best = solve(turn, effort=EFFORT)
        if not best.proven:
            unproven.append(turn.history)
        if after_move <= as_cost(best.lost, best.total):
            return after_move
        lost, total = lost_and_total(after_move)
        regret, proven = total - best.total, len(unproven) == doubts
        mistakes.append(
            Mistake(turn.history, size, guess, best.guess, regret, lost - best.lost, proven)
        )
        return as_cost(best.lost, best.total)

    # Best play is told the secrets, so that it is scored on the very games that were played.
    informed = make_rules(contest.secrets, rules.guesses, mode_of(rules), rules.max_guesses)
    return best_cost(opening(informed)), mistakes, unproven
