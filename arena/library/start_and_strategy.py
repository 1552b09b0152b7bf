"""Turns and strategies, for a program that plays by itself."""

from collections.abc import Iterable, Mapping, Set
from typing import Unpack

from arena.errors import InputError
from arena.game.challenge import as_lines
from arena.game.challenge_setup import set_up_without_days
from arena.game.rules import Rules, allowed
from arena.game.turn import Past, RandomSource, Turn, opening
from arena.library.sandboxing import confinement_of, ready_for_one_game
from arena.lists.spelling import as_listed
from arena.options import ConfiningOptions, RuleOptions, checked_options
from arena.plugins.hooks import Strategy
from arena.plugins.resolving import Wanted, find_one


def start(
    words: str | None = None,
    hard: bool = False,
    /,
    *,
    round: int = 1,
    past: Iterable[str] = (),
    **keywords: Unpack[RuleOptions],
) -> Turn:
    """The opening turn. `answers` and `guesses` are files, or collections of words.

    `past` is the answers of earlier days, oldest first. It also takes strict, length, column,
    encoding, max_guesses and seed.
    """
    options = checked_options(RuleOptions, {"words": words, "hard": hard, **keywords})
    return first_turn(set_up_without_days(options, "start").rules, options["seed"], round, past)


def first_turn(rules: Rules, seed: int = 0, number: int = 1, past: Iterable[str] = ()) -> Turn:
    if isinstance(past, str | Mapping | Set) or not isinstance(past, Iterable):
        raise InputError('past= is a list of words, oldest first, as in ["cigar", "rebut"].')
    earlier = tuple(as_listed(str(word), allowed(rules)) for word in past)
    return opening(rules, RandomSource(seed, number), Past(as_lines(earlier)))


def strategy(entrant: Wanted, **keywords: Unpack[ConfiningOptions]) -> Strategy:
    """An entrant such as "entropy:opener=crane", as a callable."""
    options = checked_options(ConfiningOptions, keywords)
    return ready_for_one_game(find_one(entrant, None, confinement_of(options, None)), options)
