"""`Turn`: a position as a strategy sees it, with the tools for choosing a guess.

The functions with which arena itself makes turns and looks inside them are in turn_internals.py.
"""

from __future__ import annotations

import math
import random
import reprlib
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any, NoReturn

import numpy as np

from arena import clock
from arena.errors import InputError
from arena.game.arrays import Codes, Floats, Ids, Ints
from arena.game.cheapest import Costs, as_numbers, cheapest, cheapest_first, checked_keys
from arena.game.feedback import describe_position, is_feedback, is_win
from arena.game.notes import Notes, add_notes
from arena.game.position import Position
from arena.game.rules import ReadOnly, Rules
from arena.game.turn_inputs import Past, RandomSource, checked_past
from arena.lists.spelling import spell_as_listed
from arena.python_process import is_confined

_NOT_A_LIST = (
    "A strategy is given one Turn, which is not a list. To be given a list of turns, put "
    "@arena.traits(batch=True) above the strategy."
)


class Turn(ReadOnly):
    """All that a strategy may know. Read-only, and hashable by value."""

    _position: Position
    # These three objects are shared by all the turns of a game.
    _random: RandomSource
    _past: Past
    _notes: Notes
    # These three are set only on a variant: another form of the same move. See `_variant`.
    _narrowed: Ids | None = None
    _refused: tuple[tuple[str, str], ...] = ()
    _original: Turn | None = None

    @property
    def rules(self) -> Rules:
        """The word lists, the mode and the limit on guesses."""
        return self._position.rules

    @property
    def history(self) -> tuple[tuple[str, str], ...]:
        """The (guess, feedback) pairs so far."""
        return self._position.history

    @property
    def past(self) -> tuple[str, ...]:
        """The answers of earlier days, oldest first. Empty except on real days and daily sites."""
        return self._past.read()

    @property
    def candidates(self) -> tuple[str, ...]:
        """The listed answers that fit the history, sorted; if there are none, `possible`."""
        return self._position.candidates.words

    @property
    def possible(self) -> tuple[str, ...]:
        """Every allowed word that fits the history, listed as an answer or not, sorted."""
        return self._position.possible.words

    @cached_property
    def legal(self) -> tuple[str, ...]:
        """The words that may be played now, sorted: those that the mode and any `only` allow."""
        return self._position.table.words_of(self._legal_ids)

    @property
    def guesses_left(self) -> int:
        """How many guesses remain, counting this one."""
        return self._position.guesses_left

    @property
    def solved(self) -> bool:
        """Whether the last feedback was all green."""
        history = self.history
        if not history:
            return False
        _, feedback = history[-1]
        return is_win(feedback)

    @property
    def refused(self) -> tuple[tuple[str, str], ...]:
        """The illegal replies already given at this move, each as a (reply, reason) pair.

        Only a generator is asked again after an illegal guess, so a function never sees any.
        """
        return self._refused

    @cached_property
    def rng(self) -> random.Random:
        """Random numbers that depend only on the seed, the round and the history."""
        # A turn made by `only`, or after a refusal, goes on with its original's sequence.
        if self._original is not None:
            return self._original.rng
        return self._random.generator(self.history)

    def note(self, /, **values: object) -> None:
        """Record named values about this move, such as `depth=3`, in its transcript.

        Numbers are also summed over all the entrant's moves.
        """
        add_notes(self._notes, values)

    def excuse(self, seconds: float) -> None:
        """Leave `seconds` out of every time limit, since the delay is not the strategy's fault.

        An example is waiting for a server that is down. Call this before the delay or after it.
        The seconds are noted as `seconds_excused`. A confined entrant is excused nothing.
        """
        if not 0 <= seconds < math.inf:
            raise InputError(f"turn.excuse() takes seconds, 0 or more, not {seconds!r}.")
        clock.excuse(seconds)
        if not is_confined():  # the referee does not believe a confined entrant's excuses
            self.note(seconds_excused=round(seconds, 3))

    def split(self, guess: str) -> dict[str, tuple[str, ...]]:
        """Each feedback that `guess` can get, with the candidates that give it."""
        groups = self._position.candidates.split(self._checked_word(guess))
        return dict(groups)  # a copy, since the position keeps its own

    def after(self, guess: str, feedback: str) -> Turn:
        """The next turn, if `guess` gets `feedback`."""
        colours = str(feedback).upper()
        if not is_feedback(colours, self.rules.length):
            raise InputError(f'Feedback is {self.rules.length} of G, Y and B, not "{feedback}".')
        position = self._position.after(self._checked_word(guess), colours)
        return make_turn(position, self._random, self._past, self._notes)

    def only(self, words: Iterable[str]) -> Turn:
        """A copy of this turn in which `legal` has only these words, to pick a guess from them.

        Words that are not legal anyway are ignored. The turns that follow are not narrowed.
        """
        table = self._position.table
        given = _as_tuple(words)
        try:
            ids = table.ids_among(given)
        except (TypeError, AttributeError):  # checking each item first would slow every move
            raise _not_words_error(given) from None

        legal_ids = self._legal_ids
        if legal_ids is not table.every_word:
            ids = np.intersect1d(ids, legal_ids, assume_unique=True)
        if not len(ids):
            raise InputError(
                f"turn.only() was given no word that is legal {describe_position(self.history)}."
            )
        # The copy keeps the record of the replies that were refused at this move.
        return self._variant(narrowed=ids, refused=self._refused)

    def with_past(self, past: Iterable[str]) -> Turn:
        """A copy of this turn with other earlier answers as its `past`, as if on another day."""
        turn = self._variant(narrowed=self._narrowed, refused=self._refused)
        vars(turn).update(_past=checked_past(past, self.rules))
        return turn

    def costs(
        self,
        of_size: Callable[[Any], Any],
        combine: Callable[..., Any] = sum,
        *,
        weights: Mapping[str, float] | None = None,
    ) -> Floats:
        """A cost for each legal word, from the groups that it splits the candidates into.

        A group of n words costs `of_size(n)`, and a word's groups are combined by `sum` or `max`.

        `weights` maps words to how likely each is to be the secret. Those words then stand in for
        the candidates, and `of_size` gets numpy arrays of the groups' total weights.
        """
        if combine not in (sum, max, np.sum, np.max):
            raise InputError(f"turn.costs() combines by sum or max, not by {combine!r}.")
        by_max = combine in (max, np.max)
        if weights is not None:
            return self._weighted_costs(of_size, by_max, weights)

        secrets = self._position.candidate_ids
        if not len(secrets):
            raise InputError(
                f"No word fits {describe_position(self.history)}, so there is nothing to split."
            )
        cost_of_empty_group = -math.inf if by_max else 0.0  # so that it changes no word's cost
        sizes = range(1, len(secrets) + 1)
        cost_by_size = as_numbers([cost_of_empty_group, *map(of_size, sizes)])
        return self._position.table.costs(secrets, self._legal_ids, cost_by_size, by_max)

    def lowest(self, costs: Costs) -> str:
        """The legal word with the lowest cost, where `costs` has a number for each word of `legal`.

        In a tuple of such arrays, later ones break ties. A tie that remains goes to a candidate,
        since that may win at once, and then to the first in the alphabet.
        """
        legal_ids = self._legal_ids
        index = cheapest(checked_keys(costs, len(legal_ids)), self._candidates_among_legal)
        return self.rules.guesses[int(legal_ids[index])]

    def ranked(self, costs: Costs, n: int) -> list[str]:
        """The `n` legal words with the lowest costs, best first. Ties are broken as in `lowest`."""
        legal_ids = self._legal_ids
        keys = checked_keys(costs, len(legal_ids))
        if not isinstance(n, int | np.integer):
            raise InputError(f"turn.ranked() takes a whole number of words, not {n!r}.")
        if n < 1:
            return []
        indexes = cheapest_first(keys, self._position.are_candidates(legal_ids), n)
        return list(self._position.table.words_of(legal_ids[indexes]))

    def codes(self, words: Iterable[str] | None = None) -> Codes:
        """The feedback that each legal guess would get from each secret, as a read-only array.

        It has a row for each candidate, and a column for each legal word. If `words` are given,
        they replace the candidates as the rows. Equal codes mean equal feedback.
        """
        if words is None:
            secrets = self._position.candidate_ids
        else:
            secrets = self._checked_ids(_as_tuple(words))
        codes = self._position.table.codes(secrets, self._legal_ids)
        codes.flags.writeable = False
        return codes

    def __eq__(self, other: object) -> bool:
        """Whether two turns tell a strategy the same. Equal turns also pool their `used` flags.

        That side effect is for a strategy that caches its moves by turn, as `functools.cache`
        does. arena must know whether a move rests on `turn.rng` or `turn.past`: if so, it plays
        more rounds, or asks again on each day. It normally learns that when the strategy reads
        them. On a cache hit the strategy's code does not run, and the only sign of the hit is that
        the cache compares the new turn with the one that it stored. So the stored turn hands its
        flags on here. Either operand may be the stored one, so both get the flags.

        Flags are only ever set, and are no part of a turn's value, so nothing that a strategy can
        see is changed.
        """
        if not isinstance(other, Turn) or self._value != other._value:
            return False
        if self._random.used or other._random.used:
            self._random.used = True
            other._random.used = True
        if self._past.used or other._past.used:
            self._past.used = True
            other._past.used = True
        return True

    def __hash__(self) -> int:
        """A hash of all that the turn tells a strategy, so that moves can be cached by turn."""
        return hash(self._value)

    def __repr__(self) -> str:
        """A summary such as "<Turn after crane BYBBG: 12 candidates>"."""
        return f"<Turn {describe_position(self.history)}: {len(self.candidates):,} candidates>"

    # These give a useful message to a strategy that takes a list of turns but lacks the trait
    # `batch`. A loop calls `__getitem__` too, and with no `__iter__`, libraries such as pandas
    # still take a turn for a single value. Type checkers must go on rejecting all such uses.
    if not TYPE_CHECKING:

        def __getitem__(self, index: object) -> NoReturn:
            raise TypeError(_NOT_A_LIST)

        def __len__(self) -> NoReturn:
            raise TypeError(_NOT_A_LIST)

        def __bool__(self) -> bool:  # Python would otherwise ask `__len__`
            return True

    @property
    def _value(self) -> tuple[object, ...]:
        """All that a strategy could tell two turns apart by, for equality and hashing."""
        # The ids that `only` has left legal are held as bytes, since an array has no hash.
        narrowed = None if self._narrowed is None else self._narrowed.tobytes()
        rng_seed = (self._random.seed, self._random.round)
        return self.rules, self.history, narrowed, self._refused, rng_seed, self._past.lines

    @property
    def _legal_ids(self) -> Ids:
        """The ids of the words that may be played: those left by `only`, or all the legal ones."""
        return self._position.legal_ids if self._narrowed is None else self._narrowed

    @property
    def _candidates_among_legal(self) -> Ints:
        """The indexes in `legal` of the candidates that may be played."""
        legal_ids = self._legal_ids
        candidate_ids = self._position.candidate_ids
        if legal_ids is self._position.table.every_word:  # an index is then an id
            return candidate_ids.astype(np.int64)

        # Candidates are usually far fewer than legal words, so look each one up among those.
        # A candidate that is not legal lands on another word's index.
        indexes = np.minimum(legal_ids.searchsorted(candidate_ids), len(legal_ids) - 1)
        is_legal = legal_ids[indexes] == candidate_ids
        legal_indexes: Ints = indexes[is_legal]
        return legal_indexes

    def _variant(self, narrowed: Ids | None, refused: tuple[tuple[str, str], ...]) -> Turn:
        """A copy of this turn with fewer legal words or more refusals, and the same random numbers.

        `narrowed` has the ids that `only` has left legal, or is None if all legal words stay.
        `refused` has the replies that were refused at this move, each with the reason.
        """
        variant = make_turn(self._position, self._random, self._past, self._notes)
        vars(variant).update(_narrowed=narrowed, _refused=refused, _original=self._original or self)
        return variant

    def _checked_word(self, guess: str) -> str:
        """A strategy's word, spelt as the word list does.

        It must have the right length, but need not be an allowed guess.
        """
        word = spell_as_listed(str(guess), self._position.table.id_of)
        if len(word) != self.rules.length:
            raise InputError(f'"{guess}" does not have {self.rules.length} letters.')
        return word

    def _checked_ids(self, words: Iterable[str]) -> Ids:
        """The ids of a strategy's words, which may be in any case but must all be allowed."""
        table = self._position.table
        id_of = table.id_of
        try:
            # Most words are spelt as listed, and there may be thousands, so those skip the call.
            spelt = [word if word in id_of else spell_as_listed(str(word), id_of) for word in words]
            return table.ids(spelt)
        except KeyError as error:
            # The error's text is the word that has no id.
            raise InputError(f"{error} is not an allowed word. Use turn.possible.") from None
        except TypeError:  # an item has no hash, as a list has none
            raise _not_words_error(words) from None

    def _checked_weights(self, weights: Mapping[str, float]) -> tuple[Ids, Floats]:
        """A strategy's weights as two arrays: the ids of the words that have any, and how much.

        A weight says how likely its word is to be the secret. Bad ones raise InputError.
        """
        if not isinstance(weights, Mapping):
            raise InputError("weights must be a dict from each word to its weight.")
        try:
            values = np.fromiter(weights.values(), float, len(weights))
        except (TypeError, ValueError, OverflowError):
            raise InputError("Each weight must be a number that fits a float.") from None
        if not (np.isfinite(values).all() and (values >= 0).all() and values.any()):
            raise InputError("Weights must be finite and not negative, and one must be positive.")

        ids = self._checked_ids(weights)
        is_positive = values > 0
        return ids[is_positive], values[is_positive]

    def _weighted_costs(
        self, of_size: Callable[[Any], Any], by_max: bool, weights: Mapping[str, float]
    ) -> Floats:
        """A cost for each legal word, from the groups that it splits the words of `weights` into.

        A weight says how likely its word is to be the secret, and a group costs `of_size` of its
        total weight. A word's cost is the highest of its groups' if `by_max`, and else their sum.
        """

        def costs_of_groups(group_weights: Floats) -> Floats:
            """A cost for each group, by the strategy's `of_size` of the groups' total weights."""
            try:
                costs = np.asarray(of_size(group_weights), float)
                return np.broadcast_to(costs, group_weights.shape)  # of_size may give a constant
            except (TypeError, ValueError) as error:
                raise InputError(
                    "With weights, of_size gets a numpy array. Use np.log2 for math.log2, and "
                    f"np.where for if. It raised: {error}"
                ) from error

        secrets, values = self._checked_weights(weights)
        table = self._position.table
        return table.weighted_costs(secrets, self._legal_ids, values, costs_of_groups, by_max)


def make_turn(position: Position, random_source: RandomSource, past: Past, notes: Notes) -> Turn:
    """Make a `Turn` from its parts. The class has no constructor, as only arena may make one.

    `random_source` supplies `turn.rng`, `past` supplies `turn.past`, and `turn.note` writes into
    `notes`. All the turns of a game share these three.
    """
    turn = object.__new__(Turn)
    vars(turn).update(_position=position, _random=random_source, _past=past, _notes=notes)
    return turn


def require_turn(turn: object) -> None:
    """Raise `InputError` unless a user's argument is a `Turn`, and not, say, a `Game`."""
    if not isinstance(turn, Turn):
        raise InputError(f"A turn is needed, such as game.turn, and not {turn!r:.60}.")


def _as_tuple(words: Iterable[str]) -> tuple[str, ...]:
    """A strategy's words as a tuple. A lone word is one item, and is not taken letter by letter."""
    if isinstance(words, str):
        return (words,)
    try:
        iter(words)
    except TypeError:
        raise _not_words_error(words) from None
    return tuple(words)  # an error in the strategy's own generator passes through


def _not_words_error(given: object) -> InputError:
    """The error for a strategy that gave something else where a list of words is needed."""
    return InputError(
        f'A list of words is needed, such as ["crane", "moist"], and not {reprlib.repr(given)}.'
    )
