"""Putting openers in order, and scoring them by best play.

An opener here is the word that follows `after`, the words of a fixed opening. Usually there are
none, and it is the first guess.

The public functions run in workers, which send back whatever a function yields. So they are all
generators, even those that have a single result.
"""

import math
from collections import Counter
from collections.abc import Iterator

import msgspec

from arena.game.rules import Rules
from arena.game.turn_internals import opening_turn
from arena.lists.shipped import Words
from arena.search.contenders import anagram_key, points_by_group_size, price_per_group
from arena.search.fixed_opening import fixed_opening


class OpenerScore(msgspec.Struct, frozen=True, array_like=True):
    """The cost that was found for one opener."""

    word: str
    cost: int
    reached: bool
    """Whether real play has this cost. If not, it is a lower bound that rules the opener out."""
    exact: bool
    """Whether the cost, or the lower bound, is proven."""


def openers_by_group_count(rules: Rules, after: Words) -> Iterator[list[str]]:
    """Yield one list of all the allowed words, with those that make the most groups first.

    That is a quick order in which to try openers. This is a generator because it runs in a worker,
    which sends back what is yielded.
    """
    costs = fixed_opening(rules, after).estimates(price_per_group(len(rules.answers)))
    yield opening_turn(rules).ranked(costs, len(rules.guesses))


def openers_by_estimate(rules: Rules, after: Words) -> Iterator[list[str]]:
    """Yield one list of all the allowed words, with the most promising openers first.

    Anagrams score alike, so they are spread out: a word's rank by the rough estimate is doubled if
    it is the second with its letters, tripled if it is the third, and so on. This is a generator
    because it runs in a worker, which sends back what is yielded.
    """
    estimates = fixed_opening(rules, after).estimates(points_by_group_size(len(rules.answers)))
    order = estimates.argsort(kind="stable")

    anagram_counts: Counter[str] = Counter()
    adjusted_ranks = {}
    for rank, index in enumerate(order, 1):
        word = rules.guesses[index]
        anagrams = anagram_key(word)
        anagram_counts[anagrams] += 1
        adjusted_ranks[word] = rank * anagram_counts[anagrams]
    yield sorted(adjusted_ranks, key=lambda word: adjusted_ranks[word])


def score_openers(
    rules: Rules, after: Words, words: list[str], limit: int, prove: bool
) -> Iterator[OpenerScore]:
    """Yield the score of each of the openers `words`, when best play follows it.

    An opener's search may stop once its cost is known to reach `limit`, and its score is then a
    lower bound that was not `reached`. With `prove`, the search has no budget.
    """
    effort = math.inf if prove else 1
    for word in words:
        cost, proven = fixed_opening(rules, after).evaluate(word, limit, effort)
        yield OpenerScore(word, int(cost), reached=bool(cost < limit), exact=bool(proven))
