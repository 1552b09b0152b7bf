"""The bridge from Python to the search's kernels, for one position."""

import signal
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from functools import cached_property
from typing import TypeVar

import numpy as np

from arena.game.arrays import Bits, Ids, Ints
from arena.game.position import Position
from arena.search.bounds import rank_guesses
from arena.search.branch_and_bound import FULL_REACH, cost_of_guess
from arena.search.contenders import price_per_group
from arena.search.cost import INFINITE, LOSS_PENALTY, Evaluation
from arena.search.facts import NO_WORD, facts_of, legal_columns
from arena.search.families import families_of
from arena.search.losses import fewest_lost
from arena.search.position_cache import empty_cache
from arena.search.risks import restriction_factors, safest_first
from arena.search.state import COUNTER_COUNT, LANES, SKIPS, STEPS, STOP_REQUESTED, SearchState
from arena.search.subtables import MIN_ROWS_TO_NARROW, narrow, whole_subtable

Returned = TypeVar("Returned")

# Against more candidates nearly every guess is of use, so narrowing would drop too few.
_MAX_ROWS_TO_NARROW = 1000

# This exceeds the bit length of any width, so a search that puts losses first counts as more
# thorough than any that does not.
_THOROUGHNESS_OF_LOSSES_FIRST = 64


class Searcher:
    """Holds one position's subtable, cache and counters, and calls the kernels that search it.

    Make one with `searcher_for`, which loads the kernels first.
    """

    def __init__(self, position: Position, secrets: Ids, cache_bits: int) -> None:
        """Build what the kernels need to search `position`, with `secrets` as its candidates.

        That is a subtable of the secrets by every legal guess, and an empty cache of positions with
        at most 2**cache_bits slots. The search has no limits until `set_limits` is called.
        """
        rules = position.rules
        guesses = position.legal_ids
        labels, label_count = position.table.padded_labels(secrets, guesses, LANES)
        facts, fact_count = facts_of(position.table)

        self.position = position
        self.rows = np.arange(len(secrets), dtype=np.int32)
        self.state = SearchState(
            facts=facts,
            families=facts[:0],  # empty, but of the right type, until `set_limits` needs them
            family_count=0,
            restriction=restriction_factors(rules.length, label_count, rules.hard),
            hard=rules.hard,
            strict=rules.strict,
            label_count=label_count,
            width=INFINITE,
            losses_first=False,
            thoroughness=0,
            step_limit=INFINITE,
            cache=empty_cache(len(secrets), cache_bits),
            counters=np.zeros(COUNTER_COUNT, np.int64),
        )
        # For each secret, the column that guesses it.
        winning_column = guesses.searchsorted(secrets).astype(np.int32)
        self.subtable = whole_subtable(
            self.state, labels, secrets, guesses, winning_column, fact_count
        )

    def set_limits(self, width: int, step_limit: int, losses_first: bool) -> None:
        """Set how the later searches run: their width, and the count of steps at which they stop.

        Steps already spent count towards `step_limit`. With `losses_first`, a guess's lost games
        are worked out before its total, which is quicker where games are at risk.
        """
        if losses_first and self.state.family_count == 0:  # families are built on first need
            families, family_count = families_of(self.position.table)
            self.state = self.state._replace(families=families, family_count=family_count)

        # The cache offers an unproven result only to a search that is no more thorough than the one
        # that found it. Any search with `losses_first` counts as more thorough than one without.
        thoroughness = width.bit_length()
        if losses_first:
            thoroughness += _THOROUGHNESS_OF_LOSSES_FIRST
        self.state = self.state._replace(
            width=width,
            losses_first=losses_first,
            thoroughness=thoroughness,
            step_limit=min(step_limit, INFINITE),
        )

    def evaluate(self, guess: int, limit: int, reach: float = FULL_REACH) -> Evaluation | None:
        """The cost of `guess` with the best play found after it, or None if the budget ran out.

        `guess` is a word's id. A cost that is not below `limit` is only a lower bound. It is
        proven if the search skipped no guess. A search that is asked to stop also gives None.

        With a shorter `reach`, any cost is only a lower bound: see `cost_of_guess`.
        """
        skips_before = self._skips
        column = self._column_of(guess)
        guesses_left = self.position.guesses_left
        cost = cost_of_guess(
            self.state, self.subtable, self.rows, column, guesses_left, limit, reach
        )
        if self.is_exhausted:
            return None
        return Evaluation(cost, proven=self._skips == skips_before)

    def load_screening(self) -> None:
        """Load or compile the kernels of `quick_bound`, which most searches do without."""
        self.position.table.load_kernels("arena.search.screening", last="screening")

    def quick_bound(self, guess: int, limit: int) -> Evaluation:
        """A lower bound on the cost of `guess`, a word's id. For a poor guess it reaches `limit`.

        In a large position, this rules a guess out several times as quickly as `evaluate` does.
        Call `load_screening` first.
        """
        from arena.search import screening  # only the ranking of openers needs it

        skips_before = self._skips
        bound = screening.quick_bound(
            self.state,
            self.subtable,
            screening.tiles_of(self.position.table),
            self.rows,
            self._groups_of_all,
            self._column_of(guess),
            self.position.guesses_left,
            limit,
            screening.SMALLEST_LARGE_GROUP,
            screening.SHORTLIST,
        )
        return Evaluation(bound, proven=self._skips == skips_before)

    def safest_guess(self, columns: Ids, limit: int) -> tuple[int, Evaluation]:
        """The guess among `columns` that loses the fewest games, and the cost of its losses alone.

        The guess is returned as a word's id. A cost that is not below `limit` is only a lower
        bound.
        """
        skips_before = self._skips
        guesses_left = self.position.guesses_left
        must_lose = 0  # no loss is known to be unavoidable
        loss_limit = limit // LOSS_PENALTY
        lost, column = fewest_lost(
            self.state, self.subtable, self.rows, columns, guesses_left, must_lose, loss_limit
        )
        proven = self._skips == skips_before and not self.is_exhausted
        return int(self.subtable.guesses[column]), Evaluation(lost * LOSS_PENALTY, proven)

    def columns_by_safety(self, choices: Ids) -> Ids:
        """The columns of the guesses `choices`, beginning with the likeliest to win every game.

        `choices` are word ids. This is the order in which to look for a guess that loses fewer
        games.
        """
        offered = np.flatnonzero(np.isin(self.subtable.guesses, choices)).astype(np.int32)
        if len(offered) == 1:
            return offered

        # The kernel leaves out the guesses that tell nothing, so they go last.
        informative = safest_first(self.state, self.subtable, self.rows, self.every_column())
        uninformative = np.setdiff1d(offered, informative)
        return np.concatenate([informative[np.isin(informative, offered)], uninformative])

    def rank_choices(self, choices: Ids) -> tuple[Ids, Ints]:
        """The guesses among `choices` that are worth a search, and their lower bounds.

        The guesses are word ids, and the lowest bound comes first. If every legal guess is among
        the choices, this may drop from the subtable those that another guess makes needless.
        """
        if len(choices) == 1:  # there is nothing to rank, and 0 is always a lower bound
            return choices, np.zeros(1, np.int64)
        is_free_choice = self.is_free_choice(choices)
        if is_free_choice:
            self.drop_dominated_guesses()

        legal = self.every_column()
        # Rank with no limit on the cost, and with no penalty for losses known in advance.
        columns, bounds = rank_guesses(
            self.state, self.subtable, self.rows, legal, self.position.guesses_left, INFINITE, 0
        )
        guesses = self.subtable.guesses[columns]
        bounds = bounds[:-1]  # the last is for the guesses that were left out

        if not is_free_choice:
            # The kernel leaves out the guesses that tell nothing. But one of those may be all that
            # is on offer, or may restrict the later guesses least. They get the highest bound.
            is_offered = np.isin(guesses, choices)
            uninformative = np.setdiff1d(choices, guesses)
            guesses = np.concatenate([guesses[is_offered], uninformative])
            bounds = np.concatenate([bounds[is_offered], np.full(len(uninformative), bounds.max())])

        order = bounds.argsort(kind="stable")
        return guesses[order], bounds[order]

    def is_free_choice(self, choices: Ids) -> bool:
        """Whether `choices` is all the legal guesses, as it is unless `Turn.only` was used.

        Only then may the search drop a guess because another is at least as good.
        """
        return len(choices) == len(self.position.legal_ids)

    def drop_dominated_guesses(self) -> None:
        """Narrow the subtable, if that pays, to the guesses that no other guess makes needless.

        A guess is needless if it cannot win, and another tells all that it would. Call this only if
        every legal guess is on offer, since any of them may be dropped. With few candidates the
        search is too short to repay the work, and with very many nearly every guess is of use.
        """
        if MIN_ROWS_TO_NARROW <= len(self.rows) <= _MAX_ROWS_TO_NARROW:
            self.subtable = narrow(self.state, self.subtable, self.rows, self.every_column())

    def clear_cache(self) -> None:
        """Forget all that is cached about positions, so that no earlier search affects the next."""
        self.state.cache[:] = 0

    def every_column(self) -> Bits:
        """The set of all the subtable's columns, with a bit for each, and none for its padding."""
        return legal_columns(self.state, self.subtable, NO_WORD, NO_WORD)  # as if before any guess

    @property
    def steps_spent(self) -> int:
        """The work that the kernels have counted since this searcher was made, in steps."""
        return int(self.state.counters[STEPS])

    @property
    def is_stopped(self) -> bool:
        """Whether the search has been asked to stop, as it is after Ctrl-C."""
        return bool(self.state.counters[STOP_REQUESTED])

    @property
    def is_exhausted(self) -> bool:
        """Whether the search has spent its budget, or has been asked to stop."""
        return self.steps_spent > self.state.step_limit or self.is_stopped

    def run_interruptibly(self, search: Callable[[], Returned]) -> Returned:
        """Call `search`, which uses this searcher, so that Ctrl-C or a time limit can end it.

        Python cannot handle a signal while its main thread is inside a kernel. So the search runs
        on another thread, and is asked to stop if this one is interrupted.
        """
        self.state.counters[STOP_REQUESTED] = False
        if not _thread_handles_signals():  # then no handler is kept waiting
            return search()

        with ThreadPoolExecutor(1) as executor:
            try:
                future = executor.submit(search)
                while wait([future], timeout=0.1).not_done:  # on Windows no signal ends a wait
                    pass
                return future.result()
            finally:  # leaving the block waits for the thread, so end any search that still runs
                self.state.counters[STOP_REQUESTED] = True

    @cached_property
    def _groups_of_all(self) -> Ids:
        """For each allowed word, how many groups it makes of all the candidates."""
        table = self.position.table
        price = price_per_group(len(self.rows))
        costs = table.costs(self.subtable.secrets, table.every_word, price, largest=False)
        return (-costs).astype(np.int32)

    @property
    def _skips(self) -> int:
        """How often the kernels have skipped a guess that might have been better.

        A search during which this count does not rise is proven.
        """
        return int(self.state.counters[SKIPS])

    def _column_of(self, guess: int) -> int:
        """The subtable's column for the word with the id `guess`, which must be in it."""
        return int((self.subtable.guesses == np.int32(guess)).argmax())


def _thread_handles_signals() -> bool:
    """Whether this thread handles Ctrl-C or a time limit. A worker leaves both to its parent.

    If it does, a long kernel must run on another thread, or it would hold up the signal's handler.
    """
    if threading.current_thread() is not threading.main_thread():
        return False
    time_limit_signal = getattr(signal, "SIGUSR2", signal.SIGTERM)  # Windows has no SIGUSR2
    return any(callable(signal.getsignal(number)) for number in (signal.SIGINT, time_limit_signal))
