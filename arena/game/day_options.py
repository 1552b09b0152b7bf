"""From the options `puzzles`, `days` and `date` to the days that they name."""

import logging
import os
import re
from collections.abc import Mapping
from datetime import date, datetime
from pathlib import Path

from arena.errors import InputError
from arena.game.days import Days
from arena.game.rule_options import DayRange, PuzzleSource, RuleOptions
from arena.game.rules import Rules, allowed
from arena.lists.dated_answers import Puzzles, described, read_puzzles, stored_path
from arena.lists.spelling import respell
from arena.messages import counted, nor_more, option

log = logging.getLogger(__name__)


def choose_days(options: RuleOptions, rules: Rules) -> Days:
    """The days that `days` names. Each one's answer is an allowed guess."""
    assert options.days is not None
    for other in ("secrets", "sample"):
        if getattr(options, other) is not None:
            raise InputError(
                f"{option('days')} and {option(other)} both say which games to play. Give one."
            )
    wanted = _as_count_or_dates(options.days)
    puzzles = load_puzzles(options.puzzles, options.encoding)
    if isinstance(wanted, int):
        first, last = list(puzzles)[-wanted:][0], max(puzzles)
    else:
        first, last = wanted[0] or min(puzzles), wanted[1] or max(puzzles)
    days = Days.of(puzzles, first, last)
    if not days.answers:
        span = f"for {first}" if first == last else f"from {first} to {last}"
        remedy = "." if options.puzzles else ", or fetch newer ones with: arena puzzles"
        raise InputError(
            f"There is no puzzle {span}. The dated answers have {described(puzzles)}. "
            f"Pick from those{remedy}"
        )
    asked = wanted if isinstance(wanted, int) else (last - first).days + 1
    if len(days.answers) < asked:
        log.warning(
            f"The dated answers have only {len(days.answers):,} of those {counted(asked, 'day')}."
        )
    _require_allowed(days, rules)
    return days


def load_puzzles(source: PuzzleSource | None, encoding: str | None = None) -> Puzzles:
    """The dated answers of a file or a mapping, or else of the stored copy."""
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


def _require_allowed(days: Days, rules: Rules) -> None:
    if strangers := [day for day, word in days.answers.items() if word not in allowed(rules)]:
        others = nor_more("are", strangers)
        raise InputError(
            f'The answer of {strangers[0]}, "{days.answers[strangers[0]]}", is not an allowed '
            f"guess{others}, so nobody could win. Play other days, or allow it with "
            f"{option('guesses')}."
        )
