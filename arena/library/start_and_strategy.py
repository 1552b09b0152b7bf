"""Turns and strategies, for a program that plays by itself."""

from typing import Unpack

from arena.game.contest import set_up
from arena.game.rule_options import ListKeywords, RuleOptions
from arena.game.turn import RandomSource, Turn, opening
from arena.library.run_setup import find_one
from arena.plugins.hooks import Strategy
from arena.plugins.resolving import Wanted


def start(
    words: str | None = None, hard: bool = False, *, round: int = 1, **rules: Unpack[ListKeywords]
) -> Turn:
    """The opening turn. `answers` and `guesses` are files, or collections of words.

    It also takes length, column, encoding, max_guesses and seed.
    """
    contest = set_up(RuleOptions(words=words, hard=hard, **rules))
    return opening(contest.rules, RandomSource(contest.options.seed, round))


def strategy(entrant: Wanted) -> Strategy:
    """An entrant such as "entropy:opener=crane", as a callable."""
    return find_one(entrant, rules=None).load()
