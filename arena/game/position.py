"""Which words fit a history, and which may be played after it. Each is worked out on demand."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cached_property, lru_cache

import numpy as np

from arena.game.arrays import Ids
from arena.game.feedback import Clue, History, split_by_feedback, words_that_fit
from arena.game.rules import Rules, mode_of
from arena.game.table import FeedbackTable, table_for
from arena.lists.shipped import Words

_POSITIONS_KEPT = 1024  # enough for those that most games pass through, and small in memory


class FittingWords:
    """The words of a list that fit a history. They are not worked out until they are needed."""

    def __init__(
        self, words: Words = (), earlier: FittingWords | None = None, clue: Clue = ("", "")
    ) -> None:
        """Stand for the words that fit a history, without picking them out yet.

        At the start of a game, give the whole list as `words`. Later, give `earlier`, the words
        that fitted one guess ago, and `clue`, that guess with its feedback.
        """
        self._words = words
        self._earlier = earlier  # None once `_words` is known
        self._clue = clue
        self._last_split: tuple[str, Mapping[str, Words]] = ("", {})  # a guess, and its groups
        self._last_filtered_guess = ""  # the last guess of which just one group was worked out

    @property
    def words(self) -> Words:
        """The words that fit the history. The first call picks them from the last position's."""
        earlier = self._earlier
        if earlier is not None:  # they have not been picked out yet
            guess, feedback = self._clue
            self._words = earlier._group(guess, feedback)
            self._earlier = None
        return self._words

    def split(self, guess: str) -> Mapping[str, Words]:
        """The fitting words, grouped by the feedback that each would give for `guess`."""
        # The positions that follow one guess are visited together, and share its split.
        last_guess, groups = self._last_split
        if guess != last_guess:
            groups = split_by_feedback(self.words, guess)
            self._last_split = (guess, groups)
        return groups

    def _group(self, guess: str, feedback: str) -> Words:
        """The words among these that would give this feedback for `guess`.

        A process that plays one game needs only one group, so the first request for a guess just
        filters. A second request shows that the others will be wanted, so all are made at once.
        """
        last_split_guess, _ = self._last_split
        if guess in (self._last_filtered_guess, last_split_guess):
            return self.split(guess).get(feedback, ())
        self._last_filtered_guess = guess
        return words_that_fit(self.words, guess, feedback)


class Position:
    """A history under some rules, with the arrays that `Turn` and the search work on."""

    rules: Rules
    before: Position | None
    """The position one guess earlier; None at the start of a game."""
    table: FeedbackTable
    history: History
    listed: FittingWords
    """The listed answers that fit the history."""

    def __init__(self, rules: Rules, before: Position | None = None, clue: Clue = ("", "")) -> None:
        """The start of a game, or else the position that follows `before`.

        `clue` is the guess that was played there, with its feedback. It is unused at the start.
        `listed` stands for the candidates, which are picked out only when they are needed.
        """
        self.rules = rules
        self.before = before
        if before is None:
            self.table = table_for(rules)
            self.history = ()
            self.listed = FittingWords(rules.answers)
        else:
            self.table = before.table
            self.history = (*before.history, clue)
            self.listed = FittingWords(earlier=before.listed, clue=clue)

    def __reduce__(self) -> tuple[object, ...]:
        """Pickle a position as the arguments that make it, without the table or any cached words.

        Those are the rules and, after the first guess, the previous position and the latest clue.
        """
        if self.before is None:
            return Position, (self.rules,)
        return Position, (self.rules, self.before, self.history[-1])

    @cached_property
    def possible(self) -> FittingWords:
        """The allowed words that fit the history, whether or not they are listed answers."""
        if self.before is None:
            return FittingWords(self.rules.guesses)  # no guess has been played yet
        return FittingWords(earlier=self.before.possible, clue=self.history[-1])

    def after(self, guess: str, feedback: str) -> Position:
        """The next position, if `guess` gets `feedback`."""
        return Position(self.rules, self, (guess, feedback))

    @property
    def guesses_left(self) -> int:
        """How many guesses remain, counting the one to be played here."""
        return self.rules.max_guesses - len(self.history)

    @property
    def candidates(self) -> FittingWords:
        """The listed answers that fit the history.

        If there are none, the secret is unlisted, so these are all the allowed words that fit.
        """
        return self.listed if self.listed.words else self.possible

    @cached_property
    def candidate_ids(self) -> Ids:
        """The candidates as ids, which are their indexes in the sorted guesses."""
        return self.table.ids(self.candidates.words)

    @cached_property
    def legal_ids(self) -> Ids:
        """The ids of the words that the game's mode lets a player guess here, sorted."""
        if self.before is None or not self.rules.hard:  # strict mode counts as hard
            return self.table.every_word
        # The words that were legal one guess ago already meet the demands of the earlier clues.
        guess, feedback = self.history[-1]
        new_demands = mode_of(self.rules).demands(guess, feedback)
        return self.table.words_meeting(new_demands, self.before.legal_ids)

    def are_candidates(self, ids: Ids) -> np.ndarray:
        """An array that says, for each of these ids, whether that word is a candidate."""
        is_candidate = np.zeros(len(self.table.words), bool)
        is_candidate[self.candidate_ids] = True
        return is_candidate.take(ids)


class PositionTree:
    """The positions under some rules, for a caller who visits many of them in any order.

    Recent positions are kept. So games that pass through the same ones share the work done there,
    such as finding their candidates.
    """

    def __init__(self, rules: Rules) -> None:
        """Make a tree that holds only the start of a game under these rules."""
        self._start = Position(rules)
        self.at = lru_cache(_POSITIONS_KEPT)(self._make_position)
        """Gives the position after a history."""

    def _make_position(self, history: History) -> Position:
        """Make the position after a history that is not in the cache, from the one before it."""
        if not history:
            return self._start
        return self.at(history[:-1]).after(*history[-1])
