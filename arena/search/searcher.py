"""A position's table and memo, and the calls into the kernels that search it."""

import signal
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from typing import TypeVar

import numpy as np

from arena.game.arrays import Ids, Ints
from arena.game.position import Position
from arena.search.bounds import families_of, rank_guesses
from arena.search.branch_and_bound import cost_of
from arena.search.cost import ENDLESS, LOSS, Finding
from arena.search.losses import fewest_lost
from arena.search.risks import binding_of, by_risk
from arena.search.state import CUTS, LANES, SPENT, STOP, TALLIES, Bits, SearchState, empty_memo
from arena.search.subtables import (
    OPENING,
    WORTH_NARROWING,
    facts_of,
    legal_columns,
    narrow,
    whole_view,
)

Outcome = TypeVar("Outcome")

_TOO_VARIED_TO_NARROW = 1000  # candidates; nearly every guess is of use against so many


class Searcher:
    """Holds the table of some secrets against a position's legal words, and searches it."""

    def __init__(self, position: Position, secrets: Ids, memo_bits: int) -> None:
        guesses, rules = position.legal_ids, position.rules
        codes, bins = position.table.padded_labels(secrets, guesses, LANES)
        facts, fact_count = facts_of(position.table)
        self.position = position
        self.rows = np.arange(len(secrets), dtype=np.int32)
        self.search = SearchState(
            facts=facts,
            families=facts[:0],
            family_count=0,
            binding=binding_of(rules.length, bins, rules.hard),
            hard=rules.hard,
            strict=rules.strict,
            bins=bins,
            width=ENDLESS,
            careful=False,
            attempt=0,
            budget=ENDLESS,
            memo=empty_memo(len(secrets), memo_bits),
            tally=np.zeros(len(TALLIES), np.int64),
        )
        own_column = guesses.searchsorted(secrets).astype(np.int32)
        self.view = whole_view(self.search, codes, secrets, guesses, own_column, fact_count)

    def restrict(self, width: int, budget: int, careful: bool) -> None:
        """Search within these limits from now on. `budget` counts what is already spent."""
        search, attempt = self.search, 64 * careful + width.bit_length()
        if careful and not search.family_count:
            families, count = families_of(self.position.table)
            search = search._replace(families=families, family_count=count)
        self.search = search._replace(
            width=width, careful=careful, attempt=attempt, budget=min(budget, ENDLESS)
        )

    def examine(self, guess: int, limit: int) -> Finding | None:
        """The cost of `guess` and the best play found after it, or None if the budget ran out."""
        cuts, left = self.search.tally[CUTS], self.position.guesses_left
        cost = cost_of(self.search, self.view, self.rows, self.column_of(guess), left, limit)
        return None if self.is_exhausted else Finding(cost, bool(self.search.tally[CUTS] == cuts))

    def safest(self, columns: Ids, limit: int) -> tuple[int, Finding]:
        """Of these columns' guesses, the one that loses fewest games, and the cost of those."""
        cuts, left = self.search.tally[CUTS], self.position.guesses_left
        lost, column = fewest_lost(
            self.search, self.view, self.rows, columns, left, 0, limit // LOSS
        )
        proven = bool(self.search.tally[CUTS] == cuts) and not self.is_exhausted
        return int(self.view.guesses[column]), Finding(lost * LOSS, proven)

    def by_risk(self, choices: Ids) -> Ids:
        """The columns of these guesses, beginning with the likeliest to win every game."""
        offered = np.flatnonzero(np.isin(self.view.guesses, choices)).astype(np.int32)
        if len(offered) == 1:
            return offered
        telling = by_risk(self.search, self.view, self.rows, self.every_column())
        return np.concatenate([telling[np.isin(telling, offered)], np.setdiff1d(offered, telling)])

    def ranked(self, choices: Ids) -> tuple[Ids, Ints]:
        """The choices that are worth a search, with their floors, the lowest first."""
        if len(choices) == 1:
            return choices, np.zeros(1, np.int64)
        free_choice = self.drop_needless_guesses(choices)
        legal, left = self.every_column(), self.position.guesses_left
        columns, floors = rank_guesses(self.search, self.view, self.rows, legal, left, ENDLESS, 0)
        guesses, floors = self.view.guesses[columns], floors[:-1]
        if not free_choice:
            # A guess that tells nothing may be all that is on offer, or the least binding.
            offered = np.isin(guesses, choices)
            idle = np.setdiff1d(choices, guesses)
            guesses = np.concatenate([guesses[offered], idle])
            floors = np.concatenate([floors[offered], np.full(len(idle), floors.max())])
        order = floors.argsort(kind="stable")
        return guesses[order], floors[order]

    def drop_needless_guesses(self, choices: Ids) -> bool:
        """Narrow the table where that pays, if every legal word is on offer. Say whether it is."""
        free_choice = len(choices) == len(self.position.legal_ids)
        if free_choice and WORTH_NARROWING <= len(self.rows) <= _TOO_VARIED_TO_NARROW:
            self.view = narrow(self.search, self.view, self.rows, self.every_column())
        return free_choice

    def forget(self) -> None:
        self.search.memo[:] = 0

    def column_of(self, guess: int) -> int:
        return int((self.view.guesses == np.int32(guess)).argmax())

    def every_column(self) -> Bits:
        return legal_columns(self.search, self.view, OPENING, OPENING)

    @property
    def spent(self) -> int:
        return int(self.search.tally[SPENT])

    @property
    def is_stopped(self) -> bool:
        return bool(self.search.tally[STOP])

    @property
    def is_exhausted(self) -> bool:
        return self.spent > self.search.budget or self.is_stopped

    def interruptibly(self, work: Callable[[], Outcome]) -> Outcome:
        """Do the work on another thread. Inside a kernel, this one would not hear a signal."""
        self.search.tally[STOP] = False
        if not _has_signals_to_hear():
            return work()
        with ThreadPoolExecutor(1) as thread:
            try:
                outcome = thread.submit(work)
                while wait([outcome], timeout=0.1).not_done:  # on Windows no signal ends a wait
                    pass
                return outcome.result()
            finally:
                self.search.tally[STOP] = True


def _has_signals_to_hear() -> bool:
    """Whether this thread handles Ctrl-C or a time limit. A worker leaves both to its parent."""
    numbers = signal.SIGINT, getattr(signal, "SIGUSR2", signal.SIGTERM)
    is_main = threading.current_thread() is threading.main_thread()
    return is_main and any(callable(signal.getsignal(number)) for number in numbers)
