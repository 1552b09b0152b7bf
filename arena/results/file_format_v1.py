"""Format version 1. Its shape never changes, and later versions add to it."""

from typing import Annotated, Any

from msgspec import Meta, Struct

from arena import limits
from arena.results.data import Chance

Flags = tuple[Annotated[tuple[str, ...], Meta(min_length=1)], ...]
Seconds = Annotated[float, Meta(ge=0, le=1e9)]

_Word = Annotated[str, Meta(max_length=limits.LETTERS, pattern=r"^[^\s,]+\Z")]
_Words = Annotated[tuple[_Word, ...], Meta(min_length=1, max_length=limits.WORDS)]


class RulesV1(Struct, frozen=True):
    words: str
    secrets_name: str
    hard: bool
    max_guesses: Annotated[int, Meta(ge=1, le=limits.GUESSES)]
    answers: _Words
    guesses: _Words
    secrets: _Words


class RoundV1(Struct, frozen=True):
    total: int
    lost: int
    seconds: Seconds
    games: Annotated[list[str], Meta(min_length=1, max_length=limits.WORDS)]


class EntrantHead(Struct, frozen=True, kw_only=True):
    """An entrant, less its rounds."""

    name: str
    spec: str
    strategy: str
    options: dict[str, str]
    option_values: dict[str, Any] | None = None
    description: str
    origin: str
    digest: str
    seed: int
    chance: Chance
    error: str | None


class EntrantV1(EntrantHead, frozen=True, kw_only=True):
    rounds: Annotated[list[RoundV1], Meta(max_length=limits.ROUNDS)]


class ResultHead(Struct, frozen=True):
    """A file, less its rules and entrants."""

    format: str
    version: int
    arena: str
    created: str
    flags: Flags


class ResultV1(ResultHead, frozen=True):
    rules: RulesV1
    entrants: list[EntrantV1]
