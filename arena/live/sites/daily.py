"""What the Times's game kept from the original: the states of tiles, and a puzzle each day."""

from __future__ import annotations

import datetime
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from playwright.sync_api import Page

COLOUR_OF_STATE = {"correct": "G", "present": "Y", "absent": "B"}

_READ_DATE = """
/** Return today's year, month and day. JavaScript counts months from 0. */
() => {
    const now = new Date();
    return [now.getFullYear(), now.getMonth() + 1, now.getDate()];
}
"""


def today_in_browser(page: Page) -> datetime.date:
    """Return the date by the browser's clock and time zone, by which the game picks its puzzle."""
    year, month, day = page.evaluate(_READ_DATE)
    return datetime.date(year, month, day)
