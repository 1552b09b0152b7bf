"""What the New York Times game kept from the original."""

from __future__ import annotations

import datetime
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from playwright.sync_api import Page

COLOURS = {"correct": "G", "present": "Y", "absent": "B"}
_FIRST_PUZZLE = datetime.date(2021, 6, 19)
_TODAY = "() => (now => [now.getFullYear(), now.getMonth() + 1, now.getDate()])(new Date())"


def today(page: Page) -> datetime.date:
    """The date by the browser's clock and time zone, by which the game picks its puzzle."""
    return datetime.date(*page.evaluate(_TODAY))


def puzzle_number(day: datetime.date) -> int:
    return (day - _FIRST_PUZZLE).days
