"""What a site plugin provides. docs/sites.md shows how to write one."""

from __future__ import annotations

import datetime
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar

from arena.live import controls

if TYPE_CHECKING:
    from playwright.sync_api import Page


@dataclass(frozen=True)
class Sight:
    """What a site's board shows at one instant."""

    rows: Sequence[Sequence[tuple[str, str]]]
    """Every row's tiles, as (letter, colour). A letter is "" until typed; a colour is "G", "Y" or
    "B", or "" until shown."""
    busy: bool = False
    """Tiles are turning over, so keys would be dropped."""
    message: str = ""
    """What the site is saying, such as "Not in word list"."""


class Site(ABC):
    """How to read one web site. arena does the waiting, the typing and the reading back."""

    url: ClassVar[str]
    """The address that arena opens, unless the user gives another."""
    marker: ClassVar[str]
    """A selector that matches this site's page, and no other site's."""
    overlays: ClassVar[Sequence[str]] = ()
    """Selectors of buttons that get past whatever covers the board."""
    terms: ClassVar[str | None] = None
    """The selector of a button that accepts terms. It is clicked only with the user's consent."""
    failure: ClassVar[str | None] = None
    """The selector of the site's error screen."""
    field: ClassVar[str | None] = None
    """The CSS selector of what the game is typed into: "body", a text field or an iframe."""

    def __init__(self, page: Page) -> None:
        """Make the reader of one site. `page` is the browser's page on which that site is open."""
        self.page = page

    @abstractmethod
    def look(self) -> Sight:
        """Read the board now, without waiting. A board that is not there yet has no rows."""

    def clear(self) -> bool:
        """Take one step past whatever covers the board. Return False if nothing covers it.

        By default, this clicks the first of the `overlays` buttons that can be clicked. arena calls
        it again and again, until nothing covers the board.
        """
        visible_buttons = [button for button in self.overlays if self.shows(button)]
        for button in visible_buttons:
            if self.click(button):
                break
        return bool(visible_buttons)

    def hard_mode(self, switch_on: bool) -> bool:
        """Whether the site is in hard mode, after trying to switch it on if `switch_on` is true.

        The default is for a site that has no hard mode.
        """
        return False

    def strict_mode(self, switch_on: bool) -> bool:
        """Whether the site is in strict mode, after trying to switch it on if `switch_on` is true.

        In strict mode every guess must fit all the clues. arena asks only once hard mode is on. The
        default is for a site that has no strict mode.
        """
        return False

    def date(self) -> datetime.date | None:
        """The date of the puzzle on the page, on a daily site.

        The default, None, is for any other site. Strategies are then told no earlier answers.
        """
        return None

    def title(self) -> str:
        """How the text in which people share their game begins, such as "Wordle 1,024"."""
        return "Wordle"

    def shows(self, selector: str) -> bool:
        """Whether any element that matches the selector is visible on the page."""
        return self.page.locator(selector).locator("visible=true").count() > 0

    def click(self, selector: str) -> bool:
        """Click the selector's first match that is enabled and uncovered; False if none is now."""
        return controls.click(self.page, selector)
