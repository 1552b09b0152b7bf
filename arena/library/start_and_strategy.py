"""Turns and strategies, for a program that plays by itself."""

from collections.abc import Iterable, Mapping, Set
from typing import Unpack

from arena.errors import InputError
from arena.game.contest_setup import set_up_without_days
from arena.game.past import Past, as_lines
from arena.game.rule_options import ListKeywords, RuleOptions
from arena.game.rules import allowed
from arena.game.turn import RandomSource, Turn, opening
from arena.library.run_setup import find_one
from arena.lists.spelling import as_listed
from arena.plugins.hooks import Strategy
from arena.plugins.resolving import Wanted


def start(
    words: str | None = None,
    hard: bool = False,
    *,
    strict: bool = False,
    round: int = 1,
    past: Iterable[str] = (),
    **rules: Unpack[ListKeywords],
) -> Turn:
    """The opening turn. `answers` and `guesses` are files, or collections of words.

    `past` is the answers of earlier days, oldest first. It also takes length, column, encoding,
    max_guesses and seed.
    """
    if isinstance(past, str | Mapping | Set) or not isinstance(past, Iterable):
        raise InputError('past= is a list of words, oldest first, as in ["cigar", "rebut"].')
    options = RuleOptions(words=words, hard=hard, strict=strict, **rules)
    contest = set_up_without_days(options, "start")
    earlier = tuple(as_listed(str(word), allowed(contest.rules)) for word in past)
    return opening(
        contest.rules, RandomSource(contest.options.seed, round), Past(as_lines(earlier))
    )


def strategy(entrant: Wanted) -> Strategy:
    """An entrant such as "entropy:opener=crane", as a callable."""
    return find_one(entrant, rules=None).load()
