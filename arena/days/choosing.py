"""Choosing the real days to play, from the option `days` and the dated answers."""

import logging
import re
from datetime import date
from typing import NamedTuple

from arena.days.days import Days
from arena.days.puzzles import Puzzles, checked_date, describe_puzzles, load_puzzles
from arena.errors import InputError
from arena.options import DayRange, RuleOptions
from arena.wording import counted, option

log = logging.getLogger(__name__)

# A number of days, such as "30". A negative one matches too, to be refused as a number.
_DAY_COUNT = re.compile(r"-?\d{1,9}")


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

    A range is "FROM..TO", a pair of dates, or a single date. Either end may be left open.
    """
    text = str(days)
    if _DAY_COUNT.fullmatch(text):
        count = int(text)
        if count < 1:
            raise InputError(f"{option('days')} must be 1 or more, not {count}.")
        return count

    ends = days if isinstance(days, tuple | list) else text.split("..")
    is_single_date = len(ends) == 1 and "-" in str(ends[0])  # as in "2024-01-31"
    if not (is_single_date or len(ends) == 2):
        raise InputError(
            f'{option("days")} takes a number, or dates as in 2024-01-01..2024-12-31, not "{days}".'
        )

    first = checked_date(ends[0], "days") if ends[0] else None
    last = checked_date(ends[-1], "days") if ends[-1] else None
    if first and last and first > last:
        raise InputError(f"{option('days')} ends before it begins. Put {last} first.")
    return _DateRange(first, last)


def _no_puzzle_error(
    first: date, last: date, puzzles: Puzzles, *, is_stored_copy: bool
) -> InputError:
    """The error for a range of days in which the dated answers have no puzzle at all.

    `is_stored_copy` says that they are arena's downloaded copy, which the user can update.
    """
    span = f"for {first}" if first == last else f"from {first} to {last}"
    ending = ", or fetch newer ones with: arena puzzles" if is_stored_copy else "."
    return InputError(
        f"There is no puzzle {span}. The dated answers have {describe_puzzles(puzzles)}. "
        f"Pick from those{ending}"
    )
