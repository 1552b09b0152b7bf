"""Dialogs and reloads at the worst moments, and at random ones."""

import os
import random
from functools import cache
from pathlib import Path

import pytest
from site_server import page_source
from support import WORDS

import arena
from arena.live import browser, controls, loop
from arena.live.web import driver

# benchmarks/interrupted_games.py asks for more.
SEEDS = range(int(os.environ.get("ARENA_INTERRUPTED_GAMES", 2)))
# The kinds of interruption, as pages/interruptions.js names them.
CLOSABLE = ["modal", "escapable", "dialog", "shadow", "listener", "frame"]
BESIDE_THE_BOARD = ["banner", "link", "email", "text", "advert", "written"]
# A row takes five letters and Enter. So, counted from 1, key number 6 is the first row's Enter.
ENTER = 6


@cache
def offline_rows(secret="abbey", **rules):
    """Return the (guess, feedback) rows that entropy plays for a secret in a tournament."""
    guesses = arena.run("entropy", secrets=[secret], **rules).games("entropy")[secret]
    return [(guess, arena.compare(secret, guess)) for guess in guesses]


def rows(outcome):
    """Return the (guess, feedback) rows of the game that `arena play` printed."""
    return [(row["guess"], row["feedback"]) for row in outcome.json["rows"]]


@pytest.fixture
def assert_wins(play, site):
    """A function like `play`, which asserts that the interruption changed nothing.

    The game must be the offline one, and the page must report just `notes`: by default one
    interruption, and no stray key or click.
    """

    def run(*options, secret="abbey", notes=("interrupted",), **staging):
        outcome = play("--timeout", 10, *options, secret=secret, **staging)
        assert sorted(site.notes) == sorted(notes)
        assert outcome.json["error"] is None
        assert rows(outcome) == site.history
        assert rows(outcome) == offline_rows(secret, hard="--hard" in options)
        assert outcome.json["rejected"] == []
        return outcome

    return run


@pytest.fixture
def before_key(monkeypatch):
    """A function that arranges for a script to run just before arena first presses a key.

    That is after arena's last look at the page. With `reloads`, the page is reloaded first.
    """

    def arrange(chosen_key, script, reloads=False):
        real_press = controls.press
        has_run = False

        def press(page, key):
            nonlocal has_run
            if key == chosen_key and not has_run:
                if reloads:
                    page.reload()
                has_run = True
                page.evaluate(script)
            real_press(page, key)

        monkeypatch.setattr(controls, "press", press)

    return arrange


@pytest.mark.parametrize("kind", [*CLOSABLE, *BESIDE_THE_BOARD, "layer"])
def test_what_opens_during_an_enter_does_not_get_that_key(assert_wins, kind):
    stays = 500 if kind == "layer" else 0  # a layer has no way to close it, so it goes by itself
    interruption = {"kind": kind, "key": ENTER, "phase": "on", "stays": stays}
    assert_wins(secret="tarse", interruption=interruption)


@pytest.mark.parametrize("kind", [*CLOSABLE, *BESIDE_THE_BOARD])
def test_what_opens_among_the_letters_gets_none_of_them(assert_wins, kind):
    assert_wins(secret="tarse", interruption={"kind": kind, "key": 2, "phase": "after"})


@pytest.mark.parametrize(
    ("key", "kind"), [("Enter", "modal"), ("Enter", "listener"), ("Backspace", "email")]
)
def test_what_opens_after_the_last_look_gets_no_key(play, site, before_key, key, kind):
    before_key(key, f"intrude({{kind: '{kind}'}})")
    outcome = play(refuses=["tarse"], secret="tiare")
    assert outcome.code == 0
    assert outcome.json["rejected"] == ["tarse"]
    assert site.notes == []


def test_a_page_that_has_just_reloaded_gets_no_key(assert_wins, before_key):
    report_keys_on_a_cover = """addEventListener("keydown", () => {
        if (isCovered()) report("key");
    })"""
    before_key("Enter", report_keys_on_a_cover, reloads=True)
    assert_wins(secret="tarse", again=["landing"], notes=[])


def test_an_entrant_plays_on_after_the_practice_page_reloads(cli, pages, before_key):
    before_key("y", script="null", reloads=True)
    outcome = cli("play", "entropy", "--practice", "abbey", "--headless", "--format", "json")
    assert outcome.code == 0
    assert rows(outcome) == offline_rows()


def test_a_practice_game_that_reloads_as_it_is_won_is_won(cli, pages, monkeypatch):
    real_press = controls.press

    def press_and_reload_after_enter(page, key):
        real_press(page, key)
        if key == "Enter":
            page.wait_for_function("playedRows.length > 0")
            page.reload()

    monkeypatch.setattr(controls, "press", press_and_reload_after_enter)
    outcome = cli("play", "entropy", "--practice", "tarse", "--headless", "--timeout", 5)
    assert outcome.code == 0
    assert outcome.out.splitlines()[0] == "tarse GGGGG"


def test_escape_goes_only_to_the_dialog_that_it_was_meant_for(assert_wins, before_key):
    before_key("Escape", "intrude({kind: 'dialog'})")
    assert_wins(secret="tarse", over=["promotion"], notes=[])


@pytest.mark.parametrize("kind", ["wall", "frame"])
@pytest.mark.parametrize("control", ["[data-testid=Play]", "#settings-button", "[role=switch]"])
def test_what_opens_in_mid_click_is_not_clicked(assert_wins, site, control, kind):
    interruption = {"kind": kind, "click": [control, "pointerdown"]}
    assert_wins("--hard", secret="tarse", before=["landing"], interruption=interruption)
    assert site.hard


def test_a_settings_button_that_keeps_taking_the_focus_gets_no_key(assert_wins):
    script = """<script>setInterval(() => {
        const button = $("#settings-button");
        button.onkeydown = () => report("trapped");
        button.focus();
    }, 120)</script>"""
    assert_wins(page=page_source("nyt.html") + script, notes=[])


@pytest.mark.parametrize(("page", "key"), [("nyt", 0), ("nyt", ENTER), ("hello-wordl", ENTER)])
def test_an_unknown_notice_is_an_error_and_is_never_accepted(play, site, page, key):
    interruption = {"kind": "notice", "key": key, "phase": "on"}
    outcome = play("--timeout", 2, "--accept-terms", page=page, interruption=interruption)
    assert outcome.code == 3
    assert site.notes == ["interrupted"]
    assert site.history == []
    assert 'covered by "Our new terms Continue"' in outcome.err


def test_a_plain_notice_is_not_taken_for_the_landing_page(play, site):
    outcome = play("--timeout", 2, "--site", "nyt", before=["notice"])
    assert outcome.code == 3
    assert site.notes == []


@pytest.mark.parametrize(
    ("page", "interruption", "staging"),
    [
        ("nyt", {"key": ENTER + 3}, {}),
        ("nyt", {"key": ENTER, "phase": "before"}, {}),
        ("nyt", {"key": ENTER}, {"again": ["resume"]}),
        ("nyt", {"key": 2 * ENTER, "delay": 60}, {"again": ["landing"], "restoreAfter": 700}),
        ("nyt", {"key": "last"}, {"again": ["finished"]}),
        ("original", {"key": 2 * ENTER, "delay": 60}, {}),
    ],
    ids=["typing", "before Enter", "after Enter", "flipping", "last row", "original"],
)
def test_a_reload_resumes_the_game(assert_wins, page, interruption, staging):
    reload = interruption | {"kind": "reload"}
    if reload["key"] == "last":
        reload["key"] = ENTER * len(offline_rows())

    outcome = assert_wins(page=page, interruption=reload, **staging)
    for guess, feedback in offline_rows():
        assert outcome.err.count(f"{guess} {feedback}") == 1


@pytest.mark.parametrize("control", ["#settings-button", "[role=switch]"])
def test_a_reload_in_the_settings_does_not_lose_hard_mode(assert_wins, site, control):
    outcome = assert_wins("--hard", interruption={"kind": "reload", "click": [control, "click"]})
    assert site.hard is True
    assert "*" in outcome.json["share"]


def test_terms_that_come_with_a_reload_are_not_accepted(play, site):
    outcome = play(interruption={"kind": "reload", "key": ENTER + 2}, again=["terms"])
    assert outcome.code == 3
    assert site.notes == ["interrupted"]
    assert rows(outcome) == offline_rows()[:1]
    assert "--accept-terms" in outcome.err


def test_a_site_that_starts_afresh_is_played_afresh(play, site, monkeypatch):
    monkeypatch.setattr(driver, "_SETTLE_SECONDS", 0.5)
    interruption = {"kind": "reload", "key": 2 * ENTER + 2}
    outcome = play(page="hello-wordl", interruption=interruption, next_secret="navel")
    assert outcome.code == 0
    assert rows(outcome) == offline_rows("navel")
    assert "has lost the rows" in outcome.err


def test_a_reload_into_another_days_puzzle_stops_the_game(play):
    move_to_next_day = """<script>
        if (sessionStorage.interrupted) history.replaceState(null, "", "2022-06-19");
    </script>"""
    outcome = play(
        page=page_source("nyt.html") + move_to_next_day,
        path="games/wordle/2022-06-18",
        interruption={"kind": "reload", "key": ENTER + 2},
    )
    assert outcome.code == 3
    assert rows(outcome) == offline_rows()[:1]
    assert "the puzzle of 2022-06-19" in outcome.err


def test_a_page_that_keeps_reloading_is_given_up(play, monkeypatch):
    monkeypatch.setattr(driver, "_MAX_RELOADS", 2)
    script = """<script>onkeydown = () => {
        game.locked = true;
        location.reload();
    }</script>"""
    outcome = play(page=page_source("hello-wordl.html") + script)
    assert outcome.code == 3
    assert "keeps reloading" in outcome.err


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("family", ["dialog", "reload"])
def test_a_game_ends_rightly_whenever_it_is_interrupted(assert_wins, family, seed):
    rng = random.Random(f"{family} {seed}")
    secret = rng.choice(WORDS)
    page = rng.choice(["nyt", "nyt", "original"])
    key_count = ENTER * len(offline_rows(secret))
    interruption = {
        "kind": rng.choice(CLOSABLE + BESIDE_THE_BOARD) if family == "dialog" else "reload",
        "key": rng.randrange(key_count),
        "delay": rng.choice([0, rng.randrange(30), rng.randrange(300)]),
        "latest": key_count,
        "stays": 0 if page == "nyt" else 600,  # only the Times's plugin knows how to close these
    }
    again = rng.choice([[], ["landing"], ["resume"]])
    assert_wins(secret=secret, page=page, interruption=interruption, again=again)


# A site plugin that does not name its `field`, and two pages for it.
PLUGIN = """
import arena

class Mine(arena.Site):
    url = "http://127.0.0.1/"
    marker = "#mine"

    def clear(self):
        is_covered = self.shows("dialog")
        if is_covered:
            self.page.keyboard.press("Escape")
        return is_covered

    def look(self):
        rows = []
        for word, feedback in self.page.frames[-1].evaluate("globalThis.rows ?? []"):
            colours = feedback or [""] * 5
            rows.append(list(zip(word.ljust(5), colours)))
        return arena.Sight(rows)

@arena.hookimpl
def arena_sites():
    return {"mine": Mine}
"""
FORM = """<dialog></dialog><form id=mine><input name=guess></form><script>
    var rows = Array(6).fill(["", ""]);
    let row = 0;
    mine.oninput = () => {
        rows[row] = [mine.guess.value, ""];
    };
    mine.onsubmit = async (event) => {
        event.preventDefault();
        const word = mine.guess.value;
        const reply = await fetch(`/judge?word=${word}&row=${row}&hard=false&strict=false`);
        const { feedback } = await reply.json();
        rows[row] = [word, feedback];
        row += 1;
        mine.reset();
    };
    mine.guess.focus();
    document.querySelector("dialog").showModal();
</script>"""
EMBEDDED = """<script>
    if (top === self) {
        document.write('<iframe id=mine src=/game onload="this.focus()"></iframe>');
    } else {
        var rows = Array(6).fill(["", ""]);
        /** Keep a row where the plugin reads it. */
        const keepRow = (row, word, feedback) => {
            rows[row] = [word, feedback];
        };
        startGame({ isCovered: () => false, showLetters: keepRow, showColours: keepRow });
    }
</script>"""


@pytest.mark.parametrize(
    ("page", "interruption"),
    [(FORM, {"kind": "text", "key": ENTER + 3}), (EMBEDDED, None)],
    ids=["a form", "a frame"],
)
def test_a_plugin_need_not_say_where_its_keys_go(assert_wins, page, interruption):
    Path("mine.py").write_text(PLUGIN)
    notes = ["interrupted"] if interruption else []
    assert_wins("--site", "mine.py", page=page, interruption=interruption, notes=notes)


@pytest.mark.parametrize(
    ("played", "row_count"), [([], 2), (["crane", "moist", "fuzzy"], 3)], ids=["reached", "passed"]
)
def test_at_its_own_limit_arena_stops_with_the_game_open(play, played, row_count):
    outcome = play("--max-guesses", 2, "--headless", played=played)
    assert outcome.code == 1
    assert outcome.json["share"] is None
    assert len(rows(outcome)) == row_count
    assert "limit of 2 guesses" in outcome.err
    assert "still open, but the browser is hidden" in outcome.err
    assert "finish" not in outcome.err.lower()


@pytest.mark.parametrize(("played", "score"), [([], "1/6"), (["crane", "moist", "tarse"], "3/6")])
def test_a_win_is_shared_out_of_the_sites_own_rows(play, played, score):
    outcome = play("--max-guesses", 2, secret="tarse", played=played)
    assert score in outcome.json["share"]


@pytest.mark.parametrize("cause", ["No known word", "its limit", "cannot play"])
def test_the_window_stays_for_a_person_to_finish_the_game(play, site, plugin, monkeypatch, cause):
    def finish_by_hand(page):
        page.wait_for_function("!game.locked")
        page.keyboard.type("qqqqq\n")
        page.wait_for_function("game.over")

    monkeypatch.setattr(browser, "has_display", lambda: True)
    monkeypatch.setattr(browser, "wait_until_closed", finish_by_hand)
    entrant = "entropy"
    options = []
    if cause == "cannot play":
        entrant = plugin("down", "raise arena.Unavailable('no')")
    elif cause == "its limit":
        options = ["--max-guesses", 1]

    outcome = play(*options, entrant=entrant, secret="qqqqq")
    assert outcome.code == 1
    assert site.history[-1:] == [("qqqqq", "GGGGG")]
    assert outcome.err.count(cause) == 1
    assert outcome.err.count("Finish it yourself") == 1


@pytest.mark.parametrize("form", ["text", "json"])
def test_ctrl_c_loses_no_row(cli, pages, site, monkeypatch, form):
    def interrupt_at_third_guess(turn, *_):
        if len(turn.history) == 2:
            raise KeyboardInterrupt
        guess, _feedback = offline_rows()[len(turn.history)]
        return guess

    monkeypatch.setattr(loop, "_choose_guess", interrupt_at_third_guess)
    options = ["--format", "json"] if form == "json" else []
    outcome = cli("play", "entropy", "--url", site.stage(), *options)

    assert outcome.code == 130
    shown = outcome.err if form == "json" else outcome.out
    assert "".join(f"{guess} {feedback}\n" for guess, feedback in offline_rows()[:2]) in shown


def test_a_sites_capitals_are_read_as_the_list_spells_them(play):
    Path("words.txt").write_text("sınır\nsinir", encoding="utf-8")
    page = page_source("hello-wordl.html")
    page = page.replace("word[place] ??", "word[place]?.toLocaleUpperCase('tr') ??")
    outcome = play(
        "--answers", "words.txt", entrant="entropy:opener=sınır", page=page, secret="sınır"
    )
    assert rows(outcome) == [("sınır", "GGGGG")]
