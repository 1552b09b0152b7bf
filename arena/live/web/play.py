"""Playing a live game in a browser, from checking the options to closing the window."""

import datetime
import random
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from pathlib import Path
from typing import NamedTuple

from playwright.sync_api import Page

from arena.challenges.from_options import checked_secret
from arena.days.day_names import checked_day
from arena.errors import ArenaError, InputError, SiteError
from arena.game.alphabet import alphabet_of
from arena.game.rules import Rules, allowed_words
from arena.live import browser
from arena.live.game import LiveGame
from arena.live.session import LiveSession
from arena.live.site_plugins import DEFAULT_SITE, Sites, find_sites
from arena.live.web import practice
from arena.live.web.board import BoardReader
from arena.live.web.driver import PageDriver, ShowRow
from arena.live.web.recognition import open_site
from arena.live.web.tab import Tab
from arena.options import PlayOptions
from arena.plugins.sources.contest_layout import place_in_contest
from arena.results.storage import new_run_path

_WINDOW_STAYS = "The game is still open. Finish it yourself in the window, and then close that."
_WINDOW_CLOSES = (
    "The game is still open, but the browser is hidden and now closes. "
    "On a display and without --headless, its window would stay for you."
)


class BrowserOutcome(NamedTuple):
    """How a game in the browser ended. Its rows are in the session's `LiveGame`."""

    error: ArenaError | None
    """Why the game ended early, if it did."""
    practice_secret: str | None
    """The practice page's word, if that game is over."""


def prepare_to_play(options: PlayOptions, session: LiveSession) -> Sites:
    """Check the options of `arena play`, and return the sites that its page may turn out to be.

    This also makes the folder for `--profile`. Call it before the entrant is chosen, since that
    can take a whole tournament, and a bad option should be refused at once.
    """
    url = options["url"]
    site_name = options["site"]
    # --practice is None if it is left out, "" if it stands alone, and else the secret.
    is_practice = options["practice"] is not None

    if is_practice and (url or site_name):
        raise InputError("--practice has a page of its own. Leave out --url and --site.")
    if url is not None and "://" not in url:
        raise InputError(f'"{url}" is not a whole address. Begin it with https:// or http://')
    if options["date"] is not None and not is_practice:
        raise InputError(
            "--date is for a practice game, since a site chooses its own puzzle. "
            "Add --practice, or leave out --date."
        )
    practice_day = _practice_day(options)
    # --result can bring its own word lists, so with it the secret can be checked only later.
    if not options["result"]:
        _practice_secret(session, options, seed=None)

    # A site's plugin drives the browser from this process, where nothing could confine it.
    is_site_file = site_name and site_name.endswith(".py")
    if is_site_file and place_in_contest(str(site_name)) and options["sandbox"] is not False:
        raise InputError(
            f"{site_name} was handed in to a contest, and a site's plugin cannot be confined. "
            "If you trust it, add --no-sandbox."
        )

    sites: Sites
    if practice_day:
        sites = {"practice": practice.DatedPracticeSite}
    elif is_practice:
        sites = {"practice": practice.PracticeSite}
    elif url or site_name:  # with --url alone, the page may be any known site
        sites = find_sites(site_name)
    else:
        sites = find_sites(DEFAULT_SITE)

    if options["profile"]:
        browser.prepare_profile(Path(options["profile"]))
    return sites


@contextmanager
def play_in_browser(
    session: LiveSession,
    sites: Sites,
    options: PlayOptions,
    *,
    practice_seed: int | None,
    ask_about_terms: Callable[[], bool],
    show_row: ShowRow,
) -> Iterator[BrowserOutcome]:
    """Open a browser, play the session's game in it, and yield how the game ended.

    Report the outcome inside the block, because a visible window may stay open for the user after
    it. An error during play is not raised: it is part of the outcome, and the rows are kept.

    `sites` are those that the page may turn out to be; without `--url`, the first is opened.
    `practice_seed` draws a practice game's secret if the options name none. `ask_about_terms`
    returns whether the user accepts a site's terms, and `show_row` shows them each played row.
    """
    is_hidden = options["headless"] or not browser.has_display()
    first_site = next(iter(sites.values()))
    url = options["url"] or first_site.url
    secret = _practice_secret(session, options, practice_seed)

    with ExitStack() as stack:
        if secret is not None:  # a practice game, on arena's own page
            entrant_name = session.playable_entrant.__name__
            day = _practice_day(options)
            server = practice.serve_practice(session.rules, secret, entrant_name, day)
            url = stack.enter_context(server)

        tab = None
        error: ArenaError | None = None
        try:
            page = stack.enter_context(_open_page(options, is_hidden))
            tab = Tab(page, options["timeout"], ask_about_terms)
            _play_on_tab(session, tab, url, sites, show_row)
        except SiteError as site_error:
            error = _with_screenshot(site_error, tab)
        except ArenaError as other_error:
            error = other_error

        is_still_open = tab is not None and _can_be_finished_by_hand(session.game, tab)
        if error and is_still_open:
            remark = _WINDOW_CLOSES if is_hidden else _WINDOW_STAYS
            error = type(error)(f"{error}\n{remark}")

        outcome = BrowserOutcome(error, practice_secret=secret if session.game.over else None)
        yield outcome

        if is_hidden:
            return
        if is_still_open:  # the user can finish the game by hand, and then closes the window
            browser.wait_until_closed(page)
        elif outcome.practice_secret:  # a practice game has ended: leave time to read its board
            practice.linger_after_game(page)


def _open_page(options: PlayOptions, is_hidden: bool) -> AbstractContextManager[Page]:
    """Open a page in the browser that the options ask for, with no window if `is_hidden`.

    For `--practice`, the browser can reach only loopback, where arena serves that page.
    """
    # The program stays text, since a `Path` would drop the "./" of "./chromium".
    program = str(options["browser"]) if options["browser"] else None
    profile = Path(options["profile"]) if options["profile"] else None
    is_offline = options["practice"] is not None
    return browser.open_page(is_hidden, program, profile, is_offline)


def _play_on_tab(session: LiveSession, tab: Tab, url: str, sites: Sites, show_row: ShowRow) -> None:
    """Open the address in the tab, take up the game that is on its board, and play to the end.

    `sites` are those that the page may turn out to be. `show_row` shows the user each played row.
    """
    site_name, site = tab.run_step(open_site, tab, url, sites)
    session.game.site_name = site_name

    # The alphabet's `typed` gives the word list's letter for each character on a tile.
    reader = BoardReader(tab, site, alphabet_of(session.rules).typed)
    driver = PageDriver(reader, session.game, session.rules.length, show_row)
    driver.load_game_from_page()
    session.begin_on_page(driver.puzzle_date)  # announces the entrant, and dates the game
    driver.show_new_rows()

    session.play(driver.submit_guess)
    driver.wait_for_last_row()  # a site may record the user's streak only once its tiles stop


def _can_be_finished_by_hand(game: LiveGame, tab: Tab) -> bool:
    """Whether the tab has a board with an unfinished game, and still works for a person.

    If so, a visible window is left open after arena has stopped.
    """
    return game.board_height is not None and not game.over and tab.is_responsive()


def _with_screenshot(error: SiteError, tab: Tab | None) -> SiteError:
    """Save a screenshot of the tab if that is possible, and add its path to the error's message.

    `tab` is None if the browser never started. With no screenshot, the error is returned as it is.
    """
    path = new_run_path().with_suffix(".png")  # named like a saved result, and beside those
    if tab and tab.save_screenshot(path):
        return SiteError(f"{error}\nA screenshot is in {path}")
    return error


def _practice_day(options: PlayOptions) -> datetime.date | None:
    """Return the day that `--date` names for a practice game, or None without that option."""
    if options["date"] is None:
        return None
    return checked_day(options["date"], "date")


def _practice_secret(session: LiveSession, options: PlayOptions, seed: int | None) -> str | None:
    """Return the secret of a practice game, or None if the game is on a real site.

    The secret is the word after `--practice`, or else the answer on the day of `--date`, or else a
    word that `seed` draws. Raises `InputError` if the options name no usable secret.
    """
    word = options["practice"]
    if word is None:
        return None
    if word:
        return _checked_practice_word(word, session.rules)
    if day := _practice_day(options):
        return _answer_for_practice(session, day)
    return random.Random(seed).choice(session.practice_secrets)


def _answer_for_practice(session: LiveSession, day: datetime.date) -> str:
    """Return a day's answer as the secret of a practice game, or raise `InputError`."""
    answer = session.past.answer_on(day)
    if answer is None:
        raise InputError(
            f"The dated answers have no puzzle for {day}. Give the secret as --practice WORD, or "
            "pick another day. The dated answers come from --puzzles, or else from: arena puzzles"
        )
    if answer not in allowed_words(session.rules):
        raise InputError(
            f"The answer on {day} is not an allowed guess, so it cannot be the secret. "
            "Pick another day, or allow more words with --guesses."
        )
    return answer


def _checked_practice_word(word: str, rules: Rules) -> str:
    """Return the secret that `--practice` names, as the list spells it, or raise `InputError`."""
    if len(word) == rules.length:
        return checked_secret(word, rules)
    # A word of another length is probably an entrant, as in `arena play --practice entropy`. The
    # last argument is the advice that ends the error's message.
    return checked_secret(word, rules, "Put ENTRANT before --practice.")
