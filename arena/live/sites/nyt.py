"""The New York Times. Its class names end in changing hashes, so this goes by roles and labels."""

import datetime
import re
from contextlib import suppress

import arena
from arena.live.controls import escape
from arena.live.sites.daily import COLOURS, puzzle_number, today

_ADVERTISEMENT = ':is(dialog, [role="dialog"])[aria-label="Advertisement"]'
_TERMS = "button.purr-blocker-card__button"
# Any dialog but those that have a proper way past them.
_DIALOG = (
    ':is(dialog[open], [role="dialog"], [data-testid="modal-overlay"])'
    f":not({_ADVERTISEMENT}, #fides-overlay, #fides-overlay *, :has({_TERMS}))"
)
# Any notice may have a button that reads "Continue", so a label alone counts only on a page that
# shows nothing to agree to.
_NO_NOTICE = 'body:not(:has(:text-matches("terms|agree|accept|consent", "i"):visible))'
_LABELLED = f'button:not({_TERMS}):text-matches("^(Play|Continue|See Stats|Admire Puzzle)$", "i")'
_LANDING = (
    f'button[data-testid="Play"], button[data-testid="Continue"], {_NO_NOTICE} {_LABELLED}, '
    f'[class*="Welcome-module"] {_LABELLED}'
)
_ONWARD = ':is(button, a):has-text("Continue to Wordle")'
_BUTTONS = (".fides-reject-all-button", f"{_ADVERTISEMENT} {_ONWARD}, {_NO_NOTICE} {_ONWARD}")
_ANY_COVER = ", ".join([*_BUTTONS, _DIALOG, _ADVERTISEMENT, '[data-testid="game-wrapper"][inert]'])
_FIRST_ROW = '#wordle-app-game [aria-label="Row 1"]'
_SETTINGS = '#settings-button, [data-testid="settings-button"]'
_HARD_MODE = 'button[role="switch"][aria-label="Hard Mode"]'

# The help dialog has example tiles too, so only the rows of the game are read.
_LOOK = """() => {
    const all = (root, selector) => [...root.querySelectorAll(selector)];
    const rows = all(document, '#wordle-app-game [role="group"][aria-label^="Row "]')
        .filter(row => !row.closest('dialog'))
        .map(row => all(row, '[data-testid="tile"]'));
    return [
        rows.map(row => row.map(tile => [tile.textContent, tile.dataset.state])),
        rows.flat().some(tile => tile.dataset.animation?.startsWith("flip")),
        all(document, '[id^="ToastContainer-module_gameToaster"]').map(t => t.innerText).join(" "),
    ];
}"""


class NewYorkTimes(arena.Site):
    url = "https://www.nytimes.com/games/wordle/index.html"
    failure = '[class^="Error-module_errorContainer"]'
    terms = _TERMS
    overlays = _BUTTONS
    field = "body"
    marker = ", ".join(
        ["#wordle-app-game", "#fides-overlay", _LANDING, _ADVERTISEMENT, terms, failure, *overlays]
    )

    def look(self) -> arena.Sight:
        rows, busy, message = self.page.evaluate(_LOOK)
        tiles = [[(letter, COLOURS.get(state, "")) for letter, state in row] for row in rows]
        return arena.Sight(tiles, busy, message)

    def clear(self) -> bool:
        if not self.shows(_ANY_COVER) and self.shows(_FIRST_ROW):
            return False
        super().clear()
        if self.shows(_DIALOG):
            if not self.click(f'{_DIALOG} button[aria-label="Close"]'):
                escape(self.page, _DIALOG)
        elif not self.shows(_FIRST_ROW):
            self.click(_LANDING)
        return True

    def hard_mode(self, switch_on: bool) -> bool:
        if not self.shows(_SETTINGS):
            return False
        self.click(_SETTINGS)
        switch = self.page.locator(_HARD_MODE)
        if switch_on and switch.get_attribute("aria-checked") != "true":
            self.click(_HARD_MODE)
        return switch.get_attribute("aria-checked") == "true"  # `clear` closes the dialog

    def date(self) -> datetime.date:
        if archived := re.search(r"/wordle/(\d{4}-\d\d-\d\d)\b", self.page.url.partition("?")[0]):
            with suppress(ValueError):
                return datetime.date.fromisoformat(archived[1])
        return today(self.page)

    def title(self) -> str:
        return f"Wordle {puzzle_number(self.date()):,}"


@arena.hookimpl
def arena_sites() -> dict[str, type[arena.Site]]:
    return {"nyt": NewYorkTimes}
