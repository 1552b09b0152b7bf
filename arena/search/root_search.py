"""The search from one position, the *root*: which guesses it tries there, and for how long.

A full search of a big position takes too long. So the search starts narrow, and widens until it
has a proof or has spent its budget. Work is counted in steps, and no call learns from another, so
that no move depends on the machine or on what was asked before.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from arena.game.arrays import Ids
from arena.search.budget import SearchBudget
from arena.search.contenders import FAVOURITE_COUNT, Contenders
from arena.search.cost import INFINITE, LOSS_PENALTY, Evaluation

if TYPE_CHECKING:  # it imports numba
    from arena.search.searcher import Searcher


class Sweep(NamedTuple):
    """The limits of one pass over the root's guesses, in search of a lower cost."""

    root_width: int
    """The most guesses to try in the root, not counting those that lose more games."""
    width: int
    """The most guesses to try in each later position."""
    budget_percent: int = 100
    """How much of the wide budget may have been spent when the sweep ends."""


# The sweeps, in the order in which they run. Each reuses what the earlier ones have cached, and
# each of the wider ones leaves some of the budget for those after it.
_FIRST_SWEEP = Sweep(root_width=2, width=2)
_FAVOURITES_SWEEP = Sweep(root_width=FAVOURITE_COUNT, width=12)
_WIDER_SWEEPS = (
    Sweep(root_width=200, width=12, budget_percent=50),
    Sweep(root_width=500, width=40, budget_percent=65),
    Sweep(root_width=1500, width=150, budget_percent=90),
)
_FULL_SWEEP = Sweep(root_width=INFINITE, width=INFINITE)
_BEST_GUESS_IN_FULL = Sweep(root_width=1, width=INFINITE)

# A rescue is a search for a guess that loses fewer games. It tries each of these widths in turn.
_RESCUE_WIDTHS = (1, 2, 4, 8, 16, 32, 64, 256, 1024, INFINITE)

# To raise a group's bound by this much for each candidate, few of its guesses need be tried.
_SHORT_REACH = 0.08


class BestGuess(NamedTuple):
    """The best guess that a search found, its cost, and whether no play can cost less."""

    guess: int
    cost: int
    proven: bool


def best_guess(searcher: Searcher, choices: Ids, budget: SearchBudget) -> BestGuess:
    """The best of the guesses `choices` that ever wider searches find within the budget.

    `choices` are word ids, and the position is the searcher's. Ctrl-C can end the search.
    """
    return searcher.run_interruptibly(lambda: _RootSearch(searcher, choices, budget).run())


def evaluate_guess(searcher: Searcher, guess: int, limit: int, budget: SearchBudget) -> Evaluation:
    """The cost of playing `guess`, a word's id, in the searcher's position, and then playing best.

    If the cost is proven not to be below `limit`, it may be a lower bound. Given a limit, a search
    of full width is tried first. With none, or if that runs out of steps, the search starts narrow
    and widens, which always gives a cost.
    """
    if limit < INFINITE:  # most guesses are ruled out sooner by a full search than by narrow ones
        searcher.load_screening()
        searcher.set_limits(INFINITE, searcher.steps_spent + budget.basic, losses_first=True)
        evaluation = searcher.run_interruptibly(lambda: _search_up_to(searcher, guess, limit))
        if evaluation is not None:
            return evaluation

    best = best_guess(searcher, np.array([guess], np.int32), budget)
    return Evaluation(best.cost, best.proven)


def _search_up_to(searcher: Searcher, guess: int, limit: int) -> Evaluation | None:
    """The cost of `guess`, or a lower bound that reaches `limit`. None if the steps run out.

    Most guesses are far above the limit, so the quickest ways to show that are tried first.
    """
    bound = searcher.quick_bound(guess, limit)
    if bound.cost >= limit:
        return bound

    # Raising every group's bound a little is quicker than finding one group's exact cost.
    higher_bound = searcher.evaluate(guess, limit, _SHORT_REACH)
    if higher_bound is None or higher_bound.cost >= limit:
        return higher_bound
    return searcher.evaluate(guess, limit)


class _RootSearch:
    """One search for the best of some guesses in a position, as a series of ever wider sweeps."""

    def __init__(self, searcher: Searcher, choices: Ids, budget: SearchBudget) -> None:
        """Prepare one search for the best of `choices`, as word ids, in the searcher's position.

        The choices that are worth a search become the *contenders*, each with a lower bound.
        """
        self._searcher = searcher
        self._budget = budget
        guesses, bounds = searcher.rank_choices(choices)
        self._contenders = Contenders(
            searcher.position.table, searcher.subtable.secrets, guesses, bounds
        )
        self._losses_first = False
        """Whether games are at risk, so that a guess's losses are worked out before its total."""
        self._min_width = 0
        """The width at which the fewest lost games were found. Later searches are at least as wide,
        or they might miss such safe play."""

    def run(self) -> BestGuess:
        """Search ever more widely within the budget, and return the best guess that was found.

        A *sweep* is one pass over the guesses, up to a given count of steps, and does nothing once
        the best guess is proven. The *favourites* are the few guesses that make the most groups. A
        *rescue* looks only for fewer lost games, and has a budget of its own.
        """
        searcher = self._searcher
        contenders = self._contenders
        budget = self._budget

        # Find some move, with no budget, so that there is always one to play.
        self._sweep(_FIRST_SWEEP, INFINITE)

        # If that move loses games that might be saved, save them before counting guesses.
        # `best_penalty` is the part of its cost that is for lost games. Games count as at risk if
        # it loses any, and always in hard mode.
        rescue_limit = searcher.steps_spent + budget.rescue
        self._losses_first = contenders.best_penalty > 0 or searcher.position.rules.hard
        if contenders.any_may_beat(contenders.best_penalty):
            self._rescue()

        # Where games are at risk, the favourites also get what is left of the rescue's budget.
        start = searcher.steps_spent
        leftover = max(rescue_limit - start, 0) if self._losses_first else 0
        self._sweep(_FAVOURITES_SWEEP, start + leftover + budget.basic)

        # Try the other guesses. The favourites' steps count against the wide budget, which gets the
        # leftover too only if games are still being lost.
        if contenders.best_penalty > 0:
            start += leftover
        for sweep in (*_WIDER_SWEEPS, _FULL_SWEEP):
            self._sweep(sweep, start + budget.wide * sweep.budget_percent // 100)

        # Without a proof that the chosen guess is best, at least look for its exact cost, with
        # whatever is left of the basic budget.
        self._sweep(_BEST_GUESS_IN_FULL, start + budget.basic)

        guess = int(contenders.guesses[contenders.best_index])
        proven = not contenders.any_may_beat(contenders.best_cost)
        return BestGuess(guess, contenders.best_cost, proven)

    def _rescue(self) -> None:
        """Look for a guess that wins every game, and failing that for one that loses fewer.

        This runs when the best guess so far loses games that might be saved. It spends at most half
        of the budget for that, and the later search of the most promising guesses gets the rest.
        """
        searcher = self._searcher
        contenders = self._contenders
        start = searcher.steps_spent
        columns = searcher.columns_by_safety(contenders.guesses)

        # A cost below one penalty means that no game is lost.
        self._reduce_losses(columns, LOSS_PENALTY, start + self._budget.rescue // 4)
        self._reduce_losses(columns, INFINITE, start + self._budget.rescue // 2)
        # If the best guess now wins every game, only another that does so can beat it.
        if contenders.best_penalty == 0:
            contenders.prefer_safe_guesses(searcher.subtable.guesses[columns])

    def _reduce_losses(self, columns: Ids, limit: int, step_limit: int) -> None:
        """Search `columns`, ever wider, for a guess that loses fewer games than the best so far.

        The penalty for its losses must also be below `limit`. Such a guess is recorded as the best.
        The work ends when the searcher's count of steps reaches `step_limit`.
        """
        searcher = self._searcher
        contenders = self._contenders
        for width in _RESCUE_WIDTHS:
            limit = min(limit, contenders.best_penalty)  # the cost of the best guess's lost games
            if not contenders.any_may_beat(limit) or searcher.steps_spent >= step_limit:
                return

            searcher.set_limits(width, step_limit, losses_first=True)
            guess, losses = searcher.safest_guess(columns, limit)
            if losses.proven:  # then no guess can lose fewer games
                contenders.raise_every_bound(losses.cost)
            if losses.cost < limit:
                # Its total is not known yet. At worst every game takes every guess that is left,
                # and a lost game counts one more.
                lost = losses.cost // LOSS_PENALTY
                worst_total = len(searcher.rows) * searcher.position.guesses_left + lost
                contenders.record_cost(contenders.index_of(guess), losses.cost + worst_total)
                self._min_width = width  # a narrower search would not find such safe play

    def _sweep(self, sweep: Sweep, step_limit: int) -> None:
        """Make one pass over the guesses, the most promising first, for one that beats the best.

        The pass ends when it has tried `sweep.root_width` of them, or when the searcher's count of
        steps reaches `step_limit`. In each later position it tries up to `sweep.width` guesses, or
        more if it took more to find the fewest lost games.
        """
        searcher = self._searcher
        contenders = self._contenders
        if not contenders.any_may_beat(contenders.best_cost):  # the best guess is proven
            return

        # A narrow search may overstate a cost. So a guess within `margin` of the best is recorded,
        # and the next sweep tries it early. Only the sweeps of middling width have a margin.
        margin = len(searcher.rows) // (8 * sweep.width) if sweep in _WIDER_SWEEPS else 0
        width = max(sweep.width, self._min_width)
        tried = 0
        for index in contenders.most_promising_first():
            is_out_of_steps = searcher.steps_spent >= step_limit
            if tried == sweep.root_width or is_out_of_steps or searcher.is_stopped:
                return
            if not contenders.may_beat_best(index):
                continue

            # Only a cost below the limit is real, so the best guess needs 1 to reach its own again.
            slack = 1 if index == contenders.best_index else margin
            limit = min(contenders.best_cost + slack, INFINITE)
            searcher.set_limits(width, step_limit, self._losses_first)
            evaluation = searcher.evaluate(int(contenders.guesses[index]), limit)
            if evaluation is None:  # the steps ran out
                return
            if evaluation.proven:
                contenders.raise_bound(index, evaluation.cost)

            # `best_penalty` is the cost of the best guess's losses, and `LOSS_PENALTY` that of one.
            loses_more_games = evaluation.cost >= contenders.best_penalty + LOSS_PENALTY
            if self._losses_first and loses_more_games:
                continue  # it is no rival, so it does not count as tried
            contenders.record_cost(index, evaluation.cost if evaluation.cost < limit else None)
            tried += 1
