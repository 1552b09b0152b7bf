"""`Tab`: a browser's page on which no step can hang, and every failure becomes a plain message."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import ParamSpec, TypeVar

from playwright.sync_api import Error as PlaywrightError
from playwright.sync_api import Page

from arena.error_text import describe_with_line
from arena.errors import ArenaError, SiteError
from arena.live import controls
from arena.live.browser import kill_browser_after, short_message

Arguments = ParamSpec("Arguments")
Returned = TypeVar("Returned")

ACTION_SECONDS = 3  # for a control to become clickable, or an error page to show its text
_POLL_MILLISECONDS = 15
# The waits of one step can honestly take twice the timeout. This much later, the page is frozen.
_FROZEN_SECONDS = 12

# Playwright's words for a call that failed because its document was replaced meanwhile.
_SIGNS_OF_NAVIGATION = ("context was destroyed", "detached")
# JavaScript for the moment at which the document began to load, which changes with each reload.
_LOAD_TIME = "performance.timeOrigin"


class PageReloaded(Exception):  # noqa: N818 (no error)
    """The page has reloaded or lost some rows, so the game must be read from it again."""


class TermsShown(Exception):  # noqa: N818 (no error)
    """The site asks for its terms to be accepted, and the user has not yet been asked."""


class Tab:
    """One page of the browser, whatever site it shows. All work on it goes through `run_step`."""

    def __init__(self, page: Page, timeout: float, ask_about_terms: Callable[[], bool]) -> None:
        """Wrap a browser's page so that no work on it can hang, and install the guard in it.

        `timeout` is the seconds that a wait for the site may take; a single action, such as a
        click, gets `ACTION_SECONDS`. `ask_about_terms` returns whether the user accepts a site's
        terms.
        """
        self.page = page
        self.timeout = timeout
        self.are_terms_accepted = False
        self._ask_about_terms = ask_about_terms
        self._remembered_load_time: float | None = None  # `has_reloaded` compares with this

        page.set_default_timeout(1000 * ACTION_SECONDS)
        controls.install_guard(page)

    def run_step(
        self,
        action: Callable[Arguments, Returned],
        *args: Arguments.args,
        **kwargs: Arguments.kwargs,
    ) -> Returned:
        """Call a function that uses the page, in bounded time, and return its result.

        A failure is raised as `SiteError`, or as `PageReloaded` if a reload caused it. If the
        function meets the site's terms, the user is asked, and the function is called again.
        """
        while True:
            try:
                with self._time_limit_and_plain_errors():
                    return action(*args, **kwargs)
            except TermsShown:
                # The user is asked out here, where the time limit is not running.
                if not self._ask_about_terms():
                    raise SiteError(
                        "The site asks you to accept its terms, which arena leaves to you. "
                        "Read them, then run again with --accept-terms."
                    ) from None
                self.are_terms_accepted = True

    def poll_for(self, seconds: float) -> Iterator[None]:
        """Drive a polling loop: yield at once, and then after each short pause until time is up."""
        deadline = time.monotonic() + seconds
        yield
        while time.monotonic() < deadline:
            self.page.wait_for_timeout(_POLL_MILLISECONDS)
            yield

    def remember_document(self) -> None:
        """Note when the page's document began to load, so that `has_reloaded` can spot another."""
        self._remembered_load_time = self.page.evaluate(_LOAD_TIME)

    def has_reloaded(self) -> bool:
        """Whether the page has left the document that was last remembered, or is leaving one.

        Documents are told apart by the time at which they began to load.
        """
        with suppress_navigation_errors():
            load_time = self.page.evaluate(_LOAD_TIME)
            if self._remembered_load_time is None:
                return False
            return bool(load_time != self._remembered_load_time)
        return True  # the page navigated while it was being asked

    def is_responsive(self) -> bool:
        """Whether the window is still there, and not frozen. A frozen browser is killed."""
        with suppress(PlaywrightError), kill_browser_after(2 * ACTION_SECONDS):
            self.has_reloaded()  # any question will do, if the page must answer it
            return True
        return False

    def save_screenshot(self, path: Path) -> bool:
        """Save a picture of the page, and return whether that worked. Kill a frozen browser."""
        with suppress(PlaywrightError, OSError), kill_browser_after(2 * ACTION_SECONDS):
            self.page.screenshot(path=path)
            return True
        return False

    @contextmanager
    def _time_limit_and_plain_errors(self) -> Iterator[None]:
        """Kill the browser if the block hangs, and turn unexpected errors into `SiteError`.

        An error that came with a reload of the page is raised as `PageReloaded` instead.
        """
        # A block may have one wait inside another, and so take twice the timeout on a page that is
        # merely slow. Well after that, the page must be frozen.
        with kill_browser_after(2 * self.timeout + _FROZEN_SECONDS) as was_killed:
            try:
                yield
            except (ArenaError, PageReloaded, TermsShown):
                raise
            except Exception as error:
                with suppress(PlaywrightError):  # a closed or killed browser cannot be asked
                    if self.has_reloaded():
                        raise PageReloaded from None
                if was_killed.is_set():
                    raise SiteError("The page stopped responding. Try again.") from None
                raise SiteError(self._describe_failure(error)) from None

    def _describe_failure(self, error: Exception) -> str:
        """Write the user's message for an error from Playwright or from a site plugin."""
        if self.page.is_closed() or "closed" in short_message(error):
            return "The browser window was closed. Leave it open until the game ends."
        if isinstance(error, PlaywrightError):
            return f"The site could not be used: {short_message(error)}. Try again."
        return f"The site's plugin failed: {describe_with_line(error)}"


@contextmanager
def suppress_navigation_errors() -> Iterator[None]:
    """Leave the block quietly if the page navigates during it, so that a loop can ask again."""
    try:
        yield
    except PlaywrightError as error:
        if not any(sign in str(error) for sign in _SIGNS_OF_NAVIGATION):
            raise
