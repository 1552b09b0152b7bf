"""Finding a browser, opening a page in it, and making sure that it goes away again."""

import logging
import os
import re
import shutil
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any

import psutil
from playwright.sync_api import BrowserContext, Error, Page, Playwright, sync_playwright

from arena.errors import InputError, SiteError

log = logging.getLogger(__name__)

_PROGRAMS = ("google-chrome", "google-chrome-stable", "chromium", "chromium-browser")
_CHANNELS = ("chrome", "msedge")  # Playwright knows where these are on each system
_LOOPBACK_ONLY = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"


def has_display() -> bool:
    desktop = sys.platform in ("win32", "darwin")
    return desktop or bool(os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))


def prepare_profile(folder: Path) -> None:
    """Given a place that it cannot use, Chromium plays on and the streak is not kept there."""
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
        if os.access(folder, os.W_OK):
            return
    raise InputError(f"{folder} is not a folder that can be written. Name another with --profile.")


@contextmanager
def open_page(
    headless: bool, program: Path | None = None, profile: Path | None = None, offline: bool = False
) -> Iterator[Page]:
    """A page in a new browser. `offline` keeps it from reaching anything but 127.0.0.1."""
    with sync_playwright() as playwright:
        settings = {"headless": headless, "args": [_LOOPBACK_ONLY] * offline}
        context = _launch(playwright, settings, program, profile)
        try:
            if offline:
                context.route(
                    lambda url: not url.startswith("http://127.0.0.1:"), lambda r: r.abort()
                )
            yield context.pages[0] if context.pages else context.new_page()
        except KeyboardInterrupt:
            _kill_browser()  # Playwright cannot be talked to after an interrupted call
            raise
        finally:
            if not isinstance(sys.exception(), KeyboardInterrupt):
                with suppress(Exception), watchdog(10):
                    context.close()


def wait_until_closed(page: Page) -> None:
    """Leave the window to the person."""
    with suppress(Error):
        if not page.is_closed():
            page.wait_for_event("close", timeout=0)


@contextmanager
def watchdog(seconds: float) -> Iterator[threading.Event]:
    """Kill the browser if the block takes longer. Some calls to a frozen page never time out."""
    fired = threading.Event()

    def fire() -> None:
        fired.set()
        _kill_browser()

    timer = threading.Timer(seconds, fire)
    timer.daemon = True
    timer.start()
    try:
        yield fired
    finally:
        timer.cancel()


def first_line(error: Exception) -> str:
    """Playwright's message without its call log, or the name of the call."""
    line = str(error).partition("\n")[0]
    return line.partition(": ")[2] or line


def _launch(
    playwright: Playwright, settings: dict[str, Any], program: Path | None, profile: Path | None
) -> BrowserContext:
    choices: list[dict[str, Any]]
    if program:
        choices = [{"executable_path": shutil.which(str(program)) or str(program)}]
    else:
        paths = filter(None, map(shutil.which, _PROGRAMS))
        choices = [{}, *({"executable_path": path} for path in paths)]
        choices += [{"channel": channel} for channel in _CHANNELS]
    troubles = []
    for choice in choices:
        try:
            return _sandboxed_if_possible(playwright, settings | choice, profile)
        except Error as error:
            if program or not _is_missing(error):
                troubles.append(first_line(error))
    if troubles:
        remedy = (
            "Check --browser." if program else "Try --headless, or name another with --browser."
        )
        in_use = " Is the profile open in another window?" if profile else ""
        raise SiteError(f"The browser did not start: {troubles[0].rstrip('.')}.{in_use} {remedy}")
    raise SiteError(
        "No browser was found. Install Chrome, Chromium or Edge, or run: "
        f"{sys.executable} -m playwright install chromium"
    )


def _sandboxed_if_possible(
    playwright: Playwright, settings: dict[str, Any], profile: Path | None
) -> BrowserContext:
    """Chromium's sandbox does not start as root, nor where the system allows no namespaces."""
    # An empty folder name asks for a profile that is thrown away afterwards.
    launch = partial(playwright.chromium.launch_persistent_context, profile or "", **settings)
    try:
        return launch(chromium_sandbox=True)
    except Error as error:
        if _is_missing(error) or not re.search(
            "sandbox|namespace|zygote", str(error), re.IGNORECASE
        ):
            raise
    context = launch(chromium_sandbox=False)
    if _LOOPBACK_ONLY not in settings["args"] or profile:
        log.warning("The browser's sandbox cannot start here, so it runs without one.")
    return context


def _is_missing(error: Error) -> bool:
    return any(sign in str(error) for sign in ("doesn't exist", "is not found"))


def _kill_browser() -> None:
    """The browser's processes are the descendants of Playwright's driver."""
    for child in psutil.Process().children():
        with suppress(psutil.Error):
            if "run-driver" in child.cmdline():
                for process in child.children(recursive=True):
                    with suppress(psutil.Error):
                        process.kill()
