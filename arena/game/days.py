"""Real days: dated puzzles, each played with the answers of the days before it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from itertools import accumulate
from typing import Self

from arena.game.past import as_lines
from arena.lists.shipped import Words, digest_in_order


@dataclass(frozen=True)
class Days:
    """The days of a contest."""

    answers: dict[str, str]
    """By ISO date, oldest first."""
    past_digest: str
    earlier: Words = field(default=(), compare=False)
    """The answers before the first day. A stored result has only their digest."""

    @classmethod
    def of(cls, puzzles: Mapping[date, str], first: date, last: date) -> Self:
        earlier = answers_before(puzzles, first)
        played = {str(day): word for day, word in puzzles.items() if first <= day <= last}
        return cls(played, digest_in_order(earlier), earlier)

    @property
    def first(self) -> str:
        return next(iter(self.answers))

    @property
    def last(self) -> str:
        return next(reversed(self.answers))

    @property
    def as_option(self) -> str:
        """The value of `--days` that gives them."""
        return f"{self.first}..{self.last}"

    def past_of(self, day: str) -> str:
        """The answers before one of these days, one to a line."""
        lines, starts = self._timeline
        return lines[: starts[day]]

    @cached_property
    def _timeline(self) -> tuple[str, dict[str, int]]:
        earlier, words = as_lines(self.earlier), tuple(self.answers.values())
        starts = accumulate((len(word) + 1 for word in words), initial=len(earlier))
        return earlier + as_lines(words), dict(zip(self.answers, starts, strict=False))


def answers_before(puzzles: Mapping[date, str], day: date) -> Words:
    return tuple(word for other, word in puzzles.items() if other < day)


def number_of(day: date | str) -> int:
    """The number that seeds a day's game. It is the same in any run, and in live play."""
    return date.fromisoformat(str(day)).toordinal()
