"""What an entrant said at each move, and the games that come of it."""

import re
from collections.abc import Iterable
from itertools import takewhile
from operator import attrgetter
from typing import Annotated, Literal, NamedTuple

from msgspec import Meta, Struct

from arena.game.contest import Contest
from arena.game.feedback import History
from arena.game.games import Game
from arena.game.notes import Notes
from arena.game.rules import Rules
from arena.keys import quotable

LONGEST_TEXT = 1000

_Text = Annotated[str, Meta(min_length=1, max_length=6 * LONGEST_TEXT)]  # escapes lengthen it
_guess = attrgetter("guess")


class Reply(Struct, omit_defaults=True, eq=False, gc=False):
    """What came of one question. Exactly one of `guess`, `refused` and `fault` is set."""

    text: Annotated[str, Meta(max_length=6 * LONGEST_TEXT)] | None = None
    fault: _Text | None = None
    """Why there is no text."""
    trouble: Literal["unavailable", "setup", "loading", "lost", "limit"] | None = None
    """The kind of fault, unless the strategy simply failed at this move."""
    notes: Notes | None = None
    used_rng: bool = False
    used_past: bool = False
    opened: list[tuple[bytes, bool]] | None = None
    """Files of its own, each with whether it was opened to be written."""
    # The entrant's process sends those above. These are the referee's to fill in.
    guess: str | None = None
    refused: str | None = None
    """Why the text may not be played."""
    seconds: float = 0


Scene = tuple[int, int | None, str]
"""What a game's turns have in common: the round, the game's number if it has one, and the past."""
Said = tuple[Reply, ...]
"""The replies of one game, in order."""


class Stop(NamedTuple):
    """The game that an entrant could not go on from. Its last reply says why."""

    round: int
    key: str
    said: Said

    @property
    def is_for_time(self) -> bool:
        return self.said[-1].trouble in ("lost", "limit") and is_lack_of_time(self.said[-1].fault)


def is_lack_of_time(cause: str | None) -> bool:
    """Whether a fault's cause advises a longer limit. A result stores no more than that text."""
    return bool(re.search(r"If it [^,]+, raise (--)?((move.)?timeout|wait|budget)", cause or ""))


def as_cause(text: str) -> str:
    return quotable(text, LONGEST_TEXT) or "it gave no reason."


def refusals_in_a_row(said: Said) -> int:
    return len(list(takewhile(lambda reply: reply.refused, reversed(said))))


def game_of(secret: str, said: Said, rules: Rules, day: str | None = None) -> Game:
    """The game that these replies made. If the last was not played, it was forfeited."""
    guesses = tuple(filter(None, map(_guess, said)))
    if len(guesses) == len(said):
        return Game(secret, guesses, 0, None, 0, day)
    last, refused = said[-1], sum(bool(reply.refused) for reply in said)
    unplayed = 0 if last.guess else rules.max_guesses - len(guesses)
    return Game(secret, guesses, unplayed, last.refused or last.fault, refused, day)


def games_of(ended: Iterable[tuple[str, Said]], contest: Contest) -> list[Game]:
    secrets, rules, days = contest.games, contest.rules, contest.days
    return [game_of(secrets[key], said, rules, key if days else None) for key, said in ended]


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
