"""What an entrant said at each move, and the games that come of it."""

from collections.abc import Sequence
from typing import NamedTuple, Self

from arena.errors import Unavailable
from arena.game.games import Game
from arena.game.notes import Notes
from arena.messages import shortened
from arena.workers.task import Failure

LONGEST_TEXT = 1000

TRIAL_GAMES = 10
"""An entrant fails if so many games, its first, are all forfeited by faults."""


class Reply(NamedTuple):
    """What came of one question. Exactly one of `guess`, `refused` and `fault` is set."""

    text: str | None
    guess: str | None
    refused: str | None
    """Why the text may not be played."""
    fault: str | None
    """Why there is no text."""
    seconds: float
    notes: Notes

    @classmethod
    def of_guess(cls, guess: str) -> Self:
        """What stands in for the reply behind a guess that is known from a stored game."""
        return cls(guess, guess, None, None, 0, {})

    @classmethod
    def instead_of(cls, failure: Failure) -> Self:
        """What stands in for the reply that a time-out or a crash has cut short."""
        seconds = failure.exceeded[1] if failure.exceeded else 0
        return cls(None, None, None, as_cause(failure.cause), seconds, {})


class Stop(NamedTuple):
    """Why an entrant can play no more, though no game is at fault."""

    cause: str
    is_outside: bool
    """Something outside it has failed. Else it is set up wrongly."""

    @classmethod
    def of(cls, error: Exception) -> Self:
        return cls(as_cause(str(error)), isinstance(error, Unavailable))


def as_cause(text: str) -> str:
    return shortened(text, LONGEST_TEXT) or "it gave no reason."


def is_over(secret: str, replies: Sequence[Reply], limit: int, retries: int) -> bool:
    """Whether a game has ended with these replies, as `play_game` would have ended it."""
    if not replies:
        return False
    if replies[-1].refused:
        return sum(bool(reply.refused) for reply in replies[-1 - retries :]) > retries
    played = [reply.guess for reply in replies if reply.guess]
    return bool(replies[-1].fault) or played[-1] == secret or len(played) == limit


def game_of(secret: str, replies: Sequence[Reply], limit: int, day: str | None) -> Game:
    """The game that these replies made. It was forfeited if the last of them was not played."""
    guesses, last = tuple(reply.guess for reply in replies if reply.guess), replies[-1]
    unplayed = 0 if last.guess else limit - len(guesses)
    refused = sum(bool(reply.refused) for reply in replies)
    return Game(secret, guesses, unplayed, last.refused or last.fault, refused, day)
