"""Finding a browser, opening a page in it, and making sure that it goes away again."""

import logging
import os
import shutil
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import TypedDict

import psutil
from playwright.sync_api import BrowserContext, Page, Playwright, sync_playwright
from playwright.sync_api import Error as PlaywrightError

from arena.errors import InputError, SiteError

log = logging.getLogger(__name__)

# The browsers to try after Playwright's own: first on the PATH, and then by Playwright's names for
# them, as it knows where those are on each system.
_PROGRAMS = ("google-chrome", "google-chrome-stable", "chromium", "chromium-browser")
_CHANNELS = ("chrome", "msedge")

# Chromium's flags for an offline browser. They cover its own requests, as well as a page's.
_OFFLINE_FLAGS = [
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",  # every other host is unknown
    "--no-proxy-server",  # a proxy on 127.0.0.1 would pass requests on to other hosts
    "--test-type",  # shows no bar that warns of the first flag
]
_CLOSING_SECONDS = 10  # a browser that takes longer to close is killed

# Playwright has one type of error for these, so only the words of its message tell them apart.
_SIGNS_OF_NO_BROWSER = ("doesn't exist", "is not found")
_SIGNS_OF_NO_SANDBOX = ("sandbox", "namespace", "zygote")


class _LaunchSettings(TypedDict, total=False):
    """Keywords for Playwright's `launch_persistent_context`."""

    headless: bool
    no_viewport: bool
    args: list[str]
    executable_path: str
    channel: str


def has_display() -> bool:
    """Whether this machine can show a browser's window."""
    if sys.platform in ("win32", "darwin"):
        return True
    return bool(os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))


def prepare_profile(folder: Path) -> None:
    """Make the folder for the browser's profile, or raise `InputError` if it cannot be written.

    Given a folder that it cannot use, Chromium would play on, and keep nothing that sites store.
    """
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
        if os.access(folder, os.W_OK):
            return
    raise InputError(f"{folder} is not a folder that can be written. Name another with --profile.")


@contextmanager
def open_page(
    headless: bool, program: str | None = None, profile: Path | None = None, offline: bool = False
) -> Iterator[Page]:
    """Start a browser and yield a page in it. The browser ends with the block.

    `headless` hides the window. `program` is the name or path of the browser to start, by default
    the first that is found. `profile` is a folder in which the browser keeps what sites store, such
    as cookies. `offline` keeps the browser from reaching anything but 127.0.0.1.
    """
    settings = _LaunchSettings(
        headless=headless,
        # Playwright gives a page a fixed size, but a visible page must follow its window.
        no_viewport=not headless,
        args=_OFFLINE_FLAGS if offline else [],
    )
    with sync_playwright() as playwright:
        context = _launch(playwright, settings, program, profile)
        try:
            if offline:  # the flags fail look-ups of hosts; this refuses the requests too
                context.route(_is_beyond_loopback, lambda route: route.abort())
            page = context.pages[0] if context.pages else context.new_page()
            page.bring_to_front()  # or a person's keys would go to the address bar
            yield page
        except KeyboardInterrupt:
            _kill_browser()  # Playwright cannot be talked to after an interrupted call
            raise
        finally:
            if not isinstance(sys.exception(), KeyboardInterrupt):
                with suppress(Exception), kill_browser_after(_CLOSING_SECONDS):
                    context.close()


def wait_until_closed(page: Page) -> None:
    """Wait, without a time limit, until the person closes the page's window."""
    with suppress(PlaywrightError):
        if not page.is_closed():
            page.wait_for_event("close", timeout=0)  # to Playwright, 0 means no limit


@contextmanager
def kill_browser_after(seconds: float) -> Iterator[threading.Event]:
    """Kill the browser if the block takes longer than `seconds`, and then set the yielded event.

    Some calls to a frozen page never time out, and killing the browser is what makes them fail.
    """
    was_killed = threading.Event()

    def kill() -> None:
        """On the timer's thread: note that the time ran out, and kill the browser."""
        was_killed.set()
        _kill_browser()

    timer = threading.Timer(seconds, kill)
    timer.daemon = True
    timer.start()
    try:
        yield was_killed
    finally:
        timer.cancel()


def short_message(error: Exception) -> str:
    """Return the message of a Playwright error, without the call's name and its log.

    "Page.goto: Timeout 500ms exceeded.", with a call log below, gives "Timeout 500ms exceeded."
    """
    first_line, _, _ = str(error).partition("\n")
    _, _, message = first_line.partition(": ")
    return message or first_line


def _is_beyond_loopback(url: str) -> bool:
    """Whether an address is anywhere but on 127.0.0.1, so that an offline page may not load it."""
    return not url.startswith("http://127.0.0.1:")


def _launch(
    playwright: Playwright, settings: _LaunchSettings, program: str | None, profile: Path | None
) -> BrowserContext:
    """Start `program`, or else the first known browser that starts. Raise `SiteError` if none.

    `program` is the user's `--browser`, and `settings` hold for whichever browser is tried.
    `profile` is the folder in which it keeps what sites store, or None to keep nothing.
    """
    failures = []
    for browser_settings in _browsers_to_try(program):
        try:
            return _sandboxed_if_possible(playwright, settings | browser_settings, profile)
        except PlaywrightError as error:
            # That a browser is not installed is worth reporting only if the user named it.
            if program or not _is_browser_missing(error):
                failures.append(short_message(error))

    if not failures:
        raise SiteError(
            "No browser was found. Install Chrome, Chromium or Edge, or run: "
            f"{sys.executable} -m playwright install chromium"
        )

    cause = failures[0].rstrip(".")
    question = " Is the profile open in another window?" if profile else ""
    remedy = "Check --browser." if program else "Try --headless, or name another with --browser."
    raise SiteError(f"The browser did not start: {cause}.{question} {remedy}")


def _browsers_to_try(program: str | None) -> list[_LaunchSettings]:
    """List Playwright's launch settings for each browser worth trying, the preferred one first.

    If the user named a `program` with `--browser`, only that is tried.
    """
    if program:
        # As in a shell, "chromium" is looked up on the PATH, and "./chromium" is a path.
        named_path = Path(shutil.which(program) or program)
        return [{"executable_path": str(named_path.absolute())}]

    browsers: list[_LaunchSettings] = [{}]  # with no settings, Playwright starts its own Chromium
    for name in _PROGRAMS:
        if path := shutil.which(name):
            browsers.append({"executable_path": path})
    for channel in _CHANNELS:  # browsers that Playwright finds by name, such as Edge
        browsers.append({"channel": channel})
    return browsers


def _sandboxed_if_possible(
    playwright: Playwright, settings: _LaunchSettings, profile: Path | None
) -> BrowserContext:
    """Start one browser with Chromium's own sandbox or, if that cannot start, without it.

    The sandbox does not start as root, nor where the system allows no namespaces. `settings` go to
    Playwright as they are. `profile` is the folder in which the browser keeps what sites store.
    """
    # An empty folder name asks for a profile that is thrown away afterwards.
    launch = partial(playwright.chromium.launch_persistent_context, profile or "", **settings)
    try:
        return launch(chromium_sandbox=True)
    except PlaywrightError as error:
        # Only a failure of the sandbox is worth a second launch. Both tests go by the error's
        # words, so both may match.
        if _is_browser_missing(error) or not _is_sandbox_failure(error):
            raise

    context = launch(chromium_sandbox=False)
    can_reach_network = settings["args"] != _OFFLINE_FLAGS
    if can_reach_network or profile:  # else it shows only arena's page, and has no user's data
        log.warning("The browser's sandbox cannot start here, so it runs without one.")
    return context


def _is_browser_missing(error: PlaywrightError) -> bool:
    """Whether a launch failed because that browser is not installed."""
    return any(sign in str(error) for sign in _SIGNS_OF_NO_BROWSER)


def _is_sandbox_failure(error: PlaywrightError) -> bool:
    """Whether a launch failed because Chromium's own sandbox cannot start on this machine."""
    return any(sign in str(error).lower() for sign in _SIGNS_OF_NO_SANDBOX)


def _kill_browser() -> None:
    """Kill the browser's processes, which are the descendants of Playwright's own process."""
    for child in psutil.Process().children():
        with suppress(psutil.Error):
            # Playwright's process has this argument. Any other child, such as a worker, is spared.
            if "run-driver" not in child.cmdline():
                continue
            for browser_process in child.children(recursive=True):
                with suppress(psutil.Error):
                    browser_process.kill()
