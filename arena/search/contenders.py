"""The guesses that may be best in one position: what is known of each, and which to try next."""

import heapq
from collections import Counter
from collections.abc import Iterator
from functools import cached_property

import numpy as np

from arena.game.arrays import Floats, Ids, Ints
from arena.game.table import FeedbackTable
from arena.search.cost import INFINITE, LOSS_PENALTY

FAVOURITE_COUNT = 12
"""This many guesses, the *favourites*, are tried early for their number of groups alone."""

# With more candidates, many guesses make nearly all the groups, so that number says too little.
_MAX_CANDIDATES_TO_RANK_BY_GROUPS = 128

# In the rough estimate of a guess, one group more is worth 40 bits of information.
_POINTS_PER_BIT = 25
_POINTS_PER_GROUP = 40 * _POINTS_PER_BIT


class Contenders:
    """The guesses that may be best in a position, with their bounds and the best cost so far."""

    def __init__(self, table: FeedbackTable, secrets: Ids, guesses: Ids, bounds: Ints) -> None:
        """Begin to track which of `guesses`, the *contenders*, may be best against `secrets`.

        Both are word ids. `bounds` has a lower bound on the cost of each guess, in ascending order,
        and is raised in place as the search learns more. A contender is known by its index in both.
        """
        self.guesses = guesses
        self.best_index = 0
        self.best_cost = INFINITE
        self._table = table
        self._secrets = secrets
        self._bounds = bounds
        """A proven lower bound on the cost of each contender."""
        self._costs: dict[int, int] = {}
        """The cost of each contender that came near the best when it was last searched."""
        self._safety_ranks = np.zeros(len(guesses), np.int64)
        """Each contender's rank by how likely it is to win every game, once that is known."""
        self._failures: Counter[str] = Counter()
        """For each set of anagrams, how many searches in a row have failed to beat the best."""

    @property
    def best_penalty(self) -> int:
        """The part of the best cost so far that is for lost games. It is 0 if none is lost."""
        return self.best_cost // LOSS_PENALTY * LOSS_PENALTY

    def index_of(self, guess: int) -> int:
        """Where the word with the id `guess` stands among the guesses that may still be best.

        The other methods name a guess by this index. The word must be one of those guesses.
        """
        return int((self.guesses == guess).argmax())

    def any_may_beat(self, cost: int) -> bool:
        """Whether the lower bounds still allow some guess to cost less than `cost`.

        If not, there is nothing left to search for below that cost.
        """
        return bool(self._bounds.min() < cost)

    def may_beat_best(self, index: int) -> bool:
        """Whether the guess at `index` may still cost less than the best, by its lower bound."""
        return bool(self._bounds[index] < self.best_cost)

    def raise_bound(self, index: int, bound: int) -> None:
        """Record a proof that the guess at `index` costs at least `bound`."""
        self._bounds[index] = max(self._bounds[index], bound)

    def raise_every_bound(self, bound: int) -> None:
        """Record a proof that every guess costs at least `bound`, as when games must be lost."""
        np.maximum(self._bounds, bound, out=self._bounds)

    def prefer_safe_guesses(self, safest_first: Ids) -> None:
        """From now on, search sooner the guesses that are likely to win every game.

        `safest_first` holds every contender's word id, the safest first. A guess's rank there will
        count as much as its rank by estimated cost. This is for positions where games are at risk.
        """
        # Both arrays hold the same words, so sorting each of them pairs up their indexes.
        self._safety_ranks[self.guesses.argsort()] = safest_first.argsort()

    def record_cost(self, index: int, cost: int | None) -> None:
        """Record the cost that a search reached for the guess at `index`, which may be a new best.

        `cost` is None if it was far from the best. Guesses that came near are searched early next
        time. One that fails to beat the best counts against its anagrams, which score alike and so
        are searched later.
        """
        anagrams = self._anagram_key(index)
        self._failures[anagrams] += 1  # reset below if this is a new best
        self._costs.pop(index, None)
        if cost is None:
            return

        self._costs[index] = cost
        if cost < self.best_cost:
            self.best_index = index
            self.best_cost = cost
            self._failures[anagrams] = 0

    def most_promising_first(self) -> Iterator[int]:
        """Yield the indexes of the guesses, in the order in which to search them.

        First come the best so far, those that came near it, and the *favourites*, which had the
        lowest bounds at the start. The rest follow by a rough estimate, unless their bounds rule
        them out. Their order adapts to the costs that the caller records along the way.
        """
        near_best = sorted(self._costs, key=lambda index: self._costs[index])
        favourites = range(min(FAVOURITE_COUNT, len(self.guesses)))
        leading = dict.fromkeys([self.best_index, *near_best, *favourites])  # each only once
        yield from leading

        if self.any_may_beat(self.best_cost):
            # The ranks by safety are all 0 unless `prefer_safe_guesses` has been called.
            order = (self._estimate_ranks + self._safety_ranks).argsort(kind="stable")
            not_ruled_out = order[self._bounds[order] < self.best_cost].tolist()
            rest = [index for index in not_ruled_out if index not in leading]
            yield from self._postponing_anagrams(rest)

    def _postponing_anagrams(self, indexes: list[int]) -> Iterator[int]:
        """Yield the guesses' `indexes` in order, but put off any whose anagrams have failed.

        Words with the same letters score alike, so if one has failed to beat the best, the others
        probably will. After one failure the 10th word is due 40th, and after two it is due 90th.
        """
        queue = [(rank, rank, index) for rank, index in enumerate(indexes, 1)]  # already a heap
        while queue:
            queued_as, rank, index = heapq.heappop(queue)
            failures = self._failures[self._anagram_key(index)]
            due = rank * (1 + failures) ** 2
            if due > queued_as:
                heapq.heappush(queue, (due, rank, index))
            else:
                yield index

    @cached_property
    def _estimate_ranks(self) -> Ints:
        """Each contender's rank by a rough estimate of its cost, with 0 for the best.

        This decides the order of search. The guesses are already sorted by their number of groups,
        which is estimate enough for few candidates. With more, many guesses make nearly all the
        groups.
        """
        if len(self._secrets) <= _MAX_CANDIDATES_TO_RANK_BY_GROUPS:
            return np.arange(len(self.guesses))
        return order_by_estimate(self._table, self._secrets, self.guesses).argsort()

    def _anagram_key(self, index: int) -> str:
        """The sorted letters of the guess at `index`, under which its anagrams' failures count."""
        return anagram_key(self._table.words[self.guesses[index]])


def anagram_key(word: str) -> str:
    """A word's letters, sorted, which its anagrams share: "aelst" for slate and least."""
    return "".join(sorted(word))


def order_by_estimate(table: FeedbackTable, secrets: Ids, guesses: Ids) -> Ints:
    """Indexes into `guesses`, with first those that split `secrets` into many and even groups.

    This is a quick estimate of which guesses are best, so that a search can try those first.
    """
    points = points_by_group_size(len(secrets))
    ascending = guesses.argsort()  # the table takes its guesses in this order
    estimates = np.empty(len(guesses))
    estimates[ascending] = table.costs(secrets, guesses[ascending], points, largest=False)
    return estimates.argsort(kind="stable")


def price_per_group(largest: int) -> Floats:
    """A price for a group of each size, by which every group lowers a guess's total by 1."""
    return np.array([0] + [-1] * largest, float)


def points_by_group_size(largest: int) -> Floats:
    """What a group of each size adds to the rough estimate of a guess. Fewer points are better."""
    # A group of n words leaves n * log2(n) bits to be found. The points are rounded, because whole
    # numbers add up alike on every machine.
    sizes = np.arange(largest + 1)
    points: Floats = np.round(_POINTS_PER_BIT * sizes * np.log2(sizes.clip(min=1)))
    points[1:] -= _POINTS_PER_GROUP  # this rewards each group
    return points
