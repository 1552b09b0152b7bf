"""One move beside the best that the search finds."""

from dataclasses import replace

from arena.game.turn import Turn
from arena.search.solver import Solution, solve


def best_and_played(turn: Turn, guess: str) -> tuple[Solution, Solution]:
    """Best play, and best play after `guess`. If nothing beats that guess, it is the best.

    The first counts as proven only if both searches are.
    """
    best = solve(turn)
    played = best if best.guess == guess else solve(turn.only([guess]))
    better = min(played, best, key=lambda each: (each.lost, each.total))
    return replace(better, proven=best.proven and played.proven), played
