"""The web page's games, and the address that names them, in a real browser."""

import threading
from functools import cache, partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect
from support import WORDS, careless, drifting

import arena

ROUNDS = 3

# Scripts that the tests run in the page.
READ_VIEW = """() => ({
    word: document.querySelector("#word").value,
    round: document.querySelector("#round").value,
    games: document.querySelector("#games").textContent,
    names: [...document.querySelectorAll(".name b")].map(name => name.textContent),
})"""
# For each round and then each secret: every entrant's guesses, and the colours of their tiles.
READ_ALL_GAMES = """([secrets, rounds]) => {
    const wordBox = document.querySelector("#word");
    const roundMenu = document.querySelector("#round");
    const coloursOf = grid => [...grid.children].map(tile => tile.classList[1]).join("");
    return rounds.flatMap(round => secrets.map(secret => {
        wordBox.value = secret;
        roundMenu.value = round;
        wordBox.dispatchEvent(new Event("input"));
        const grids = [...document.querySelectorAll("#games .board")];
        return grids.map(grid => [grid.ariaLabel, coloursOf(grid)]);
    }));
}"""
SET_FRAGMENT_AND_WAIT = """fragment => new Promise(resolve => {
    onhashchange = () => resolve();
    location.hash = fragment;
})"""


@pytest.fixture(scope="module")
def result():
    entrants = ["entropy", "random", "random-filter", drifting, careless]
    return arena.run(*entrants, answers=WORDS, max_guesses=3, rounds=ROUNDS)


@pytest.fixture(scope="module")
def file(result, tmp_path_factory):
    """The path of the result's page."""
    path = tmp_path_factory.mktemp("site") / "board.html"
    path.write_text(result.render("html"), "utf-8")
    return path


@pytest.fixture(params=["file", "host"])
def url(request, file):
    """The page's address: as a file, and then from a web server on loopback."""
    if request.param == "file":
        yield file.as_uri()
        return
    handler = partial(SimpleHTTPRequestHandler, directory=file.parent)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/{file.name}"
        server.shutdown()


def view(page):
    """What a page shows: its word, its round, the text of its games, and the table's order."""
    return page.evaluate(READ_VIEW)


def test_every_game_of_every_round_is_as_it_was_played(visit, result, file):
    rows = result.rows
    assert any(row["forfeits"] for row in rows)
    assert not all(row["consistent"] for row in rows)
    games_of = cache(result.games)

    def guesses_and_colours(row, round_number, secret):
        round_shown = min(round_number, row["rounds"])
        guesses = games_of(row["strategy"], round_shown)[secret]
        colours = [arena.compare(secret, guess) for guess in guesses]
        return [", ".join(guesses), "".join(colours)]

    rounds = list(range(1, ROUNDS + 1))
    expected = []
    for round_number in rounds:
        for secret in WORDS:
            expected.append([guesses_and_colours(row, round_number, secret) for row in rows])

    page = visit(file.as_uri())
    assert page.evaluate(READ_ALL_GAMES, [WORDS, rounds]) == expected


def test_a_hardest_word_opens_as_many_lost_games_as_it_counts_and_takes_the_focus(visit, file):
    page = visit(f"{file.as_uri()}#round=1")
    lost_cards = page.locator("#games .lost")

    text_of_lost_cards = ""
    for button in page.locator("[data-word]").all()[:6]:
        button.press("Enter")
        count_on_button = button.locator("small").text_content()
        assert count_on_button == f"{lost_cards.count()} of 5 lost"
        assert count_on_button in page.text_content("#status")
        text_of_lost_cards += "".join(lost_cards.all_text_contents())
    assert "Round 2 of 3. Lost in round" in text_of_lost_cards

    page.keyboard.press("Tab")
    expect(page.locator("#word")).to_be_focused()


def test_a_link_and_a_reload_open_the_same_view(visit, url):
    word = WORDS[7]
    page = visit(url)
    page.fill("#word", word.upper())
    page.select_option("#round", "2")
    for _ in range(2):
        page.get_by_role("button", name="Mean").press("Enter")
    assert page.url == f"{url}#word={word}&round=2&sort=-mean"
    expected = view(page) | {"word": word}

    page.reload()
    linked_page = visit(page.url)
    for reopened in (page, linked_page):
        assert view(reopened) == expected
        expect(reopened.locator("#games figure").first).to_be_in_viewport()


def test_typing_is_one_step_of_the_history_and_does_not_move_the_box(visit, file):
    page = visit(f"{file.as_uri()}#word={WORDS[0]}")
    view_before = view(page)
    history_length = page.evaluate("history.length")
    box = page.locator("#word")
    box.press("End")
    box_position = box.bounding_box()

    for word in WORDS[1:3]:
        for key in ["Backspace"] * 5 + list(word):
            page.keyboard.press(key)
            assert box.bounding_box() == box_position
    view_after = view(page)
    assert page.evaluate("history.length") == history_length + 1

    for script, expected in (("history.back()", view_before), ("history.forward()", view_after)):
        page.evaluate(script)
        expect(box).to_have_value(expected["word"])
        assert view(page) == expected


def test_an_edited_address_is_followed_and_a_nonsensical_one_is_harmless(visit, file):
    page = visit(file.as_uri())
    default_view = view(page)

    def view_at(fragment):
        page.evaluate(SET_FRAGMENT_AND_WAIT, fragment)
        return view(page)

    for nonsense in ("%", "round=0&sort=-", "round=4&sort=constructor", "round=1.5&word=&x=1"):
        sorted_view = view_at(f"word={WORDS[3]}&round=3&sort=strategy")
        assert sorted_view["names"] == sorted(default_view["names"])
        assert view_at(nonsense) == default_view

    assert view_at("word=<b>zz</b>")["games"] == ""
    assert "“<b>zz</b>” is too long" in page.text_content("#status")
