"""Watching a page: which site it is, what covers its board, and whether it still answers."""

import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from textwrap import shorten
from typing import TypeVar

from playwright.sync_api import Error, Frame, Page

from arena.errors import ArenaError, SiteError, describe_with_line
from arena.game.feedback import History, is_win
from arena.lists.spelling import normalise_words
from arena.live import controls
from arena.live.browser import first_line, watchdog
from arena.live.site import Sight, Site

_POLL_MILLISECONDS = 15
_ACTION_SECONDS = 3  # for a control to become clickable, or an error page to show its text
_FROZEN_SECONDS = 12  # beyond the longest that the waits of one step can honestly take
_FRAME_MILLISECONDS = 300
_BLOCKED = "You have been blocked"
_LOADED_AT = "performance.timeOrigin"


@dataclass(frozen=True)
class BoardState:
    """A `Sight`, read as words and feedback."""

    history: History
    """The rows that are fully coloured."""
    typed: str
    """The letters in the row after those."""
    height: int
    length: int
    busy: bool
    message: str

    @property
    def is_finished(self) -> bool:
        return len(self.history) == self.height or any(is_win(each) for _, each in self.history)


def read(sight: Sight, letters: Mapping[str, str]) -> BoardState:
    """`letters` has the list's letter for each capital: in Turkish, that of "I" is not "i"."""
    shown = ("".join(letter.strip() for letter, _ in row) for row in sight.rows)
    words = normalise_words(["".join(letters.get(each, each) for each in word) for word in shown])
    colours = ["".join(colour for _, colour in row) for row in sight.rows]
    length = len(sight.rows[0]) if sight.rows else 0
    done = next((n for n, each in enumerate(colours) if not each or len(each) < length), len(words))
    return BoardState(
        history=tuple(zip(words[:done], colours[:done], strict=True)),
        typed="".join(words[done : done + 1]),
        height=len(words) if length else 0,
        length=length,
        busy=sight.busy or any(colours[done:]),
        message=" ".join(sight.message.split()),
    )


Outcome = TypeVar("Outcome")


class Reloaded(Exception):  # noqa: N818 (no error)
    """The page has reloaded or changed its rows, so the game must be taken up again."""


class Watcher:
    """Waits on one page, never for longer than it is allowed."""

    site: Site
    letters: Mapping[str, str]
    field: str | None = None
    """What the game is typed into, once that is known."""

    def __init__(self, page: Page, timeout: float, consent: Callable[[], bool]) -> None:
        """`timeout` is the seconds that any one wait may take. `consent` asks about terms."""
        self.page, self.timeout = page, timeout
        self._consent = consent
        self._terms_accepted = False
        self._loaded_at: float | None = None
        page.set_default_timeout(1000 * _ACTION_SECONDS)
        controls.install_guard(page)

    def step(self, action: Callable[[], Outcome]) -> Outcome:
        """Do something with the page, in bounded time, and with every failure in our words."""
        while True:
            try:
                with self._translated_errors():
                    return action()
            except _TermsShown:
                # Asked out here, where the watchdog is not counting.
                if not self._consent():
                    raise SiteError(
                        "The site asks you to accept its terms, which arena leaves to you. "
                        "Read them, then run again with --accept-terms."
                    ) from None
                self._terms_accepted = True

    def polls(self, seconds: float) -> Iterator[None]:
        deadline = time.monotonic() + seconds
        yield
        while time.monotonic() < deadline:
            self.page.wait_for_timeout(_POLL_MILLISECONDS)
            yield

    def recognise(self, url: str, sites: Mapping[str, type[Site]]) -> str:
        """Open the page, and return the name of the site that its markup belongs to."""
        try:
            response = self.page.goto(url, wait_until="commit", timeout=1000 * self.timeout)
        except Error as error:
            cause = first_line(error).partition(" at ")[0].rstrip(".")
            raise SiteError(
                f"{url} could not be opened: {cause}. Check the address and the network."
            ) from None
        status = response.status if response else 200
        for _ in self.polls(self.timeout / 2 if status < 400 else _ACTION_SECONDS):
            with _unless_navigating():
                self._require_not_blocked()
                # The latest first: the Times's landing page has the vaguest markup.
                for name, site in reversed(list(sites.items())):
                    if self.page.locator(site.marker).count():
                        self.site, self.field = site(self.page), site.field
                        return name
        if status >= 400:
            raise SiteError(f"{url} answered with error {status}. Check the address, or try later.")
        raise SiteError(
            f"The page at {url} has markup that no site plugin recognises ({', '.join(sites)}). "
            "Check the address, or write a plugin for it: see docs/sites.md."
        )

    def follow(self) -> None:
        """Wait for the site's markup. Once this document is gone, steps raise `Reloaded`."""
        for _ in self.polls(self.timeout / 2):
            with _unless_navigating():
                self._loaded_at = self.page.evaluate(_LOADED_AT)
                if self.page.locator(self.site.marker).count():
                    return

    def ready_board(self) -> BoardState:
        """The board, once it is there, uncovered and at rest."""
        for _ in self.polls(self.timeout):
            with _unless_navigating():
                is_there = not self.is_covered() and (board := self._look()).height
                if not is_there or (not board.is_finished and self._aim()):
                    self._require_not_blocked()
                # Read last, so that this is the board which the keys are aimed at.
                elif (board := self._look()).height and not board.busy:
                    return board
        if obstacle := self._aim():
            raise SiteError(
                f'The board is covered by "{shorten(obstacle, 70)}", which arena knows no way '
                "past. It is yours to answer, in a visible window."
            )
        raise SiteError(
            f"The board was still missing, covered or moving after {self.timeout:g} s. "
            "Look at the screenshot, or wait longer with --timeout."
        )

    def is_covered(self) -> bool:
        """Whether something covers the board. If so, this takes a step past it."""
        site = self.site
        if site.failure and site.shows(site.failure):
            raise SiteError("The site shows its error screen. Try again later.")
        if site.terms and site.shows(site.terms):
            if not self._terms_accepted:
                raise _TermsShown
            if not site.click(site.terms):
                site.clear()  # something covers the terms in turn
            return True
        return site.clear()

    def watch(self, happened: Callable[[BoardState], bool], seconds: float) -> BoardState:
        """The board when something has happened, or else when the time is up."""
        for _ in self.polls(seconds):
            if happened(board := self._look()):
                break
        return board

    def screenshot(self, path: Path) -> bool:
        with suppress(Error, OSError), watchdog(2 * _ACTION_SECONDS):
            self.page.screenshot(path=path)
            return True
        return False

    def answers(self) -> bool:
        """Whether the window is still there, and not frozen."""
        with suppress(Error), watchdog(2 * _ACTION_SECONDS):
            self._has_reloaded()
            return True
        return False

    def _aim(self) -> str | None:
        return controls.aim(self.page, self.site.marker, self.field or "body")

    def _look(self) -> BoardState:
        board = read(self.site.look(), self.letters)
        if self._has_reloaded():
            raise Reloaded
        return board

    def _has_reloaded(self) -> bool:
        with _unless_navigating():
            return self._loaded_at not in (None, self.page.evaluate(_LOADED_AT))
        return True

    def _require_not_blocked(self) -> None:
        page = self.page
        inner = (frame for frame in page.frames if frame.parent_frame and frame.url)
        if page.get_by_text(_BLOCKED).count() or any(_BLOCKED.lower() in _text(f) for f in inner):
            raise SiteError(
                f'The site says "{_BLOCKED}", so arena stops. Play by hand with: arena assist'
            )

    @contextmanager
    def _translated_errors(self) -> Iterator[None]:
        with watchdog(2 * self.timeout + _FROZEN_SECONDS) as frozen:
            try:
                yield
            except (ArenaError, Reloaded, _TermsShown):
                raise
            except Exception as error:
                with suppress(Error):
                    if self._has_reloaded():
                        raise Reloaded from None
                if frozen.is_set():
                    cause = "The page stopped responding. Try again."
                elif self.page.is_closed() or "closed" in first_line(error):
                    cause = "The browser window was closed. Leave it open until the game ends."
                elif isinstance(error, Error):
                    cause = f"The site could not be used: {first_line(error)}. Try again."
                else:
                    cause = f"The site's plugin failed: {describe_with_line(error)}"
                raise SiteError(cause) from None


class _TermsShown(Exception):  # noqa: N818 (no error)
    pass


def _text(frame: Frame) -> str:
    """What a frame shows, in lower case. An advertisement's may never load, or never answer."""
    with suppress(Error):
        return frame.locator(":root").inner_text(timeout=_FRAME_MILLISECONDS).lower()
    return ""


@contextmanager
def _unless_navigating() -> Iterator[None]:
    """A page that reloads under a question simply gets asked again."""
    try:
        yield
    except Error as error:
        if not any(sign in str(error) for sign in ("context was destroyed", "detached")):
            raise
