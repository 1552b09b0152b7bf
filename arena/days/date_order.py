"""Telling the day, the month and the year apart in a file's dates.

"01/02/24" alone could be any of three dates, so the order is settled for a whole file at once. The
dates come here in their plain spelling (see lists/dates.py). Each error's message is the rest of a
sentence, which the caller begins with the file's name.
"""

from collections.abc import Sequence
from datetime import date
from functools import cache
from itertools import pairwise

from arena.errors import InputError
from arena.lists.cells import Place

# Each order is spelt with the initials of day, month and year.
_DAY_FIRST = "dmy"
_MONTH_FIRST = "mdy"
_YEAR_FIRST = "ymd"
_ORDERS = (_DAY_FIRST, _MONTH_FIRST, _YEAR_FIRST)

# What can be called a daily history has, on average, no more days than this from date to date.
_MOST_DAYS_PER_DATE = 7
# In a daily history of at least so many dates, one that is so far from all the others is a typo.
_FEWEST_DATES_TO_JUDGE_A_STRAY = 10
_STRAY_DAYS = 1000


def read_dates(cells: dict[Place, str]) -> list[date]:
    """Read all of a file's dates in one order: day first, month first or year first.

    `cells` maps a place such as "line 3" to a date's three parts, such as "01/02/24", which alone
    could be any of three dates. Raises InputError if no order suits them all, if the order is in
    doubt, or if one seems a typo.
    """
    labels = [f"{text} in {place}" for place, text in cells.items()]  # for error messages
    attempts = {order: [_read_date(text, order) for text in cells.values()] for order in _ORDERS}

    readings = {}
    for order, attempt in attempts.items():
        valid_dates = [day for day in attempt if day is not None]
        if len(valid_dates) == len(cells):
            readings[order] = valid_dates
    if not readings:
        raise _no_order_error(labels, attempts[_DAY_FIRST], attempts[_MONTH_FIRST])

    dates = _only_plausible_reading(labels, readings)
    _require_no_swapped_date(labels, dates)
    _require_no_stray_year(labels, dates)
    return dates


def _no_order_error(
    labels: list[str], day_first: list[date | None], month_first: list[date | None]
) -> InputError:
    """The error for a file whose dates cannot all be read day first, nor all month first.

    Each list has an item for each date: how a message names it, and what it reads as in either
    order, or None where that fails. The caller puts the file's name before the message.
    """
    for label, as_day_first, as_month_first in zip(labels, day_first, month_first, strict=True):
        if as_day_first is None and as_month_first is None:
            return InputError(f"has {label}, which is no date. Mend it.")

    only_day_first = labels[month_first.index(None)]
    only_month_first = labels[day_first.index(None)]
    return InputError(
        f"has the day first in {only_day_first}, but the month first in {only_month_first}. "
        "Write all the dates in one way."
    )


def _only_plausible_reading(labels: list[str], readings: dict[str, list[date]]) -> list[date]:
    """Choose whether a file's dates have the day, the month or the year first, and return them.

    `readings` has the dates as read in each order that suits them all, and `labels` names each date
    for a message. The reading that spans the fewest days wins, since days taken for years would
    spread a daily history over decades. Raises InputError if a plausible rival reads some date
    differently.
    """
    best_order = min(readings, key=lambda order: _days_spanned(readings[order]))
    dates = readings[best_order]

    # If year first wins and puts the dates about as close as a daily history's, that settles it.
    if best_order == _YEAR_FIRST and _days_spanned(dates) <= _MOST_DAYS_PER_DATE * len(dates):
        return dates
    # Otherwise the winner must agree with the other readings. Year first is ignored if it lost.
    rivals = [readings[order] for order in readings if order not in (best_order, _YEAR_FIRST)]

    for rival in rivals:
        for label, day, rival_day in zip(labels, dates, rival, strict=True):
            if day != rival_day:
                confused_part = "month" if day.year == rival_day.year else "year"
                raise InputError(
                    f"does not tell the day from the {confused_part}: {label} could be {day} or "
                    f"{rival_day}. Write the dates with the whole year first, as in {day}."
                )
    return dates


def _read_date(plain_date: str, order: str) -> date | None:
    """Read a date such as "01/02/24" in an order such as "dmy"; None if that gives no date.

    A year of four digits, or a month's name, can overrule the order: "jan/02/24" is month first.
    """
    parts = plain_date.split("/")
    first, second, third = parts
    if len(first) == 4:
        order = _YEAR_FIRST
    elif first.isalpha():
        order = _MONTH_FIRST
    elif second.isalpha() and (order == _MONTH_FIRST or len(third) == 4):
        # The month is in the middle. Only "24/jan/02", with a short last part, can be year first.
        order = _DAY_FIRST

    year = parts[order.index("y")]
    month = parts[order.index("m")]
    day = parts[order.index("d")]
    if len(year) == 2:
        year = f"20{year}"
    if len(year) != 4 or len(month) > 3 or len(day) > 2:  # a month may be a name, such as "jan"
        return None
    return _parse_year_first(f"{year}-{month}-{day}")


@cache
def _parse_year_first(text: str) -> date | None:
    """The date in text such as "2024-01-02" or "2024-jan-2"; None if there is no such day.

    With the whole year first, dateutil neither tries another order nor fills in a part.
    """
    from dateutil.parser import parse  # a run without dates is spared this import

    try:
        return parse(text, yearfirst=True).date()
    except ValueError:
        return None


def _require_no_swapped_date(labels: list[str], dates: list[date]) -> None:
    """Refuse a run of consecutive days in which one date has its day and month swapped.

    A spreadsheet of another country turns round the dates that it can, and leaves the rest. `dates`
    are in the file's order, and `labels` names each of them for the message.
    """
    jumps = [
        (label, previous, day)
        for label, (previous, day) in zip(labels[1:], pairwise(dates), strict=True)
        if _days_spanned([previous, day]) != 1
    ]
    if len(jumps) >= len(dates) / 2:
        return  # the file is no run of consecutive days, so a jump shows nothing

    for label, previous, day in jumps:
        if day.day > 12:
            continue  # it could not be a month
        swapped = date(day.year, month=day.day, day=day.month)
        if _days_spanned([previous, swapped]) == 1:
            raise InputError(
                f"has {label}, which reads as {day} but stands where {swapped} belongs. "
                "Its day and month seem swapped. Write all the dates in one way."
            )


def _require_no_stray_year(labels: list[str], dates: list[date]) -> None:
    """Refuse a daily history in which one date is years from the rest, as 2042 for 2024 would be.

    A slip in a year makes that date the first or the last of all, so only those two are checked.
    `labels` names each date for the message.
    """
    if len(dates) < _FEWEST_DATES_TO_JUDGE_A_STRAY:
        return  # too few to tell a typo from a gap
    ordered = sorted(dates)
    if _days_spanned(ordered[1:-1]) > _MOST_DAYS_PER_DATE * len(dates):
        return  # even without its ends, this is no daily history

    for end, neighbour in [(ordered[0], ordered[1]), (ordered[-1], ordered[-2])]:
        if _days_spanned([end, neighbour]) > _STRAY_DAYS:
            label = labels[dates.index(end)]
            raise InputError(f"has {label}, years from all its other dates. Mend it.")


def _days_spanned(dates: Sequence[date]) -> int:
    """The number of days from the earliest of these dates to the latest."""
    return (max(dates) - min(dates)).days
