"""Following an entrant on the web page, in a real browser."""

import random

import pytest
from playwright.sync_api import expect
from support import WORDS, careless, drifting

import arena

HEBREW = ["".join(random.Random(n).choices("אבגדהוזחטי", k=4)) for n in range(400)]
# It taps the tiles as a reader would, and returns each guess with the words that were left.
PLAY = """(section, games) => games.map(colours => {
    const find = selector => section.querySelector(selector);
    find("#restart").click();
    const seen = colours.map(feedback => {
        const tiles = [...find("#guess").children];
        const shown = [tiles.map(tile => tile.textContent).join(""), find("code").textContent];
        tiles.forEach((tile, place) => {
            for (let taps = "BYG".indexOf(feedback[place]); taps; taps--) tile.click();
        });
        find("#next").click();
        return shown;
    });
    return [seen, find("[role=status]").textContent];
})"""


@pytest.fixture(scope="module")
def result():
    return arena.run("entropy", "random", drifting, careless, answers=WORDS, rounds=2)


def status(page):
    return page.locator("#along [role=status]")


def colours_of(secret, guesses):
    return [arena.compare(secret, guess) for guess in guesses]


@pytest.mark.parametrize(
    ("name", "rules"),
    [("entropy", {}), ("frequency", {"hard": True}), ("random", {"answers": HEBREW, "rounds": 2})],
    ids=["nyt", "hard", "hebrew"],
)
def test_playing_along_gives_the_stored_game(publish, name, rules):
    played = arena.run(name, **rules)
    games = played.games(name)
    secrets = random.Random(0).sample(sorted(games), 100)
    colours = [colours_of(secret, games[secret]) for secret in secrets]
    shown = publish(played).locator("#along").evaluate(PLAY, colours)
    for secret, feedback, (seen, said) in zip(secrets, colours, shown, strict=True):
        words, expected = sorted(games), []
        for guess, row in zip(games[secret], feedback, strict=True):
            expected.append([guess.upper(), " ".join(words)])
            words = [word for word in words if arena.compare(word, guess) == row]
        assert seen == expected
        won = f"Found “{secret}” with guess {len(seen)}."
        assert said == (won if secret in games[secret] else "No guesses are left.")


def test_it_works_by_keyboard_and_the_address_holds_the_position(publish, visit, result):
    secret, guesses = max(result.games("entropy").items(), key=lambda game: len(game[1]))
    first, second, *_ = colours_of(secret, guesses)
    page = publish(result, "#play=entropy", width=360)
    for _ in ("the strategy", "the first tile"):
        page.keyboard.press("Tab")
    for feedback in (first, second):
        page.keyboard.type(feedback.lower() + "\n")
    assert page.url.endswith(f"#play=entropy&colours={first}-{second}")
    for each in (page, visit(page.url)):
        expect(status(each)).to_have_text(f"Guess 3 of 6: play “{guesses[2]}”.")
        expect(each.locator("#guess")).to_be_in_viewport()
    page.go_back()
    expect(status(page)).to_contain_text(guesses[1])
    page.get_by_role("button", name="Undo").press("Enter")
    expect(status(page)).to_contain_text(guesses[0])
    expect(page.locator("#guess button").first).to_be_focused()


def test_colours_that_no_game_has_get_a_message_and_can_be_corrected(publish, result):
    page = publish(result, "#play=entropy&colours=GGGGY-BBBBB")
    expect(status(page)).to_contain_text("No game here has those colours")
    page.locator("#guess button").last.click()
    page.click("#next")
    expect(status(page)).to_contain_text("Found")
    expect(page.locator("#next")).to_be_disabled()


def test_only_consistent_entrants_can_be_followed(publish, result):
    page = publish(result, "#play=drifting&colours=BBBBB")
    offered = page.locator("#along option").all_text_contents()
    assert offered == ["entropy", "random, round 1", "careless, round 1"]
    expect(status(page)).to_contain_text("This page cannot play “drifting”. Guess 1")


def test_a_forfeit_is_told(publish, result):
    secret, cause = next(iter(result.forfeits("careless").items()))
    colours = "-".join(colours_of(secret, result.games("careless")[secret]))
    page = publish(result, f"#play=careless&colours={colours}")
    expect(status(page)).to_have_text(f"It forfeited the game here: {cause}")


def test_a_page_without_games_lacks_it(result):
    assert 'id="along"' in result.render("html")
    assert 'id="along"' not in result.render("html", no_games=True)
