"""Opening an address, and telling what came: a site that a plugin knows, or a refusal."""

from http import HTTPStatus
from typing import NamedTuple

from playwright.sync_api import Error as PlaywrightError
from playwright.sync_api import Frame, Page

from arena.errors import SiteError
from arena.live.browser import short_message
from arena.live.site import Site
from arena.live.site_plugins import Sites
from arena.live.web.tab import ACTION_SECONDS, Tab, suppress_navigation_errors

_BLOCKED_TEXT = "You have been blocked"
_FRAME_MILLISECONDS = 300  # an advertisement's frame may never load, or never answer


class RecognisedSite(NamedTuple):
    name: str
    site: Site


def open_site(tab: Tab, url: str, sites: Sites) -> RecognisedSite:
    """Open an address, and return the name and the plugin of the site that it turns out to be.

    That is the one of `sites` whose `marker`, a selector, matches the page. Raises `SiteError` if
    the page cannot be opened, blocks arena, or matches no site.
    """
    status = _navigate(tab, url)
    is_error_page = status >= HTTPStatus.BAD_REQUEST

    # An error page gets only a short wait: long enough to show whether arena is blocked.
    for _ in tab.poll_for(ACTION_SECONDS if is_error_page else tab.timeout / 2):
        with suppress_navigation_errors():
            require_not_blocked(tab.page)
            # The Times is listed first and tried last: its landing page has the vaguest markup.
            for name, site_class in reversed(sites.items()):
                if tab.page.locator(site_class.marker).count():
                    return RecognisedSite(name, site_class(tab.page))

    if is_error_page:
        raise SiteError(f"{url} answered with error {status}. Check the address, or try later.")
    raise SiteError(
        f"The page at {url} has markup that no site plugin recognises ({', '.join(sites)}). "
        "Check the address, or write a plugin for it: see docs/sites.md."
    )


def require_not_blocked(page: Page) -> None:
    """Raise `SiteError` if the page, or a frame in it, says that the visitor has been blocked."""
    if page.get_by_text(_BLOCKED_TEXT).count() or _is_blocked_in_a_frame(page):
        raise SiteError(
            f'The site says "{_BLOCKED_TEXT}", so arena stops. Play by hand with: arena assist'
        )


def _navigate(tab: Tab, url: str) -> int:
    """Begin to load an address, and return its HTTP status without waiting for the whole page."""
    try:
        response = tab.page.goto(url, wait_until="commit", timeout=1000 * tab.timeout)
    except PlaywrightError as error:
        # The message is such as "net::ERR_CONNECTION_REFUSED at http://...".
        cause, _, _address = short_message(error).partition(" at ")
        raise SiteError(
            f"{url} could not be opened: {cause.rstrip('.')}. Check the address and the network."
        ) from None
    return response.status if response else HTTPStatus.OK  # about:blank has no response


def _is_blocked_in_a_frame(page: Page) -> bool:
    """Whether a frame inside the page says that the visitor has been blocked."""
    inner_frames = (frame for frame in page.frames if frame.parent_frame and frame.url)
    return any(_BLOCKED_TEXT.lower() in _frame_text(frame).lower() for frame in inner_frames)


def _frame_text(frame: Frame) -> str:
    """Return the text that a frame shows, or "" if the frame does not answer promptly."""
    try:
        return frame.locator(":root").inner_text(timeout=_FRAME_MILLISECONDS)
    except PlaywrightError:
        return ""
