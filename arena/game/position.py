"""Which words fit a history, and which may be played after it. Each is worked out on demand."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cached_property

import numpy as np

from arena.game.arrays import Ids
from arena.game.feedback import History, fitting, split
from arena.game.rules import Rules, mode_of
from arena.game.table import FeedbackTable, table_for
from arena.lists.shipped import Words


class FittingWords:
    """The words of a list that fit a history."""

    def __init__(
        self, words: Words = (), after: tuple[FittingWords, str, str] | None = None
    ) -> None:
        """Either a whole list of `words`, or those left of earlier ones `after` one more row."""
        self._words, self._pending = words, after
        self._last_split: tuple[str, Mapping[str, Words]] = ("", {})
        self._last_guess = ""

    @property
    def words(self) -> Words:
        if pending := self._pending:
            before, guess, feedback = pending
            self._words, self._pending = before._group(guess, feedback), None
        return self._words

    def split(self, guess: str) -> Mapping[str, Words]:
        # The positions that follow one guess are visited together, and share its split.
        last, groups = self._last_split
        if guess != last:
            groups = split(self.words, guess)
            self._last_split = guess, groups
        return groups

    def _group(self, guess: str, feedback: str) -> Words:
        """A process that plays one game needs no other group. One that asks again will."""
        if guess in (self._last_guess, self._last_split[0]):
            return self.split(guess).get(feedback, ())
        self._last_guess = guess
        return fitting(self.words, guess, feedback)


class Position:
    """A history under some rules, with the arrays that `Turn` and the search work on."""

    def __init__(self, rules: Rules, before: Position | None = None, row: History = ()) -> None:
        self.rules = rules
        self.before = before
        if before is None:
            self.table: FeedbackTable = table_for(rules)
            self.history: History = ()
            self.listed: FittingWords = FittingWords(rules.answers)
        else:
            self.table = before.table
            self.history = before.history + row
            self.listed = FittingWords(after=(before.listed, *row[0]))

    def __reduce__(self) -> tuple[object, ...]:
        return Position, (self.rules, self.before, self.history[-1:])

    @cached_property
    def possible(self) -> FittingWords:
        if self.before is None:
            return FittingWords(self.rules.guesses)
        return FittingWords(after=(self.before.possible, *self.history[-1]))

    def after(self, guess: str, feedback: str) -> Position:
        return Position(self.rules, self, ((guess, feedback),))

    @property
    def guesses_left(self) -> int:
        return self.rules.max_guesses - len(self.history)

    @property
    def candidates(self) -> FittingWords:
        return self.listed if self.listed.words else self.possible

    @cached_property
    def candidate_ids(self) -> Ids:
        return self.table.ids(self.candidates.words)

    @cached_property
    def legal_ids(self) -> Ids:
        if self.before is None or not self.rules.hard:
            return self.table.every_word
        demands = mode_of(self.rules).demands(*self.history[-1])
        return self.table.meeting(demands, self.before.legal_ids)

    def are_candidates(self, ids: Ids) -> np.ndarray:
        """A mask over `ids`."""
        mask = np.zeros(len(self.table.words), bool)
        mask[self.candidate_ids] = True
        return mask.take(ids)
