"""The ways to name a day: by its date, by the Times's puzzle number, or as today or yesterday.

The options `date` and `days` both read their days with `checked_day`.
"""

import re
from datetime import date, datetime, timedelta

from arena.errors import InputError
from arena.wording import option

DATE_OF_PUZZLE_ZERO = date(2021, 6, 19)
"""The day of the first Wordle. A puzzle's number is how many days later it came."""

_DAYS_AGO = {"today": 0, "yesterday": 1}

# A puzzle's number as people copy it: "1921", "#1921", "No. 1,921" or "Wordle 1,921". The share
# text groups the digits by the player's locale, so also "1.921" and "1 921". The group is the
# number. It has at most five digits, so that the date 20240131 is not taken for one.
_PUZZLE_NUMBER = re.compile(
    r"""
    (?: wordle \s* )?
    (?: (?: \# | no\.? ) \s* )?
    ( \d{1,5} | \d{1,2} [,.'’\s] \d{3} )
    """,
    re.VERBOSE | re.IGNORECASE,
)


def checked_day(value: object, option_name: str) -> date:
    """The day that an option's value names, or an InputError that names the option.

    >>> checked_day("#1,921", "date")
    datetime.date(2026, 9, 22)
    """
    text = str(value).strip().lower()
    if text in _DAYS_AGO:
        return date.today() - timedelta(days=_DAYS_AGO[text])

    if number := _PUZZLE_NUMBER.fullmatch(text):
        digits = re.sub(r"\D", "", number[1])
        return DATE_OF_PUZZLE_ZERO + timedelta(days=int(digits))

    day = as_date(value)
    if day is None:
        raise InputError(
            f'"{value}" in {option(option_name)} is no day. Give a date with the year first, as in '
            "2024-01-31, a puzzle's number, as in 956, or today or yesterday."
        )
    return day


def as_date(value: object) -> date | None:
    """The date in a date, a datetime, or text such as "2024-01-31". None for anything else."""
    if isinstance(value, datetime):
        return value.date()
    if isinstance(value, date):
        return value
    try:
        return datetime.strptime(str(value).strip(), "%Y-%m-%d").date()
    except ValueError:
        return None
