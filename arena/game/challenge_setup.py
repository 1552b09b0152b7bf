"""From the user's options to a challenge: reading its lists and days, and checking them."""

import logging
import os
import re
from collections.abc import Mapping
from datetime import date, datetime
from pathlib import Path

from arena import limits
from arena.errors import InputError
from arena.game.challenge import (
    ANSWERS,
    CUSTOM,
    DAYS,
    SAMPLE,
    Challenge,
    Days,
    mode_options,
    name_words,
    sample,
)
from arena.game.modes import Mode
from arena.game.rules import Rules, allowed, make_rules
from arena.lists import shipped
from arena.lists.shipped import Words
from arena.lists.spelling import as_listed, respell
from arena.options import (
    WORDS,
    DayRange,
    PuzzleSource,
    RuleOptions,
    WordSource,
    checked_options,
    declared,
)
from arena.wording import counted, did_you_mean, nor_more, option

log = logging.getLogger(__name__)


def set_up(options: RuleOptions) -> Challenge:
    """Read the lists, and make the challenge that these options describe."""
    options = _checked(options)
    shipped_name = options["words"] or WORDS
    answers = _read(
        shipped_name if options["answers"] is None else options["answers"], "answers", options
    )
    if options["guesses"] is not None:
        guesses = _read(options["guesses"], "guesses", options)
    else:
        guesses = shipped.guesses(shipped_name) if options["answers"] is None else answers
    rules = _join(
        answers, guesses, Mode.of(options["hard"], options["strict"]), options["max_guesses"]
    )
    if options["length"] not in (None, rules.length):
        raise InputError(
            f"The shipped lists have no words of {options['length']} letters. "
            f"Give your own with {option('answers', 'FILE')}."
        )

    repeatable = options | {
        "answers": _file_name(options["answers"]),
        "guesses": _file_name(options["guesses"]),
        "secrets": _file_name(options["secrets"]),
        "puzzles": _file_name(options["puzzles"]),
    }
    if options["days"] is not None:
        days = choose_days(options, rules)
        secrets = tuple(sorted(set(days.answers.values())))
        repeatable["days"] = days.as_option
        return Challenge(rules, secrets, name_words(rules), DAYS, repeatable, days=days)
    if options["puzzles"] is not None:
        raise InputError(
            f"{option('puzzles')} needs the days to play. Add {option('days', 365)}, or play its "
            f"words without their dates as {option('secrets')}."
        )

    pool = answers if options["secrets"] is None else _read(options["secrets"], "secrets", options)
    _require_allowed({f'The secret "{word}"': word for word in pool}, rules, "Remove it")
    secrets = (
        pool
        if options["sample"] is None
        else sample(pool, options["sample"], f"sample {options['seed']}")
    )
    secrets_name = SAMPLE if pool == answers != secrets else _name_secrets(rules, secrets)
    sampled_from = len(pool) if secrets != pool else None
    return Challenge(rules, secrets, name_words(rules), secrets_name, repeatable, sampled_from)


def set_up_without_days(options: RuleOptions, command: str) -> Challenge:
    """`set_up`, for a command that has no use for real days."""
    if options.get("days") is not None or options.get("puzzles") is not None:
        raise InputError(f"{command} does not play real days. Leave out days= and puzzles=.")
    return set_up(options)


def as_secret(word: str, rules: Rules, remedy: str = "Pick another.") -> str:
    """A typed word as the secret of one game."""
    secret = as_listed(word, allowed(rules))
    if secret not in allowed(rules):
        raise InputError(f'"{word}" is not an allowed guess, so it cannot be the secret. {remedy}')
    return secret


def _name_secrets(rules: Rules, secrets: Words) -> str:
    if secrets == rules.answers:
        return ANSWERS
    return shipped.PLAYED if secrets == shipped.played() else CUSTOM


def _checked(given: RuleOptions) -> RuleOptions:
    """The rule options alone, spelt in one way."""
    options = checked_options(
        RuleOptions, {k: v for k, v in given.items() if k in declared(RuleOptions)}
    )
    words, guesses = options["words"], options["guesses"]
    if not isinstance(words, str | None):
        raise InputError("words= is the name of a shipped list. Give your own words as answers=.")
    if words is not None and words not in shipped.GAMES:
        raise InputError(
            f'No word list is called "{words}".{did_you_mean(words, shipped.GAMES)} '
            f"Use {' or '.join(shipped.GAMES)}, or give your own file with {option('answers')}."
        )
    options["words"] = None if words == WORDS else words
    options["guesses"] = words if guesses is None and options["answers"] is not None else guesses
    return options | mode_options(Mode.of(options["hard"], options["strict"]))


def _read(source: WordSource, role: str, options: RuleOptions) -> Words:
    if isinstance(source, str):
        if source == shipped.PLAYED:
            return shipped.played()
        if source in shipped.GAMES:
            return shipped.guesses(source) if role == "guesses" else shipped.answers(source)
    from arena.lists.reader import Reader  # a run on the shipped lists is spared this import

    return Reader(options["length"], options["column"], options["encoding"]).read(source, role)


def _join(answers: Words, guesses: Words, mode: Mode, max_guesses: int) -> Rules:
    if len(answers[0]) != len(guesses[0]):
        raise InputError(
            f"The answers have {len(answers[0])} letters but the guesses have {len(guesses[0])}. "
            f"Give {option('answers')} and {option('guesses')} words of one length."
        )
    if unlisted := set(answers).difference(guesses):
        guesses = tuple(sorted((*guesses, *unlisted)))
    if len(guesses) > limits.WORDS:
        raise InputError(
            f"Answers and guesses come to {len(guesses):,} words, over the limit of "
            f"{limits.WORDS:,}. Use shorter lists."
        )
    return make_rules(answers, guesses, mode, max_guesses)


def _require_allowed(secrets: Mapping[str, str], rules: Rules, remedy: str) -> None:
    """`secrets` has each one by the words that a message names it in."""
    if strangers := [name for name, word in secrets.items() if word not in allowed(rules)]:
        raise InputError(
            f"{strangers[0]} is not an allowed guess{nor_more('are', strangers)}, so nobody could "
            f"win. {remedy}, or allow it with {option('guesses')}."
        )


def _file_name(source: object) -> str | None:
    """How a command line would name this list; words given in Python have no file yet."""
    if source is None:
        return None
    return Path(source).as_posix() if isinstance(source, str | os.PathLike) else "FILE"


def choose_days(options: RuleOptions, rules: Rules) -> Days:
    """The days that `days` names. Each one's answer is an allowed guess."""
    from arena.lists.dated_answers import described  # other runs are spared its readers

    assert options["days"] is not None
    for other in ("secrets", "sample"):
        if options.get(other) is not None:
            raise InputError(
                f"{option('days')} and {option(other)} both say which games to play. Give one."
            )
    wanted = _as_count_or_dates(options["days"])
    puzzles = load_puzzles(options["puzzles"], options["encoding"])
    if isinstance(wanted, int):
        first, last = list(puzzles)[-wanted:][0], max(puzzles)
    else:
        first, last = wanted[0] or min(puzzles), wanted[1] or max(puzzles)
    days = Days.of(puzzles, first, last)
    if not days.answers:
        span = f"for {first}" if first == last else f"from {first} to {last}"
        remedy = "." if options["puzzles"] else ", or fetch newer ones with: arena puzzles"
        raise InputError(
            f"There is no puzzle {span}. The dated answers have {described(puzzles)}. "
            f"Pick from those{remedy}"
        )
    asked = wanted if isinstance(wanted, int) else (last - first).days + 1
    if len(days.answers) < asked:
        log.warning(
            f"The dated answers have only {len(days.answers):,} of those {counted(asked, 'day')}."
        )
    answers = {f'The answer of {day}, "{word}",': word for day, word in days.answers.items()}
    _require_allowed(answers, rules, "Play other days")
    return days


def load_puzzles(source: PuzzleSource | None, encoding: str | None = None) -> dict[date, str]:
    """The dated answers of a file or a mapping, or else of the stored copy."""
    from arena.lists.dated_answers import read_puzzles, stored_path

    if isinstance(source, Mapping):
        # None, "" and pandas's NaN are gaps.
        given = {day: str(word).strip() for day, word in source.items() if word and word == word}
        days = [as_date(day, "puzzles") for day in given]
        if not days or len(set(days)) < len(days):
            raise InputError("puzzles= must map each date, once, to its answer.")
        return dict(sorted(zip(days, respell(list(given.values())), strict=True)))
    if source is not None:
        if not isinstance(source, str | os.PathLike):
            raise InputError("puzzles= is a file, or a mapping from each date to its answer.")
        return read_puzzles(Path(source), encoding)
    if not stored_path().exists():
        raise InputError(
            f"No dated answers are stored. Give a file with {option('puzzles')}, or fetch them "
            "with: arena puzzles"
        )
    try:
        return read_puzzles(stored_path())
    except InputError as error:
        raise InputError(f"{error} To fetch it again, run: arena puzzles") from None


def as_date(value: object, keyword: str) -> date:
    if isinstance(value, date):
        return value.date() if isinstance(value, datetime) else value
    try:
        return datetime.strptime(str(value).strip(), "%Y-%m-%d").date()
    except ValueError:
        raise InputError(
            f'"{value}" in {option(keyword)} is no date. Write the year first, as in 2024-01-31.'
        ) from None


def _as_count_or_dates(days: DayRange) -> int | tuple[date | None, date | None]:
    if re.fullmatch(r"-?\d{1,9}", str(days)):
        if (count := int(str(days))) < 1:
            raise InputError(f"{option('days')} must be 1 or more, not {count}.")
        return count
    ends = days if isinstance(days, tuple | list) else str(days).split("..")
    if len(ends) not in (1, 2) or (len(ends) == 1 and "-" not in str(ends[0])):
        raise InputError(
            f'{option("days")} takes a number, or dates as in 2024-01-01..2024-12-31, not "{days}".'
        )
    first, last = (as_date(end, "days") if end else None for end in (ends[0], ends[-1]))
    if first and last and first > last:
        raise InputError(f"{option('days')} ends before it begins. Put {last} first.")
    return first, last
