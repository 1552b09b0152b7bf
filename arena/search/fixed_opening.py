"""A fixed opening under best play: the positions that it leads to, and what one more word costs.

The word is played in every position, whatever the feedback was. Where the mode forbids it, it is
skipped, as the option `opener` would skip it. An opening of no words leads only to the first
position, so its next word is the first guess.
"""

from __future__ import annotations

import math
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

import numpy as np

from arena.game.arrays import Floats
from arena.game.feedback import is_win
from arena.game.position import Position
from arena.game.rules import Rules, why_illegal
from arena.game.table import table_for
from arena.game.turn_internals import opening_turn, plain_turn_at
from arena.lists.shipped import Words
from arena.search.budget import MIN_CACHE_BITS, budget_for
from arena.search.contenders import price_per_group
from arena.search.cost import INFINITE, Evaluation, as_cost
from arena.search.root_search import evaluate_guess
from arena.search.solver import fits_in_memory, searcher_for, solve

if TYPE_CHECKING:  # it imports numba
    from arena.search.searcher import Searcher


class FixedOpening:
    """Some first guesses, as played against every answer."""

    def __init__(self, rules: Rules, words: Words) -> None:
        """Play an opening's words in all games. They must be fewer than a game allows."""
        self._table = table_for(rules)
        self._guesses_played = 0
        positions = [Position(rules)]
        for word in words:
            positions = [later for position in positions for later in self._play(word, position)]

        # The largest positions decide most of a cost, so they rule a word out soonest.
        positions.sort(key=lambda position: -len(position.candidate_ids))
        # Each position keeps its table, and together those are as big as the first position's.
        may_keep_tables = fits_in_memory(opening_turn(rules), len(rules.answers))
        self._branches = [_Branch(position, may_keep_tables) for position in positions]

    def estimates(self, price_by_size: Floats) -> Floats:
        """For each allowed word, the total price of the groups that it leaves if played next."""
        totals = np.zeros(len(self._table.words))
        for branch in self._branches:
            totals += branch.prices(price_by_size)
        return totals

    def evaluate(self, word: str, limit: int, effort: float) -> Evaluation:
        """The cost of all games, if `word` is played next and best play follows.

        If that is not below `limit`, it may be a lower bound. `effort` scales the search's budget,
        and is infinite for a proof.
        """
        # The cost starts as a sum of lower bounds, which true costs then replace one by one.
        bounds = [branch.lower_bound(word) for branch in self._branches]
        cost = self._guesses_played + sum(bounds)
        proven = True
        for branch, bound in zip(self._branches, bounds, strict=True):
            if cost >= limit:
                break
            room = INFINITE if limit == INFINITE else limit - cost + bound
            evaluation = branch.evaluate(word, room, effort)
            cost += evaluation.cost - bound
            proven = proven and evaluation.proven
        return Evaluation(cost, proven)

    def _play(self, word: str, position: Position) -> list[Position]:
        """Play a fixed word in one position. Count its guesses, and return where games go on."""
        if why_illegal(position.rules, position.history, word):
            return [position]
        self._guesses_played += len(position.candidate_ids)
        feedbacks = position.candidates.split(word)
        return [position.after(word, feedback) for feedback in feedbacks if not is_win(feedback)]


@lru_cache(maxsize=1)
def fixed_opening(rules: Rules, words: Words) -> FixedOpening:
    """The opening of these words, kept so that a process builds its tables only once.

    In a proof, what its searches have cached also serves every later word.
    """
    return FixedOpening(rules, words)


class _Branch:
    """One position in which the next fixed word is due."""

    def __init__(self, position: Position, may_keep_table: bool) -> None:
        """Get ready to score words in this position. Nothing is worked out before it is needed."""
        self._position = position
        self._size = len(position.candidate_ids)
        self._may_keep_table = may_keep_table
        self._free_play_by_effort: dict[float, Evaluation] = {}

    def prices(self, price_by_size: Floats) -> Floats:
        """For each allowed word, the total price of the groups that it makes here.

        A word that is forbidden here leaves the choice free, and so gets the best word's price.
        """
        position = self._position
        legal_ids = position.legal_ids
        of_legal = position.table.costs(
            position.candidate_ids, legal_ids, price_by_size, largest=False
        )
        prices = np.full(len(position.table.words), of_legal.min())
        prices[legal_ids] = of_legal
        return prices

    def lower_bound(self, word: str) -> int:
        """A cost that playing `word` here cannot beat.

        Every game takes that guess. One game of each group may be won by the next, and the others
        take two more. If the word is itself a candidate, that game needs no next guess.
        """
        position = self._position
        groups = int(self._group_counts[position.table.id_of[word]])
        may_win = self._is_forbidden(word) or word in position.candidates.words
        return 3 * self._size - groups - int(may_win)

    def evaluate(self, word: str, limit: int, effort: float) -> Evaluation:
        """The cost of `word` here, and then best play. Not below `limit`, it may be a bound."""
        position = self._position
        guess = position.table.id_of[word]
        if self._is_forbidden(word):
            return self._free_play(effort)
        if self._group_counts[guess] == self._size and position.guesses_left > 1:
            return Evaluation(self.lower_bound(word), proven=True)  # it tells all candidates apart
        if not self._may_keep_table:  # `solve` can take it group by group
            solution = solve(plain_turn_at(position).only([word]))
            return Evaluation(as_cost(solution.lost, solution.total), solution.proven)

        # All words share the searcher. With a budget, what the earlier ones have cached would
        # change how far this one gets. A proof has no budget, and keeps the cache to save time.
        if effort < math.inf:
            self._searcher.clear_cache()
        return evaluate_guess(self._searcher, guess, limit, budget_for(self._size, effort))

    def _is_forbidden(self, word: str) -> bool:
        """Whether hard or strict mode keeps `word` from being played here."""
        return why_illegal(self._position.rules, self._position.history, word) is not None

    def _free_play(self, effort: float) -> Evaluation:
        """The cost of best play here, for a word that is skipped. It is the same for all such."""
        if effort not in self._free_play_by_effort:
            solution = solve(plain_turn_at(self._position), effort=effort)
            cost = as_cost(solution.lost, solution.total)
            self._free_play_by_effort[effort] = Evaluation(cost, solution.proven)
        return self._free_play_by_effort[effort]

    @cached_property
    def _group_counts(self) -> np.ndarray:
        """For each allowed word, how many groups it makes here, or the most if it is forbidden."""
        counts = -self.prices(price_per_group(self._size))
        return counts.astype(np.min_scalar_type(self._size))

    @cached_property
    def _searcher(self) -> Searcher:
        """The searcher of this position, which holds its table."""
        return searcher_for(self._position, self._position.candidates.words, MIN_CACHE_BITS)
