"""The practice page as a site: reading it, and leaving it open when its game is over."""

import logging
from contextlib import suppress

from playwright.sync_api import Error, Page

from arena.live.site import Sight, Site

log = logging.getLogger(__name__)

_READING_SECONDS = 8
_LOOK = """() => [
    [...document.querySelectorAll("#practice .row")].map(row =>
        [...row.children].map(tile => [tile.dataset.letter ?? "", tile.dataset.colour ?? ""])),
    document.querySelector("#practice").ariaBusy === "true",
    document.querySelector("#message").textContent,
]"""


class Practice(Site):
    """The site plugin that reads arena's own practice page."""

    url = "http://127.0.0.1/"
    marker = "#practice[data-ready]"

    def look(self) -> Sight:
        return Sight(*self.page.evaluate(_LOOK))

    def hard_mode(self, switch_on: bool) -> bool:
        return self.shows("#mode")

    def strict_mode(self, switch_on: bool) -> bool:
        return self.shows("#mode.strict")

    def title(self) -> str:
        return "arena practice"


def leave_open(page: Page) -> None:
    """Give time to read the end. A person who starts a game then keeps the window."""
    with suppress(Error):  # the time is up, or the window was closed
        page.evaluate("seconds => announceClosing(seconds)", _READING_SECONDS)
        page.wait_for_url(
            lambda url: "game=" in url, wait_until="commit", timeout=1000 * _READING_SECONDS
        )
        log.info("It is your turn. Close the window when you have had enough.")
        page.wait_for_event("close", timeout=0)
