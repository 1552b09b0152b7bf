"""A position, as a strategy sees it."""

from __future__ import annotations

import math
import random
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from arena import clock
from arena.errors import InputError
from arena.game.arrays import Codes, Floats, Ids
from arena.game.feedback import GREEN, GREY, YELLOW, History, is_win, where
from arena.game.notes import Notes, add_notes
from arena.game.position import Position
from arena.game.rules import ReadOnly, Rules
from arena.lists.shipped import Words
from arena.lists.spelling import as_listed
from arena.python_process import is_confined

_TIE = 1e-9


@dataclass
class RandomSource:
    """Where one round's random numbers come from. It notes whether any were asked for."""

    seed: int = 0
    round: int = 1
    used: bool = field(default=False, compare=False)

    def generator(self, history: History) -> random.Random:
        self.used = True
        return random.Random(f"{self.seed} {self.round} {history}")


class Past:
    """The answers, oldest first. It notes whether a strategy has asked for them."""

    def __init__(self, lines: str = "") -> None:
        self.value = lines
        """One to a line. Unlike a tuple, text is quick to send, and remembers its hash."""
        self.used = False

    def read(self) -> Words:
        self.used = True
        return self._answers

    @cached_property
    def _answers(self) -> Words:
        return tuple(self.value.splitlines())


class Turn(ReadOnly):
    """All that a strategy may know. Read-only, and hashable by value."""

    _position: Position
    _random: RandomSource
    _past: Past
    _notes: Notes
    _narrowed: Ids | None = None
    _whole: Turn | None = None
    _refused: tuple[tuple[str, str], ...] = ()

    @property
    def rules(self) -> Rules:
        return self._position.rules

    @property
    def history(self) -> tuple[tuple[str, str], ...]:
        """The (guess, feedback) pairs so far."""
        return self._position.history

    @property
    def past(self) -> tuple[str, ...]:
        """The answers of earlier days, oldest first. Empty but on real days and daily sites."""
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
        """The words that may be played now, sorted."""
        return self._position.table.spell(self._legal_ids)

    @property
    def guesses_left(self) -> int:
        """How many guesses remain, counting this one."""
        return self._position.guesses_left

    @property
    def solved(self) -> bool:
        """Whether the last feedback was all green."""
        return bool(self.history) and is_win(self.history[-1][1])

    @property
    def refused(self) -> tuple[tuple[str, str], ...]:
        """The (reply, reason) pairs that were refused at this move, for a generator."""
        return self._refused

    @cached_property
    def rng(self) -> random.Random:
        """Random numbers that depend only on the seed, the round and the history."""
        return self._whole.rng if self._whole else self._random.generator(self.history)

    def note(self, /, **values: object) -> None:
        """Add these to the move's transcript. Numbers are also summed for the entrant."""
        add_notes(self._notes, values)

    def excuse(self, seconds: float) -> None:
        """Keep time that goes to an outside fault, past or to come, out of every time limit."""
        if not 0 <= seconds < math.inf:
            raise InputError(f"turn.excuse() takes seconds, 0 or more, not {seconds!r}.")
        clock.excuse(seconds)
        if not is_confined():  # there the referee does not believe it
            self.note(seconds_excused=round(seconds, 3))

    def split(self, guess: str) -> dict[str, tuple[str, ...]]:
        """Each feedback that `guess` can get, with the candidates that give it."""
        return dict(self._position.candidates.split(self._word(guess)))

    def after(self, guess: str, feedback: str) -> Turn:
        """The next turn, if `guess` gets `feedback`."""
        colours = feedback.upper()
        if len(colours) != self.rules.length or colours.strip(GREEN + YELLOW + GREY):
            raise InputError(f'Feedback is {self.rules.length} of G, Y and B, not "{feedback}".')
        return following(self, self._word(guess), colours)

    def only(self, words: Iterable[str]) -> Turn:
        """This turn with `legal` narrowed to these words, for this move alone."""
        id_of = self._position.table.id_of
        spelt = (as_listed(word, id_of) for word in _several(words))
        ids = np.array(sorted({id_of[word] for word in spelt if word in id_of}), np.int32)
        legal = self._legal_ids
        if len(legal) < len(id_of):
            ids = np.intersect1d(ids, legal, assume_unique=True)
        if not len(ids):
            raise InputError(f"turn.only() was given no word that is legal {where(self.history)}.")
        return _variant(self, ids, self._refused)

    def costs(
        self,
        of_size: Callable[[Any], Any],
        combine: Callable[..., Any] = sum,
        *,
        weights: Mapping[str, float] | None = None,
    ) -> Floats:
        """A cost for each legal word: `of_size(n)` over the groups that it splits the candidates
        into, combined by `sum` or `max`.

        With `weights`, those words stand in for the candidates, and `of_size` gets numpy arrays
        of the groups' total weights.
        """
        if combine not in (sum, max, np.sum, np.max):
            raise InputError(f"turn.costs() combines by sum or max, not by {combine!r}.")
        largest = combine in (max, np.max)
        if weights is not None:
            return self._weighted_costs(of_size, largest, weights)
        secrets = self._position.candidate_ids
        if not len(secrets):
            raise InputError(f"No word fits {where(self.history)}, so there is nothing to split.")
        price = [-math.inf if largest else 0.0, *map(of_size, range(1, len(secrets) + 1))]
        return self._position.table.costs(secrets, self._legal_ids, np.array(price, float), largest)

    def lowest(self, costs: ArrayLike) -> str:
        """The legal word with the lowest cost. Ties go to a candidate, then to the first."""
        values, least = self._one_for_each_legal_word(costs)
        limit = _tie_limit(least)
        legal, candidates = self._legal_ids, self._position.candidate_ids
        places = np.minimum(legal.searchsorted(candidates), len(legal) - 1)
        preferred = places[(values[places] <= limit) & (legal[places] == candidates)]
        place = preferred[0] if len(preferred) else (values <= limit).argmax()
        return self.rules.guesses[int(legal[place])]

    def ranked(self, costs: ArrayLike, n: int) -> list[str]:
        """The `n` legal words with the lowest costs, best first, with ties as in `lowest`."""
        values, _ = self._one_for_each_legal_word(costs)
        n = min(n, len(values))
        if n < 1:
            return []
        near = np.flatnonzero(values <= _tie_limit(np.partition(values, n - 1)[n - 1]))
        near = near[values[near].argsort()]
        ids, ascending = self._legal_ids[near], values[near]
        probe = ~self._position.are_candidates(ids)
        best: list[int] = []
        while (start := len(best)) < n:
            tied = slice(start, ascending.searchsorted(_tie_limit(ascending[start]), "right"))
            best += ids[tied][np.lexsort((ids[tied], probe[tied]))][: n - start].tolist()
        return [self.rules.guesses[word] for word in best]

    def codes(self, words: Iterable[str] | None = None) -> Codes:
        """Read-only feedback codes: one row for each word (by default each candidate), one column
        for each legal word. Equal codes mean equal feedback."""
        secrets = self._position.candidate_ids if words is None else self._ids(_several(words))
        codes = self._position.table.codes(secrets, self._legal_ids)
        codes.flags.writeable = False
        return codes

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Turn) or self._value != other._value:
            return False
        # A move that a cache serves may rest on chance or the past, though nobody asks this time.
        self._random.used = other._random.used = self._random.used or other._random.used
        self._past.used = other._past.used = self._past.used or other._past.used
        return True

    def __hash__(self) -> int:
        return hash(self._value)

    def __repr__(self) -> str:
        return f"<Turn {where(self.history)}: {len(self.candidates):,} candidates>"

    @property
    def _value(self) -> tuple[object, ...]:
        narrowed = None if self._narrowed is None else self._narrowed.tobytes()
        chance = self._random.seed, self._random.round
        return self.rules, self.history, narrowed, self._refused, chance, self._past.value

    @property
    def _legal_ids(self) -> Ids:
        return self._position.legal_ids if self._narrowed is None else self._narrowed

    def _word(self, guess: str) -> str:
        word = as_listed(str(guess), self._position.table.id_of)
        if len(word) != self.rules.length:
            raise InputError(f'"{guess}" does not have {self.rules.length} letters.')
        return word

    def _ids(self, words: Iterable[str]) -> Ids:
        table = self._position.table
        known = table.id_of  # most words are spelt as listed, and there may be thousands
        try:
            return table.ids([w if w in known else as_listed(str(w), known) for w in words])
        except KeyError as error:
            raise InputError(f"{error} is not an allowed word. Use turn.possible.") from None

    def _weighted_costs(
        self, of_size: Callable[[Any], Any], largest: bool, weights: Mapping[str, float]
    ) -> Floats:
        def price(groups: Floats) -> Floats:
            try:
                return np.broadcast_to(np.asarray(of_size(groups), float), groups.shape)
            except (TypeError, ValueError) as error:
                raise InputError(
                    "With weights, of_size gets a numpy array. Use np.log2 for math.log2, and "
                    f"np.where for if. It raised: {error}"
                ) from error

        secrets, values = unpack_weights(self, weights)
        return self._position.table.weighted_costs(secrets, self._legal_ids, values, price, largest)

    def _one_for_each_legal_word(self, costs: ArrayLike) -> tuple[Floats, float]:
        """The costs as an array, and the least of them."""
        if isinstance(costs, Mapping | Iterator):
            raise InputError("Costs must be a list or an array, in the order of turn.legal.")
        values = np.asarray(costs, float)
        if values.shape != self._legal_ids.shape:
            raise InputError(
                f"Got {values.size:,} costs for {len(self._legal_ids):,} legal words. Give one for "
                "each of turn.legal, or narrow it first with turn.only(words)."
            )
        if math.isnan(least := float(values.min())):
            raise InputError("A cost is NaN, so the costs cannot be ranked. Check for 0/0, log(0).")
        return values, least


def opening(
    rules: Rules, random_source: RandomSource | None = None, past: Past | None = None
) -> Turn:
    return _turn(Position(rules), random_source or RandomSource(), past or Past(), {})


def for_game(turn: Turn, random_source: RandomSource, past: Past) -> Turn:
    """This turn in another game, which shares what has been worked out about the position."""
    return _turn(turn._position, random_source, past, {})


def position_only(turn: Turn) -> Turn:
    """This turn without its past and its chance, for a cache of what depends on neither."""
    return _variant(for_game(turn, RandomSource(), Past()), turn._narrowed, ())


def following(turn: Turn, guess: str, feedback: str) -> Turn:
    """`turn.after`, without its checks, for a row that the referee has made itself."""
    return _turn(turn._position.after(guess, feedback), turn._random, turn._past, turn._notes)


def every_following(turn: Turn, guess: str) -> list[Turn]:
    """The turns that listed answers go on to after this guess, in the order of their feedback."""
    position = turn._position
    if position.listed.words == (guess,) or position.guesses_left == 1:
        return []
    groups = sorted(position.listed.split(guess))
    return [following(turn, guess, feedback) for feedback in groups if not is_win(feedback)]


def moved_to(turn: Turn, history: History) -> Turn:
    """Any position of this turn's game, which shares the work done on the rows that they share."""
    position = turn._position
    while position.before and position.history != history[: len(position.history)]:
        position = position.before
    for guess, feedback in history[len(position.history) :]:
        position = position.after(guess, feedback)
    return _turn(position, turn._random, turn._past, turn._notes)


def refusing(turn: Turn, reply: str, reason: str) -> Turn:
    """The same move again, after a reply that may not be played."""
    return _variant(turn, turn._narrowed, (*turn.refused, (reply, reason)))


def turns_before(turn: Turn, rows: int) -> list[Turn]:
    """The turns that a game passes through to reach this one, from that with so many rows on."""
    positions, position = [], turn._position if turn.refused else turn._position.before
    while position and len(position.history) >= rows:
        positions.append(position)
        position = position.before
    return [_turn(each, turn._random, turn._past, turn._notes) for each in reversed(positions)]


def chance_and_past(turn: Turn) -> tuple[RandomSource, Past]:
    return turn._random, turn._past


def take_notes(turn: Turn) -> Notes:
    """What was noted in this game since the last call."""
    notes = turn._notes.copy()
    turn._notes.clear()
    return notes


def replay(turn: Turn, history: History) -> Turn:
    """The turn that these rows lead to."""
    for guess, feedback in history:
        turn = turn.after(guess, feedback)
    return turn


def is_narrowed(turn: Turn) -> bool:
    """Whether `Turn.only` has left out some legal words."""
    return turn._narrowed is not None and len(turn._narrowed) < len(turn._position.legal_ids)


def unpack(turn: Turn) -> tuple[Position, Ids]:
    """A turn as arrays, for the search: its position, and the words that may be played now."""
    return turn._position, turn._legal_ids


def unpack_weights(turn: Turn, weights: Mapping[str, float]) -> tuple[Ids, Floats]:
    """An author's weights as arrays: the words that have any, and how much."""
    if not isinstance(weights, Mapping):
        raise InputError("weights must be a dict from each word to its weight.")
    try:
        values = np.fromiter(weights.values(), float, len(weights))
    except (TypeError, ValueError, OverflowError):
        raise InputError("Each weight must be a number that fits a float.") from None
    if not (np.isfinite(values).all() and (values >= 0).all() and values.any()):
        raise InputError("Weights must be finite and not negative, and one must be positive.")
    return turn._ids(weights)[values > 0], values[values > 0]


def _turn(position: Position, random_source: RandomSource, past: Past, notes: Notes) -> Turn:
    turn = object.__new__(Turn)
    vars(turn).update(_position=position, _random=random_source, _past=past, _notes=notes)
    return turn


def _variant(turn: Turn, narrowed: Ids | None, refused: tuple[tuple[str, str], ...]) -> Turn:
    """Another form of the same move. It draws from the same random numbers."""
    variant = _turn(turn._position, turn._random, turn._past, turn._notes)
    vars(variant).update(_narrowed=narrowed, _refused=refused, _whole=turn._whole or turn)
    return variant


def _tie_limit(lowest: float) -> float:
    return lowest + _TIE * abs(lowest) if math.isfinite(lowest) else lowest


def _several(words: Iterable[str]) -> Iterable[str]:
    """A lone word would otherwise be taken letter by letter."""
    return [words] if isinstance(words, str) else words
