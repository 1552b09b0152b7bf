from contextlib import contextmanager

import pytest


@pytest.fixture(autouse=True)
def always_on_loopback(on_loopback):
    """No test here may reach a real site."""


@pytest.fixture
def pages(on_loopback, browser, monkeypatch):
    """Play in tabs of one browser, since starting a browser costs more than a game."""
    opened = []

    @contextmanager
    def in_new_tab(*_):
        with browser.new_page() as page:
            opened.append(page)
            yield page

    monkeypatch.setattr("arena.live.browser.open_page", in_new_tab)
    return opened


@pytest.fixture
def play(play_in_own_browser, pages):
    return play_in_own_browser


@pytest.fixture
def play_in_own_browser(cli, site):
    def run(*options, entrant="entropy", **staging):
        named = [entrant] if entrant else []
        return cli("play", *named, "--url", site.stage(**staging), "--format", "json", *options)

    return run
