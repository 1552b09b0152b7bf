"""Key presses and clicks that reach only what they are aimed at.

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
    """Have `guard.js` run in each document that the page loads from now on."""
    # The function around the script keeps its names from clashing with the page's.
    source = _read_script("guard.js")
    page.add_init_script(f"((ARENA_KEY_LOCATION) => {{\n{source}}})({_ARENA_KEY_LOCATION})")


def click(page: Page, selector: str) -> bool:
    """Click the first match that is enabled and uncovered. Return whether there was one."""
    return _act_on_first_uncovered(page, selector, "click")


def press_escape_on(page: Page, dialog_selector: str) -> None:
    """Press Escape on the first matching dialog that is uncovered, if there is one."""
    if _act_on_first_uncovered(page, dialog_selector, "aim"):
        press(page, "Escape")


def aim_at_game(page: Page, marker: str, field: str) -> str | None:
    """Focus the game, and let the guard pass the next keys to it alone.

    `marker` selects parts of the game, and `field` what the game is typed into, as in `Site`.
    Return None if keys can now reach the game, or else the text of whatever is in their way.
    """
    obstacle: str | None = page.locator(marker).evaluate_all(_AIM_AT_GAME, field)
    if not obstacle and field.startswith("iframe"):
        # A frame has a guard of its own, which must be aimed too.
        frame = page.locator(field).first.content_frame
        obstacle = frame.locator("body").evaluate_all(_AIM_AT_GAME, "body")
    return obstacle


def first_focused_field(page: Page) -> str | None:
    """Return a selector for the text field or frame that `aim_at_game` first took the focus from.

    Return None if it has taken the focus from no such element.
    """
    selector: str | None = page.evaluate("arenaGuard.firstFieldSelector()")
    return selector


def press(page: Page, key: str) -> None:
    """Press and release a letter, "Enter", "Backspace" or "Escape", marked as arena's own key."""
    event = _key_event(key)
    for event_type in ("keyDown", "keyUp"):
        _devtools_session(page).send("Input.dispatchKeyEvent", {**event, "type": event_type})


def _key_event(key: str) -> _KeyEvent:
    """Describe a key to the browser, with the codes that a real keyboard would send for it."""
    event = _KeyEvent(key=key, location=_ARENA_KEY_LOCATION)
    if key in _NAMED_KEYS:
        return event | _NAMED_KEYS[key]

    event["text"] = key
    if len(key) == 1 and key.isascii() and key.isalnum():
        capital = key.upper()
        event["code"] = f"Key{capital}" if key.isalpha() else f"Digit{capital}"
        event["windowsVirtualKeyCode"] = ord(capital)
    return event


def _act_on_first_uncovered(page: Page, selector: str, action: Literal["click", "aim"]) -> bool:
    """Click the first usable match, or aim the next keys at it. Return whether there was one."""
    visible_matches = page.locator(selector).locator("visible=true")
    return bool(visible_matches.evaluate_all(_read_script("first_uncovered.js"), action))


@cache
def _read_script(name: str) -> str:
    return files("arena.live").joinpath(f"templates/{name}").read_text("utf-8")


@lru_cache(maxsize=1)
def _devtools_session(page: Page) -> CDPSession:
    """Open a DevTools session for keys, since Playwright's keyboard cannot set their location."""
    return page.context.new_cdp_session(page)
