"""One move beside the best that the search finds."""

from dataclasses import replace

from arena.game.turn import Turn
from arena.search.solver import Solution, solve


def best_and_played(
    turn: Turn, guess: str, best: Solution | None = None
) -> tuple[Solution, Solution]:
    """Best play, and best play after `guess`. `best` is the first, if it has been searched."""
    best = best or solve(turn)
    played = best if best.guess == guess else solve(turn.only([guess]))
    return better_of(played, best), played


def better_of(played: Solution, best: Solution) -> Solution:
    """If nothing beats the move played, it is the best. That is proven only if both are."""
    better = min(played, best, key=lambda each: (each.lost, each.total))
    return replace(better, proven=best.proven and played.proven)
