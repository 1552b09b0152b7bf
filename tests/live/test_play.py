"""Whole games in a real browser. With no browser these fail; they are never skipped."""

import socket
from datetime import date
from functools import cache
from pathlib import Path

import pytest
from site_server import page_source
from support import WORDS

import arena
from arena.live import browser, loop
from arena.live.sites import hello_wordl
from arena.live.web import keyboard, practice

SITES = ["nyt", "original", "hello-wordl"]


@cache
def offline_guesses(secret="abbey", entrant="entropy", **rules):
    """Return the guesses that an entrant plays for a secret in a tournament."""
    result = arena.run(entrant, secrets=[secret], **rules)
    return list(result.games(entrant)[secret])


def guesses(outcome):
    """Return the guesses of the game that `arena play` printed."""
    return [row["guess"] for row in outcome.json["rows"]]


@pytest.mark.parametrize("hard", [False, True])
@pytest.mark.parametrize("page", SITES)
def test_each_site_is_recognised_and_played_as_offline(play, site, page, hard):
    options = ["--hard"] if hard else []
    outcome = play(*options, page=page)
    assert outcome.code == 0
    assert outcome.json["site"] == page
    assert outcome.json["hard"] == hard
    assert guesses(outcome) == offline_guesses(hard=hard)
    assert [(row["guess"], row["feedback"]) for row in outcome.json["rows"]] == site.history
    assert site.hard == hard


@pytest.mark.parametrize(
    "staging",
    [
        {"before": ["consent", "terms", "landing", "advertisement"], "over": ["help"]},
        {"before": ["advertisement", "landing", "terms"], "over": ["help", "consent"]},
        {"before": ["landing"], "over": ["terms", "consent", "promotion", "help"]},
        {"late": [["consent", 100], ["terms", 500], ["help", 800], ["advertisement", 1000]]},
        {"afterRow": {1: "promotion", 2: "help", 3: "consent"}},
        {"lockedFor": 300},
        {"dropEvery": 4},
    ],
    ids=["in order", "reordered", "stacked", "late", "in mid-game", "locked", "dropping keys"],
)
def test_overlays_decoys_and_lost_keys_change_nothing(play, site, staging):
    outcome = play("--accept-terms", **staging)
    assert outcome.code == 0
    assert guesses(outcome) == offline_guesses()
    assert set(site.notes) <= {"terms"}


@pytest.mark.parametrize("page", SITES)
def test_a_rejected_word_is_erased_and_forgotten(play, page):
    outcome = play(page=page, refuses=["tarse", "tiare"], toastFor=1300)
    allowed = frozenset(arena.start().legal) - {"tarse", "tiare"}
    assert outcome.json["rejected"] == ["tarse", "tiare"]
    assert guesses(outcome) == offline_guesses(guesses=allowed)


def test_play_stops_after_too_many_rejections_in_a_row(play, monkeypatch):
    monkeypatch.setattr(loop, "MAX_REJECTIONS_IN_A_ROW", 3)
    outcome = play(refuses="everything")
    assert outcome.code == 3
    assert len(outcome.json["rejected"]) == 3


def test_an_answer_off_the_list_is_pursued_and_an_unknown_one_stops_the_game(play):
    assert guesses(play(secret="snafu")) == offline_guesses("snafu")

    outcome = play(secret="qqqqq")
    assert outcome.code == 1
    assert "No known word fits" in outcome.err


@pytest.mark.parametrize("hidden", [False, True])
def test_hard_mode_that_is_already_on_is_obeyed(play, site, hidden):
    outcome = play(secret="watch", hard=True, noSettings=hidden)
    assert outcome.json["hard"] is True
    assert outcome.json["rejected"] == []
    assert guesses(outcome) == offline_guesses("watch", hard=True)
    # With no settings to read, arena learns the mode from one refused guess.
    assert site.notes == (["breach"] if hidden else [])


@pytest.mark.parametrize(
    ("options", "staging", "is_on"),
    [
        (["--strict"], {"page": "hello-wordl"}, True),
        (["--hard"], {"page": "hello-wordl", "strict": True}, True),
        ([], {"page": "hello-wordl", "strict": True, "noSettings": True}, True),
        (["--strict"], {"page": "nyt"}, False),
    ],
    ids=["switched on", "found on", "told by a refusal", "no such setting"],
)
def test_strict_mode_is_obeyed_and_set_where_the_site_has_it(play, site, options, staging, is_on):
    outcome = play(*options, secret="navel", **staging)
    assert outcome.json["strict"] is True
    assert outcome.json["rejected"] == []
    assert site.hard is True
    assert site.strict == is_on
    assert "*" in outcome.json["share"]
    assert guesses(outcome) == offline_guesses("navel", strict=True)
    assert guesses(outcome) != offline_guesses("navel", hard=True)
    assert bool(site.notes) == ("noSettings" in staging)


@pytest.mark.parametrize("page", ["nyt", "original"])
def test_a_game_under_way_is_resumed(play, page):
    outcome = play(page=page, played=["crane", "moist"], before=["resume"])
    assert guesses(outcome) == offline_guesses(entrant="entropy:opener=crane,moist")
    assert "Resuming" in outcome.err


def test_a_finished_game_is_reported(play, site):
    outcome = play(played=["crane", "abbey"], before=["finished"], over=["promotion"])
    number = (date.today() - date(2021, 6, 19)).days
    assert outcome.json["share"] == f"Wordle {number:,} 2/6\n\n⬛⬛🟨⬛🟨\n🟩🟩🟩🟩🟩"
    assert outcome.code == 0
    assert len(site.history) == 2
    assert "already finished" in outcome.err


def test_hard_mode_is_switched_on_in_an_early_mirror_of_the_original(play, site):
    outcome = play("--hard", page="original", secret="tarse", settingsButton="settings")
    assert site.hard is True
    assert outcome.json["share"].startswith("Wordle 1/6*")


@pytest.mark.parametrize(("number", "heading"), [(17, "Wordle 17 1/6"), (None, "Wordle 1/6")])
def test_a_mirrors_share_text_has_only_the_number_that_its_page_gives(play, number, heading):
    outcome = play(page="original", secret="tarse", puzzleNumber=number)
    assert outcome.json["share"].splitlines()[0] == heading


@pytest.mark.parametrize(("secret", "code", "score"), [("match", 0, "6/6"), ("watch", 1, "X/6")])
def test_the_sixth_guess_wins_or_loses(play, plugin, secret, code, score):
    outcome = play(entrant=plugin("first"), secret=secret, played=["batch", "catch", "fuzzy"])
    assert outcome.code == code
    assert len(guesses(outcome)) == 6
    assert score in outcome.json["share"]


def test_an_entrant_with_no_legal_move_hands_it_to_entropy(play, plugin):
    outcome = play(entrant=plugin("stubborn", "return 'tarse' if not turn.history else None"))
    assert guesses(outcome) == offline_guesses()
    assert "entropy plays this move" in outcome.err
    assert outcome.json["stand_in_guesses"] == offline_guesses()[1:]


@pytest.mark.parametrize(
    ("staging", "cause", "rows_played"),
    [
        ({"page": "<p>A recipe blog</p>"}, "no site plugin recognises", 0),
        ({"page": "<p>Gone</p>", "status": 503}, "error 503", 0),
        ({"page": "<p>You have been blocked</p>", "status": 403}, "blocked", 0),
        ({"before": ["landing", "blocked"]}, "blocked", 0),
        ({"before": ["terms"]}, "--accept-terms", 0),
        ({"afterRow": {1: "error"}}, "error screen", 1),
        ({"afterRow": {2: "stuck"}}, "covered", 2),
        ({"deaf": True}, "did not answer Enter", 0),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_site_that_cannot_be_used_gives_a_message_the_rows_and_a_screenshot(
    play, site, monkeypatch, staging, cause, rows_played
):
    monkeypatch.setattr(keyboard, "_REPLY_SECONDS", 0.7)
    outcome = play("--timeout", 4, **staging)
    [screenshot] = Path("results/runs").glob("*.png")
    assert outcome.code == 3
    assert len(guesses(outcome)) == rows_played
    assert site.notes == []
    assert cause in outcome.err
    assert str(screenshot) in outcome.err


def test_a_closed_window_keeps_the_rows_so_far(play, pages, monkeypatch):
    real_choose_guess = loop._choose_guess

    def close_window_then_choose(turn, *arguments):
        if turn.history:
            pages[0].close()
        return real_choose_guess(turn, *arguments)

    monkeypatch.setattr(loop, "_choose_guess", close_window_then_choose)
    outcome = play()
    assert outcome.code == 3
    assert guesses(outcome) == ["tarse"]
    assert "window was closed" in outcome.err


def test_no_network_is_reported(cli, pages):
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        _, port = unanswered.getsockname()
        outcome = cli("play", "entropy", "--url", f"http://127.0.0.1:{port}/")
    assert outcome.code == 3
    assert "could not be opened" in outcome.err


@pytest.mark.parametrize(
    "words", [WORDS, ("ığdır", "çiçek", "şeker", "üzgün")], ids=["nyt", "turkish"]
)
def test_practice_needs_no_site_and_does_not_wait_if_headless(cli, pages, monkeypatch, words):
    monkeypatch.setattr(browser, "has_display", lambda: True)
    monkeypatch.setattr(practice, "linger_after_game", lambda page: pytest.fail("it waited"))
    Path("words.txt").write_text("\n".join(words), encoding="utf-8")
    options = ["--answers", "words.txt", "--hard", "--headless", "--format", "json"]
    outcome = cli("play", "minimax", "--practice", words[-1], *options)
    played = guesses(outcome)
    assert played == offline_guesses(words[-1], "minimax", answers=words, hard=True)
    assert f"arena practice {len(played)}/6*" in outcome.json["share"]
    assert outcome.json["secret"] == words[-1]


def test_a_lost_practice_word_is_told_and_a_window_stays_to_be_read(cli, pages, small, monkeypatch):
    page_texts = []

    def read_page(page):
        page_texts.append(page.inner_text("body"))

    monkeypatch.setattr(browser, "has_display", lambda: True)
    monkeypatch.setattr(practice, "linger_after_game", read_page)
    outcome = cli("play", "frequency", "--practice", "aback", "--max-guesses", 1, *small)

    row, secret_line, share, _ = outcome.out.split("\n\n")
    guess, feedback = row.split()
    assert outcome.code == 1
    assert feedback == arena.compare("aback", guess)
    assert secret_line == 'The word was "aback".'
    assert share == "arena practice X/1"
    assert 'frequency lost\n\nThe word was "ABACK"' in page_texts[0]


@pytest.mark.parametrize("installed", [False, True])
def test_a_new_site_is_one_short_file(play, install, installed):
    example = Path(hello_wordl.__file__).read_text("utf-8")
    # The new site is hello wordl with other class names, so that no built-in plugin matches it.
    new_plugin = example.replace(".Row", ".Line").replace('"hello-wordl"', '"mine"')
    page = page_source("hello-wordl.html").replace('"Row', '"Line')
    Path("site").mkdir()
    Path("site/my_site.py").write_text(new_plugin)

    if installed:
        install("my-site", "my_site")
        options = []
    else:
        options = ["--site", "site/my_site.py"]

    outcome = play(*options, page=page, secret="tarse")
    assert outcome.code == 0
    assert outcome.json["site"] == "mine"


def test_a_generator_plays_on_a_page_as_offline(play, plugin):
    body = "while True: turn = yield entropy(turn) if turn.refused else 'xyzzy'"
    entrant = plugin("mine", body, 'entropy = arena.strategy("entropy")')
    outcome = play("--retries", 1, entrant=entrant)
    assert guesses(outcome) == offline_guesses()
    assert "plays this move" not in outcome.err


def test_a_frame_that_never_loads_does_not_hold_up_the_game(play):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        _, port = silent.getsockname()
        frame = f'<iframe src="http://127.0.0.1:{port}/"></iframe>'
        page = frame + page_source("nyt.html")
        outcome = play(page=page, before=["landing"], over=["help"])
    assert outcome.code == 0
    assert guesses(outcome) == offline_guesses()


@pytest.mark.parametrize(
    "body",
    [
        "return asyncio.run(think(turn))",
        "try:\n    while True: turn = yield asyncio.run(think(turn))\n"
        "finally: asyncio.run(think(turn))",
    ],
    ids=["function", "generator"],
)
def test_a_strategy_may_run_an_event_loop(play, plugin, body):
    top = "import asyncio\nasync def think(turn): return turn.candidates[0]"
    outcome = play(entrant=plugin("mine", body, top))
    assert guesses(outcome)[0] == "aback"
    assert "failed" not in outcome.err


@pytest.mark.parametrize(
    ("staging", "is_on"), [({"welcomeOverSettings": 1}, True), ({"noSettings": True}, False)]
)
def test_hard_mode_is_tried_again_and_starred_only_if_it_is_on(play, site, staging, is_on):
    outcome = play("--hard", **staging)
    assert site.hard == is_on
    assert ("*" in outcome.json["share"]) == is_on
    assert guesses(outcome) == offline_guesses(hard=True)
