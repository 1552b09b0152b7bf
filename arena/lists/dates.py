"""Dates as people spell them. Which number is the day is settled for a whole file at once."""

import re
from collections.abc import Sequence
from datetime import date
from functools import cache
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
_FOOTNOTE = r""" ?(?:\[\d+\]|[^\w\s,;|"'])++(?![^\s,;|"])"""
# What may not follow keeps the answer MARCH, beside a number and a date, from being a month.
_DATE = re.compile(
    rf"(?<![\w/.])[(\[*]{{0,3}}(?:{_WEEKDAY})?(?:{'|'.join(_SPELLINGS)})(?:{_TIME})?"
    rf"(?!\w|[-/.]\d)(?:{_FOOTNOTE})?",
    re.IGNORECASE,
)
_PLAIN = re.compile(r"(\d+|[a-z]{3})/(\d+|[a-z]{3})/\d+")
_ASCII = str.maketrans("\xa0\u202f\u2011\u2013", "  --")
_ORDERS = ("dmy", "mdy", "ymd")
_DAYS_A_ROW = 7  # at most, on average, in what can be called a daily history
_MANY, _LONELY_DAYS = 10, 1000

Place = str
"""Where in its file something stands, such as "line 3"."""


def with_plain_dates(text: str) -> str:
    """The text with each date as its three parts and two slashes, so that it stays in one cell."""
    return _DATE.sub(
        lambda found: "/".join(filter(None, found.groups())).lower(), text.translate(_ASCII)
    )


def is_plain_date(cell: str) -> bool:
    return bool(_PLAIN.fullmatch(cell))


def read_dates(cells: dict[Place, str]) -> list[date]:
    """These plain dates, all read in one order. Errors follow the file's name."""
    shown = [f"{text} in {place}" for place, text in cells.items()]
    tried = {order: [_read(text, order) for text in cells.values()] for order in _ORDERS}
    readings = {order: list(filter(None, each)) for order, each in tried.items() if all(each)}
    if not readings:
        for cell, day_first, month_first in zip(shown, tried["dmy"], tried["mdy"], strict=True):
            if not (day_first or month_first):
                raise InputError(f"has {cell}, which is no date. Mend it.")
        raise InputError(
            f"has the day first in {shown[tried['mdy'].index(None)]}, but the month first in "
            f"{shown[tried['dmy'].index(None)]}. Write all the dates in one way."
        )
    # Days taken for years would spread a daily history over decades.
    best = min(readings, key=lambda order: _span(readings[order]))
    dates = readings[best]
    if best != "ymd":
        readings.pop("ymd", None)
    elif _span(dates) <= _DAYS_A_ROW * len(dates):
        readings.clear()
    for rival in readings.values():
        for cell, one, other in zip(shown, dates, rival, strict=True):
            if one != other:
                doubt = "month" if one.year == other.year else "year"
                raise InputError(
                    f"does not tell the day from the {doubt}: {cell} could be {one} or {other}. "
                    f"Write the dates with the whole year first, as in {one}."
                )
    _require_no_slip(shown, dates)
    return dates


def _read(text: str, order: str) -> date | None:
    """The date in this order, or in the one that its spelling shows; None if there is none."""
    first, second, third = parts = text.split("/")
    if len(first) == 4:
        order = "ymd"
    elif first.isalpha():
        order = "mdy"
    elif second.isalpha() and (order == "mdy" or len(third) == 4):
        order = "dmy"
    year, month, day = (parts[order.index(part)] for part in "ymd")
    fits = len(year) in (2, 4) and len(month) < 4 and len(day) < 3
    return _parse(f"{('20' + year)[-4:]}-{month}-{day}") if fits else None


@cache
def _parse(text: str) -> date | None:
    """With the whole year first, dateutil neither tries another order nor fills in a part."""
    from dateutil.parser import parse  # a run without dates is spared this import

    try:
        return parse(text, yearfirst=True).date()
    except ValueError:
        return None


def _require_no_slip(shown: list[str], dates: list[date]) -> None:
    # A spreadsheet of another country turns round the dates that it can, and leaves the rest.
    breaks = [(row, pair) for row, pair in enumerate(pairwise(dates), 1) if _span(pair) != 1]
    for row, (before, day) in breaks if 2 * len(breaks) < len(dates) else ():
        if day.day <= 12 and _span([before, turned := date(day.year, day.day, day.month)]) == 1:
            raise InputError(
                f"has {shown[row]}, which reads as {day} but stands where {turned} belongs. "
                "Its day and month seem swapped. Write all the dates in one way."
            )
    # A slip in a year would make that day the first or the last of all.
    ordered = sorted(dates)
    if len(dates) >= _MANY and _span(ordered[1:-1]) <= _DAYS_A_ROW * len(dates):
        for end, neighbour in (ordered[:2], ordered[:-3:-1]):
            if _span([end, neighbour]) > _LONELY_DAYS:
                cell = shown[dates.index(end)]
                raise InputError(f"has {cell}, years from all its other dates. Mend it.")


def _span(dates: Sequence[date]) -> int:
    return (max(dates) - min(dates)).days
