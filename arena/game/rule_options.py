"""The options that set up a contest, with their defaults. docs/commands.md describes them."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from datetime import date
from typing import Any, Self, TypedDict

from arena.game.modes import Mode
from arena.lists.shipped import WordSource
from arena.messages import flag

Flags = tuple[tuple[str, ...], ...]
"""Command-line options, each with its value if it has one."""

DayRange = int | str | tuple[date | str | None, date | str | None]
"""So many last days, "FROM..TO", or those two dates. Either end may be left open."""
PuzzleSource = str | os.PathLike[str] | Mapping[Any, str]
"""A file of dated answers, or the answers by date."""

DEFAULT_WORDS = "nyt"


@dataclass(frozen=True, kw_only=True)
class RuleOptions:
    """What the user asked for, before any list is read. `set_up` makes a `Contest` of it."""

    words: str | None = None
    """Not the same as DEFAULT_WORDS: a list that is named supplies the guesses for `answers`."""
    answers: WordSource | None = None
    guesses: WordSource | None = None
    secrets: WordSource | None = None
    sample: int | None = None
    days: DayRange | None = None
    puzzles: PuzzleSource | None = None
    length: int | None = None
    column: str | None = None
    encoding: str | None = None
    max_guesses: int = 6
    seed: int = 0
    hard: bool = False
    strict: bool = False

    @property
    def mode(self) -> Mode:
        return Mode.of(self.hard, self.strict)

    def in_mode(self, mode: Mode) -> Self:
        """These options with the one flag that names this mode."""
        return replace(self, hard=mode is Mode.HARD, strict=mode is Mode.STRICT)

    @property
    def files(self) -> list[str]:
        """The names that were given for word lists and dated answers."""
        sources = self.answers, self.guesses, self.secrets, self.puzzles
        return [each for each in sources if isinstance(each, str)]

    def as_flags(self) -> Flags:
        """The options that differ from their defaults, as a command line gives them."""
        return tuple(
            (flag(field.name),) if value is True else (flag(field.name), str(value))
            for field in fields(self)
            if (value := getattr(self, field.name)) != field.default
        )

    @classmethod
    def from_flags(cls, flags: Iterable[Sequence[str]]) -> Self:
        """The reverse of `as_flags`. It raises ValueError for a flag that lacks its value."""
        known = {flag(field.name): field for field in fields(cls)}
        values: dict[str, Any] = {}
        for name, *rest in flags:
            if (field := known.get(name)) and field.type is bool:
                values[field.name] = True
            elif field:
                [text] = rest
                values[field.name] = int(text) if field.type in (int, int | None) else text
        return cls(**values)


class ListKeywords(TypedDict, total=False):
    """The keywords of `arena.start`, for type checkers."""

    answers: WordSource | None
    guesses: WordSource | None
    length: int | None
    column: str | None
    encoding: str | None
    max_guesses: int
    seed: int


class RuleKeywords(ListKeywords, total=False):
    """The fields of `RuleOptions` as a library function's keywords, for type checkers."""

    words: str | None
    secrets: WordSource | None
    sample: int | None
    days: DayRange | None
    puzzles: PuzzleSource | None
    hard: bool
    strict: bool
