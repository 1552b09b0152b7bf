"""The original game, which many mirrors still serve. It is built of shadow DOM."""

import datetime

import arena
from arena.live.sites.daily import COLOURS, puzzle_number, today

# A tile's `evaluation` is set at once, but its inner `.tile` shows when the site is ready again.
# A letter's little pop counts too: if Enter comes before it ends, that tile may never turn over.
_LOOK = """rows => rows.map(row => [...row.shadowRoot.querySelectorAll("game-tile")].map(tile => {
    const {state, animation} = tile.shadowRoot.querySelector(".tile").dataset;
    const evaluation = tile.getAttribute("evaluation");
    const moving = /^(pop|flip)/.test(animation) || Boolean(evaluation && state !== evaluation);
    return [tile.getAttribute("letter") ?? "", evaluation, moving];
}))"""
_HARD_MODE = "game-switch#hard-mode"
_TOASTS = "toasts => toasts.map(toast => toast.getAttribute('text')).join(' ')"


class Original(arena.Site):
    url = "https://powerlanguage-wordle.github.io/"
    marker = "game-app"
    overlays = ("game-modal[open] .close-icon", 'game-page[open] game-icon[icon="close"]')
    field = "body"

    def look(self) -> arena.Sight:
        rows = self.page.locator("game-app #board game-row").evaluate_all(_LOOK)
        return arena.Sight(
            rows=[[(letter, COLOURS.get(state, "")) for letter, state, _ in row] for row in rows],
            busy=any(moving for row in rows for _, _, moving in row),
            message=self.page.locator("#game-toaster game-toast").evaluate_all(_TOASTS),
        )

    def hard_mode(self, switch_on: bool) -> bool:
        if self.shows("#settings-button"):
            self.click("#settings-button")
        elif not self.shows(_HARD_MODE):
            return False
        switch = self.page.locator(_HARD_MODE)
        if switch_on and switch.get_attribute("checked") is None:
            self.click(_HARD_MODE)
        return switch.get_attribute("checked") is not None

    def date(self) -> datetime.date:
        return today(self.page)

    def title(self) -> str:
        return f"Wordle {puzzle_number(self.date())}"


@arena.hookimpl
def arena_sites() -> dict[str, type[arena.Site]]:
    return {"original": Original}
