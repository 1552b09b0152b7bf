"""Following an entrant on the web page, in a real browser."""

import random

import pytest
from playwright.sync_api import expect
from support import WORDS, careless, drifting

import arena

HEBREW = ["".join(random.Random(seed).choices("אבגדהוזחטי", k=4)) for seed in range(400)]

# A script that taps in each game's colours as a reader would. For each game it returns what every
# step showed (the guess, and the words that were left), and the page's last message.
PLAY_GAMES = """(section, games) => games.map(feedbacks => {
    const find = selector => section.querySelector(selector);
    find("#restart").click();
    const steps = feedbacks.map(feedback => {
        const tiles = [...find("#guess").children];
        const guess = tiles.map(tile => tile.textContent).join("");
        const wordsLeft = find("code").textContent;
        tiles.forEach((tile, place) => {
            const taps = "BYG".indexOf(feedback[place]);
            for (let tap = 0; tap < taps; tap++) tile.click();
        });
        find("#next").click();
        return [guess, wordsLeft];
    });
    return [steps, find("[role=status]").textContent];
})"""


@pytest.fixture(scope="module")
def result():
    return arena.run("entropy", "random", drifting, careless, answers=WORDS, rounds=2)


def status(page):
    return page.locator("#along [role=status]")


def colours_of(secret, guesses):
    return [arena.compare(secret, guess) for guess in guesses]


def expected_steps(secret, guesses, words):
    """What the page should show before each guess: the guess, and the words that are left."""
    steps = []
    for guess in guesses:
        steps.append([guess.upper(), " ".join(words)])
        feedback = arena.compare(secret, guess)
        words = [word for word in words if arena.compare(word, guess) == feedback]
    return steps


@pytest.mark.parametrize(
    ("name", "rules"),
    [("entropy", {}), ("frequency", {"hard": True}), ("random", {"answers": HEBREW, "rounds": 2})],
    ids=["nyt", "hard", "hebrew"],
)
def test_playing_along_gives_the_stored_game(publish, name, rules):
    played = arena.run(name, **rules)
    games = played.games(name)
    secrets = random.Random(0).sample(sorted(games), 100)
    feedbacks = [colours_of(secret, games[secret]) for secret in secrets]

    shown = publish(played).locator("#along").evaluate(PLAY_GAMES, feedbacks)

    for secret, (steps, last_message) in zip(secrets, shown, strict=True):
        guesses = games[secret]
        assert steps == expected_steps(secret, guesses, sorted(games))
        if secret in guesses:
            assert last_message == f"Found “{secret}” with guess {len(guesses)}."
        else:
            assert last_message == "No guesses are left."


def test_playing_along_works_by_keyboard_and_the_address_holds_the_position(publish, visit, result):
    games = result.games("entropy")
    secret = max(games, key=lambda word: len(games[word]))
    guesses = games[secret]
    first, second, *_ = colours_of(secret, guesses)

    page = publish(result, "#play=entropy", width=360)
    page.keyboard.press("Tab")  # to the menu of strategies
    page.keyboard.press("Tab")  # to the first tile
    for feedback in (first, second):
        page.keyboard.type(feedback.lower() + "\n")
    assert page.url.endswith(f"#play=entropy&colours={first}-{second}")

    for tab in (page, visit(page.url)):
        expect(status(tab)).to_have_text(f"Guess 3 of 6: play “{guesses[2]}”.")
        expect(tab.locator("#guess")).to_be_in_viewport()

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


def test_playing_along_to_a_forfeit_gives_its_cause(publish, result):
    secret, cause = next(iter(result.forfeits("careless").items()))
    colours = "-".join(colours_of(secret, result.games("careless")[secret]))
    page = publish(result, f"#play=careless&colours={colours}")
    expect(status(page)).to_have_text(f"It forfeited the game here: {cause}")


def test_a_page_without_games_offers_no_playing_along(result):
    assert 'id="along"' in result.render("html")
    assert 'id="along"' not in result.render("html", no_games=True)
