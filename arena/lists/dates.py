"""Dates as people spell them. Which number is the day is settled for a whole file at once."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import date
from itertools import pairwise

from arena.errors import InputError

_MONTHS = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
_MONTH = rf"({_MONTHS})(?:r?uary|ch|il|e|y|ust|t|t?ember|ober)?\.?"
_DAY, _YEAR = r"(\d\d?)(?:st|nd|rd|th|\.)?", r"'?(\d{4}|\d\d)"
# In "1035 April 19, 2024" and "12 April 19, 2024", the first number is the puzzle's.
_SPELLINGS = (
    r"(\d{4}|\d\d?)[-/.年] ?(\d\d?)[-/.月] ?(\d{4}|\d\d?)[.日]?",
    r"(20\d\d)([01]\d)([0-3]\d)",
    rf"(\d{{4}})[-/ ]{_MONTH}[-/ ](\d\d?)(?!, \d{{4}})",
    rf"{_DAY}(?: of)?[-/ ]?{_MONTH},?[-/ ]?{_YEAR}(?!, \d{{4}})",
    rf"{_MONTH}[-/ ]{_DAY}(?:, ?|[-/ ]){_YEAR}",
)
_WEEKDAY = r"(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?\.?,? "
_TIME = r"(?:T|,? )\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?: ?[ap]m)?(?:Z| UTC| GMT)?(?: ?[+-]\d\d:?\d\d)?"
# What may not follow keeps the answer MARCH, beside a number and a date, from being a month.
_DATE = re.compile(
    rf"(?<![\w/.])(?:{_WEEKDAY})?(?:{'|'.join(_SPELLINGS)})(?:{_TIME})?(?!\w|[-/.]\d)",
    re.IGNORECASE,
)
_PLAIN = re.compile(r"(\d+|[a-z]{3})/(\d+|[a-z]{3})/\d+")
_MARKED = re.compile(rf"\W*+({_PLAIN.pattern})(?:\[\d+\]|\W)*+")
_ASCII = str.maketrans("\xa0\u202f\u2011\u2013", "  --")
_ORDERS = ("dmy", "mdy", "ymd")
_DAYS_A_ROW = 7  # at most, on average, in what can be called a daily history
_MANY, _LONELY_DAYS = 10, 1000

Place = str
"""Where in its file something stands, such as "line 3"."""


def with_plain_dates(text: str) -> str:
    """The text with each date as its three parts and two slashes, so that it stays in one cell."""
    if text.isalpha():
        return text
    return _DATE.sub(
        lambda found: "/".join(filter(None, found.groups())).lower(), text.translate(_ASCII)
    )


def is_plain_date(cell: str) -> bool:
    return bool(_PLAIN.fullmatch(cell))


def unmarked_date(cell: str) -> str | None:
    """The plain date in this cell, less any signs or footnote marks around it."""
    found = _MARKED.fullmatch(cell)
    return found[1] if found else None


def read_dates(cells: Sequence[tuple[Place, str]]) -> list[date]:
    """These plain dates, all read in one order. Errors follow the file's name."""
    readings = {}
    for order in ("ymd",) if all(text[:4].isdigit() for _, text in cells) else _ORDERS:
        with suppress(ValueError):
            readings[order] = [_read(text, order) for _, text in cells]
    if not readings:
        raise InputError(_why_unreadable(cells))
    # Days taken for years would spread a daily history over decades.
    dates = min(readings.values(), key=_span)
    if dates is readings.get("ymd"):
        rivals = [] if _span(dates) <= _DAYS_A_ROW * len(dates) else list(readings.values())
    else:
        rivals = [each for order, each in readings.items() if order != "ymd"]
    for rival in rivals:
        for (place, text), one, other in zip(cells, dates, rival, strict=True):
            if one != other:
                doubt = "month" if one.year == other.year else "year"
                raise InputError(
                    f"does not tell the day from the {doubt}: {text} in {place} could be {one} or "
                    f"{other}. Write the dates with the whole year first, as in {one}."
                )
    _require_no_swap(cells, dates)
    _require_no_stray(cells, dates)
    return dates


def _span(dates: Sequence[date]) -> int:
    return (max(dates) - min(dates)).days


def _require_no_swap(cells: Sequence[tuple[Place, str]], dates: list[date]) -> None:
    """A spreadsheet of another country turns round the dates that it can, and leaves the rest."""
    breaks = [(row, pair) for row, pair in enumerate(pairwise(dates), 1) if _span(pair) != 1]
    if 2 * len(breaks) >= len(dates):  # it is not kept day by day
        return
    for row, (before, day) in breaks:
        if day.day <= 12 and _span([before, turned := date(day.year, day.day, day.month)]) == 1:
            place, text = cells[row]
            raise InputError(
                f"has {text} in {place}, which reads as {day} but stands where {turned} belongs. "
                "Its day and month seem swapped. Write all the dates in one way."
            )


def _require_no_stray(cells: Sequence[tuple[Place, str]], dates: list[date]) -> None:
    """A slip in a year would make that day the first or the last of all."""
    ordered = sorted(dates)
    if len(dates) >= _MANY and _span(ordered[1:-1]) <= _DAYS_A_ROW * len(dates):
        for end, neighbour in (ordered[:2], ordered[:-3:-1]):
            if _span([end, neighbour]) > _LONELY_DAYS:
                place, text = cells[dates.index(end)]
                raise InputError(f"has {text} in {place}, years from all its other dates. Mend it.")


def _read(text: str, order: str) -> date:
    """Raises ValueError if it is no date in this order, or in the one that its spelling shows."""
    from dateutil.parser import parse  # a run without dates is spared this import

    first, second, third = parts = text.split("/")
    if len(first) == 4:
        order = "ymd"
    elif first.isalpha():
        order = "mdy"
    elif second.isalpha() and (order == "mdy" or len(third) == 4):
        order = "dmy"
    year, month, day = (parts[order.index(part)] for part in "ymd")
    if len(year) not in (2, 4) or len(month) > 3 or len(day) > 2:
        raise ValueError(text)
    # With the whole year first, dateutil neither tries another order nor fills in a part.
    return parse(f"{year if len(year) == 4 else '20' + year}-{month}-{day}", yearfirst=True).date()


def _why_unreadable(cells: Sequence[tuple[Place, str]]) -> str:
    misfits: dict[str, list[str]] = {"dmy": [], "mdy": []}
    for place, text in cells:
        cell = f"{text} in {place}"
        for order, found in misfits.items():
            try:
                _read(text, order)
            except ValueError:
                found.append(cell)
        if all(cell in found[-1:] for found in misfits.values()):
            return f"has {cell}, which is no date. Mend it."
    return (
        f"has the day first in {misfits['mdy'][0]}, but the month first in {misfits['dmy'][0]}. "
        "Write all the dates in one way."
    )
