"""Dates as people spell them. Which number is the day is settled for a whole file at once."""

import re
from collections.abc import Sequence
from datetime import date

from arena.errors import InputError

_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_MONTH = rf"({'|'.join(_MONTHS)})(?:r?uary|ch|il|e|y|ust|t|t?ember|ober)?\.?"
_DAY, _YEAR = r"(\d\d?)(?:st|nd|rd|th|\.)?", r"'?(\d{4}|\d\d)"
_SPELLINGS = (
    r"(\d{4}|\d\d?)[-/.年] ?(\d\d?)[-/.月] ?(\d{4}|\d\d?)[.日]?",
    r"(20\d\d)([01]\d)([0-3]\d)",
    rf"(\d{{4}})[-/ ]{_MONTH}[-/ ](\d\d?)",
    rf"{_DAY}(?: of)?[-/ ]?{_MONTH},?[-/ ]?{_YEAR}",
    rf"{_MONTH}[-/ ]{_DAY}(?:, ?|[-/ ]){_YEAR}",
)
_WEEKDAY = r"(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?\.?,? "
_TIME = r"(?:T|,? )\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?: ?[ap]m)?(?:Z| ?[+-]\d\d:?\d\d| UTC| GMT)?"
# What may not follow keeps the answer MARCH, beside a number and a date, from being a month.
_DATE = re.compile(
    rf"(?<![\w/.])(?:{_WEEKDAY})?(?:{'|'.join(_SPELLINGS)})(?:{_TIME})?(?!\w|[-/.]\d)",
    re.IGNORECASE,
)
_PLAIN = re.compile(r"(\d+|[a-z]{3})/(\d+|[a-z]{3})/\d+")

Place = str
"""Where in its file something stands, such as "line 3"."""


def with_plain_dates(text: str) -> str:
    """The text with each date as its three parts and two slashes, so that it stays in one cell."""
    spaced = re.sub("[\xa0\u202f]", " ", text)
    return _DATE.sub(lambda found: "/".join(filter(None, found.groups())).lower(), spaced)


def is_plain_date(cell: str) -> bool:
    return bool(_PLAIN.fullmatch(cell))


def read_dates(cells: Sequence[tuple[Place, str]]) -> list[date]:
    """These plain dates, all read in one order. Errors follow the file's name."""
    tried = {order: [_read(text, order) for _, text in cells] for order in ("dmy", "mdy", "ymd")}
    readings = {order: [*filter(None, dates)] for order, dates in tried.items() if all(dates)}
    if not readings:
        raise InputError(_why_unreadable(cells, tried))
    # Days taken for years would spread a daily history over decades.
    closest = min(readings.values(), key=lambda dates: max(dates) - min(dates))
    if "dmy" in readings and "mdy" in readings and closest in (readings["dmy"], readings["mdy"]):
        for (place, text), one, other in zip(cells, readings["dmy"], readings["mdy"], strict=True):
            if one != other:
                raise InputError(
                    f"does not tell the day from the month: {text} in {place} could be {one} or "
                    f"{other}. Write the dates with the year first, as in {one}."
                )
    return closest


def _read(text: str, order: str) -> date | None:
    first, second, third = parts = text.split("/")
    if len(first) == 4:
        order = "ymd"
    elif first.isalpha():
        order = "mdy"
    elif second.isalpha() and (order == "mdy" or len(third) == 4):
        order = "dmy"
    year, month, day = (parts[order.index(part)] for part in "ymd")
    try:
        return date(
            int(year) + 2000 * (len(year) == 2),
            _MONTHS.index(month) + 1 if month.isalpha() else int(month),
            int(day),
        )
    except ValueError:
        return None


def _why_unreadable(cells: Sequence[tuple[Place, str]], tried: dict[str, list[date | None]]) -> str:
    day_first, month_first = (
        "{1} in {0}".format(*cells[tried[order].index(None)]) for order in ("mdy", "dmy")
    )
    for (place, text), *dates in zip(cells, tried["dmy"], tried["mdy"], strict=True):
        if not any(dates):
            return f"has {text} in {place}, which is no date. Mend it."
    return (
        f"has the day first in {day_first}, but the month first in {month_first}. "
        "Write all the dates in one way."
    )
