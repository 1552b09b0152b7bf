"""What a leaderboard of real days (`--days`) says about those days. Its chart is in trend.py."""

from typing import TypedDict

from arena.days.days import Days


class DaysJson(TypedDict):
    """The `days` among the rules in a board's JSON. The dates are ISO dates."""

    count: int
    first: str
    last: str


def days_as_json(days: Days) -> DaysJson:
    """A challenge's real days for a board's JSON: how many, and the first and last ISO date."""
    return DaysJson(count=len(days.answers), first=days.first, last=days.last)


def days_in_title(days: Days) -> str:
    """The end of a board's title: `real days 2030-01-01 to 2030-12-31`."""
    return f"real days {days.first} to {days.last}"


def footnote_on_days(days: Days) -> str:
    """A board's footnote on what strategies, and their authors, could know of the answers.

    It quotes the digest of the answers before the first day, so that boards can be compared.
    """
    return (
        "Each day, strategies were told the answers of the days before. Authors may have seen them "
        f"all. The answers before the first day have the digest {days.past_digest}."
    )
