"""Finding, starting and ending the browser that `arena play` uses."""

from pathlib import Path

import pytest
from playwright.sync_api import BrowserType, Error

from arena.live import browser, page_watcher

pytestmark = pytest.mark.browser


@pytest.fixture
def play(play_in_own_browser):
    return play_in_own_browser


def test_a_frozen_page_is_given_up(play, monkeypatch):
    monkeypatch.setattr(page_watcher, "_FROZEN_SECONDS", 2)
    outcome = play("--timeout", 2, afterRow={1: "freeze"})
    assert outcome.code == 3
    assert "stopped responding" in outcome.err


def test_a_missing_browser_is_reported_with_what_to_install(play, monkeypatch, tmp_path):
    assert "Check --browser" in play("--browser", "no-such-browser").err
    monkeypatch.setenv("PLAYWRIGHT_BROWSERS_PATH", str(tmp_path))
    monkeypatch.setattr(browser, "_PROGRAMS", ())
    monkeypatch.setattr(browser, "_CHANNELS", ())
    outcome = play()
    assert outcome.code == 3
    assert "playwright install chromium" in outcome.err


def test_a_profile_lasts_between_games(play, site):
    page = "<script>localStorage.streak = Number(localStorage.streak ?? 0) + 1;"
    page += "fetch(`/note?word=${localStorage.streak}`)</script>"
    page += (Path(__file__).with_name("pages") / "hello-wordl.html").read_text()
    streaks = []
    for _ in range(2):
        assert play("--profile", "profile", page=page, secret="tarse").code == 0
        streaks += site.notes
    assert streaks == ["1", "2"]


def test_a_profile_must_be_a_folder(play, small):
    outcome = play("--profile", "words.txt")
    assert (outcome.code, outcome.out) == (2, "")
    assert "--profile" in outcome.err


@pytest.mark.parametrize("can_start", [True, False])
def test_the_sandbox_is_left_off_only_where_it_cannot_start(play, monkeypatch, can_start):
    tried, launch = [], BrowserType.launch_persistent_context

    def launching(self, profile, chromium_sandbox, **settings):
        context = launch(self, profile, **settings)
        tried.append(chromium_sandbox)
        if chromium_sandbox and not can_start:
            context.close()
            raise Error("No usable sandbox!")
        return context

    monkeypatch.setattr(BrowserType, "launch_persistent_context", launching)
    outcome = play("--profile", "profile", secret="tarse")
    assert (outcome.code, tried) == (0, [True] if can_start else [True, False])
    assert ("sandbox" in outcome.err) != can_start
