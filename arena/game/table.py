"""The fast feedback table: a word list as arrays, and the feedback between any of its words.

The answers' rows are held in memory if they fit a budget. All other cells are computed when they
are needed, a block at a time, so memory stays flat on any list.

Wherever a method takes `guesses`, they must be in ascending order, with no repeats.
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
from arena.kernels.loading import ArrayTypes, is_compiled, load_units
from arena.lists.shipped import Words
from arena.lists.spelling import spell_as_listed
from arena.python_process import is_confined

_KERNELS_MODULE = "arena.game.table_kernels"

# The answers' rows are held only if they all fit in this much memory.
_MAX_HELD_BYTES = 64 << 20
_NOT_HELD = -1

# A block of the table has about this many cells. Its width is rounded down to a multiple, and kept
# above a minimum.
_BLOCK_CELLS = 1 << 20
_BLOCK_WIDTH_MULTIPLE = 64
_MIN_BLOCK_WIDTH = 512

# With more possible feedbacks, a histogram of them would not stay in the processor's cache. The
# codes of such long words are renumbered to make their labels.
_MAX_HISTOGRAM_BINS = 3**8

# Whoever plays game by game meets the same first positions again and again, so the latest costs are
# remembered, in at most twice this memory. With few secrets they are quick to work out again.
_REMEMBERED_COSTS_BYTES = 8 << 20
_FEWEST_SECRETS_TO_REMEMBER = 20


class FeedbackTable:
    """The allowed words as arrays, and the feedback between any of them."""

    def __init__(self, answers: Words, words: Words) -> None:
        """Index a word list, so that feedback and legality can be found for many words at once.

        `words` are all the allowed guesses, sorted, and a word's id is its index there. No feedback
        is computed yet. The rows of the `answers` will be *held* in memory, if they all fit, and
        any other row is computed when it is needed.
        """
        self.words = words
        self.id_of = {word: number for number, word in enumerate(words)}
        self.every_word: Ids = np.arange(len(words), dtype=np.int32)
        self.is_answer = np.zeros(len(words), bool)
        self.is_answer[self.ids(answers)] = True

        text = "".join(words)
        self._alphabet = {letter: number for number, letter in enumerate(sorted(set(text)))}
        # The type has room for one number past the alphabet, for any letter that no word has.
        letter_type = np.min_scalar_type(len(self._alphabet))
        letters = np.fromiter(map(self._alphabet.__getitem__, text), letter_type, len(text))
        self.letters: Letters = letters.reshape(len(words), -1)
        """A row of letters for each word."""
        self.letters_by_place: Letters = np.ascontiguousarray(self.letters.T)
        """The same, with a row for each place and a column for each word."""
        self._cached_demand_mask = lru_cache(maxsize=512)(self._demand_mask)
        self.ids_among = lru_cache(maxsize=8)(self._ids_among)
        """Gives the ids of the allowed words in a tuple, as an array that callers share. A strategy
        often narrows its turn to the same words at every move."""
        # Each entry has a cost for each word, and a key with an id for each. Its key also has an id
        # and a price for each secret, but few positions have many of those.
        bytes_per_word = np.dtype(float).itemsize + self.every_word.itemsize
        costs_to_remember = _REMEMBERED_COSTS_BYTES // (len(words) * bytes_per_word)
        self._remembered_costs = lru_cache(costs_to_remember)(self._costs_of_bytes)

        # A code has a digit in base 3 for each tile: grey, yellow or green.
        self._feedback_count: int = 3 ** len(words[0])
        self._code_type = np.min_scalar_type(self._feedback_count - 1)
        # The codes of long words are too large to index a histogram, so their labels are new
        # numbers.
        self._is_renumbered = self._feedback_count > _MAX_HISTOGRAM_BINS
        label_type = "uint16" if self._is_renumbered else self._code_type.name
        self._types = ArrayTypes(letter_type.name, self._code_type.name, label_type)
        """The numpy types that this table's kernels are compiled for."""
        self._base_units = ("codes", "labels") if self._is_renumbered else ("codes",)
        """The units of kernels that every use of this table needs."""

        held_bytes = len(answers) * len(words) * self._code_type.itemsize
        self._held_words = self.ids(answers if held_bytes <= _MAX_HELD_BYTES else ())
        """The ids of the words whose rows are held: all the answers, or none if they do not fit."""
        self._held_row = np.full(len(words), _NOT_HELD)
        """For each word's id, its row in the held array `_held`, or else `_NOT_HELD`."""
        self._held_row[self._held_words] = np.arange(len(self._held_words))

    @cached_property
    def _held(self) -> Codes:
        """The rows that are kept in memory: each answer's feedback for every guess.

        They are computed on first use. There are none if the word list is too big for them to fit.
        """
        # Every entrant that uses the table needs the same rows, so its clock is paused. A
        # confined entrant has the run's rows already, and pays for any other table itself.
        with nullcontext() if is_confined() else clock.paused():
            return self._compute_codes(self._held_words, self.every_word)

    def preload(self, in_full: bool = False) -> None:
        """Load the kernels and compute the answers' rows now, to spare `costs` that work later.

        By default, do nothing if that would take compiling. With `in_full`, compile if need be,
        and load the kernels of `weighted_costs` too.
        """
        if in_full:
            self._kernels("costs", "weights")
        elif is_compiled(self._types, "costs", *self._base_units):
            self._kernels("costs")
        else:
            return
        self._held  # noqa: B018 (reading a cached property computes it)

    def load_kernels(self, module: str, *units: str, last: str) -> None:
        """Load or compile some units of another module's kernels, for this table's types.

        `module` is that module's full name. The `units` are compiled side by side, with the table's
        own. The unit `last` calls on them, and so is compiled after them.
        """
        load_units(self._types, (_KERNELS_MODULE, module), (*units, *self._base_units), (last,))

    def ids(self, words: Collection[str]) -> Ids:
        """The id of each of these allowed words."""
        # `map` keeps the loop in C. This and `words_of` run at every move, on thousands of words.
        return np.fromiter(map(self.id_of.__getitem__, words), np.int32, len(words))

    def words_of(self, ids: Ids) -> Words:
        """The words that have these ids."""
        if ids is self.every_word:  # the whole list needs no copy
            return self.words
        return tuple(map(self.words.__getitem__, ids.tolist()))

    def codes(self, secrets: Ids, guesses: Ids) -> Codes:
        """The feedback codes, with a row for each of `secrets` and a column for each of `guesses`.

        `guesses` must be ascending, with no repeats. A row is copied if it is among those held in
        memory and the guesses' ids have no gaps. Otherwise it is computed.
        """
        rows = self._held_row[secrets]
        is_missing = rows == _NOT_HELD
        columns = _as_slice(guesses)
        if is_missing.all() or columns is None:
            return self._compute_codes(secrets, guesses)

        # `_NOT_HELD` is -1, so a missing secret gets the last held row, which is then overwritten.
        codes = np.ascontiguousarray(self._held[rows, columns])
        if is_missing.any():
            codes[is_missing] = self._compute_codes(secrets[is_missing], guesses)
        return codes

    def labels(self, secrets: Ids, guesses: Ids) -> tuple[Labels, int]:
        """The feedback as numbers that can index a histogram, and a count that all are below.

        There is a row for each secret and a column for each guess. For short words the labels are
        the codes. Long words have too many codes, so each column's are numbered afresh from 0.
        """
        if not self._is_renumbered:
            return self.codes(secrets, guesses), self._feedback_count

        label_type = np.uint16 if len(secrets) < 1 << 16 else np.uint32
        labels = np.empty((len(secrets), len(guesses)), label_type)
        self._kernels().renumber(self.codes(secrets, guesses), labels)
        return labels, len(secrets)

    def padded_labels(self, secrets: Ids, guesses: Ids, multiple: int) -> tuple[Labels, int]:
        """The feedback labels of `secrets` by `guesses`, and a count that all the labels are below.

        Columns of zeros pad the table to a whole `multiple` of columns, so that vector code can
        read whole chunks. It is filled a block at a time, to save memory.
        """
        first_column, label_count = self.labels(secrets, guesses[:1])  # to learn the labels' type
        padding = -len(guesses) % multiple
        padded = np.zeros((len(secrets), len(guesses) + padding), first_column.dtype)

        unpadded = padded[:, : len(guesses)]
        for block in _blocks(secrets, guesses):
            unpadded[:, block] = self.labels(secrets, guesses[block])[0]
        return padded, label_count

    def costs(self, secrets: Ids, guesses: Ids, price: Floats, largest: bool) -> Floats:
        """For each guess, the sum of `price[size]` over the groups that it splits `secrets` into.

        So a cost here is whatever measure the caller's `price` makes it. With `largest`, take the
        largest price instead of the sum. `price[0]` must change neither: it is 0 for a sum, and
        minus infinity for the largest. `guesses` must be ascending, with no repeats.
        """
        if len(secrets) == 1:  # every guess makes one group of one
            return np.full(len(guesses), price[1])
        if len(secrets) < _FEWEST_SECRETS_TO_REMEMBER:
            return self._compute_costs(secrets, guesses, price, largest)

        # An array has no hash, but its bytes have. The caller gets a copy, which it may change.
        costs = self._remembered_costs(
            secrets.tobytes(), guesses.tobytes(), price.tobytes(), largest
        )
        return costs.copy()

    def weighted_costs(
        self,
        secrets: Ids,
        guesses: Ids,
        weights: Floats,
        price: Callable[[Floats], Floats],
        largest: bool,
    ) -> Floats:
        """For each guess, the sum (or the `largest`) of the prices of its groups of `secrets`.

        `weights` has a positive weight for each secret. `price` is given an array of groups' total
        weights, and returns their prices.
        """
        kernels = self._kernels("weights")
        combine = np.maximum if largest else np.add
        costs = np.empty(len(guesses))
        for block in _blocks(secrets, guesses):
            labels, label_count = self.labels(secrets, guesses[block])
            # All the groups' weights lie end to end, and `starts` says where each guess's begin.
            group_weights, starts = kernels.weigh_groups(labels, label_count, weights)
            del labels  # so that the next block reuses its memory
            costs[block] = combine.reduceat(price(group_weights), starts)
        return costs

    def words_meeting(self, demands: Iterable[Demand], words: Ids) -> Ids:
        """The ones among `words` that meet all these demands of hard or strict mode.

        A demand is a letter that a guess must have or lack, so the result is the words that are
        legal.
        """
        masks = [self._cached_demand_mask(demand) for demand in demands]
        if not masks:
            return words

        meets_all = reduce(np.logical_and, masks)
        if words is not self.every_word:  # a mask has a flag for every allowed word
            meets_all = meets_all.take(words)
        return words.compress(meets_all)

    def _ids_among(self, words: Words) -> Ids:
        """The ids of those `words` that are allowed, in any letter case, sorted."""
        spelt = (spell_as_listed(word, self.id_of) for word in words)
        return self.ids(sorted({word for word in spelt if word in self.id_of}))

    def _costs_of_bytes(
        self, secrets: bytes, guesses: bytes, price: bytes, largest: bool
    ) -> Floats:
        """`costs`, for arrays that are given as their bytes."""
        return self._compute_costs(
            np.frombuffer(secrets, np.int32),
            np.frombuffer(guesses, np.int32),
            np.frombuffer(price).copy(),  # the kernel is compiled for writable arrays
            largest,
        )

    def _compute_costs(self, secrets: Ids, guesses: Ids, price: Floats, largest: bool) -> Floats:
        """`costs`, worked out afresh."""
        kernels = self._kernels("costs")
        costs = np.empty(len(guesses))
        for block in _blocks(secrets, guesses):
            labels, label_count = self.labels(secrets, guesses[block])
            kernels.fill_costs(labels, label_count, price, largest, costs[block])
            del labels  # so that the next block reuses its memory, which is about 4% quicker
        return costs

    def _demand_mask(self, demand: Demand) -> np.ndarray:
        """For each allowed word, whether it meets `demand`: `Demand.is_met_by`, for arrays.

        A demand of hard or strict mode requires or forbids a letter: in one place, or else at least
        so many times.
        """
        # A letter that no word has gets the number past the alphabet, which matches nothing.
        letter = self._alphabet.get(demand.letter, len(self._alphabet))
        if demand.place is None:
            copies = (self.letters_by_place == letter).sum(axis=0, dtype=np.uint8)
            has_letter = copies >= demand.copies
        else:
            has_letter = self.letters_by_place[demand.place] == letter
        return np.asarray(~has_letter if demand.forbidden else has_letter)

    def _kernels(self, *units: str) -> ModuleType:
        """The module of the table's kernels, with these units and the base units ready to call.

        The base units are those that compute feedback, which every use of the table needs.
        """
        load_units(self._types, (_KERNELS_MODULE,), units + self._base_units)
        from arena.game import table_kernels  # only now, because it imports numba

        return table_kernels

    def _compute_codes(self, secrets: Ids, guesses: Ids) -> Codes:
        """The feedback of every secret for every guess, worked out from their letters."""
        columns = _as_slice(guesses)
        # The kernel wants a column of letters for each guess. A slice is quicker to copy, if the
        # ids have no gaps.
        if columns is None:
            guess_letters = self.letters_by_place.take(guesses, axis=1)
        else:
            guess_letters = np.ascontiguousarray(self.letters_by_place[:, columns])

        codes = np.empty((len(secrets), len(guesses)), self._code_type)
        self._kernels().fill_codes(self.letters[secrets], guess_letters, codes)
        return codes


@lru_cache(maxsize=3)
def table_for(rules: Rules) -> FeedbackTable:
    """The table of the rules' word lists. It is cached, so that all their positions share it."""
    return FeedbackTable(rules.answers, rules.guesses)


def _as_slice(guesses: Ids) -> slice | None:
    """The slice that selects these ids, which is quicker to index by, or None if they have gaps."""
    if len(guesses) == 0:
        return None

    # Guesses are always sorted and distinct, so their ends tell whether there is a gap.
    first = guesses[0]
    last = guesses[-1]
    return slice(first, last + 1) if last - first == len(guesses) - 1 else None


def _blocks(secrets: Ids, guesses: Ids) -> Iterator[slice]:
    """Slices that cut `guesses` into blocks, so that a big table can be worked on piece by piece.

    A block's table against `secrets` has about `_BLOCK_CELLS` cells, so memory stays flat on any
    list.
    """
    width = _BLOCK_CELLS // len(secrets)
    width = max(_MIN_BLOCK_WIDTH, width - width % _BLOCK_WIDTH_MULTIPLE)
    return (slice(start, start + width) for start in range(0, len(guesses), width))
