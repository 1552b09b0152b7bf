"""The real days that a challenge plays, and the answers that came before each of them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from typing import Self

from arena.game.turn_inputs import answers_as_lines
from arena.lists.shipped import Words, digest_in_order


@dataclass(frozen=True)
class Days:
    """The real days of a challenge, with their answers."""

    answers: dict[str, str]
    """Each day's answer by its ISO date, oldest first."""
    past_digest: str
    """A fingerprint of the answers before the first day, to tell whether two runs had the same."""
    earlier: Words = field(default=(), compare=False)
    """The answers before the first day. A stored result has only their digest."""

    @classmethod
    def of(cls, puzzles: Mapping[date, str], first: date, last: date) -> Self:
        """The days from `first` to `last` inclusive, out of dated answers that are oldest first.

        The answers before `first` are kept too, with their digest, as the past of those days.
        """
        earlier = tuple(word for day, word in puzzles.items() if day < first)
        answers = {str(day): word for day, word in puzzles.items() if first <= day <= last}
        return cls(answers, digest_in_order(earlier), earlier)

    @property
    def first(self) -> str:
        """The ISO date of the first day."""
        return next(iter(self.answers))

    @property
    def last(self) -> str:
        """The ISO date of the last day."""
        return next(reversed(self.answers))

    @property
    def as_option(self) -> str:
        """The value of `--days` that picks these days, such as "2024-01-01..2024-12-31"."""
        return f"{self.first}..{self.last}"

    def past_of(self, day: str) -> str:
        """All the answers before the day with this ISO date, oldest first and one a line."""
        return self._all_lines[: self._line_starts[day]]

    @cached_property
    def _all_lines(self) -> str:
        """The answers before the first day and then these days' own, as text with one on each line.

        Each day's past is a prefix of this text, and so is quick to cut out.
        """
        return answers_as_lines((*self.earlier, *self.answers.values()))

    @cached_property
    def _line_starts(self) -> dict[str, int]:
        """For each ISO date, where its past ends in `_all_lines`, which has an answer a line.

        That is the offset at which the day's own answer starts.
        """
        starts = {}
        offset = len(answers_as_lines(self.earlier))
        for day, answer in self.answers.items():
            starts[day] = offset
            offset += len(answer) + len("\n")
        return starts
