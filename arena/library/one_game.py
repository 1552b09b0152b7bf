"""`explain` and `grade`: one game of a strategy or a person, move by move.

Each public function is followed by one with a typed result, which its command prints from.
"""

import datetime
import re
from collections.abc import Iterable
from dataclasses import replace
from typing import Any, Unpack

from arena.analysis.explain import Explanation
from arena.analysis.grade import Grade, grade_game
from arena.errors import InputError
from arena.game.contest import numbered_games
from arena.game.contest_setup import as_secret, set_up, set_up_without_days
from arena.game.day_options import as_date
from arena.game.past import Past
from arena.game.rule_options import RuleKeywords, RuleOptions
from arena.game.rules import Rules, allowed
from arena.game.turn import RandomSource, opening
from arena.game.whole_numbers import checked_int
from arena.library.plain_data import as_plain
from arena.library.referee_options import (
    checked_retries,
)
from arena.library.run_setup import find_one
from arena.lists.spelling import as_listed
from arena.messages import option
from arena.plugins.resolving import Wanted


def explain(
    entrant: Wanted,
    word: str | None = None,
    *,
    date: datetime.date | str | None = None,
    round: int = 1,
    retries: int = 0,
    **rules: Unpack[RuleKeywords],
) -> dict[str, Any]:
    """The game for a word or a date, move by move. It runs here, and the strategy's errors pass."""
    game = begin_explanation(entrant, word, date, RuleOptions(**rules), round, retries)
    return as_plain(game.as_data())


def begin_explanation(
    wanted: Wanted,
    word: str | None,
    day: datetime.date | str | None,
    options: RuleOptions,
    number: int,
    retries: int,
) -> Explanation:
    if bool(word) == bool(day) or options.days is not None or (word and options.puzzles):
        raise InputError(
            f"Name one game: a word, or a real day with {option('date', '2024-01-31')}."
        )
    key = str(as_date(day, "date")) if day else None
    contest = set_up(replace(options, days=key))
    number, retries = checked_int("round", number, 1), checked_retries(retries)
    secret = contest.games[key] if key else as_secret(str(word), contest.rules)
    strategy = find_one(wanted, contest.rules).load()
    source = RandomSource(contest.options.seed, number)
    if strategy.yields:
        source.game = numbered_games(contest, number).get(key or secret)
    past = Past(contest.past_of(key))
    return Explanation(strategy, opening(contest.rules, source, past), secret, key, retries)


def grade(
    game: str | Iterable[str] | None = None, /, **rules: Unpack[RuleKeywords]
) -> dict[str, Any]:
    """A person's guesses, with the secret last: the cost and the luck of each."""
    if game is None:  # beside a game, words= names the list, as everywhere
        game = rules.pop("words", None) or ()
    return as_plain(grade_words(game, RuleOptions(**rules))[0])


def grade_words(typed: str | Iterable[str], options: RuleOptions) -> tuple[Grade, Rules]:
    rules = set_up_without_days(options, "grade").rules
    text = typed if isinstance(typed, str) else " ".join(map(str, typed))
    words = tuple(as_listed(word, allowed(rules)) for word in re.findall(r"[^\s,]+", text))
    if not words:
        raise InputError("There is no game to grade. Give its guesses, with the secret last.")
    for word in words:
        if len(word) != rules.length:
            raise InputError(f'"{word}" does not have {rules.length} letters. Check its spelling.')
        # Where only answers may be guessed, adding the secret to them allows it.
        if word not in allowed(rules) and (word != words[-1] or rules.answers != rules.guesses):
            raise InputError(
                f'"{word}" is not an allowed guess. Check its spelling, or allow it with '
                f"{option('guesses')}."
            )
    return grade_game(words, rules), rules
