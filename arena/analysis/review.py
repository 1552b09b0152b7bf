"""Where an entrant gives guesses away against best play."""

from collections.abc import Callable
from dataclasses import dataclass

from arena.game.contest import Contest
from arena.game.evidence import replay_games, to_games
from arena.game.feedback import History, is_win
from arena.game.rules import make_rules
from arena.game.turn import Turn, opening
from arena.search.cost import as_cost, lost_and_total
from arena.search.solver import solve
from arena.tournament.record import Round

_EFFORT = 5  # a judge has more time than a player


@dataclass(frozen=True)
class Slip:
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
    total: int
    lost: int
    optimum: int
    optimum_lost: int
    proven: bool
    proven_after_opener: bool
    positions: list[Slip]
    """Costliest first. Their regrets add up to `total - optimum`."""


def review(played: Round, contest: Contest, advance: Callable[[int], object]) -> Review:
    """Judge one round. `advance` is told of games as they are dealt with."""
    rules = contest.rules
    moves = replay_games(to_games(played.games, rules.max_guesses), rules)
    slips: list[Slip] = []
    unproven: list[History] = []

    def best_cost(turn: Turn) -> int:
        """The cost of best play from here, noting each slip at or below this position."""
        guess, size = moves[turn.history], len(turn.candidates)
        after_move, doubts = size, len(unproven)
        for feedback, group in turn.split(guess).items():
            if is_win(feedback) or turn.guesses_left == 1:
                after_move += 0 if is_win(feedback) else as_cost(len(group), len(group))
                advance(len(group))
            else:
                after_move += best_cost(turn.after(guess, feedback))
        best = solve(turn, effort=_EFFORT)
        if not best.proven:
            unproven.append(turn.history)
        if after_move <= as_cost(best.lost, best.total):
            return after_move
        lost, total = lost_and_total(after_move)
        proven = len(unproven) == doubts
        slips.append(
            Slip(
                turn.history, size, guess, best.guess, total - best.total, lost - best.lost, proven
            )
        )
        return as_cost(best.lost, best.total)

    # Best play is told the secrets, so that it is scored on the very games that were played.
    informed = make_rules(contest.secrets, rules.guesses, rules.hard, rules.max_guesses)
    fewest_lost, optimum = lost_and_total(best_cost(opening(informed)))
    slips.sort(key=lambda slip: (-slip.regret, -slip.extra_losses, slip.history))
    return Review(
        played.total, played.lost, optimum, fewest_lost, not unproven, not any(unproven), slips
    )
