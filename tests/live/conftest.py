"""Fixtures that run `arena play` on the pages of site_server.py."""

from contextlib import contextmanager

import pytest


@pytest.fixture(autouse=True)
def always_on_loopback(on_loopback):
    """No test here may reach a real site."""


@pytest.fixture
def pages(on_loopback, browser, monkeypatch):
    """Have arena play in tabs of one browser, and return the list of the tabs that it opens.

    Starting a browser costs more than a game.
    """
    opened_pages = []

    @contextmanager
    def open_new_tab(*_):
        with browser.new_page() as page:
            opened_pages.append(page)
            yield page

    monkeypatch.setattr("arena.live.browser.open_page", open_new_tab)
    return opened_pages


@pytest.fixture
def play_in_own_browser(cli, site):
    """A function that runs `arena play --format json` on a new game, in a browser of its own.

    Its arguments are the command's options, and its keywords go to `FakeSiteServer.stage`.
    """

    def run(*options, entrant="entropy", **staging):
        arguments = [entrant] if entrant else []
        return cli("play", *arguments, "--url", site.stage(**staging), "--format", "json", *options)

    return run


@pytest.fixture
def play(play_in_own_browser, pages):
    """The same function as `play_in_own_browser`, but playing in a tab of the shared browser."""
    return play_in_own_browser
