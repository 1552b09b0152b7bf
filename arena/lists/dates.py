"""Finding dates in text, however people spell them, and giving each a plain spelling.

A plain date is three parts between slashes, in the order in which they were written: "Friday,
January 12th, 2024" becomes "jan/12/2024". It has no space or comma, so it stays in one cell when
its line is split. Which part is the day is settled later, by days/date_order.py.
"""

import re

# In the next three patterns, the group is what the plain spelling keeps.
# "Jan", "Jan." or "January": the first three letters, and the rest of any month's name.
_MONTH = (
    r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
    r"(?:r?uary|ch|il|e|y|ust|t|t?ember|ober)?\.?"
)
_DAY = r"(\d\d?)(?:st|nd|rd|th|\.)?"  # "2", "02", "2nd" or "2."
_YEAR = r"'?(\d{4}|\d\d)"  # "2024", "24" or "'24"
# In "1035 April 19, 2024" and "12 April 19, 2024", the first number is the puzzle's.
_NO_YEAR_FOLLOWS = r"(?!, \d{4})"

_SPELLINGS = (
    # "2024-01-12", "12.1.24", "1/12/2024" or "2024年1月12日"
    r"(\d{4}|\d\d?)[-/.年] ?(\d\d?)[-/.月] ?(\d{4}|\d\d?)[.日]?",
    # "20240112"
    r"(20\d\d)([01]\d)([0-3]\d)",
    # "2024-Jan-12"
    rf"(\d{{4}})[-/ ]{_MONTH}[-/ ](\d\d?){_NO_YEAR_FOLLOWS}",
    # "12 January 2024", "12th of Jan, 2024" or "12-Jan-24"
    rf"{_DAY}(?: of)?[-/ ]?{_MONTH},?[-/ ]?{_YEAR}{_NO_YEAR_FOLLOWS}",
    # "January 12, 2024" or "Jan-12-24"
    rf"{_MONTH}[-/ ]{_DAY}(?:, ?|[-/ ]){_YEAR}",
)

# What may stand around a date, and is dropped with it.
_OPENING_SIGNS = r"[(\[*]{0,3}"  # "(", "[", or Markdown's "**"
WEEKDAY = r"(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?\.?"  # "Fri", "Friday"
# "T09:30:00Z", ", 9:30 pm" or " 00:00:00 GMT+0100"
_TIME = r"(?:T|,? )\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?: ?[ap]m)?(?:Z| UTC| GMT)?(?: ?[+-]\d\d:?\d\d)?"
# A footnote or closing signs, up to the end of the cell: "[2]", "†", " *" or "):"
_CLOSING_SIGNS = r""" ?(?:\[\d+\]|[^\w\s,;|"'])++(?![^\s,;|"])"""

# A date does not begin or end inside a word or a number. So in "MARCH 12 01/13/24", which has an
# answer, a puzzle's number and a date, "MARCH 12 01" is not taken for one.
_START_OF_DATE = r"(?<![\w/.])"
_END_OF_DATE = r"(?!\w|[-/.]\d)"

# A whole date in any spelling. Exactly three of its groups take part in a match.
_DATE = re.compile(
    f"{_START_OF_DATE}{_OPENING_SIGNS}(?:{WEEKDAY},? )?"
    f"(?:{'|'.join(_SPELLINGS)})"
    f"(?:{_TIME})?{_END_OF_DATE}(?:{_CLOSING_SIGNS})?",
    re.IGNORECASE,
)
# "2024/01/12", "12/jan/24" or "jan/12/2024"
_PLAIN_DATE = re.compile(r"(\d+|[a-z]{3})/(\d+|[a-z]{3})/\d+")
# Two kinds of no-break space become a space; a no-break hyphen and an en dash become a hyphen.
_TO_ASCII_PUNCTUATION = str.maketrans("\xa0\u202f\u2011\u2013", "  --")


def with_plain_dates(text: str) -> str:
    """The text with each date respelt as three parts between slashes, in the order written.

    A date then has no space or comma, so it stays in one cell when its line is split.

    >>> with_plain_dates("CRANE (January 12, 2024)")
    'CRANE jan/12/2024'
    """
    return _DATE.sub(_plain_spelling, text.translate(_TO_ASCII_PUNCTUATION))


def _plain_spelling(date_match: re.Match[str]) -> str:
    """The day, month and year of a matched date, in the order written, as in "jan/12/2024".

    The pattern has groups for many spellings, and only the three of this one have matched.
    """
    parts = [group for group in date_match.groups() if group]
    return "/".join(parts).lower()


def is_plain_date(cell: str) -> bool:
    """Whether a cell is a date as `with_plain_dates` spells it, such as "jan/12/2024"."""
    return bool(_PLAIN_DATE.fullmatch(cell))


def count_plain_dates(text: str) -> int:
    """How many different dates a text holds, as `with_plain_dates` spells them."""
    return len({found[0] for found in _PLAIN_DATE.finditer(text)})
