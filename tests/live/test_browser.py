"""Finding, starting and ending the browser that `arena play` uses."""

import pytest
from playwright.sync_api import BrowserType, Error
from site_server import page_source

from arena.live import browser
from arena.live.web import tab

pytestmark = pytest.mark.browser

COUNT_VISITS = """<script>
    localStorage.streak = Number(localStorage.streak ?? 0) + 1;
    report(localStorage.streak);
</script>"""


@pytest.fixture
def play(play_in_own_browser):
    return play_in_own_browser


def test_a_frozen_page_is_given_up(play, monkeypatch):
    monkeypatch.setattr(tab, "_FROZEN_SECONDS", 2)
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


def test_a_profile_keeps_a_sites_storage_between_games(play, site):
    page = COUNT_VISITS + page_source("hello-wordl.html")
    streaks = []
    for _ in range(2):
        outcome = play("--profile", "profile", page=page, secret="tarse")
        assert outcome.code == 0
        streaks += site.notes
    assert streaks == ["1", "2"]


def test_a_profile_must_be_a_folder(play, small):
    outcome = play("--profile", "words.txt")
    assert outcome.code == 2
    assert outcome.out == ""
    assert "--profile" in outcome.err


@pytest.mark.parametrize("can_start", [True, False])
def test_the_browsers_sandbox_is_left_off_only_where_it_cannot_start(play, monkeypatch, can_start):
    real_launch = BrowserType.launch_persistent_context
    sandbox_at_each_launch = []

    def launch(self, profile, chromium_sandbox, **settings):
        context = real_launch(self, profile, **settings)
        sandbox_at_each_launch.append(chromium_sandbox)
        if chromium_sandbox and not can_start:
            context.close()
            raise Error("No usable sandbox!")
        return context

    monkeypatch.setattr(BrowserType, "launch_persistent_context", launch)
    outcome = play("--profile", "profile", secret="tarse")

    assert outcome.code == 0
    if can_start:
        assert sandbox_at_each_launch == [True]
        assert "sandbox" not in outcome.err
    else:
        assert sandbox_at_each_launch == [True, False]
        assert "sandbox" in outcome.err
