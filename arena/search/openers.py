"""Putting openers in order, and scoring them by best play.

The public functions run in workers, which send back whatever a function yields. So they are all
generators, even those that have a single result.
"""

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
from arena.search.budget import MIN_CACHE_BITS, budget_for
from arena.search.contenders import anagram_key, order_by_estimate
from arena.search.cost import Evaluation, as_cost
from arena.search.root_search import evaluate_guess
from arena.search.solver import fits_in_memory, searcher_for, solve

if TYPE_CHECKING:  # it imports numba
    from arena.search.searcher import Searcher


class OpenerScore(msgspec.Struct, frozen=True, array_like=True):
    """The cost that was found for one opener."""

    word: str
    cost: int
    reached: bool
    """Whether real play has this cost. If not, it is a lower bound that rules the opener out."""
    exact: bool
    """Whether the cost, or the lower bound, is proven."""


def openers_by_group_count(rules: Rules) -> Iterator[list[str]]:
    """Yield one list of all the allowed words, with those that make the most groups first.

    That is a quick order in which to try openers. This is a generator because it runs in a worker,
    which sends back what is yielded.
    """
    turn = opening_turn(rules)
    costs = turn.costs(lambda size: -1)  # each group lowers a word's figure by 1
    yield turn.ranked(costs, len(rules.guesses))


def openers_by_estimate(rules: Rules) -> Iterator[list[str]]:
    """Yield one list of all the allowed words, with the most promising openers first.

    Anagrams score alike, so they are spread out: a word's rank by the rough estimate is doubled if
    it is the second with its letters, tripled if it is the third, and so on. This is a generator
    because it runs in a worker, which sends back what is yielded.
    """
    position = Position(rules)
    order = order_by_estimate(position.table, position.candidate_ids, position.legal_ids)

    anagram_counts: Counter[str] = Counter()
    adjusted_ranks = {}
    for rank, index in enumerate(order, 1):
        word = rules.guesses[index]  # before the first guess, every allowed word is legal
        anagrams = anagram_key(word)
        anagram_counts[anagrams] += 1
        adjusted_ranks[word] = rank * anagram_counts[anagrams]
    yield sorted(adjusted_ranks, key=lambda word: adjusted_ranks[word])


def score_openers(rules: Rules, words: list[str], limit: int, prove: bool) -> Iterator[OpenerScore]:
    """Yield the score of each of the openers `words`, when best play follows it.

    An opener's search may stop once its cost is known to reach `limit`, and its score is then a
    lower bound that was not `reached`. With `prove`, the search has no budget.
    """
    effort = math.inf if prove else 1
    for word in words:
        cost, proven = _evaluate_opener(rules, word, limit, effort)
        yield OpenerScore(word, int(cost), reached=bool(cost < limit), exact=bool(proven))


def _evaluate_opener(rules: Rules, word: str, limit: int, effort: float) -> Evaluation:
    """The cost of opening with `word`. If that is not below `limit`, it may be a lower bound.

    `effort` scales the search's budget. It is infinite for a proof.
    """
    turn = opening_turn(rules)
    if not fits_in_memory(turn, len(rules.answers)):  # `solve` can take it group by group
        solution = solve(turn.only([word]))
        return Evaluation(as_cost(solution.lost, solution.total), solution.proven)

    searcher = _opening_searcher(rules)
    # All the openers share the searcher. With a budget, what the earlier ones have cached would
    # change how far this one gets. A proof has no budget, and keeps the cache to save time.
    if effort < math.inf:
        searcher.clear_cache()
    guess = searcher.position.table.id_of[word]
    return evaluate_guess(searcher, guess, limit, budget_for(len(rules.answers), effort))


@lru_cache(maxsize=1)
def _opening_searcher(rules: Rules) -> Searcher:
    """The searcher for the first move, kept so that a process builds its table only once.

    In a proof, what it has cached about positions also serves every later opener.
    """
    return searcher_for(Position(rules), rules.answers, MIN_CACHE_BITS)
