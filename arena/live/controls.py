"""Key presses and clicks that reach only the element that they are meant for.

A dialog can open between any two calls to the browser, and a stray Enter might then accept its
terms. So the last check is made inside the page. `first_uncovered.js` checks and clicks in one
step, and `guard.js` checks each key as it arrives. Both are in templates/.
"""

from __future__ import annotations

from functools import cache, lru_cache
from importlib.resources import files
from typing import TYPE_CHECKING, Literal, TypedDict

if TYPE_CHECKING:
    from playwright.sync_api import CDPSession, Page


class _KeyEvent(TypedDict, total=False):
    """Parameters of `Input.dispatchKeyEvent`, in the Chrome DevTools Protocol."""

    key: str
    code: str
    text: str
    location: int
    windowsVirtualKeyCode: int
    commands: list[str]


# arena's keys say that they are on the left of the keyboard, as otherwise only Shift and its like
# do. The guard knows them by this, so it never stops a person's keys.
_ARENA_KEY_LOCATION = 1

_NAMED_KEYS: dict[str, _KeyEvent] = {
    "Enter": {"code": "Enter", "windowsVirtualKeyCode": 13, "text": "\r"},
    # macOS deletes nothing without the command.
    "Backspace": {"code": "Backspace", "windowsVirtualKeyCode": 8, "commands": ["deleteBackward"]},
    "Escape": {"code": "Escape", "windowsVirtualKeyCode": 27},
}

_AIM_AT_GAME = """
/** Have the guard aim at the game, in a document that has a guard. */
(gameParts, field) => window.arenaGuard?.aimAtGame(gameParts, field)
"""


def install_guard(page: Page) -> None:
    """Have `guard.js` run in each document that the page loads from now on.

    That script, the guard, cancels any key press of arena's that would miss its target. A stray
    Enter might otherwise accept the terms in a dialog that has just opened.
    """
    # The function around the script keeps its names from clashing with the page's. Its argument
    # is the value of `event.location` by which the guard tells arena's keys from a person's.
    source = _read_script("guard.js")
    page.add_init_script(f"((ARENA_KEY_LOCATION) => {{\n{source}}})({_ARENA_KEY_LOCATION})")


def click(page: Page, selector: str) -> bool:
    """Click the first match that is enabled and uncovered. Return whether there was one."""
    return _act_on_first_uncovered(page, selector, "click")


def press_escape_on(page: Page, dialog_selector: str) -> None:
    """Press Escape on the first matching dialog that is uncovered, if there is one.

    That closes a dialog whose own button cannot be clicked. No other dialog gets the key.
    """
    # "aim" focuses the dialog, and has the guard pass arena's next key presses to it alone.
    if _act_on_first_uncovered(page, dialog_selector, "aim"):
        press(page, "Escape")


def aim_at_game(page: Page, marker: str, field: str) -> str | None:
    """Focus the game, and have the guard pass arena's next key presses to it alone.

    `marker` is a selector for the game's elements, by which the guard tells the game from a dialog.
    `field` is one for the element that takes the typing. Return None if key presses can now reach
    the game, or else the text of whatever is in their way, such as a dialog.
    """
    obstacle: str | None = page.locator(marker).evaluate_all(_AIM_AT_GAME, field)
    if not obstacle and field.startswith("iframe"):
        # A frame has a guard of its own, which must be told of the game too.
        frame = page.locator(field).first.content_frame
        obstacle = frame.locator("body").evaluate_all(_AIM_AT_GAME, "body")
    return obstacle


def first_focused_field(page: Page) -> str | None:
    """Return a selector for the first text field or frame that arena has taken the focus from.

    The guard notes that element as it moves the focus to the game. If the site's plugin names no
    field, it is probably where guesses are typed. Return None if there has been no such element.
    """
    selector: str | None = page.evaluate("arenaGuard.firstFieldSelector()")
    return selector


def press(page: Page, key: str) -> None:
    """Press and release a letter, "Enter", "Backspace" or "Escape", marked as arena's own key.

    The mark lets the guard cancel the key press if it would reach anything but its target.
    """
    event = _key_event(key)
    for event_type in ("keyDown", "keyUp"):
        _devtools_session(page).send("Input.dispatchKeyEvent", {**event, "type": event_type})


def _key_event(key: str) -> _KeyEvent:
    """Describe a key press to the browser, with the codes that a real keyboard would send.

    `key` is a character, or a name such as "Enter".
    """
    # The guard tells arena's key presses from a person's by this unusual location.
    event = _KeyEvent(key=key, location=_ARENA_KEY_LOCATION)
    if key in _NAMED_KEYS:
        return event | _NAMED_KEYS[key]

    event["text"] = key
    if len(key) == 1 and key.isascii() and key.isalnum():  # other characters go as text alone
        capital = key.upper()
        event["code"] = f"Key{capital}" if key.isalpha() else f"Digit{capital}"
        event["windowsVirtualKeyCode"] = ord(capital)
    return event


def _act_on_first_uncovered(page: Page, selector: str, action: Literal["click", "aim"]) -> bool:
    """Act on a selector's first enabled and uncovered match. Return whether there was one.

    The action "click" clicks it. "aim" focuses it, and has the guard pass arena's next key presses
    to it alone. The page checks and acts in one step, so no dialog can open in between.
    """
    visible_matches = page.locator(selector).locator("visible=true")
    return bool(visible_matches.evaluate_all(_read_script("first_uncovered.js"), action))


@cache
def _read_script(name: str) -> str:
    """Return the text of one of the JavaScript files that arena runs in a site's page."""
    return files("arena.live").joinpath(f"templates/{name}").read_text("utf-8")


@lru_cache(maxsize=1)
def _devtools_session(page: Page) -> CDPSession:
    """Return the Chrome DevTools session through which arena presses keys on a page.

    Playwright's own keyboard cannot set a key's `location`, by which the guard knows arena's keys.
    """
    return page.context.new_cdp_session(page)
