"""The web page's games, and the address that names them, in a real browser."""

import threading
from functools import cache, partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect
from support import WORDS, careless, drifting

import arena

ROUNDS = 3
BOARDS = """all => all.map(board =>
    [board.ariaLabel, [...board.children].map(tile => tile.classList[1]).join("")])"""


@pytest.fixture(scope="module")
def result():
    entrants = ["entropy", "random", "random-filter", drifting, careless]
    return arena.run(*entrants, answers=WORDS, max_guesses=3, rounds=ROUNDS)


@pytest.fixture(scope="module")
def file(result, tmp_path_factory):
    path = tmp_path_factory.mktemp("site") / "board.html"
    path.write_text(result.render("html"), "utf-8")
    return path


@pytest.fixture(params=["file", "host"])
def url(request, file):
    if request.param == "file":
        yield file.as_uri()
        return
    handler = partial(SimpleHTTPRequestHandler, directory=file.parent)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/{file.name}"
        server.shutdown()


def view(page):
    return page.evaluate(
        """() => ({
            word: word.value,
            round: round.value,
            games: document.querySelector("#games").textContent,
            names: [...document.querySelectorAll(".name b")].map(name => name.textContent),
        })"""
    )


def test_every_game_of_every_round_is_as_it_was_played(visit, result, file):
    shown = visit(file.as_uri()).evaluate(
        f"""([words, rounds]) => rounds.flatMap(number => words.map(secret => {{
            [word.value, round.value] = [secret, number];
            word.dispatchEvent(new Event("input"));
            return ({BOARDS})([...document.querySelectorAll("#games .board")]);
        }}))""",
        [WORDS, list(range(1, ROUNDS + 1))],
    )

    games = cache(result.games)

    def board(row, number, secret):
        guesses = games(row["strategy"], min(number, row["rounds"]))[secret]
        return [", ".join(guesses), "".join(arena.compare(secret, guess) for guess in guesses)]

    assert shown == [
        [board(row, number, secret) for row in result.rows]
        for number in range(1, ROUNDS + 1)
        for secret in WORDS
    ]
    assert any(row["forfeits"] for row in result.rows)
    assert not all(row["consistent"] for row in result.rows)


def test_a_hardest_word_opens_as_many_lost_games_as_it_counts_and_takes_the_focus(visit, file):
    page = visit(f"{file.as_uri()}#round=1")
    rounds = ""
    for button in page.locator("[data-word]").all()[:6]:
        button.press("Enter")
        count = button.locator("small").text_content()
        assert count == f"{page.locator('#games .lost').count()} of 5 lost"
        assert count in page.text_content("#status")
        rounds += "".join(page.locator("#games .lost").all_text_contents())
    assert "Round 2 of 3. Lost in round" in rounds
    page.keyboard.press("Tab")
    expect(page.locator("#word")).to_be_focused()


def test_a_link_and_a_reload_open_the_same_view(visit, url):
    first = visit(url)
    first.fill("#word", WORDS[7].upper())
    first.select_option("#round", "2")
    for _ in range(2):
        first.get_by_role("button", name="Mean").press("Enter")
    assert first.url == f"{url}#word={WORDS[7]}&round=2&sort=-mean"
    expected = view(first) | {"word": WORDS[7]}
    first.reload()
    for page in (first, visit(first.url)):
        assert view(page) == expected
        expect(page.locator("#games figure").first).to_be_in_viewport()


def test_typing_is_one_step_of_the_history_and_does_not_move_the_box(visit, file):
    page = visit(f"{file.as_uri()}#word={WORDS[0]}")
    before, steps = view(page), page.evaluate("history.length")
    box = page.locator("#word")
    box.press("End")
    place = box.bounding_box()
    for word in WORDS[1:3]:
        for key in ["Backspace"] * 5 + list(word):
            page.keyboard.press(key)
            assert box.bounding_box() == place
    after = view(page)
    assert page.evaluate("history.length") == steps + 1

    for move, expected in (("history.back()", before), ("history.forward()", after)):
        page.evaluate(move)
        expect(box).to_have_value(expected["word"])
        assert view(page) == expected


def test_an_edited_address_is_followed_and_a_nonsensical_one_is_harmless(visit, file):
    page = visit(file.as_uri())
    plain = view(page)

    def edit(address):
        page.evaluate(
            "hash => new Promise(done => { onhashchange = () => done(); location.hash = hash })",
            address,
        )
        return view(page)

    for nonsense in ("%", "round=0&sort=-", "round=4&sort=constructor", "round=1.5&word=&x=1"):
        assert edit(f"word={WORDS[3]}&round=3&sort=strategy")["names"] == sorted(plain["names"])
        assert edit(nonsense) == plain
    assert edit("word=<b>zz</b>")["games"] == ""
    assert "“<b>zz</b>” is too long" in page.text_content("#status")
