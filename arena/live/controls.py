"""Keys and clicks that reach only what they are aimed at.

A dialog can open between any two calls to the browser, so the last check is made in the page: in
one step with a click, and by `guard.js` as a key arrives.
"""

from __future__ import annotations

from functools import lru_cache
from importlib.resources import files
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from playwright.sync_api import CDPSession, Page

# Our keys say that they are on the left of the keyboard, as otherwise only Shift and its like do.
# So the guard never stops a person's keys.
_OUR_LOCATION = 1
_NAMED_KEYS: dict[str, dict[str, Any]] = {
    "Enter": {"windowsVirtualKeyCode": 13, "text": "\r"},
    "Backspace": {"windowsVirtualKeyCode": 8, "commands": ["deleteBackward"]},  # macOS needs that
    "Escape": {"windowsVirtualKeyCode": 27},
}
_ON_FIRST_UNCOVERED = """elements => elements.some(element => {
    if (!element.isConnected || element.disabled || element.ariaDisabled === "true") return false;
    element.scrollIntoView({block: "nearest"});
    const {x, y, width, height} = element.getBoundingClientRect();
    const [clientX, clientY] = [x + width / 2, y + height / 2];
    let hit = element.getRootNode().elementFromPoint(clientX, clientY);
    if (!element.contains(hit)) return false;
    %s;
    return true;
})"""
_CLICK = """hit = hit.shadowRoot?.elementFromPoint(clientX, clientY) ?? hit;
    const how = {clientX, clientY, view: window, bubbles: true, cancelable: true, composed: true};
    for (const type of ["pointerdown", "mousedown", "pointerup", "mouseup", "click"])
        hit.dispatchEvent(new PointerEvent(type, how))"""
_AIM = "(marks, field) => window.arenaGuard?.aim(marks, field)"


def install_guard(page: Page) -> None:
    """Guard each document that the page loads from now on."""
    source = files("arena.live").joinpath("templates/guard.js").read_text("utf-8")
    page.add_init_script(f"(OUR_LOCATION => {{\n{source}}})({_OUR_LOCATION})")


def click(page: Page, selector: str) -> bool:
    """Click the first match that is enabled and uncovered. Return whether there was one."""
    return _on_first_uncovered(page, selector, _CLICK)


def escape(page: Page, dialogs: str) -> None:
    """Press Escape on the first of these dialogs that is uncovered."""
    if _on_first_uncovered(page, dialogs, "arenaGuard.aimAtDialog(element)"):
        press(page, "Escape")


def aim(page: Page, marker: str, field: str) -> str | None:
    """Aim the next keys at the game's `field`. Return the text of whatever is in their way."""
    obstacle: str | None = page.locator(marker).evaluate_all(_AIM, field)
    if not obstacle and field.startswith("iframe"):
        frame = page.locator(field).first.content_frame
        obstacle = frame.locator("body").evaluate_all(_AIM, "body")
    return obstacle


def field_with_focus(page: Page) -> str | None:
    """A selector for the text field or frame that had the focus until `aim` took it."""
    selector: str | None = page.evaluate("arenaGuard.field()")
    return selector


def press(page: Page, key: str) -> None:
    """Press a letter, Enter, Backspace or Escape."""
    event: dict[str, Any] = {"key": key, "location": _OUR_LOCATION}
    event |= {"code": key, **_NAMED_KEYS[key]} if key in _NAMED_KEYS else {"text": key}
    if len(key) == 1 and key.isascii() and key.isalnum():
        event["code"] = f"{'Key' if key.isalpha() else 'Digit'}{key.upper()}"
        event["windowsVirtualKeyCode"] = ord(key.upper())
    for kind in ("keyDown", "keyUp"):
        _session(page).send("Input.dispatchKeyEvent", event | {"type": kind})


def _on_first_uncovered(page: Page, selector: str, action: str) -> bool:
    matches = page.locator(selector).locator("visible=true")
    return bool(matches.evaluate_all(_ON_FIRST_UNCOVERED % action))


@lru_cache(maxsize=1)
def _session(page: Page) -> CDPSession:
    """Playwright's own keyboard cannot set a key's location."""
    return page.context.new_cdp_session(page)
