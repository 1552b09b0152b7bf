"""Choosing the real days to play, from the option `days` and the dated answers."""

import logging
import re
from datetime import date
from typing import NamedTuple

from arena.days.day_names import checked_day
from arena.days.days import Days
from arena.days.puzzles import Puzzles, describe_puzzles, how_to_get_later_days, load_puzzles
from arena.errors import InputError
from arena.options import DayRange, RuleOptions
from arena.wording import counted, option

log = logging.getLogger(__name__)

# A number of days, such as "30" or "1,000". A negative one matches too, to be refused as a number.
_DAY_COUNT = re.compile(r"-?\d{1,9}|\d{1,3},\d{3}")
_GROUPED_DIGITS = re.compile(r"\d+\D\d{3}")  # as in "1.000" or "1 000"


class _DateRange(NamedTuple):
    """The first and last days that the user asked for. None leaves that end open."""

    first: date | None
    last: date | None


def choose_days(options: RuleOptions) -> Days:
    """The real days that the option `days` asks for, with a warning if some are not known."""
    assert options["days"] is not None
    for other in ("secrets", "sample"):
        if options.get(other) is not None:
            raise InputError(
                f"{option('days')} and {option(other)} both say which games to play. Give one."
            )
    wanted = _parse_days_option(options["days"])
    puzzles = load_puzzles(options["puzzles"], options["encoding"])

    if isinstance(wanted, int):  # so many of the latest days
        latest_days = list(puzzles)[-wanted:]
        first = latest_days[0]
        last = latest_days[-1]
        wanted_count = wanted
    else:  # a range of dates, either end of which may be open
        first = wanted.first or min(puzzles)
        last = wanted.last or max(puzzles)
        wanted_count = (last - first).days + 1

    days = Days.of(puzzles, first, last)
    if not days.answers:
        raise _no_puzzle_error(first, last, puzzles, is_stored_copy=not options["puzzles"])
    if len(days.answers) < wanted_count:
        log.warning(
            f"The dated answers have only {len(days.answers):,} of those "
            f"{counted(wanted_count, 'day')}."
        )
    return days


def _parse_days_option(days: DayRange) -> int | _DateRange:
    """What the option `days` asks for: so many of the latest days, or a range of dates.

    A range is "FROM..TO", a pair of days, or a single day. Either end may be left open. A bare
    number is always a count, so a single puzzle's number needs its sign, as in "#1921".
    """
    text = str(days).strip()
    if _DAY_COUNT.fullmatch(text):
        count = int(text.replace(",", ""))
        if count < 1:
            raise InputError(f"{option('days')} must be 1 or more, not {count}.")
        return count

    ends = days if isinstance(days, tuple | list) else text.split("..")
    if len(ends) == 1:
        return _single_day(days, ends[0])
    if len(ends) != 2:
        raise _bad_days_error(days)

    first, last = map(_end_of_range, ends)
    if first and last and first > last:
        raise InputError(f"{option('days')} ends before it begins. Put {ends[1]} first.")
    return _DateRange(first, last)


def _single_day(days: DayRange, name: object) -> _DateRange:
    """The range that holds only the day called `name`. An error quotes `days`, the whole option."""
    if _GROUPED_DIGITS.fullmatch(str(name)):  # "1.000" could be a count or a puzzle's number
        raise _bad_days_error(days)
    try:
        day = checked_day(name, "days")
    except InputError:
        raise _bad_days_error(days) from None
    return _DateRange(day, day)


def _end_of_range(name: object) -> date | None:
    """The day at one end of a range of days, or None if that end is left open."""
    if name is None or not str(name).strip():
        return None
    return checked_day(name, "days")


def _bad_days_error(days: DayRange) -> InputError:
    """The error for a value of the option `days` that is in none of its forms."""
    return InputError(
        f"{option('days')} takes a number, or dates as in 2024-01-01..2024-12-31, or puzzles' "
        f'numbers as in 1900..1921, not "{days}".'
    )


def _no_puzzle_error(
    first: date, last: date, puzzles: Puzzles, *, is_stored_copy: bool
) -> InputError:
    """The error for a range of days in which the dated answers have no puzzle at all.

    `is_stored_copy` says that they are arena's downloaded copy, which the user can update.
    """
    # A range with an open end has its days out of order, if its other end is outside the answers.
    span = f"from {first} to {last}"
    if first == last:
        span = f"for {first}"
    elif first > last:
        span = "on those days"

    message = (
        f"There is no puzzle {span}. The dated answers have {describe_puzzles(puzzles)}. "
        "Pick from those."
    )
    last_known_day = max(puzzles)
    if is_stored_copy and last_known_day < first <= date.today():
        message += f"\n{how_to_get_later_days(last_known_day)}"
    return InputError(message)
