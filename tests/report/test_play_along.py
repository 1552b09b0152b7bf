"""Following an entrant on the web page, or playing words of one's own, in a real browser."""

import random
from itertools import product

import pytest
from playwright.sync_api import expect
from support import WORDS, careless, drifting

import arena
from arena.game.rules import why_illegal

HEBREW = ["".join(random.Random(seed).choices("אבגדהוזחטי", k=4)) for seed in range(400)]

# A script that plays games as a reader would. Each is a list of [word, feedback], where the word is
# null to keep the page's guess. It returns what the page showed before each row, and at the end.
PLAY_GAMES = """(section, games) => games.map(rows => {
    const find = selector => section.querySelector(selector);
    const offered = () => [...section.querySelectorAll("#fitting [role=button]")];
    const shown = () => ({
        guess: find("input").value,
        words: offered().map(button => button.textContent).join(" "),
        status: find("[role=status]").textContent,
    });

    find("#restart").click();
    const steps = rows.map(([word, feedback], depth) => {
        const before = depth > 0 ? shown() : null;  // the first list has every word
        const button = offered().find(button => button.textContent === word);
        if (button) {
            button.click();
        } else if (word) {
            find("input").value = word;
            find("input").dispatchEvent(new Event("input"));
        }
        [...find("#guess").children].forEach((tile, place) => {
            const taps = "BYG".indexOf(feedback[place]);
            for (let tap = 0; tap < taps; tap++) tile.click();
        });
        find("#next").click();
        return before;
    });
    return [steps.slice(1), shown().status];
})"""
# A script that types each word into the box, and returns those that the page would let be played.
ACCEPTED_WORDS = """(section, words) => words.filter(word => {
    section.querySelector("input").value = word;
    section.querySelector("input").dispatchEvent(new Event("input"));
    return !section.querySelector("#next").disabled;
})"""


@pytest.fixture(scope="module")
def result():
    return arena.run("entropy", "random", drifting, careless, answers=WORDS, rounds=2)


@pytest.fixture(scope="module")
def long_game(result):
    """The guesses of entropy's longest game, and the colours of each."""
    games = result.games("entropy")
    secret = max(games, key=lambda word: len(games[word]))
    return games[secret], colours_of(secret, games[secret])


def status(page):
    return page.locator("#along [role=status]")


def address(page):
    """The page's address now. `page.url` may lag behind a script that has just changed it."""
    return page.evaluate("location.href")


def tiles(page):
    return page.locator("#guess button")


def colours_in_hand(page):
    return tiles(page).evaluate_all("tiles => tiles.map(tile => tile.value).join('')")


def rows_played(page):
    return page.locator("#played .tile").count() // tiles(page).count()


def colours_of(secret, guesses):
    return [arena.compare(secret, guess) for guess in guesses]


def words_to_show(turn):
    """The words of `turn.possible` in the page's order: the listed answers, and then the others."""
    listed = set(turn.rules.answers)
    return sorted(turn.possible, key=lambda word: word not in listed)


def turns_of(secret, guesses, start):
    """The turn before each guess of a game but its first."""
    turns = [start]
    for guess in guesses[:-1]:
        turns.append(turns[-1].after(guess, arena.compare(secret, guess)))
    return turns[1:]


def game_of_picks(secret, opener, start):
    """The guesses of a reader who always picks the first of the words that the page should show."""
    guesses = [opener]
    turn = start
    while guesses[-1] != secret:
        turn = turn.after(guesses[-1], arena.compare(secret, guesses[-1]))
        guesses.append(words_to_show(turn)[0])
    return guesses


@pytest.mark.parametrize(
    ("name", "rules"),
    [("entropy", {}), ("frequency", {"hard": True}), ("random", {"answers": HEBREW})],
    ids=["nyt", "hard", "hebrew"],
)
def test_playing_along_gives_the_stored_game(publish, name, rules):
    played = arena.run(name, rounds=2, **rules)
    games = played.games(name)
    secrets = random.Random(0).sample(sorted(games), 20)
    rows = [[[None, colours] for colours in colours_of(word, games[word])] for word in secrets]

    shown = publish(played).locator("#along").evaluate(PLAY_GAMES, rows)

    for secret, (steps, last_message) in zip(secrets, shown, strict=True):
        guesses = games[secret]
        assert [step["guess"] for step in steps] == list(guesses[1:])
        if secret in guesses:
            assert last_message == f"Found “{secret}” with guess {len(guesses)}."
        else:
            assert last_message.startswith("No guesses are left.")


@pytest.mark.parametrize("hard", [False, True], ids=["normal", "hard"])
def test_a_reader_reaches_listed_and_unlisted_secrets_from_an_opener_of_their_own(publish, hard):
    start = arena.start(hard=hard, max_guesses=20)
    rng = random.Random(0)
    unlisted = sorted(set(start.rules.guesses) - set(start.rules.answers))
    secrets = rng.sample(start.rules.answers, 50) + rng.sample(unlisted, 50)
    games = [game_of_picks(secret, rng.choice(start.rules.guesses), start) for secret in secrets]
    rows = [list(zip(game, colours_of(game[-1], game), strict=True)) for game in games]

    page = publish(arena.run("frequency", hard=hard))
    shown = page.locator("#along").evaluate(PLAY_GAMES, rows)

    for secret, game, (steps, last_message) in zip(secrets, games, shown, strict=True):
        expected_words = [words_to_show(turn) for turn in turns_of(secret, game, start)]
        assert [step["words"].split() for step in steps] == expected_words
        assert last_message == f"Found “{secret}” with guess {len(game)}."


@pytest.mark.parametrize("secrets", [{"sample": 5}, {"secrets": ["fuzzy", WORDS[3]]}])
def test_the_listed_answers_come_first_whichever_secrets_were_played(publish, secrets):
    page = publish(arena.run("frequency", answers=WORDS, guesses=["aahed", "fuzzy"], **secrets))
    listed, others = page.locator("#fitting code").all_text_contents()
    assert listed.split() == sorted(WORDS)
    assert others.split() == ["aahed", "fuzzy"]


def test_an_unlisted_secret_leads_from_the_stored_games_to_a_list_to_pick_from(publish):
    played = arena.run("entropy", answers=["bat", "cat", "hat"], guesses=["cot", "cut"])
    page = publish(played, "#play=entropy")
    opener = page.get_by_label("Your guess").input_value()
    expect(page.locator("#advice")).to_be_hidden()

    page.keyboard.type(arena.compare("cut", opener) + "\n")
    expect(status(page)).to_have_text("Guess 2 of 6: pick a word that fits, or type your own.")
    expect(page.locator("#advice")).to_contain_text("arena assist")
    expect(page.locator("#next")).to_be_disabled()
    expect(page.locator("#fitting")).to_contain_text("No word on the list of answers fits")
    expect(page.get_by_label("Your guess")).to_be_focused()

    page.get_by_role("button", name="cut", exact=True).click()
    page.keyboard.type("ggg\n")
    expect(status(page)).to_have_text("Found “cut” with guess 2.")


@pytest.mark.parametrize("mode", ["hard", "strict"])
def test_the_page_accepts_just_the_words_that_the_mode_allows(publish, mode):
    words = ["".join(letters) for letters in product("abc", repeat=4)]
    played = arena.run("frequency", answers=words, **{mode: True})
    rules = arena.start(answers=words, **{mode: True}).rules
    rng = random.Random(0)
    page = publish(played)

    for _ in range(25):
        secret, guess = rng.sample(words, 2)
        history = ((guess, arena.compare(secret, guess)),)
        page.locator("#along").evaluate(PLAY_GAMES, [history])
        accepted = page.locator("#along").evaluate(ACCEPTED_WORDS, words)
        assert accepted == [word for word in words if not why_illegal(rules, history, word)]


def test_a_word_that_cannot_be_played_is_refused_with_its_cause(publish):
    played = arena.run("frequency", answers=["eerie", "geese", "sheep", "moist"], hard=True)
    page = publish(played, "#play=frequency&guesses=eerie&colours=YGBBG")
    messages = {
        "SHEEP": "“sheep” breaks hard mode: letter 2 must be “e”.",
        "zzzzz": "“zzzzz” is not an allowed word.",
        "geeses": "“geeses” is too long. Type a word of 5 letters.",
    }
    for typed, message in messages.items():
        page.get_by_label("Your guess").fill(typed)
        expect(status(page)).to_have_text(message)
        expect(page.locator("#next")).to_be_disabled()


def test_playing_along_works_by_keyboard_and_the_address_holds_the_position(
    publish, visit, result, long_game
):
    guesses, (first, second, *_) = long_game

    page = publish(result, "#play=entropy", width=360)
    for feedback in (first, second):
        page.keyboard.type(feedback.lower() + "\n")
    assert address(page).endswith(f"#play=entropy&colours={first}-{second}")

    for tab in (page, visit(address(page))):
        expect(status(tab)).to_have_text(f"Guess 3 of 6: play “{guesses[2]}”.")
        expect(tab.locator("#guess")).to_be_in_viewport()

    page.go_back()
    expect(status(page)).to_contain_text(guesses[1])


def test_the_address_holds_a_word_of_the_readers_own(publish, result, long_game):
    guesses, _ = long_game
    own_word = next(word for word in WORDS if word not in guesses)
    feedback = arena.compare(guesses[-1], own_word)

    page = publish(result, "#play=entropy")
    page.get_by_label("Your guess").click()
    page.keyboard.type(f"{own_word}\n{feedback}\n")
    assert address(page).endswith(f"#play=entropy&guesses={own_word}&colours={feedback}")

    page.reload()
    expect(page.locator("#played .board")).to_have_attribute("aria-label", own_word)


def test_colours_can_be_typed_after_a_reload_and_backspace_takes_one_back(publish, result):
    page = publish(result, "#play=entropy")
    page.reload()
    page.keyboard.type("gyg")
    page.keyboard.press("Backspace")
    assert colours_in_hand(page) == "GYBBB"

    page.keyboard.type("ygy")
    page.keyboard.press("Backspace")
    assert colours_in_hand(page) == "GYYGB"


def test_the_colour_keys_work_on_a_hebrew_keyboard(publish, result):
    page = publish(result, "#play=entropy")
    for key, code in (("ע", "KeyG"), ("ט", "KeyY"), ("נ", "KeyB"), ("ע", "KeyG")):
        page.locator(":focus").dispatch_event("keydown", {"key": key, "code": code})
    assert colours_in_hand(page) == "GYBGB"


def test_typing_in_a_box_or_far_from_the_row_colours_nothing(publish, result):
    page = publish(result)
    page.locator("footer").scroll_into_view_if_needed()
    page.keyboard.type("gy")
    page.locator("#word").press_sequentially("gy")
    assert colours_in_hand(page) == "BBBBB"


def test_colours_that_no_word_gives_get_a_message_and_can_be_corrected(publish, result):
    page = publish(result, "#play=entropy")
    page.keyboard.type("ggggy\n")
    expect(status(page)).to_contain_text("No allowed word gives these colours")

    tiles(page).last.click()
    page.click("#next")
    expect(status(page)).to_contain_text("Found")
    expect(page.locator("#next")).to_be_disabled()


@pytest.mark.parametrize("keys", ["y", "ggggy\n"], ids=["wrong tap", "refused row"])
def test_undo_first_clears_the_row_in_hand(publish, result, long_game, keys):
    guesses, feedbacks = long_game
    page = publish(result, f"#play=entropy&colours={feedbacks[0]}")
    page.keyboard.type(keys)

    page.click("#undo")
    assert rows_played(page) == 1
    assert colours_in_hand(page) == "BBBBB"
    expect(status(page)).to_have_text(f"Guess 2 of 6: play “{guesses[1]}”.")


def test_a_row_that_undo_takes_back_keeps_its_colours(publish, result, long_game):
    guesses, feedbacks = long_game
    page = publish(result, f"#play=entropy&colours={'-'.join(feedbacks)}")
    for depth in reversed(range(len(guesses))):
        page.click("#undo")
        assert rows_played(page) == depth
        assert page.get_by_label("Your guess").input_value() == guesses[depth]
        assert colours_in_hand(page) == feedbacks[depth]


@pytest.mark.parametrize("width", [360, 1280])
def test_a_double_tap_on_next_guess_adds_one_row_and_colours_nothing(
    publish, result, long_game, width
):
    _, feedbacks = long_game
    page = publish(result, "#play=entropy", width=width)
    page.keyboard.type(feedbacks[0])
    page.dblclick("#next", position={"x": 90, "y": 20})
    assert rows_played(page) == 1
    assert colours_in_hand(page) == "BBBBB"

    page.keyboard.type("g")
    assert colours_in_hand(page) == "GBBBB"


def test_enter_on_a_tile_confirms_the_row_and_space_changes_its_colour(publish, result):
    page = publish(result, "#play=entropy")
    page.keyboard.type("gggg  ")
    assert colours_in_hand(page) == "GGGGG"
    page.keyboard.press("Enter")
    expect(status(page)).to_contain_text("Found")


def test_a_refused_row_can_be_typed_again(publish, result):
    page = publish(result, "#play=entropy")
    page.keyboard.type("ggggy\nyybbb")
    assert colours_in_hand(page) == "YYBBB"
    expect(status(page)).to_contain_text("Guess 1")


def test_neither_another_strategy_nor_a_stray_restart_loses_the_game(publish, result, long_game):
    _, feedbacks = long_game
    page = publish(result, f"#play=entropy&colours={'-'.join(feedbacks[:2])}")
    page.get_by_label("Strategy to follow").select_option("random")
    assert rows_played(page) == 2

    page.click("#restart")
    assert rows_played(page) == 0
    page.click("#undo")
    assert rows_played(page) == 2


def test_back_returns_from_a_words_games_to_the_readers_game(publish, result, long_game):
    _, feedbacks = long_game
    page = publish(result, f"#play=entropy&colours={feedbacks[0]}", width=360)
    page.locator("[data-word]").last.click()
    page.go_back()
    expect(page.locator("#guess")).to_be_in_viewport()


def test_a_second_enter_changes_nothing(publish, result, long_game):
    guesses, feedbacks = long_game
    page = publish(result, "#play=entropy")
    for feedback in feedbacks:
        assert colours_in_hand(page) == "BBBBB"
        page.keyboard.type(feedback + "\n\n")
    expect(status(page)).to_have_text(f"Found “{guesses[-1]}” with guess {len(guesses)}.")


def test_a_words_link_opens_at_that_word_though_it_was_made_after_playing_along(
    publish, visit, result, long_game
):
    _, feedbacks = long_game
    page = publish(result, f"#play=entropy&colours={feedbacks[0]}", width=360)
    page.fill("#word", WORDS[5])

    linked_page = visit(address(page), width=360)
    expect(linked_page.locator("#games figure").first).to_be_in_viewport()
    assert rows_played(linked_page) == 1

    page.click("#undo")
    expect(visit(address(page), width=360).locator("#guess")).to_be_in_viewport()


@pytest.mark.parametrize(
    "view",
    [
        "#play=entr",
        "#play=entropy&colo",
        "#play=entropy&guesses=",
        "#play=entropy&colours=BB",
        "#play=entropy&colours=GGGGG-BBBBB",
        "#play=entropy&colours=BBBBX",
        f"#play=entropy&guesses={WORDS[0]}",
        "#play=entropy&guesses=zzzzz&colours=BBBBB",
        f"#word={WORDS[0][:3]}",
    ],
)
def test_a_link_that_is_cut_off_or_changed_says_so(publish, result, view):
    page = publish(result, view)
    expect(page.get_by_text("This link is broken")).to_be_in_viewport()


def test_only_consistent_entrants_can_be_followed(publish, result):
    page = publish(result, "#play=drifting&colours=BBBBB")
    offered = page.locator("#along option").all_text_contents()
    assert offered == ["entropy", "random, round 1", "careless, round 1"]
    expect(status(page)).to_contain_text("This page cannot play “drifting”. Guess 1")


def test_playing_along_to_a_forfeit_gives_its_cause_and_the_words_to_pick_from(publish, result):
    secret, cause = next(iter(result.forfeits("careless").items()))
    colours = "-".join(colours_of(secret, result.games("careless")[secret]))
    page = publish(result, f"#play=careless&colours={colours}")
    expect(status(page)).to_contain_text(f"The strategy forfeited the game here: {cause}")
    expect(page.locator("#fitting").get_by_role("button", name=secret)).to_be_visible()


def test_a_page_without_games_offers_no_playing_along(result):
    assert 'id="along"' in result.render("html")
    assert 'id="along"' not in result.render("html", no_games=True)
