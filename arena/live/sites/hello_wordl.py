"""The site plugin for hello wordl, a game that has no daily puzzle."""

import arena

COLOUR_OF_CLASS = {"letter-correct": "G", "letter-elsewhere": "Y", "letter-absent": "B"}

# The positions of the site's difficulty slider.
HARD = 1
ULTRA_HARD = 2

READ_TILES = """
/** Return each row's tiles as [letter, colour], where `colours` has the colour of each class. */
(rows, colours) => {
    /** Read one tile. Its colour is "" until the row is played. */
    function readTile(tile) {
        const colourClass = [...tile.classList].find((name) => name.startsWith("letter-"));
        return [tile.textContent, colours[colourClass] ?? ""];
    }
    return rows.map((row) => Array.from(row.querySelectorAll("td.Row-letter"), readTile));
}
"""


class HelloWordl(arena.Site):
    url = "https://hellowordl.net/"
    marker = "tr.Row td.Row-letter"
    overlays = ('.top-right button[aria-label="Close"]',)
    field = "body"

    def look(self) -> arena.Sight:
        rows = self.page.locator("tr.Row:visible").evaluate_all(READ_TILES, COLOUR_OF_CLASS)
        alerts = self.page.locator("p[role=alert]").all_text_contents()
        return arena.Sight(rows, message=" ".join(alerts))

    def hard_mode(self, switch_on: bool) -> bool:
        return self.difficulty_reaches(HARD, switch_on)

    def strict_mode(self, switch_on: bool) -> bool:
        return self.difficulty_reaches(ULTRA_HARD, switch_on)

    def difficulty_reaches(self, level: int, switch_on: bool) -> bool:
        """Whether the difficulty is at least `level`, after raising it to that if asked to."""
        if not self.click('button[aria-label="Settings"]'):
            return False
        slider = self.page.locator("#difficulty-setting")
        if switch_on and int(slider.input_value()) < level:
            slider.fill(str(level))
        return int(slider.input_value()) >= level

    def title(self) -> str:
        return "hello wordl"


@arena.hookimpl
def arena_sites() -> dict[str, type[arena.Site]]:
    return {"hello-wordl": HelloWordl}
