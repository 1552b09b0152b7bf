"""The site plugin for the New York Times.

The site's class names end in hashes that change, so the selectors go by roles and labels.
"""

import datetime
import re
from contextlib import suppress

import arena
from arena.days.day_names import DATE_OF_PUZZLE_ZERO
from arena.live.controls import press_escape_on
from arena.live.sites.daily import COLOUR_OF_STATE, today_in_browser

# The game itself.
_GAME = "#wordle-app-game"
_FIRST_ROW = f'{_GAME} [aria-label="Row 1"]'
_DISABLED_GAME = '[data-testid="game-wrapper"][inert]'
_SETTINGS_BUTTON = '#settings-button, [data-testid="settings-button"]'
_HARD_MODE_SWITCH = 'button[role="switch"][aria-label="Hard Mode"]'
_ERROR_SCREEN = '[class^="Error-module_errorContainer"]'

# The notices about cookies and terms.
_COOKIE_NOTICE = "#fides-overlay"
_REJECT_COOKIES_BUTTON = ".fides-reject-all-button"
_ACCEPT_TERMS_BUTTON = "button.purr-blocker-card__button"
# Any notice may have a button that reads "Continue", so a label alone counts only on a page that
# shows nothing to agree to.
_PAGE_WITHOUT_NOTICE = 'body:not(:has(:text-matches("terms|agree|accept|consent", "i"):visible))'

# The landing page, whose button depends on how far today's game has got.
_LABELLED_AS_LANDING = (
    f"button:not({_ACCEPT_TERMS_BUTTON})"
    ':text-matches("^(Play|Continue|See Stats|Admire Puzzle)$", "i")'
)
_LANDING_BUTTON = ", ".join(
    [
        'button[data-testid="Play"]',
        'button[data-testid="Continue"]',
        f"{_PAGE_WITHOUT_NOTICE} {_LABELLED_AS_LANDING}",
        f'[class*="Welcome-module"] {_LABELLED_AS_LANDING}',
    ]
)

# The advertisement before the game.
_ADVERTISEMENT = ':is(dialog, [role="dialog"])[aria-label="Advertisement"]'
_CONTINUE_TO_WORDLE = ':is(button, a):has-text("Continue to Wordle")'
_LEAVE_ADVERTISEMENT_BUTTON = (
    f"{_ADVERTISEMENT} {_CONTINUE_TO_WORDLE}, {_PAGE_WITHOUT_NOTICE} {_CONTINUE_TO_WORDLE}"
)

# Any dialog but those above, which each have a proper way past them.
_OTHER_DIALOG = (
    ':is(dialog[open], [role="dialog"], [data-testid="modal-overlay"])'
    f":not({_ADVERTISEMENT}, {_COOKIE_NOTICE}, {_COOKIE_NOTICE} *, :has({_ACCEPT_TERMS_BUTTON}))"
)
_OVERLAY_BUTTONS = (_REJECT_COOKIES_BUTTON, _LEAVE_ADVERTISEMENT_BUTTON)
_ANY_OVERLAY = ", ".join([*_OVERLAY_BUTTONS, _OTHER_DIALOG, _ADVERTISEMENT, _DISABLED_GAME])

# The date in the path of a puzzle from the archive, as in /games/wordle/2022-06-18
_ARCHIVE_DATE = re.compile(r"/wordle/(\d{4}-\d\d-\d\d)\b")

_READ_BOARD = """
/** Return the fields of a Sight, where `colours` has the colour for each state of a tile. */
(colours) => {
    /** Return the elements within `root` that match a selector, as an array. */
    function findAll(root, selector) {
        return [...root.querySelectorAll(selector)];
    }

    /** Read one tile's letter and colour. Each is "" until the tile has one. */
    function readTile(tile) {
        return [tile.textContent, colours[tile.dataset.state] ?? ""];
    }

    // The help dialog has example tiles too, so only the rows of the game are read.
    const allRows = findAll(document, '#wordle-app-game [role="group"][aria-label^="Row "]');
    const gameRows = allRows.filter((row) => !row.closest("dialog"));
    const tilesByRow = gameRows.map((row) => findAll(row, '[data-testid="tile"]'));
    const toasters = findAll(document, '[id^="ToastContainer-module_gameToaster"]');
    return {
        rows: tilesByRow.map((tiles) => tiles.map(readTile)),
        busy: tilesByRow.flat().some((tile) => tile.dataset.animation?.startsWith("flip")),
        message: toasters.map((toaster) => toaster.innerText).join(" "),
    };
}
"""


class NewYorkTimes(arena.Site):
    """Today's puzzle at the Times, or one from its archive."""

    url = "https://www.nytimes.com/games/wordle/index.html"
    # Any of several screens may come before the game, so each of them marks the site.
    marker = ", ".join(
        [
            _GAME,
            _COOKIE_NOTICE,
            _LANDING_BUTTON,
            _ADVERTISEMENT,
            _ACCEPT_TERMS_BUTTON,
            _ERROR_SCREEN,
            *_OVERLAY_BUTTONS,
        ]
    )
    overlays = _OVERLAY_BUTTONS
    terms = _ACCEPT_TERMS_BUTTON
    failure = _ERROR_SCREEN
    field = "body"

    def look(self) -> arena.Sight:
        """Read the Times's board now: its tiles, whether any is turning, and any pop-up message."""
        return arena.Sight(**self.page.evaluate(_READ_BOARD, COLOUR_OF_STATE))

    def clear(self) -> bool:
        """Take a step past a notice, a dialog or the landing page that hides the Times's board.

        Return True while the board is hidden, even if there was nothing to click yet. arena calls
        this until it returns False.
        """
        if not self.shows(_ANY_OVERLAY) and self.shows(_FIRST_ROW):  # the board is in plain view
            return False

        super().clear()  # rejects cookies, or leaves the advertisement
        if self.shows(_OTHER_DIALOG):  # such as the help or the settings
            was_closed = self.click(f'{_OTHER_DIALOG} button[aria-label="Close"]')
            if not was_closed:
                press_escape_on(self.page, _OTHER_DIALOG)
        elif not self.shows(_FIRST_ROW):  # no board yet, so this may be the landing page
            self.click(_LANDING_BUTTON)
        return True

    def hard_mode(self, switch_on: bool) -> bool:
        """Open the settings, switch hard mode on if asked to, and return whether it is on.

        The settings are left open, for `clear` to close like any other dialog.
        """
        if not self.shows(_SETTINGS_BUTTON):
            return False
        self.click(_SETTINGS_BUTTON)

        switch = self.page.locator(_HARD_MODE_SWITCH)
        if switch_on and switch.get_attribute("aria-checked") != "true":
            self.click(_HARD_MODE_SWITCH)
        return switch.get_attribute("aria-checked") == "true"

    def date(self) -> datetime.date:
        """Return the puzzle's date: the one in an archive page's address, or else today's."""
        address, _, _query = self.page.url.partition("?")
        if match := _ARCHIVE_DATE.search(address):
            with suppress(ValueError):  # the digits may be no real date
                return datetime.date.fromisoformat(match[1])
        return today_in_browser(self.page)

    def title(self) -> str:
        """Return the start of the Times's share text, such as "Wordle 1,024"."""
        puzzle_number = (self.date() - DATE_OF_PUZZLE_ZERO).days
        return f"Wordle {puzzle_number:,}"


@arena.hookimpl
def arena_sites() -> dict[str, type[arena.Site]]:
    """The plugin hook: offer arena this site, under the name that `--site` takes."""
    return {"nyt": NewYorkTimes}
