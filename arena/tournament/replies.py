"""What an entrant said at each move, and the games that come of it."""

from collections.abc import Iterable
from itertools import takewhile
from typing import Annotated, Literal

from msgspec import Meta, Struct

from arena.game.feedback import History
from arena.game.games import Game
from arena.game.notes import Notes
from arena.messages import shortened

LONGEST_TEXT = 1000

_Text = Annotated[str, Meta(min_length=1, max_length=6 * LONGEST_TEXT)]  # escapes lengthen it


class Reply(Struct, omit_defaults=True, gc=False):
    """What came of one question. Exactly one of `guess`, `refused` and `fault` is set."""

    text: Annotated[str, Meta(max_length=6 * LONGEST_TEXT)] | None = None
    fault: _Text | None = None
    """Why there is no text."""
    trouble: Literal["unavailable", "setup", "loading", "lost"] | None = None
    """The kind of fault, unless the strategy simply failed at this move."""
    notes: Notes | None = None
    used_rng: bool = False
    used_past: bool = False
    # The entrant's process sends those above. These are the referee's to fill in.
    guess: str | None = None
    refused: str | None = None
    """Why the text may not be played."""
    seconds: float = 0


Said = tuple[Reply, ...]
"""The replies of one game, in order."""


def as_cause(text: str) -> str:
    return shortened(text, LONGEST_TEXT) or "it gave no reason."


def refusals_in_a_row(said: Said) -> int:
    return len(list(takewhile(lambda reply: reply.refused, reversed(said))))


def game_of(secret: str, said: Said, limit: int, day: str | None) -> Game:
    """The game that these replies made. It was forfeited if the last of them was not played."""
    guesses, last = tuple([reply.guess for reply in said if reply.guess]), said[-1]
    if len(guesses) == len(said):
        return Game(secret, guesses, 0, None, 0, day)
    unplayed = 0 if last.guess else limit - len(guesses)
    refused = sum(bool(reply.refused) for reply in said)
    return Game(secret, guesses, unplayed, last.refused or last.fault, refused, day)


def replies_behind(games: Iterable[Game]) -> dict[tuple[str | None, History], Reply]:
    """Replies that give a function's games again and take no time, by day and position."""
    replies = {}
    for game in games:
        history = game.history
        for rows, guess in enumerate(game.guesses):
            replies[game.date, history[:rows]] = Reply(guess, guess=guess)
        if cause := game.forfeit:
            forfeit = Reply(refused=cause) if game.refused else Reply(fault=cause)
            replies[game.date, history] = forfeit
    return replies
