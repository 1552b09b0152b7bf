"""The guesses that may be best in one position: what is known of each, and which to try next."""

import heapq
from collections import Counter
from collections.abc import Iterator
from functools import cached_property

import numpy as np

from arena.game.arrays import Ids, Ints
from arena.game.table import FeedbackTable
from arena.search.cost import ENDLESS, LOSS

FAVOURITES = 12
"""So many guesses go first for the number of their groups alone."""

_TOO_MANY_FOR_GROUPS = 128  # candidates; with more, many guesses make nearly all the groups


class Contenders:
    """Each guess is known by its place in the order of their first floors."""

    def __init__(self, table: FeedbackTable, secrets: Ids, guesses: Ids, floors: Ints) -> None:
        self.guesses = guesses
        self.best, self.cost = 0, ENDLESS
        self._table, self._secrets, self._floors = table, secrets, floors
        self._reached: dict[int, int] = {}
        self._risks = np.zeros(len(guesses), np.int64)
        self._misses = Counter[str]()

    @property
    def penalty(self) -> int:
        """The part of the best cost that is for lost games."""
        return self.cost // LOSS * LOSS

    def place_of(self, guess: int) -> int:
        return int((self.guesses == guess).argmax())

    def none_below(self, cost: int) -> bool:
        """Whether it is proven that no guess costs less."""
        return bool(self._floors.min() >= cost)

    def is_open(self, place: int, limit: int) -> bool:
        return bool(self._floors[place] < limit)

    def note_floor(self, places: int | slice, floor: int) -> None:
        self._floors[places] = np.maximum(self._floors[places], floor)

    def note_risks(self, safest_first: Ids) -> None:
        """Games are at risk, so a guess's place in this order counts as much as its estimate."""
        self._risks[self.guesses.argsort()] = safest_first.argsort()

    def note_cost(self, place: int, cost: int | None) -> None:
        """Note what a search reached, or None if the guess did not come near the best."""
        letters = self._letters(place)
        self._misses[letters] += 1
        self._reached.pop(place, None)
        if cost is not None:
            self._reached[place] = cost
            if cost < self.cost:
                self.best, self.cost, self._misses[letters] = place, cost, 0

    def in_order(self) -> Iterator[int]:
        """The best, those that came near it, the favourites, and then the rest."""
        near = sorted(self._reached, key=self._reached.__getitem__)
        first = dict.fromkeys([self.best, *near, *range(min(FAVOURITES, len(self.guesses)))])
        yield from first
        if not self.none_below(self.cost):
            order = (self._estimates + self._risks).argsort(kind="stable")
            rest = order[self._floors[order] < self.cost]
            yield from self._with_variety([each for each in rest.tolist() if each not in first])

    def _with_variety(self, places: list[int]) -> Iterator[int]:
        """Words with the same letters score alike, so each that disappoints puts off the others."""
        queue = [(rank, rank, place) for rank, place in enumerate(places, 1)]
        while queue:
            priority, rank, place = heapq.heappop(queue)
            due = rank * (1 + self._misses[self._letters(place)]) ** 2
            if due > priority:
                heapq.heappush(queue, (due, rank, place))
            else:
                yield place

    @cached_property
    def _estimates(self) -> Ints:
        """Each guess's place in the order of a rough estimate."""
        if len(self._secrets) <= _TOO_MANY_FOR_GROUPS:
            return np.arange(len(self.guesses))
        return by_estimate(self._table, self._secrets, self.guesses).argsort()

    def _letters(self, place: int) -> str:
        return letters_of(self._table.words[self.guesses[place]])


def letters_of(word: str) -> str:
    return "".join(sorted(word))


def by_estimate(table: FeedbackTable, secrets: Ids, guesses: Ids) -> Ints:
    """The places of these guesses, by the number of their groups and by how even those are."""
    sizes = np.arange(len(secrets) + 1)
    # One group more is worth 40 bits of information. Whole numbers add up alike on every machine.
    price = np.round(25 * sizes * np.log2(sizes.clip(1))) - 1000 * (sizes > 0)
    ascending, estimates = guesses.argsort(), np.empty(len(guesses))
    estimates[ascending] = table.costs(secrets, guesses[ascending], price, largest=False)
    return estimates.argsort(kind="stable")
