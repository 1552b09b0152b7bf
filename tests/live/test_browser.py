"""Finding, starting and ending the browser that `arena play` uses."""

import os
import shlex
import sys
from pathlib import Path

import psutil
import pytest
from playwright.sync_api import BrowserType, Error
from site_server import page_source

import arena
from arena.live import browser
from arena.live.browser import open_page
from arena.live.web import tab
from arena.live.web.practice import serve_practice

pytestmark = pytest.mark.browser

COUNT_VISITS = """<script>
    localStorage.streak = Number(localStorage.streak ?? 0) + 1;
    report(localStorage.streak);
</script>"""

BUTTONS_OUT_OF_VIEW = """
/** Return the text of each button that is not wholly inside the window. */
() => [...document.querySelectorAll("button")]
    .filter((button) => {
        const { left, right, bottom } = button.getBoundingClientRect();
        return left < 0 || right > innerWidth || bottom > innerHeight;
    })
    .map((button) => button.textContent)
"""


@pytest.fixture
def play(play_in_own_browser):
    return play_in_own_browser


@pytest.fixture
def without_a_screen(monkeypatch):
    """Start a visible browser with all its usual settings, but hidden."""
    real_launch = BrowserType.launch_persistent_context

    def launch(self, profile, **settings):
        return real_launch(self, profile, **settings | {"headless": True})

    monkeypatch.setattr(BrowserType, "launch_persistent_context", launch)


def resize_window(page, width, height):
    """Resize a page's window as a person would, and wait for the page to follow."""
    devtools = page.context.new_cdp_session(page)
    window = devtools.send("Browser.getWindowForTarget")["windowId"]
    bounds = {"width": width, "height": height}
    devtools.send("Browser.setWindowBounds", {"windowId": window, "bounds": bounds})
    page.wait_for_function(f"innerWidth <= {width} && innerWidth > {width} - 50", timeout=10_000)


def browser_command():
    """Return the program and the flags with which the one running browser was started."""
    for process in psutil.Process().children():
        if "run-driver" in process.cmdline():  # Playwright's process, which starts the browser
            [browser_process] = process.children()
            return browser_process.exe(), " ".join(browser_process.cmdline())
    raise AssertionError("no browser is running")


def test_the_practice_page_follows_its_window_and_shows_every_key(without_a_screen):
    with (
        serve_practice(arena.start().rules, "crane", "mine") as url,
        open_page(headless=False, offline=True) as page,
    ):
        page.goto(url)
        for width, height in [(1366, 768), (600, 700)]:
            resize_window(page, width, height)
            assert page.evaluate("innerHeight") <= height
            assert page.evaluate(BUTTONS_OUT_OF_VIEW) == []


def test_an_offline_browser_is_told_to_show_no_warning_bar():
    with open_page(headless=True, offline=True):
        _, flags = browser_command()
    assert "--test-type" in flags


def test_an_offline_browser_reaches_only_127_0_0_1(site):
    url = site.stage("<p>Here</p>")
    by_another_name = url.replace("127.0.0.1", "localhost")  # the same server of ours
    with open_page(headless=True, offline=True) as page:
        assert page.goto(url).ok
        with pytest.raises(Error, match="ERR_FAILED"):
            page.goto(by_another_name)

        # The browser's own requests pass no route, so its flags alone must stop them.
        page.context.unroute_all()
        with pytest.raises(Error, match="ERR_NAME_NOT_RESOLVED"):
            page.context.new_page().goto(by_another_name)


def test_an_offline_browser_does_not_get_out_through_a_proxy_on_loopback(site, monkeypatch):
    url = site.stage("<p>A proxy</p>")
    monkeypatch.setenv("http_proxy", url)
    monkeypatch.setenv("no_proxy", "<-loopback>")  # Chromium's rule to proxy even localhost
    with open_page(headless=True, offline=True) as page:
        page.context.unroute_all()
        with pytest.raises(Error, match="ERR_NAME_NOT_RESOLVED"):
            page.goto(url.replace("127.0.0.1", "localhost"))


@pytest.mark.skipif(sys.platform == "win32", reason="the browser is a shell script")
def test_a_browser_is_found_by_a_relative_path_and_not_on_the_path(play, monkeypatch):
    def write_script(path, command):
        path.parent.mkdir(exist_ok=True)
        path.write_text(f"#!/bin/sh\n{command}\n")
        path.chmod(0o755)

    with open_page(headless=True, offline=True):
        real_browser, _ = browser_command()
    write_script(Path("mine"), f'exec {shlex.quote(real_browser)} "$@"')
    write_script(Path("bin/mine"), "exit 1")
    monkeypatch.setenv("PATH", str(Path("bin").resolve()), prepend=os.pathsep)

    outcome = play("--browser", "./mine", secret="tarse")
    assert outcome.json["error"] is None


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
