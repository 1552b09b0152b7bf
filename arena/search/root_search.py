"""The search from one position: which guesses it tries, and for how long."""

from typing import NamedTuple

import numpy as np

from arena.game.arrays import Ids
from arena.search.budget import Budget
from arena.search.contenders import FAVOURITES, Contenders
from arena.search.cost import ENDLESS, LOSS
from arena.search.searcher import Finding, Searcher


class Round(NamedTuple):
    """The limits of one search for the fewest guesses."""

    breadth: int
    """The most guesses to try in the position itself, not counting those that lose more games."""
    width: int
    """The same for each later position."""
    ends_at: int = 100
    """The percentage of the wide budget by which it must end."""


_FIRST, _SECOND = Round(2, 2), Round(FAVOURITES, 12)
_WIDER = Round(200, 12, ends_at=50), Round(500, 40, ends_at=65), Round(1500, 150, ends_at=90)
_FULL = Round(ENDLESS, ENDLESS)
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
        for limits in (*_WIDER, _FULL):
            self._save_guesses(limits, start + budget.wide * limits.ends_at // 100)
        self._save_guesses(_FULL._replace(breadth=1), start + budget.basic)
        guess, cost = int(contenders.guesses[contenders.best]), contenders.cost
        return Best(guess, cost, contenders.none_below(cost))

    def _save_games(self, end: int) -> None:
        """Look for a guess that loses fewer games, ever more patiently."""
        searcher, contenders = self._searcher, self._contenders
        for patience in _PATIENCES:
            lost = contenders.cost // LOSS * LOSS
            if contenders.none_below(lost) or searcher.spent >= end:
                return
            halfway = (searcher.spent + end) // 2
            searcher.restrict(_SECOND.width, patience, end if patience == ENDLESS else halfway)
            if not self._examine(contenders.best, lost, price=0):
                return  # more patience would not see even one guess through
            if safer := self._safer_guess(lost, tries=2 * patience):
                place, lost = safer
                self._patience = max(patience, self._patience)
                searcher.restrict(_SECOND.width, patience, end + self._budget.basic)
                finding = self._examine(place, lost + LOSS)
                slowest = lost + len(searcher.rows) * (searcher.position.guesses_left + 1)
                contenders.note_cost(place, min(finding.cost, slowest) if finding else slowest)

    def _safer_guess(self, lost: int, tries: int) -> tuple[int, int] | None:
        """The guess whose losses cost least, if that is below `lost`, and their cost."""
        contenders, safer = self._contenders, None
        for place in contenders.in_order():
            if not contenders.is_open(place, lost):
                continue
            if not (finding := self._examine(place, lost, price=0)):
                break
            if finding.cost < lost:
                safer, lost = (place, finding.cost), finding.cost
            tries -= not finding.proven
            if lost == 0 or tries < 0:
                break
        return safer

    def _save_guesses(self, limits: Round, end: int) -> None:
        """Look for a guess that costs less, in one round."""
        searcher, contenders = self._searcher, self._contenders
        if contenders.none_below(contenders.cost):
            return
        # A guess that comes this near may yet win in a wider round, so it goes early in that.
        margin = len(searcher.rows) // (8 * limits.width) if limits in _WIDER else 0
        tried = 0
        for place in contenders.in_order():
            if tried == limits.breadth or searcher.spent >= end:
                return
            if not contenders.is_open(place, contenders.cost):
                continue
            if (patience := self._patience_for(place, limits.width, end)) is None:
                continue
            searcher.restrict(limits.width, patience, end)
            limit = min(contenders.cost + (1 if place == contenders.best else margin), ENDLESS)
            if not (finding := self._examine(place, limit)):
                return
            if not patience or finding.cost // LOSS <= contenders.cost // LOSS:
                contenders.note_cost(place, finding.cost if finding.cost < limit else None)
                tried += 1

    def _patience_for(self, place: int, width: int, end: int) -> int | None:
        """The patience to search a guess with, or None if it seems to lose a game needlessly.

        A narrow search for few guesses would overlook the rare ones that win every game. So where
        no full search can follow, a rival of a guess that wins them all first gets its own.
        """
        searcher, contenders = self._searcher, self._contenders
        usual = self._patience and max(self._patience, 4 * width * (width > _SECOND.width))
        is_rival = contenders.cost < LOSS and place != contenders.best
        if not (is_rival and usual and width < ENDLESS and self._budget.screening):
            return usual
        end = min(searcher.spent + self._budget.screening, end)
        for patience in _PATIENCES[_PATIENCES.index(_USUAL_PATIENCE) :]:
            if patience > usual and place >= FAVOURITES:
                break
            searcher.restrict(width, patience, end)
            finding = self._examine(place, LOSS, price=0)
            if not finding or finding.proven or finding.cost == 0:
                return patience if finding and finding.cost == 0 else None
        return None

    def _examine(self, place: int, limit: int, price: int = 1) -> Finding | None:
        finding = self._searcher.examine(int(self._contenders.guesses[place]), limit, price)
        if finding and finding.proven:
            self._contenders.note_floor(place, finding.cost)
        return finding
