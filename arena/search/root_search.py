"""The search from one position: which guesses it tries, in what order, and for how long."""

import signal
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from arena.game.arrays import Ids, Ints
from arena.game.position import Position
from arena.search.bounds import rank_guesses
from arena.search.branch_and_bound import WORTH_NARROWING, cost_of
from arena.search.cost import ENDLESS
from arena.search.letter_facts import OPENING, facts_of, legal_columns
from arena.search.memo import empty_memo
from arena.search.state import CUTS, LANES, SPENT, STOP, Bits, Search
from arena.search.subtables import narrow, whole_view

Outcome = TypeVar("Outcome")

_WIDTHS = (2, 12, ENDLESS)
_TOO_VARIED_TO_NARROW = 1000  # candidates; nearly every guess is of use against so many


@dataclass
class Best:
    """The best guess so far, and whether none can be better."""

    guess: int
    cost: int = ENDLESS
    proven: bool = False


class Searcher:
    """Holds the table of a position's candidates against its legal words, and searches it."""

    def __init__(self, position: Position) -> None:
        secrets, guesses = position.candidate_ids, position.legal_ids
        codes, bins = position.table.padded_labels(secrets, guesses, LANES)
        facts, fact_count = facts_of(position.table)
        self._left = position.guesses_left
        self._rows = np.arange(len(secrets), dtype=np.int32)
        self._search = Search(
            facts=facts,
            hard=position.rules.hard,
            bins=bins,
            width=ENDLESS,
            budget=ENDLESS,
            memo=empty_memo(len(secrets)),
            tally=np.zeros(3, np.int64),
        )
        own_column = guesses.searchsorted(secrets).astype(np.int32)
        self._view = whole_view(self._search, codes, secrets, guesses, own_column, fact_count)

    def cost(self, guess: int, limit: int = ENDLESS) -> int:
        """The cost of `guess` and best play after it; only a floor if it is not below `limit`."""
        return self._interruptibly(lambda: self._cost(guess, limit))

    def best(self, choices: Ids, budget: int) -> Best:
        """The best of these guesses that ever wider searches find within the budget."""
        return self._interruptibly(lambda: self._best(choices, budget))

    def _interruptibly(self, work: Callable[[], Outcome]) -> Outcome:
        """Do the work on another thread. Inside a kernel, this one would not hear a signal."""
        self._search.tally[STOP] = False
        if not _has_signals_to_hear():
            return work()
        with ThreadPoolExecutor(1) as thread:
            try:
                outcome = thread.submit(work)
                while wait([outcome], timeout=0.1).not_done:  # on Windows no signal ends a wait
                    pass
                return outcome.result()
            finally:
                self._search.tally[STOP] = True

    def _cost(self, guess: int, limit: int) -> int:
        column = int((self._view.guesses == np.int32(guess)).argmax())
        return cost_of(self._search, self._view, self._rows, column, self._left, limit)

    def _best(self, choices: Ids, budget: int) -> Best:
        guesses, floors = self._ranked(choices)
        best = Best(int(guesses[0]))
        for width in _WIDTHS:
            # The first search has no budget, so there is always a move.
            self._restart(width, budget if best.cost < ENDLESS else ENDLESS)
            if width == ENDLESS:
                self._consider(best, best.guess)
                if self._is_hopeless(int(np.count_nonzero(floors < best.cost)), budget):
                    break
            for tried, (guess, floor) in enumerate(zip(guesses, floors, strict=True)):
                if floor >= best.cost or self._exhausted:
                    break
                if tried == width:
                    self._search.tally[CUTS] += 1
                    break
                self._consider(best, int(guess))
            best.proven = not (self._exhausted or self._search.tally[CUTS])
            if best.proven or self._spent > budget:
                break
        return best

    def _ranked(self, choices: Ids) -> tuple[Ids, Ints]:
        """The choices that are worth a search, with their floors, the most promising first."""
        if len(choices) == 1:
            return choices, np.zeros(1, np.int64)
        search, view = self._search, self._view
        free_choice = len(choices) == len(view.guesses)
        if free_choice and WORTH_NARROWING <= len(self._rows) <= _TOO_VARIED_TO_NARROW:
            view = self._view = narrow(search, view, self._rows, self._every_column())
        columns, floors = rank_guesses(
            search, view, self._rows, self._every_column(), self._left, ENDLESS
        )
        guesses, floors = view.guesses[columns], floors[:-1]
        if not free_choice:
            # A guess that tells nothing may be all that is on offer, or the least binding.
            offered = np.isin(guesses, choices)
            idle = np.setdiff1d(choices, guesses)
            guesses = np.concatenate([guesses[offered], idle])
            floors = np.concatenate([floors[offered], np.full(len(idle), floors.max())])
        order = floors.argsort(kind="stable")
        return guesses[order], floors[order]

    def _is_hopeless(self, rivals: int, budget: int) -> bool:
        """In a big position, each rival takes at least a pass over the table to refute."""
        big = len(self._rows) > _TOO_VARIED_TO_NARROW
        return big and self._spent + rivals * self._view.codes.size > budget

    def _every_column(self) -> Bits:
        return legal_columns(self._search, self._view, OPENING, OPENING)

    def _consider(self, best: Best, guess: int) -> None:
        if (cost := self._cost(guess, best.cost)) < best.cost:
            best.guess, best.cost = guess, cost

    def _restart(self, width: int, budget: int) -> None:
        if self._search.width != ENDLESS:
            self._search.memo[:] = 0  # what a narrow search remembers is no proof
        self._search.tally[CUTS] = 0
        self._search = self._search._replace(width=width, budget=budget)

    @property
    def _spent(self) -> int:
        return int(self._search.tally[SPENT])

    @property
    def _exhausted(self) -> bool:
        return self._spent > self._search.budget or bool(self._search.tally[STOP])


def _has_signals_to_hear() -> bool:
    """Whether this thread handles Ctrl-C or a time limit. A worker leaves both to its parent."""
    numbers = (getattr(signal, name, signal.SIGINT) for name in ("SIGINT", "SIGALRM"))
    is_main = threading.current_thread() is threading.main_thread()
    return is_main and any(callable(signal.getsignal(number)) for number in numbers)
