"""The practice page in a person's hands."""

from contextlib import ExitStack
from pathlib import Path

import pytest

import arena
from arena.live.web import practice
from arena.live.web.practice import PracticeSite, serve_practice

WORDS = ["crane", "fruit", "rusty", "moist"]

READ_STYLES = """
/** Return each element's direction of writing and its style of capitals, as "ltr normal". */
(elements) => elements.map((element) => {
    const style = getComputedStyle(element);
    return `${style.direction} ${style.fontVariantCaps}`;
})
"""
READ_PLACES_AND_FACES = """
/** Return each tile's distance from the left, and its text. */
(tiles) => tiles.map((tile) => [tile.offsetLeft, tile.innerText])
"""


@pytest.fixture
def open_game(browser):
    """A function that opens a practice game with a given secret, and returns its page.

    The page has no animations to wait for. An error in its script fails the test.
    """
    errors = []

    def start(secret, answers=WORDS, **options):
        rules = arena.start(answers=answers, **options).rules
        url = stack.enter_context(serve_practice(rules, secret, "mine"))
        page.goto(url)
        return page

    with browser.new_page() as page, ExitStack() as stack:
        page.emulate_media(reduced_motion="reduce")
        page.on("pageerror", lambda error: errors.append(error))
        yield start
    assert errors == []


def enter(page, word):
    """Type a word and Enter, and return what the page then says."""
    page.keyboard.type(f"{word}\n")
    page.wait_for_selector("#practice[aria-busy=false]")
    return page.text_content("#message")


def test_capitals_and_the_keys_on_the_screen_play_a_game_to_its_end(open_game):
    page = open_game("rusty")
    page.click("h1")
    assert enter(page, "CRA") == "Not enough letters"
    assert enter(page, "ZY") == "Not in word list"
    for key in ("Delete", "Delete", "N", "E", "Enter"):
        page.get_by_role("button", name=key, exact=True).click()
    page.wait_for_selector("#keys [data-letter=r][data-colour=Y]")
    page.wait_for_selector("#practice[aria-busy=false]")
    assert enter(page, "Rusty") == 'Found "RUSTY" in 2'
    assert page.inner_text("#who") == "mine won"


@pytest.mark.parametrize(
    ("mode", "guess", "demand"),
    [("hard", "moist", 'it must contain "R"'), ("strict", "fruit", 'letter 2 cannot be "R"')],
)
def test_a_guess_that_breaks_the_mode_is_refused(open_game, mode, guess, demand):
    page = open_game("rusty", **{mode: True})
    assert enter(page, "crane") == ""
    assert enter(page, guess) == f"In {mode} mode, {demand}"

    site = PracticeSite(page)
    assert site.hard_mode(switch_on=False) is True
    assert site.strict_mode(switch_on=False) == (mode == "strict")


def test_the_secret_reaches_the_page_only_when_the_game_is_lost(open_game):
    page = open_game("rusty", max_guesses=2)
    with page.expect_response("**/*guess=crane") as reply:
        enter(page, "crane")
    assert reply.value.json() == {"feedback": "BYBBB"}
    assert "rusty" not in page.content().lower()
    assert enter(page, "moist") == 'The word was "RUSTY"'
    assert page.inner_text("#who") == "mine lost"


@pytest.mark.parametrize(
    ("words", "typed", "faces"),
    [
        (["שלמה", "ילדה"], "שלמה", "המלש"),
        (["kıyi", "kiyı"], "KIYİ", "KIYİ"),
        (["größe", "grüße"], "GRÖßE", "GRÖßE"),
        (["\u1100\u1161\u11bc", "\u1102\u1161\u11bc"], "강", "\u1100\u1161\u11bc"),
    ],
    ids=["hebrew", "turkish", "german", "korean"],
)
def test_tiles_and_keys_read_as_the_language_does(open_game, words, typed, faces):
    page = open_game(words[0], words)
    keys = page.locator("#keys [data-letter]").all_inner_texts()
    assert len(set(keys)) == len(keys)
    assert set(faces) <= set(keys)

    direction = "rtl" if faces == typed[::-1] else "ltr"
    styles = page.locator(".row div, #keys button, input").evaluate_all(READ_STYLES)
    assert set(styles) == {f"{direction} normal"}

    assert enter(page, typed).startswith("Found")
    tiles = page.locator(".row:first-child div").evaluate_all(READ_PLACES_AND_FACES)
    assert "".join(face for _, face in sorted(tiles)) == faces


@pytest.mark.parametrize("query", ["", "?game=1"], ids=["an entrant's", "a person's"])
def test_a_reload_keeps_the_practice_game(open_game, query):
    page = open_game("rusty", ["rusty"], guesses=WORDS, hard=True)
    page.goto(page.url + query)
    enter(page, "crane")
    before = PracticeSite(page).look()
    page.reload()
    assert PracticeSite(page).look() == before
    assert page.get_attribute("#keys [data-letter=r]", "data-colour") == "Y"
    assert "rusty" not in page.content()
    assert "rusty" not in page.evaluate("JSON.stringify(sessionStorage)")

    assert enter(page, "moist") == 'In hard mode, it must contain "R"'
    page.fill("input", "")
    assert enter(page, "rusty") == 'Found "RUSTY" in 2'
    page.reload()
    assert page.text_content("#message") == 'Found "RUSTY" in 2'

    page.click("#again")
    page.wait_for_selector("#practice[data-ready] .row:first-child div:empty")


@pytest.mark.parametrize("keys", ["S I N I R", "Shift+KeyS Shift+KeyI Shift+KeyN I r"])
def test_turkish_capitals_are_typed_key_by_key(open_game, keys):
    page = open_game("sınır", ["sınır", "sinir"])
    for key in keys.split():
        page.keyboard.press(key)
    assert enter(page, "") == 'Found "SINIR" in 1'


@pytest.mark.parametrize(("typed", "secret"), [("SINIR", "sınır"), ("SİNİR", "sinir")])
def test_turkish_capitals_name_the_practice_word(cli, pages, typed, secret):
    Path("words.txt").write_text("sınır\nsinir", encoding="utf-8")
    options = ["--answers", "words.txt", "--headless", "--format", "json"]
    assert cli("play", "entropy", "--practice", typed, *options).json["secret"] == secret


def test_the_window_is_left_for_a_while_or_until_a_person_has_played(open_game, monkeypatch):
    page = open_game("rusty", ["rusty"])
    enter(page, "rusty")
    with monkeypatch.context() as patch:
        patch.setattr(practice, "_READING_SECONDS", 0.05)
        practice.linger_after_game(page)
    assert "this window closes in" in page.inner_text("footer")

    persons_game = {}

    def play_and_close(_):
        persons_game["message"] = enter(page, "rusty")
        persons_game["heading"] = page.inner_text("#who")
        page.close()

    page.on("load", play_and_close)
    page.evaluate("setTimeout(() => again.click(), 100)")
    practice.linger_after_game(page)
    assert persons_game["message"] == 'Found "RUSTY" in 1'
    assert persons_game["heading"] == "You won"
