"""`start`: the opening turn, for a program that plays by itself."""

from collections.abc import Iterable, Mapping, Set
from typing import Unpack

from arena.challenges.from_options import set_up_without_days
from arena.errors import InputError
from arena.game.rules import Rules, allowed_words
from arena.game.turn import Turn
from arena.game.turn_inputs import Past, RandomSource, answers_as_lines
from arena.game.turn_internals import opening_turn
from arena.lists.spelling import spell_as_listed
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

    `past` is the answers of earlier days, oldest first. It must have an order, and its words are
    respelt as the word lists spell them.
    """
    has_an_order = isinstance(past, Iterable) and not isinstance(past, str | Mapping | Set)
    if not has_an_order:
        raise InputError('past= is a list of words, oldest first, as in ["cigar", "rebut"].')
    earlier = tuple(spell_as_listed(str(word), allowed_words(rules)) for word in past)
    return opening_turn(rules, RandomSource(seed, round_number), Past(answers_as_lines(earlier)))
