"""The referee for strategies that yield: it plays one game at a time, and keeps the secret."""

from collections.abc import Callable

from arena.game.feedback import compare
from arena.game.turn import Turn, following, refusing
from arena.tournament.replies import Reply


def play_game(ask: Callable[[Turn], Reply], turn: Turn, secret: str, retries: int) -> None:
    """Ask until the game is won, lost or forfeited. The replies are its record."""
    while turn.guesses_left and not turn.solved:
        reply = ask(turn)
        if reply.guess:
            turn = following(turn, reply.guess, compare(secret, reply.guess))
        elif reply.refused and len(turn.refused) < retries:
            turn = refusing(turn, reply.text or "", reply.refused)
        else:
            return
