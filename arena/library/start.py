"""`start`: the opening turn, for a program that plays by itself."""

from collections.abc import Iterable
from typing import Unpack

from arena.challenges.from_options import set_up_without_days
from arena.game.rules import Rules
from arena.game.turn import Turn
from arena.game.turn_inputs import RandomSource, checked_past
from arena.game.turn_internals import opening_turn
from arena.option_checks import checked_options
from arena.options import RuleOptions


def start(
    words: str | None = None,
    hard: bool = False,
    /,
    *,
    round: int = 1,
    past: Iterable[str] = (),
    **keywords: Unpack[RuleOptions],
) -> Turn:
    """The opening turn of a game, for a program that plays without a tournament.

    `words` names a shipped list, and `hard` turns on hard mode. `answers` and `guesses` are files,
    or collections of words. `seed` and `round` decide the turn's random numbers. `past` is the
    answers of earlier days, oldest first. It also takes strict, length, column, encoding and
    max_guesses.
    """
    options = checked_options(RuleOptions, {"words": words, "hard": hard, **keywords})
    rules = set_up_without_days(options, "start").rules
    return first_turn(rules, options["seed"], round, past)


def first_turn(rules: Rules, seed: int, round_number: int, past: Iterable[str]) -> Turn:
    """The opening turn for a user's arguments, with random numbers from this seed and round.

    `past` is the answers of earlier days, oldest first.
    """
    return opening_turn(rules, RandomSource(seed, round_number), checked_past(past, rules))
