"""Putting openers in order, and scoring them by best play. These run in workers."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from typing import TYPE_CHECKING

import msgspec

from arena.game.position import Position
from arena.game.rules import Rules
from arena.game.turn_internals import opening_turn
from arena.search.contenders import by_estimate, letters_of
from arena.search.cost import as_cost
from arena.search.root_search import FEWEST_MEMO_BITS, budget_for, score
from arena.search.solver import fits_in_memory, searcher_for, solve

if TYPE_CHECKING:
    from arena.search.searcher import Searcher


class OpenerScore(msgspec.Struct, frozen=True, array_like=True):
    """What is known of one opener."""

    word: str
    cost: int
    reached: bool
    """If not, the cost is only a floor, and the opener was dropped for it."""
    exact: bool


def by_most_groups(rules: Rules) -> Iterator[list[str]]:
    turn = opening_turn(rules)
    yield turn.ranked(turn.costs(lambda size: -1), len(rules.guesses))


def by_promise(rules: Rules) -> Iterator[list[str]]:
    """By a rough estimate. Words with the same letters score alike, so each puts off the next."""
    position, earlier = Position(rules), Counter[str]()
    due = {}
    for rank, place in enumerate(
        by_estimate(position.table, position.candidate_ids, position.legal_ids), 1
    ):
        word = rules.guesses[place]
        earlier[letters_of(word)] += 1
        due[word] = rank * earlier[letters_of(word)]
    yield sorted(due, key=due.__getitem__)


def by_best_play(rules: Rules, words: list[str], limit: int, prove: bool) -> Iterator[OpenerScore]:
    for word in words:
        cost, exact = _cost_of(rules, word, limit, math.inf if prove else 1)
        yield OpenerScore(word, int(cost), bool(cost < limit), bool(exact))


def _cost_of(rules: Rules, word: str, limit: int, effort: float) -> tuple[int, bool]:
    turn, size = opening_turn(rules), len(rules.answers)
    if not fits_in_memory(turn, size):
        best = solve(turn.only([word]))
        return as_cost(best.lost, best.total), best.proven
    searcher = _searcher(rules)
    if effort < math.inf:
        searcher.forget()  # or how far the budget reaches would depend on the earlier openers
    guess = searcher.position.table.id_of[word]
    return score(searcher, guess, limit, budget_for(size, effort))


@lru_cache(maxsize=1)
def _searcher(rules: Rules) -> Searcher:
    """One for each worker, so that in a proof what it learns from one opener serves the next."""
    return searcher_for(Position(rules), rules.answers, FEWEST_MEMO_BITS)
