"""The site plugin for the original game, which many mirrors still serve.

Its rows and tiles are custom elements, each with a shadow DOM of its own.
"""

import datetime

import arena
from arena.live.sites.daily import COLOUR_OF_STATE, today_in_browser

_SETTINGS_BUTTON = "#settings-button, #settings"  # early versions of the game have the second
_HARD_MODE_SWITCH = "game-switch#hard-mode"
_PUZZLE_NUMBER = "#puzzle-number"  # at the foot of the settings, as in "#364"

_READ_TILES = """
/** Return the tiles of each row as [letter, colour], and whether any tile is still moving. */
(rows, colours) => {
    /** Read one tile's letter and colour. Each is "" until the tile has one. */
    function readTile(tile) {
        const letter = tile.getAttribute("letter") ?? "";
        const colour = colours[tile.getAttribute("evaluation")] ?? "";
        return [letter, colour];
    }

    /** Whether a tile has yet to come to rest. */
    function isMoving(tile) {
        const { state, animation = "" } = tile.shadowRoot.querySelector(".tile").dataset;
        // A letter's little pop counts too: if Enter comes before it ends, the tile may never turn.
        if (animation.startsWith("pop") || animation.startsWith("flip")) return true;

        // The evaluation is set at once, but the inner state follows only when the site is ready.
        const evaluation = tile.getAttribute("evaluation");
        return Boolean(evaluation) && state !== evaluation;
    }

    const tilesByRow = rows.map((row) => [...row.shadowRoot.querySelectorAll("game-tile")]);
    return {
        rows: tilesByRow.map((tiles) => tiles.map(readTile)),
        busy: tilesByRow.flat().some(isMoving),
    };
}
"""

_READ_TOASTS = """
/** Return the text of the site's pop-up messages. */
(toasts) => toasts.map((toast) => toast.getAttribute("text")).join(" ")
"""


class Original(arena.Site):
    """The game as it was before the Times bought it."""

    url = "https://powerlanguage-wordle.github.io/"
    marker = "game-app"
    overlays = ("game-modal[open] .close-icon", 'game-page[open] game-icon[icon="close"]')
    field = "body"

    # A mirror may count its puzzles from any day, so only the page can give the number.
    _puzzle_number = ""

    def look(self) -> arena.Sight:
        """Read the original game's board: its tiles, whether any is moving, and any pop-up text."""
        rows = self.page.locator("game-app #board game-row")
        board = rows.evaluate_all(_READ_TILES, COLOUR_OF_STATE)
        message = self.page.locator("#game-toaster game-toast").evaluate_all(_READ_TOASTS)
        return arena.Sight(board["rows"], board["busy"], message)

    def hard_mode(self, switch_on: bool) -> bool:
        """Open the settings, switch hard mode on if asked to, and return whether it is on.

        The puzzle's number is noted too, as only the settings show it. They are left open, for
        `clear` to close like any other dialog.
        """
        if self.shows(_SETTINGS_BUTTON):
            self.click(_SETTINGS_BUTTON)
        elif not self.shows(_HARD_MODE_SWITCH):  # the settings are not open, and cannot be opened
            return False

        if self.shows(_PUZZLE_NUMBER):
            self._puzzle_number = self.page.inner_text(_PUZZLE_NUMBER).removeprefix("#")

        switch = self.page.locator(_HARD_MODE_SWITCH)
        if switch_on and switch.get_attribute("checked") is None:
            self.click(_HARD_MODE_SWITCH)
        return switch.get_attribute("checked") is not None

    def date(self) -> datetime.date:
        """Return the puzzle's date, which on this site is always the browser's today."""
        return today_in_browser(self.page)

    def title(self) -> str:
        """Return the start of the share text: "Wordle 364", or "Wordle" if no number was shown."""
        return f"Wordle {self._puzzle_number}".strip()


@arena.hookimpl
def arena_sites() -> dict[str, type[arena.Site]]:
    """The plugin hook: offer arena this site, under the name that `--site` takes."""
    return {"original": Original}
