import arena

COLOURS = {"letter-correct": "G", "letter-elsewhere": "Y", "letter-absent": "B"}
TILES = """rows => rows.map(row => [...row.querySelectorAll("td.Row-letter")]
    .map(tile => [tile.textContent, tile.className.match(/letter-\\w+|$/)[0]]))"""


class HelloWordl(arena.Site):
    url = "https://hellowordl.net/"
    marker = "tr.Row td.Row-letter"
    overlays = ('.top-right button[aria-label="Close"]',)
    field = "body"

    def look(self) -> arena.Sight:
        rows = self.page.locator("tr.Row:visible").evaluate_all(TILES)
        return arena.Sight(
            rows=[[(letter, COLOURS.get(name, "")) for letter, name in row] for row in rows],
            message=" ".join(self.page.locator("p[role=alert]").all_text_contents()),
        )

    def hard_mode(self, switch_on: bool) -> bool:
        return self.difficulty_reaches(1, switch_on)

    def strict_mode(self, switch_on: bool) -> bool:
        return self.difficulty_reaches(2, switch_on)  # "Ultra Hard"

    def difficulty_reaches(self, level: int, switch_on: bool) -> bool:
        if not self.click('button[aria-label="Settings"]'):
            return False
        difficulty = self.page.locator("#difficulty-setting")
        if switch_on and int(difficulty.input_value()) < level:
            difficulty.fill(str(level))
        return int(difficulty.input_value()) >= level

    def title(self) -> str:
        return "hello wordl"


@arena.hookimpl
def arena_sites() -> dict[str, type[arena.Site]]:
    return {"hello-wordl": HelloWordl}
