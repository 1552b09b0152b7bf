"""The search from one position: which guesses it tries, and for how long.

It starts narrow, and widens until it has a proof or has spent its budget. Work is counted in steps
of roughly a nanosecond, and no call learns from another, so that no move depends on the machine or
on what was asked before.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from arena.game.arrays import Ids
from arena.search.contenders import FAVOURITES, Contenders
from arena.search.cost import ENDLESS, LOSS, Finding

if TYPE_CHECKING:  # it imports numba
    from arena.search.searcher import Searcher

FEWEST_MEMO_BITS, _MOST_MEMO_BITS = 20, 23

_STEPS_PER_CANDIDATE = 6e6
_FEWEST_STEPS, _MOST_STEPS = 0.5e9, 6e9
_FEWEST_RESCUE_STEPS = 2e9
_TOO_MANY_TO_PROVE = 1000  # candidates
_STEPS_PER_PAIR = 100
_MOST_STEPS_UNPROVABLE = 20e9


class Budget(NamedTuple):
    """The steps that each part of the search may take."""

    basic: int
    """For the most promising guesses."""
    wide: int
    """For those and all the others."""
    rescue: int
    """For a guess that loses fewer games."""

    @property
    def memo_bits(self) -> int:
        """The size of a memo that serves so much work."""
        return min(max(FEWEST_MEMO_BITS, (self.basic >> 13).bit_length()), _MOST_MEMO_BITS)


def budget_for(candidates: int, effort: float) -> Budget:
    """A budget grows with the candidates, so that the positions on one level of a game tree get
    about as much together, however that level is divided."""
    share = candidates * _STEPS_PER_CANDIDATE
    basic = wide = min(max(share, _FEWEST_STEPS), _MOST_STEPS)
    if candidates > _TOO_MANY_TO_PROVE:
        wide = min(max(candidates**2 * _STEPS_PER_PAIR, _FEWEST_STEPS), _MOST_STEPS_UNPROVABLE)
    rescue = max(share, _FEWEST_RESCUE_STEPS)
    return Budget(*(int(min(effort * steps, ENDLESS)) for steps in (basic, wide, rescue)))


class Attempt(NamedTuple):
    """The limits of one search for the fewest guesses."""

    breadth: int
    """The most guesses to try in the position itself, not counting those that lose more games."""
    width: int
    """The same for each later position."""
    ends_at: int = 100
    """The percentage of the wide budget by which it must end."""


_FIRST, _SECOND = Attempt(2, 2), Attempt(FAVOURITES, 12)
_WIDER = Attempt(200, 12, ends_at=50), Attempt(500, 40, ends_at=65), Attempt(1500, 150, ends_at=90)
_FULL = Attempt(ENDLESS, ENDLESS)
_RESCUE_WIDTHS = 1, 2, 4, 8, 16, 32, 64, 256, 1024, ENDLESS


class Best(NamedTuple):
    """The best guess that was found, and whether none can be better."""

    guess: int
    cost: int
    proven: bool


def best_of(searcher: Searcher, choices: Ids, budget: Budget) -> Best:
    """The best of these guesses that ever wider searches find within the budget."""
    return searcher.interruptibly(lambda: _RootSearch(searcher, choices, budget).run())


def score(searcher: Searcher, guess: int, limit: int, budget: Budget) -> Finding:
    """The cost of one guess. If that is proven not to be below `limit`, it may be only a floor."""
    if limit < ENDLESS:  # most guesses are refuted sooner by a full search than by narrow ones
        searcher.restrict(ENDLESS, searcher.spent + budget.basic, careful=True)
        if finding := searcher.interruptibly(lambda: searcher.examine(guess, limit)):
            return finding
    best = best_of(searcher, np.array([guess], np.int32), budget)
    return Finding(best.cost, best.proven)


class _RootSearch:
    """Its methods that take an `end` stop once the searcher has spent so much."""

    def __init__(self, searcher: Searcher, choices: Ids, budget: Budget) -> None:
        self._searcher, self._budget = searcher, budget
        guesses, floors = searcher.ranked(choices)
        self._contenders = Contenders(
            searcher.position.table, searcher.view.secrets, guesses, floors
        )
        self._careful = False
        self._least_width = 0
        """What it took to find the fewest losses. With less, no rival would match them."""

    def run(self) -> Best:
        searcher, contenders, budget = self._searcher, self._contenders, self._budget
        self._save_guesses(_FIRST, ENDLESS)  # with no budget, so that there is always a move
        rescue_end = searcher.spent + budget.rescue
        self._careful = contenders.cost >= LOSS or searcher.position.rules.hard
        if not contenders.none_below(contenders.penalty):
            self._save_games()

        start = searcher.spent
        spare = max(rescue_end - start, 0) if self._careful else 0
        self._save_guesses(_SECOND, start + spare + budget.basic)
        start += spare if contenders.penalty else 0
        for attempt in (*_WIDER, _FULL):
            self._save_guesses(attempt, start + budget.wide * attempt.ends_at // 100)
        self._save_guesses(_FULL._replace(breadth=1), start + budget.basic)
        guess, cost = int(contenders.guesses[contenders.best]), contenders.cost
        return Best(guess, cost, contenders.none_below(cost))

    def _save_games(self) -> None:
        """Look for a guess that wins every game, and failing that for one that loses fewer."""
        searcher, contenders, start = self._searcher, self._contenders, self._searcher.spent
        safest_first = searcher.by_risk(contenders.guesses)
        self._lose_less_than(LOSS, safest_first, start + self._budget.rescue // 4)
        self._lose_less_than(ENDLESS, safest_first, start + self._budget.rescue // 2)
        if not contenders.penalty:
            contenders.note_risks(searcher.view.guesses[safest_first])

    def _lose_less_than(self, limit: int, columns: Ids, end: int) -> None:
        searcher, contenders = self._searcher, self._contenders
        for width in _RESCUE_WIDTHS:
            limit = min(limit, contenders.penalty)
            if contenders.none_below(limit) or searcher.spent >= end:
                return
            searcher.restrict(width, end, careful=True)
            guess, (penalty, proven) = searcher.safest(columns, limit)
            if proven:
                contenders.note_floor(slice(None), penalty)
            if penalty < limit:  # its total is not known yet, but it is no more than this
                most = len(searcher.rows) * searcher.position.guesses_left + penalty // LOSS
                contenders.note_cost(contenders.place_of(guess), penalty + most)
                self._least_width = width

    def _save_guesses(self, attempt: Attempt, end: int) -> None:
        """Look for a guess that costs less."""
        searcher, contenders = self._searcher, self._contenders
        if contenders.none_below(contenders.cost):
            return
        # A guess that comes this near may yet win in a wider attempt, so it goes early in that.
        margin = len(searcher.rows) // (8 * attempt.width) if attempt in _WIDER else 0
        tried = 0
        for place in contenders.in_order():
            if tried == attempt.breadth or searcher.spent >= end or searcher.is_stopped:
                return
            if not contenders.is_open(place, contenders.cost):
                continue
            searcher.restrict(max(attempt.width, self._least_width), end, self._careful)
            limit = min(contenders.cost + (1 if place == contenders.best else margin), ENDLESS)
            finding = searcher.examine(int(contenders.guesses[place]), limit)
            if not finding:
                return
            if finding.proven:
                contenders.note_floor(place, finding.cost)
            if not self._careful or finding.cost < contenders.penalty + LOSS:
                contenders.note_cost(place, finding.cost if finding.cost < limit else None)
                tried += 1
