"""What an entrant said at each move, and the games that come of it."""

from collections.abc import Iterable
from itertools import takewhile
from operator import attrgetter
from typing import Annotated, NamedTuple

from msgspec import Meta, Struct

from arena.faults import Fault, FaultKind
from arena.game.challenge import Challenge
from arena.game.feedback import History
from arena.game.games import PlayedGame
from arena.game.notes import Notes
from arena.game.rules import Rules
from arena.workers.diagnosis import LONGEST_CAUSE

_guess = attrgetter("guess")


class Reply(Struct, omit_defaults=True, eq=False, gc=False):
    """What came of one question. Exactly one of `guess`, `refused` and `fault` is set."""

    text: Annotated[str, Meta(max_length=6 * LONGEST_CAUSE)] | None = None  # escapes lengthen it
    fault: Fault | None = None
    """Why there is no text."""
    notes: Notes | None = None
    used_rng: bool = False
    used_past: bool = False
    opened: list[tuple[bytes, bool]] | None = None
    """A trusted entrant's own files, each with whether it was opened to be written."""
    # The entrant's process sends those above. These are the referee's to fill in.
    guess: str | None = None
    refused: str | None = None
    """Why the text may not be played."""
    seconds: float = 0

    @property
    def why_not_played(self) -> Fault | None:
        return Fault(FaultKind.ILLEGAL_GUESS, self.refused) if self.refused else self.fault


Scene = tuple[int, str]
"""What a game's turns have in common: the round, and the past."""
Said = tuple[Reply, ...]
"""The replies of one game, in order."""


class Stop(NamedTuple):
    """The fault that an entrant could not go on from."""

    round: int
    fault: Fault
    key: str | None = None
    """The game in which it happened, unless it happened outside any."""
    said: Said = ()
    """The replies of the game that was left unfinished."""


def refusals_in_a_row(said: Said) -> int:
    return len(list(takewhile(lambda reply: reply.refused, reversed(said))))


def game_of(secret: str, said: Said, rules: Rules, day: str | None = None) -> PlayedGame:
    """The game that these replies made. If the last was not played, it was forfeited."""
    guesses = tuple(filter(None, map(_guess, said)))
    if len(guesses) == len(said):
        return PlayedGame(secret, guesses, 0, None, 0, day)
    last, refused = said[-1], sum(bool(reply.refused) for reply in said)
    unplayed = 0 if last.guess else rules.max_guesses - len(guesses)
    return PlayedGame(secret, guesses, unplayed, last.why_not_played, refused, day)


def games_of(ended: Iterable[tuple[str, Said]], challenge: Challenge) -> list[PlayedGame]:
    secrets, rules, days = challenge.games, challenge.rules, challenge.days
    return [game_of(secrets[key], said, rules, key if days else None) for key, said in ended]


def replies_behind(games: Iterable[PlayedGame]) -> dict[tuple[str | None, History], Reply]:
    """Replies that give a function's games again and take no time, by day and position."""
    replies = {}
    for game in games:
        history = game.history
        for rows, guess in enumerate(game.guesses):
            replies[game.date, history[:rows]] = Reply(guess, guess=guess)
        if game.ended_in_fault:
            replies[game.date, history] = Reply(fault=game.forfeit)
        elif game.forfeit:
            replies[game.date, history] = Reply(refused=game.forfeit.message)
    return replies
