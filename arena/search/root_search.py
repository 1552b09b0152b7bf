"""The search from one position: which guesses it tries, and for how long.

Work is counted in steps of roughly a nanosecond, so that no move depends on the machine.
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
_RESCUE_PER_CANDIDATE = 30e6
_FEWEST_RESCUE_STEPS, _RESCUE_FOR_ALL_ANSWERS = 1e9, 20e9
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
    screening: int
    """For learning whether one guess can win every game; 0 where a proof is in reach instead.
    It does not grow with the effort, which goes to more guesses."""

    @property
    def memo_bits(self) -> int:
        """The size of a memo that serves so much work."""
        return min(max(FEWEST_MEMO_BITS, (self.basic >> 13).bit_length()), _MOST_MEMO_BITS)


def budget_for(candidates: int, answers: int, effort: float) -> Budget:
    """A budget grows with the candidates, so that the positions on one level of a game tree get
    about as much together, however that level is divided."""
    basic = wide = min(max(candidates * _STEPS_PER_CANDIDATE, _FEWEST_STEPS), _MOST_STEPS)
    each = min(_RESCUE_PER_CANDIDATE, _RESCUE_FOR_ALL_ANSWERS / max(answers, candidates))
    rescue, screening = max(candidates * each, _FEWEST_RESCUE_STEPS), 0.0
    if candidates > _TOO_MANY_TO_PROVE:
        wide = min(max(candidates**2 * _STEPS_PER_PAIR, _FEWEST_STEPS), _MOST_STEPS_UNPROVABLE)
        rescue, screening = rescue + 2 * wide, 2e9 + 30 * candidates**2

    def scaled(steps: float) -> int:
        return int(min(effort * steps, ENDLESS))

    return Budget(scaled(basic), scaled(wide), scaled(rescue), int(screening))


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
_PATIENCES = 8, 32, 128, 512, 2048, ENDLESS
_USUAL_PATIENCE = 32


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
        searcher.restrict(ENDLESS, ENDLESS, searcher.spent + budget.basic)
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
        self._patience = 0
        """What it took to find the fewest losses; 0 while no game seems at risk."""

    def run(self) -> Best:
        searcher, contenders, budget = self._searcher, self._contenders, self._budget
        self._save_guesses(_FIRST, ENDLESS)  # with no budget, so that there is always a move
        rescue_end = searcher.spent + budget.rescue
        if contenders.cost >= LOSS or searcher.position.rules.hard:
            self._patience = _USUAL_PATIENCE
            self._save_games(rescue_end)

        start = searcher.spent
        is_at_risk = contenders.cost >= LOSS or (self._patience and budget.screening)
        spare = max(rescue_end - start, 0) if is_at_risk else 0
        self._save_guesses(_SECOND, start + budget.basic + spare)
        for attempt in (*_WIDER, _FULL):
            self._save_guesses(attempt, start + budget.wide * attempt.ends_at // 100)
        self._save_guesses(_FULL._replace(breadth=1), start + budget.basic)
        guess, cost = int(contenders.guesses[contenders.best]), contenders.cost
        return Best(guess, cost, contenders.none_below(cost))

    def _save_games(self, end: int) -> None:
        """Look for a guess that loses fewer games, ever more patiently."""
        searcher, contenders = self._searcher, self._contenders
        for patience in _PATIENCES:
            penalty = contenders.cost // LOSS * LOSS
            if contenders.none_below(penalty) or searcher.spent >= end:
                return
            halfway = (searcher.spent + end) // 2
            searcher.restrict(_SECOND.width, patience, end if patience == ENDLESS else halfway)
            if not self._examine(contenders.best, penalty, price=0):
                return  # more patience would not see even one guess through
            if safer := self._safest_below(penalty, tries=2 * patience):
                place, penalty = safer
                self._patience = max(patience, self._patience)
                searcher.restrict(_SECOND.width, patience, end + self._budget.basic)
                finding = self._examine(place, penalty + LOSS)
                # If its total is not found in time, it is still no more than this.
                most = (
                    penalty + penalty // LOSS + len(searcher.rows) * searcher.position.guesses_left
                )
                contenders.note_cost(place, min(finding.cost, most) if finding else most)

    def _safest_below(self, penalty: int, tries: int) -> tuple[int, int] | None:
        """The guess whose losses cost least, if that is below `penalty`, and their cost."""
        contenders, safest = self._contenders, None
        for place in contenders.in_order():
            if not contenders.is_open(place, penalty):
                continue
            if not (finding := self._examine(place, penalty, price=0)):
                break
            if finding.cost < penalty:
                safest, penalty = (place, finding.cost), finding.cost
            tries -= not finding.proven
            if penalty == 0 or tries < 0:
                break
        return safest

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
            patience = self._patience_at(attempt.width)
            if self._needs_screening(place, attempt):
                patience = self._patience_to_win_all(place, attempt.width, end)
                if not patience:
                    continue
            searcher.restrict(attempt.width, patience, end)
            limit = min(contenders.cost + (1 if place == contenders.best else margin), ENDLESS)
            if not (finding := self._examine(place, limit)):
                return
            if not patience or finding.cost // LOSS <= contenders.cost // LOSS:
                contenders.note_cost(place, finding.cost if finding.cost < limit else None)
                tried += 1

    def _patience_at(self, width: int) -> int:
        if self._patience and width > _SECOND.width:
            return max(self._patience, 4 * width)
        return self._patience

    def _needs_screening(self, place: int, attempt: Attempt) -> bool:
        """A narrow search for few guesses would overlook the rare ones that win every game. So
        where no proof can follow, a rival of a guess that wins them all first gets its own."""
        is_rival = self._contenders.cost < LOSS and place != self._contenders.best
        return bool(is_rival and self._patience and self._budget.screening and attempt != _FULL)

    def _patience_to_win_all(self, place: int, width: int, end: int) -> int:
        """The patience with which a search wins every game after this guess, or 0 if none does."""
        end = min(self._searcher.spent + self._budget.screening, end)
        most = ENDLESS if place < FAVOURITES else self._patience_at(width)
        for patience in (each for each in _PATIENCES if _USUAL_PATIENCE <= each <= most):
            self._searcher.restrict(width, patience, end)
            finding = self._examine(place, LOSS, price=0)
            if finding and finding.cost == 0:
                return patience
            if not finding or finding.proven:
                break
        return 0

    def _examine(self, place: int, limit: int, price: int = 1) -> Finding | None:
        finding = self._searcher.examine(int(self._contenders.guesses[place]), limit, price)
        if finding and finding.proven:
            self._contenders.note_floor(place, finding.cost)
        return finding
