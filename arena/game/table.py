"""The fast feedback table: a word list as arrays.

The answers' rows are held if they fit a memory budget. All other cells are computed when they are
needed, a block at a time, so memory stays flat on any list.
"""

from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import nullcontext
from functools import cached_property, lru_cache, reduce
from types import ModuleType

import numpy as np

from arena import clock
from arena.game.arrays import Codes, Floats, Ids, Labels, Letters
from arena.game.modes import Demand
from arena.game.rules import Rules
from arena.kernels.loading import ArrayTypes, is_compiled, load
from arena.lists.shipped import Words
from arena.python_process import is_confined

_KERNELS = "arena.game.table_kernels"
_HELD_BYTES = 64 << 20
_BLOCK_CELLS = 1 << 20
_MOST_BINS = 3**8  # a bigger histogram would not stay in the processor's cache


class FeedbackTable:
    """The allowed words as arrays, and the feedback between any of them."""

    def __init__(self, answers: Words, words: Words) -> None:
        self.words = words
        self.id_of = {word: number for number, word in enumerate(words)}
        self.every_word: Ids = np.arange(len(words), dtype=np.int32)
        self.is_answer = np.zeros(len(words), bool)
        self.is_answer[self.ids(answers)] = True
        text = "".join(words)
        self._letter_of = {letter: number for number, letter in enumerate(sorted(set(text)))}
        # One number past the alphabet stands for any letter that no word has.
        letter_type = np.min_scalar_type(len(self._letter_of))
        letters = np.fromiter(map(self._letter_of.__getitem__, text), letter_type, len(text))
        self.letters: Letters = letters.reshape(len(words), -1)
        self._by_place = np.ascontiguousarray(self.letters.T)
        self._who_meets = lru_cache(maxsize=512)(self._find_who_meets)
        self._patterns: int = 3 ** len(words[0])
        self._code_type = np.min_scalar_type(self._patterns - 1)
        fits = len(answers) * len(words) * self._code_type.itemsize <= _HELD_BYTES
        self._held_words = self.ids(answers if fits else ())
        self._held_row = np.full(len(words), -1)
        self._held_row[self._held_words] = np.arange(len(self._held_words))
        is_renumbered = self._patterns > _MOST_BINS
        labels = "uint16" if is_renumbered else self._code_type.name
        self._types = ArrayTypes(self.letters.dtype.name, self._code_type.name, labels)
        self._units = ("codes", "labels") if is_renumbered else ("codes",)

    @cached_property
    def _held(self) -> Codes:
        # Every entrant that uses the table needs the same. A confined one has the run's already.
        with nullcontext() if is_confined() else clock.paused():
            return self._compute(self._held_words, self.every_word)

    def preload(self, in_full: bool = False) -> None:
        """Do now what `costs` first would: `in_full`, or only if that takes no compiling."""
        if in_full or is_compiled(self._types, "costs", *self._units):
            self._kernels("costs", *["weights"] * in_full)
            self._held  # noqa: B018 (a cached property)

    def load_kernels(self, module: str, *units: str, last: str) -> None:
        """Get a module's units ready for this table, beside its own. `last` builds on the rest."""
        load(self._types, (_KERNELS, module), (*units, *self._units), (last,))

    def ids(self, words: Collection[str]) -> Ids:
        return np.fromiter(map(self.id_of.__getitem__, words), np.int32, len(words))

    def spell(self, ids: Ids) -> Words:
        if ids is self.every_word:
            return self.words
        return tuple(map(self.words.__getitem__, ids.tolist()))

    def codes(self, secrets: Ids, guesses: Ids) -> Codes:
        """The feedback of every secret for every guess."""
        rows = self._held_row[secrets]
        others, run = rows < 0, _as_run(guesses)
        if others.all() or not run:
            return self._compute(secrets, guesses)
        codes = np.ascontiguousarray(self._held[rows, run])
        if others.any():
            codes[others] = self._compute(secrets[others], guesses)
        return codes

    def labels(self, secrets: Ids, guesses: Ids) -> tuple[Labels, int]:
        """The feedback as `Labels`, and a number that they are all below."""
        if self._patterns <= _MOST_BINS:
            return self.codes(secrets, guesses), self._patterns
        labels = np.empty((len(secrets), len(guesses)), "u2" if len(secrets) < 1 << 16 else "u4")
        self._kernels().renumber(self.codes(secrets, guesses), labels)
        return labels, len(secrets)

    def padded_labels(self, secrets: Ids, guesses: Ids, multiple: int) -> tuple[Labels, int]:
        """`labels`, with columns of zeros added to make a whole multiple."""
        sample, bins = self.labels(secrets, guesses[:1])
        padded = np.zeros((len(secrets), len(guesses) + -len(guesses) % multiple), sample.dtype)
        for block in _blocks(secrets, guesses):
            padded[:, : len(guesses)][:, block] = self.labels(secrets, guesses[block])[0]
        return padded, bins

    def costs(self, secrets: Ids, guesses: Ids, price: Floats, largest: bool) -> Floats:
        """For each guess, the sum or the largest of `price[size]` over its groups."""
        if len(secrets) == 1:
            return np.full(len(guesses), price[1])
        costs, fill_costs = np.empty(len(guesses)), self._kernels("costs").fill_costs
        for block in _blocks(secrets, guesses):
            fill_costs(*self.labels(secrets, guesses[block]), price, largest, costs[block])
        return costs

    def weighted_costs(
        self,
        secrets: Ids,
        guesses: Ids,
        weights: Floats,
        price: Callable[[Floats], Floats],
        largest: bool,
    ) -> Floats:
        """The same, with each group priced by the total weight of its words."""
        costs, weigh = np.empty(len(guesses)), self._kernels("weights").weigh_groups
        for block in _blocks(secrets, guesses):
            groups, starts = weigh(*self.labels(secrets, guesses[block]), weights)
            costs[block] = (np.maximum if largest else np.add).reduceat(price(groups), starts)
        return costs

    def meeting(self, demands: Iterable[Demand], words: Ids) -> Ids:
        """Those of the words that meet all these demands: `Demand.is_met_by`, for arrays."""
        if not (masks := list(map(self._who_meets, demands))):
            return words
        meets = reduce(np.logical_and, masks)
        return words.compress(meets if words is self.every_word else meets.take(words))

    def _find_who_meets(self, demand: Demand) -> np.ndarray:
        """A mask over all the words."""
        letter, place, copies, forbidden = demand
        if place is None:
            has = (self._by_place == self._letter(letter)).sum(0, np.uint8) >= copies
        else:
            has = self._by_place[place] == self._letter(letter)
        return np.asarray(has != forbidden)

    def _kernels(self, *units: str) -> ModuleType:
        """The kernels, with these units ready. Importing them, and numba, waits until now."""
        load(self._types, (_KERNELS,), units + self._units)
        from arena.game import table_kernels

        return table_kernels

    def _compute(self, secrets: Ids, guesses: Ids) -> Codes:
        codes = np.empty((len(secrets), len(guesses)), self._code_type)
        self._kernels().fill_codes(self.letters[secrets], self._columns(guesses), codes)
        return codes

    def _letter(self, letter: str) -> int:
        return self._letter_of.get(letter, len(self._letter_of))

    def _columns(self, guesses: Ids) -> Letters:
        """The letters of these words, one row a place."""
        run = _as_run(guesses)
        return (
            np.ascontiguousarray(self._by_place[:, run]) if run else self._by_place.take(guesses, 1)
        )


@lru_cache(maxsize=3)
def table_for(rules: Rules) -> FeedbackTable:
    return FeedbackTable(rules.answers, rules.guesses)


def _as_run(guesses: Ids) -> slice | None:
    """Guesses are always sorted and distinct, so their ends tell whether there is a gap."""
    unbroken = len(guesses) and guesses[-1] - guesses[0] == len(guesses) - 1
    return slice(guesses[0], guesses[-1] + 1) if unbroken else None


def _blocks(secrets: Ids, guesses: Ids) -> Iterator[slice]:
    """Runs of the guesses that keep a block of the table small."""
    width = max(512, _BLOCK_CELLS // len(secrets) // 64 * 64)
    return (slice(start, start + width) for start in range(0, len(guesses), width))
