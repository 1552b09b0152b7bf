"""A result as it is stored: the rules and every game. docs/result-format.md describes the file."""

from collections.abc import Iterable
from datetime import UTC, datetime
from typing import Annotated, Literal

from msgspec import Meta, Struct

from arena.errors import InputError, did_you_mean
from arena.game.contest import Contest
from arena.game.evidence import Games, to_games
from arena.game.rules import Rules, make_rules
from arena.installation import VERSION
from arena.lists import limits

FORMAT = "arena-result"
FORMAT_VERSION = 1

Chance = Literal["none", "seeded", "unseeded"]
_Word = Annotated[str, Meta(max_length=limits.LETTERS, pattern=r"^[^\s,]+\Z")]
_Words = Annotated[tuple[_Word, ...], Meta(min_length=1, max_length=limits.WORDS)]


class Terms(Struct, frozen=True):
    """The contest, with its word lists in full."""

    words: str
    secrets_name: str
    hard: bool
    max_guesses: Annotated[int, Meta(ge=1, le=limits.GUESSES)]
    answers: _Words
    guesses: _Words
    secrets: _Words

    @property
    def lists(self) -> dict[str, tuple[str, ...]]:
        return {"answers": self.answers, "guesses": self.guesses, "secrets": self.secrets}

    def as_rules(self) -> Rules:
        return make_rules(self.answers, self.guesses, self.hard, self.max_guesses)


class Round(Struct, frozen=True):
    total: int
    lost: int
    seconds: Annotated[float, Meta(ge=0, le=1e9)]
    games: Annotated[list[str], Meta(min_length=1, max_length=limits.WORDS)]
    """One line for each secret; see arena.game.evidence."""


class Entry(Struct, frozen=True):
    """One entrant's part in a result."""

    name: str
    spec: str
    strategy: str
    options: dict[str, str]
    description: str
    origin: str
    digest: str
    seed: int
    chance: Chance
    error: str | None
    rounds: Annotated[list[Round], Meta(max_length=limits.ROUNDS)]


class Record(Struct, frozen=True):
    format: str
    version: int
    arena: str
    created: str
    flags: tuple[Annotated[tuple[str, ...], Meta(min_length=1)], ...]
    rules: Terms
    entrants: list[Entry]

    def entry(self, name: str) -> Entry:
        """The entrant of that name, which must have been scored."""
        names = [entry.name for entry in self.entrants]
        if name not in names:
            raise InputError(
                f'This result has no entrant "{name}".{did_you_mean(name, names)} '
                f"It has: {', '.join(names)}."
            )
        entry = self.entrants[names.index(name)]
        if entry.error:
            raise InputError(f"{name} has no games, because it failed. {entry.error}")
        return entry

    def games(self, name: str, number: int = 1) -> Games:
        rounds = self.entry(name).rounds
        if not 1 <= number <= len(rounds):
            raise InputError(f"{name} has no round {number}. Its last is round {len(rounds)}.")
        return to_games(rounds[number - 1].games, self.rules.max_guesses)


def make_record(contest: Contest, entries: Iterable[Entry]) -> Record:
    rules = contest.rules
    terms = Terms(
        words=contest.words_name,
        secrets_name=contest.secrets_name,
        hard=rules.hard,
        max_guesses=rules.max_guesses,
        answers=rules.answers,
        guesses=rules.guesses,
        secrets=contest.secrets,
    )
    return Record(
        format=FORMAT,
        version=FORMAT_VERSION,
        arena=VERSION,
        created=datetime.now(UTC).isoformat(timespec="seconds"),
        flags=contest.flags,
        rules=terms,
        entrants=sorted(entries, key=lambda entry: entry.name),
    )
