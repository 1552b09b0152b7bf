"""Dialogs and reloads at the worst moments, and at random ones."""

import os
import random
from functools import cache
from pathlib import Path

import pytest
from site_server import PAGES
from support import WORDS

import arena
from arena.live import browser, browser_play, controls, loop, page_game

# benchmarks/interrupted_games.py asks for more.
SEEDS = range(int(os.environ.get("ARENA_INTERRUPTED_GAMES", 2)))
CLOSABLE = ["modal", "escapable", "dialog", "shadow", "listener", "frame"]
BESIDE_THE_BOARD = ["banner", "link", "email", "text", "advert", "written"]
ENTER = 6  # the first row's, counted in keys


@cache
def offline(secret="abbey", **rules):
    guesses = arena.run("entropy", secrets=[secret], **rules).games("entropy")[secret]
    return [(guess, arena.compare(secret, guess)) for guess in guesses]


def rows(outcome):
    return [(row["guess"], row["feedback"]) for row in outcome.json["rows"]]


@pytest.fixture
def wins(play, site):
    """Play, and require the offline game, one interruption, and no other control touched."""

    def run(*options, secret="abbey", notes=("interrupted",), **staging):
        outcome = play("--timeout", 10, *options, secret=secret, **staging)
        assert (sorted(site.notes), outcome.json["error"]) == (sorted(notes), None)
        assert rows(outcome) == site.history == offline(secret, hard="--hard" in options)
        assert outcome.json["rejected"] == []
        return outcome

    return run


@pytest.fixture
def before_key(monkeypatch):
    """Run a script after arena's last look at the page, just before it first presses this key."""

    def arrange(chosen, script, reloads=False):
        press, scripts = controls.press, [script]

        def pressing(page, key):
            if key == chosen and scripts:
                if reloads:
                    page.reload()
                page.evaluate(scripts.pop())
            press(page, key)

        monkeypatch.setattr(controls, "press", pressing)

    return arrange


@pytest.mark.parametrize("kind", [*CLOSABLE, *BESIDE_THE_BOARD, "layer"])
def test_what_opens_on_the_very_enter_gets_none_of_it(wins, kind):
    stays = 500 * (kind == "layer")
    wins(secret="tarse", interruption={"kind": kind, "key": ENTER, "phase": "on", "stays": stays})


@pytest.mark.parametrize("kind", [*CLOSABLE, *BESIDE_THE_BOARD])
def test_what_opens_among_the_letters_gets_none_of_them(wins, kind):
    wins(secret="tarse", interruption={"kind": kind, "key": 2, "phase": "after"})


@pytest.mark.parametrize(
    ("key", "kind"), [("Enter", "modal"), ("Enter", "listener"), ("Backspace", "email")]
)
def test_what_opens_after_the_last_look_gets_no_key(play, site, before_key, key, kind):
    before_key(key, f"intrude({{kind: '{kind}'}})")
    outcome = play(refuses=["tarse"], secret="tiare")
    assert (outcome.code, outcome.json["rejected"], site.notes) == (0, ["tarse"], [])


def test_a_page_that_has_just_reloaded_gets_no_key(wins, before_key):
    before_key("Enter", "void (onkeydown = () => $('.cover') && tell('key'))", reloads=True)
    wins(secret="tarse", again=["landing"], notes=[])


def test_an_entrant_plays_on_after_the_practice_page_reloads(cli, pages, before_key):
    before_key("y", "0", reloads=True)
    outcome = cli("play", "entropy", "--practice", "abbey", "--headless", "--format", "json")
    assert (outcome.code, rows(outcome)) == (0, offline())


def test_a_practice_game_that_reloads_as_it_is_won_is_won(cli, pages, monkeypatch):
    def pressing(page, key, press=controls.press):
        press(page, key)
        if key == "Enter":
            page.wait_for_function("played.length")
            page.reload()

    monkeypatch.setattr(controls, "press", pressing)
    outcome = cli("play", "entropy", "--practice", "tarse", "--headless", "--timeout", 5)
    assert (outcome.code, outcome.out.splitlines()[0]) == (0, "tarse GGGGG")


def test_escape_goes_only_to_the_dialog_that_it_was_meant_for(wins, before_key):
    before_key("Escape", "intrude({kind: 'dialog'})")
    wins(secret="tarse", over=["promotion"], notes=[])


@pytest.mark.parametrize("kind", ["wall", "frame"])
@pytest.mark.parametrize("control", ["[data-testid=Play]", "#settings-button", "[role=switch]"])
def test_what_opens_in_mid_click_is_not_clicked(wins, site, control, kind):
    interruption = {"kind": kind, "click": [control, "pointerdown"]}
    wins("--hard", secret="tarse", before=["landing"], interruption=interruption)
    assert site.hard


def test_a_settings_button_that_keeps_taking_the_focus_gets_no_key(wins):
    script = """<script>setInterval(() => {
        const button = $("#settings-button");
        button.onkeydown = () => tell("trapped");
        button.focus();
    }, 120)</script>"""
    wins(page=(PAGES / "nyt.html").read_text() + script, notes=[])


@pytest.mark.parametrize(("page", "key"), [("nyt", 0), ("nyt", ENTER), ("hello-wordl", ENTER)])
def test_an_unknown_notice_is_an_error_and_is_never_accepted(play, site, page, key):
    interruption = {"kind": "notice", "key": key, "phase": "on"}
    outcome = play("--timeout", 2, "--accept-terms", page=page, interruption=interruption)
    assert (outcome.code, site.notes, site.history) == (3, ["interrupted"], [])
    assert 'covered by "Our new terms Continue"' in outcome.err


def test_a_plain_notice_is_not_taken_for_the_landing_page(play, site):
    outcome = play("--timeout", 2, "--site", "nyt", before=["notice"])
    assert (outcome.code, site.notes) == (3, [])


@pytest.mark.parametrize(
    ("page", "interruption", "staging"),
    [
        ("nyt", {"key": ENTER + 3}, {}),
        ("nyt", {"key": ENTER, "phase": "before"}, {}),
        ("nyt", {"key": ENTER}, {"again": ["resume"]}),
        ("nyt", {"key": 2 * ENTER, "delay": 60}, {"again": ["landing"], "restoreAfter": 700}),
        ("nyt", {"key": -1}, {"again": ["finished"]}),
        ("original", {"key": 2 * ENTER, "delay": 60}, {}),
    ],
    ids=["typing", "before Enter", "after Enter", "flipping", "last row", "original"],
)
def test_a_reload_resumes_the_game(wins, page, interruption, staging):
    key = interruption["key"] % (ENTER * len(offline()) + 1)
    outcome = wins(page=page, interruption=interruption | {"kind": "reload", "key": key}, **staging)
    assert [outcome.err.count(" ".join(row)) for row in offline()] == [1] * len(offline())


@pytest.mark.parametrize("control", ["#settings-button", "[role=switch]"])
def test_a_reload_in_the_settings_does_not_lose_hard_mode(wins, site, control):
    outcome = wins("--hard", interruption={"kind": "reload", "click": [control, "click"]})
    assert (site.hard, "*" in outcome.json["share"]) == (True, True)


def test_terms_that_come_with_a_reload_are_not_accepted(play, site):
    outcome = play(interruption={"kind": "reload", "key": ENTER + 2}, again=["terms"])
    assert (outcome.code, site.notes, rows(outcome)) == (3, ["interrupted"], offline()[:1])
    assert "--accept-terms" in outcome.err


def test_a_site_that_starts_afresh_is_played_afresh(play, site, monkeypatch):
    monkeypatch.setattr(page_game, "_SETTLE_SECONDS", 0.5)
    interruption = {"kind": "reload", "key": 2 * ENTER + 2}
    outcome = play(page="hello-wordl", interruption=interruption, next_secret="navel")
    assert (outcome.code, rows(outcome)) == (0, offline("navel"))
    assert "has lost the rows" in outcome.err


def test_a_reload_into_another_days_puzzle_stops_the_game(play):
    script = "<script>history.replaceState(null, '', sessionStorage.interrupted && '2022-06-19')"
    outcome = play(
        page=f"{(PAGES / 'nyt.html').read_text()}{script}</script>",
        path="games/wordle/2022-06-18",
        interruption={"kind": "reload", "key": ENTER + 2},
    )
    assert (outcome.code, rows(outcome)) == (3, offline()[:1])
    assert "the puzzle of 2022-06-19" in outcome.err


def test_a_page_that_keeps_reloading_is_given_up(play, monkeypatch):
    monkeypatch.setattr(page_game, "_RELOADS", 2)
    script = "<script>onkeydown = () => (game.locked = true, location.reload())</script>"
    outcome = play(page=(PAGES / "hello-wordl.html").read_text() + script)
    assert outcome.code == 3
    assert "keeps reloading" in outcome.err


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("family", ["dialog", "reload"])
def test_a_game_ends_rightly_whenever_it_is_interrupted(wins, family, seed):
    chance = random.Random(f"{family} {seed}")
    secret, page = chance.choice(WORDS), chance.choice(["nyt", "nyt", "original"])
    keys = ENTER * len(offline(secret))
    interruption = {
        "kind": chance.choice(CLOSABLE + BESIDE_THE_BOARD) if family == "dialog" else "reload",
        "key": chance.randrange(keys),
        "delay": chance.choice([0, chance.randrange(30), chance.randrange(300)]),
        "latest": keys,
        "stays": 600 * (page != "nyt"),  # only the Times's plugin knows how to close these
    }
    again = chance.choice([[], ["landing"], ["resume"]])
    wins(secret=secret, page=page, interruption=interruption, again=again)


PLUGIN = """
import arena

class Mine(arena.Site):
    url = "http://127.0.0.1/"
    marker = "#mine"

    def clear(self):
        if covered := self.shows("dialog"):
            self.page.keyboard.press("Escape")
        return covered

    def look(self):
        rows = self.page.frames[-1].evaluate("globalThis.rows ?? []")
        return arena.Sight([[*zip(w.ljust(5), f or [""] * 5)] for w, f in rows])

@arena.hookimpl
def arena_sites():
    return {"mine": Mine}
"""
FORM = """<dialog></dialog><form id=mine><input name=guess></form><script>
    var rows = Array(6).fill(["", ""]), row = 0;
    mine.oninput = () => (rows[row] = [mine.guess.value, ""]);
    mine.onsubmit = async (event) => {
        event.preventDefault();
        const word = mine.guess.value;
        const reply = await fetch(`/judge?word=${word}&row=${row}&hard=false&strict=false`);
        rows[row++] = [word, (await reply.json()).feedback];
        mine.reset();
    };
    mine.guess.focus();
    document.querySelector("dialog").showModal();
</script>"""
EMBEDDED = """<script>
    if (top === self) document.write('<iframe id=mine src=/game onload="this.focus()"></iframe>');
    else {
        var rows = Array(6).fill(["", ""]);
        const draw = (row, word, feedback) => (rows[row] = [word, feedback]);
        begin({ covered: () => false, letters: draw, reveal: draw });
    }
</script>"""


@pytest.mark.parametrize(
    ("page", "interruption"),
    [(FORM, {"kind": "text", "key": ENTER + 3}), (EMBEDDED, None)],
    ids=["a form", "a frame"],
)
def test_a_plugin_need_not_say_where_its_keys_go(wins, page, interruption):
    Path("mine.py").write_text(PLUGIN)
    notes = ["interrupted"] * bool(interruption)
    wins("--site", "mine.py", page=page, interruption=interruption, notes=notes)


@pytest.mark.parametrize("played", [[], ["crane", "moist", "fuzzy"]], ids=["reached", "passed"])
def test_at_its_own_limit_arena_stops_with_the_game_open(play, played):
    outcome = play("--max-guesses", 2, "--headless", played=played)
    assert (outcome.code, outcome.json["share"], len(rows(outcome))) == (1, None, len(played) or 2)
    assert "limit of 2 guesses" in outcome.err
    assert "still open, but the browser is hidden" in outcome.err
    assert "finish" not in outcome.err.lower()


@pytest.mark.parametrize(("played", "score"), [([], "1/6"), (["crane", "moist", "tarse"], "3/6")])
def test_a_win_is_shared_out_of_the_sites_own_rows(play, played, score):
    assert score in play("--max-guesses", 2, secret="tarse", played=played).json["share"]


@pytest.mark.parametrize("cause", ["No known word", "its limit", "cannot play"])
def test_the_window_stays_for_a_person_to_finish_the_game(play, site, plugin, monkeypatch, cause):
    def finish(page):
        page.wait_for_function("!game.locked")
        page.keyboard.type("qqqqq\n")
        page.wait_for_function("game.over")

    monkeypatch.setattr(browser, "has_display", lambda: True)
    monkeypatch.setattr(browser_play.browser, "wait_until_closed", finish, raising=False)
    entrant = plugin("down", "raise arena.Unavailable('no')") if "play" in cause else "entropy"
    outcome = play(*["--max-guesses", 1] * ("limit" in cause), entrant=entrant, secret="qqqqq")
    assert (outcome.code, site.history[-1:]) == (1, [("qqqqq", "GGGGG")])
    assert (outcome.err.count(cause), outcome.err.count("Finish it yourself")) == (1, 1)


@pytest.mark.parametrize("form", ["text", "json"])
def test_ctrl_c_loses_no_row(cli, pages, site, monkeypatch, form):
    def choose(player, turn):
        if len(turn.history) == 2:
            raise KeyboardInterrupt
        return offline()[len(turn.history)][0]

    monkeypatch.setattr(loop, "_choose", choose)
    outcome = cli(
        "play", "entropy", "--url", site.stage(), *["--format", "json"] * (form == "json")
    )
    assert outcome.code == 130
    shown = outcome.err if form == "json" else outcome.out
    assert "".join(f"{guess} {feedback}\n" for guess, feedback in offline()[:2]) in shown


def test_a_sites_capitals_are_read_as_the_list_spells_them(play):
    Path("words.txt").write_text("sınır\nsinir", encoding="utf-8")
    page = (PAGES / "hello-wordl.html").read_text()
    page = page.replace("word[place] ??", "word[place]?.toLocaleUpperCase('tr') ??")
    outcome = play(
        "--answers", "words.txt", entrant="entropy:opener=sınır", page=page, secret="sınır"
    )
    assert rows(outcome) == [("sınır", "GGGGG")]
