"""One game, move by move, beside best play."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import log2

from arena.errors import MoveError
from arena.game.feedback import compare, where
from arena.game.turn import Turn
from arena.plugins.entrant import Player, ask
from arena.search.solver import solve


@dataclass(frozen=True)
class Move:
    guess: str
    feedback: str
    candidates: int
    left: tuple[str, ...]
    """The candidates after this move."""
    bits: float | None
    """The information gained; None where no listed answer fits any more."""
    best: str
    """The guess itself if no better one was found."""
    regret: int
    """Guesses given away, summed over the candidates."""
    extra_losses: int
    proven: bool


def explain(player: Player, turn: Turn, secret: str) -> Iterator[Move]:
    """The moves as they are made. The strategy's own exceptions pass through."""
    while turn.guesses_left and not turn.solved:
        try:
            guess = ask(player, turn)
        except MoveError as error:
            raise MoveError(f"{player.__name__} failed {where(turn.history)}: {error}") from None
        feedback = compare(secret, guess)
        following = turn.after(guess, feedback)
        best = solve(turn)
        played = best if best.guess == guess else solve(turn.only([guess]))
        proven = best.proven and played.proven
        if (played.lost, played.total) <= (best.lost, best.total):
            best = played
        narrowed = following.candidates[0] in turn.candidates
        yield Move(
            guess=guess,
            feedback=feedback,
            candidates=len(turn.candidates),
            left=following.candidates,
            bits=round(log2(len(turn.candidates) / len(following.candidates)), 3)
            if narrowed
            else None,
            best=best.guess,
            regret=played.total - best.total,
            extra_losses=played.lost - best.lost,
            proven=proven,
        )
        turn = following
