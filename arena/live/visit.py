"""A page as the game's host: getting to the board, typing, and waiting on what it shows."""

import logging
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from os.path import commonprefix
from pathlib import Path
from typing import TypeVar

from playwright.sync_api import Error, Page

from arena.errors import ArenaError, InputError, SiteError
from arena.game.hard_mode import breach
from arena.game.turn import Turn
from arena.live.browser import first_line, watchdog
from arena.live.loop import Game
from arena.live.reading import Reading, read
from arena.live.site import Site
from arena.plugins.loading import blame

log = logging.getLogger(__name__)

Outcome = TypeVar("Outcome")

_POLL_MILLISECONDS = 15
# Upper bounds on things that a page does by itself. Each wait ends as soon as its thing is seen.
_ECHO_SECONDS = 0.2  # a key shows in its tile
_REPLY_SECONDS = 2  # Enter has an effect; an old message fades
_SETTLE_SECONDS = 4  # a resumed game colours its rows; the last tile comes to rest
_ACTION_SECONDS = 3  # a control becomes clickable
_ENTERS = 4


class Visit:
    def __init__(
        self, page: Page, game: Game, patience: float, consent: Callable[[], bool]
    ) -> None:
        """`patience` is the seconds that any one step may take. `consent` asks about terms."""
        self.page, self.game = page, game
        self.site_name: str | None = None
        self.title = "Wordle"
        self._patience, self._consent = patience, consent
        self._site: Site
        self._terms_accepted = False
        page.set_default_timeout(1000 * _ACTION_SECONDS)

    def arrive(self, url: str, sites: Mapping[str, type[Site]], length: int) -> None:
        """Open the page, recognise it, and take up the game as it stands."""
        self._step(lambda: self._recognise(url, sites))
        board = self._step(self._settled_board)
        if board.length != length:
            raise InputError(
                f"The site's words have {board.length} letters, but the list's have {length}. "
                "Give a list of that length with --answers."
            )
        self.game.limit, self.game.history = min(self.game.limit, board.height), board.history
        if self.game.over:
            self.game.limit = max(self.game.limit, len(board.history))
        wanted = self.game.hard
        on_site = self._step(lambda: self._hard_mode(switch_on=wanted and not board.history))
        self.game.hard = on_site or (wanted and not self.game.over)
        if on_site != wanted and not self.game.over:
            log.warning(
                "The site is in hard mode, so arena obeys it."
                if on_site
                else "The site's hard mode could not be switched on. arena obeys it all the same."
            )

    def offer(self, guess: str, turn: Turn) -> None:
        message = self._step(lambda: self._play(guess))
        if message is None:
            return
        if not self.game.hard and "must" in message.lower() and breach(guess, self.game.history):
            log.warning(f'The site is in hard mode ("{message}"), so arena obeys it.')
            self.game.hard = True
        else:
            log.warning(f'The site rejected "{guess}": {message}')
            self.game.rejected.append(guess)

    def linger(self) -> None:
        """Let the last row come to rest: a site may record the streak only then."""
        with suppress(ArenaError):
            self._step(lambda: self._watch(lambda board: not board.busy, _SETTLE_SECONDS))

    def photograph(self, path: Path) -> bool:
        with suppress(Error, OSError), watchdog(2 * _ACTION_SECONDS):
            self.page.screenshot(path=path)
            return True
        return False

    def _step(self, action: Callable[[], Outcome]) -> Outcome:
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

    @contextmanager
    def _translated_errors(self) -> Iterator[None]:
        with watchdog(2 * self._patience + _SETTLE_SECONDS + _ENTERS * _REPLY_SECONDS) as frozen:
            try:
                yield
            except (ArenaError, _TermsShown):
                raise
            except Exception as error:
                if frozen.is_set():
                    cause = "The page stopped responding. Try again."
                elif self.page.is_closed() or "closed" in str(error).partition("\n")[0]:
                    cause = "The browser window was closed. Leave it open until the game ends."
                elif isinstance(error, Error):
                    cause = f"The site could not be used: {first_line(error)}. Try again."
                else:
                    cause = f"The site's plugin failed: {blame(error)}"
                raise SiteError(cause) from None

    def _polls(self, seconds: float) -> Iterator[None]:
        deadline = time.monotonic() + seconds
        yield
        while time.monotonic() < deadline:
            self.page.wait_for_timeout(_POLL_MILLISECONDS)
            yield

    def _recognise(self, url: str, sites: Mapping[str, type[Site]]) -> None:
        try:
            response = self.page.goto(url, wait_until="commit", timeout=1000 * self._patience)
        except Error as error:
            cause = first_line(error).partition(" at ")[0].rstrip(".")
            raise SiteError(
                f"{url} could not be opened: {cause}. Check the address and the network."
            ) from None
        status = response.status if response else 200
        for _ in self._polls(self._patience / 2 if status < 400 else _REPLY_SECONDS):
            with _unless_navigating():
                self._require_welcome()
                # The latest first: the Times's landing page has the vaguest markup.
                for name, site in reversed(list(sites.items())):
                    if self.page.locator(site.marker).count():
                        self.site_name, self._site = name, site(self.page)
                        self.title = self._site.title()
                        return
        if status >= 400:
            raise SiteError(
                f"{url} answered with the error {status}. Check the address, or try later."
            )
        raise SiteError(
            f"The page at {url} has markup that no site plugin recognises ({', '.join(sites)}). "
            "Check the address, or write a plugin for it: see docs/sites.md."
        )

    def _require_welcome(self) -> None:
        for frame in self.page.frames:
            if not frame.is_detached() and frame.get_by_text("You have been blocked").count():
                raise SiteError(
                    'The site says "You have been blocked", so arena stops. '
                    "Play by hand with: arena assist"
                )

    def _settled_board(self) -> Reading:
        self._ready_board()
        # A resumed game shows its old rows without colours at first.
        self._watch(lambda board: not board.typed, _SETTLE_SECONDS)
        return self._ready_board()

    def _hard_mode(self, switch_on: bool) -> bool:
        for _ in self._polls(self._patience):
            self._ready_board()
            try:
                return self._site.hard_mode(switch_on)
            except Error:  # a late overlay may have got in the way
                if not self._is_covered():
                    break
        return False

    def _ready_board(self) -> Reading:
        """The board, once it is there, uncovered and at rest."""
        for _ in self._polls(self._patience):
            with _unless_navigating():
                if not self._is_covered() and (board := read(self._site.look())).height:
                    if not board.busy:
                        return board
                else:
                    self._require_welcome()
        raise SiteError(
            f"The board was still missing, covered or moving after {self._patience:g} s. "
            "Look at the screenshot, or wait longer with --timeout."
        )

    def _is_covered(self) -> bool:
        site = self._site
        if site.failure and site.shows(site.failure):
            raise SiteError("The site shows its error screen. Try again later.")
        if site.terms and site.shows(site.terms):
            if not self._terms_accepted:
                raise _TermsShown
            if not site.click(site.terms):
                site.clear()  # something covers the terms in turn
            return True
        return site.clear()

    def _play(self, guess: str) -> str | None:
        """Play the guess. Return the site's message if it rejects it."""
        for _ in range(_ENTERS):
            board = self._type(guess)
            if board.message and board.history == self.game.history:
                board = self._watch(lambda now: not now.message, _REPLY_SECONDS)
            if self._has_moved_on(board):
                return None
            before = board.message
            self.page.keyboard.press("Enter")
            board = self._watch(
                lambda now, before=before: now.busy or now.typed != guess or now.message != before,  # type: ignore[misc]
                _REPLY_SECONDS,
            )
            if board.busy:  # the strategy can think while the last tile is still turning
                board = self._watch(
                    lambda now: now.history != self.game.history or not now.busy, self._patience
                )
            if self._has_moved_on(board):
                return None
            if board.message and board.typed == guess and not self._is_covered():
                return None if self._has_moved_on(self._type("")) else board.message
        raise SiteError(f'The site did not answer Enter on "{guess}". Try again.')

    def _type(self, word: str) -> Reading:
        """Make the current row read `word`, whatever it holds and whichever keys get lost."""
        for attempt, _ in enumerate(self._polls(self._patience)):
            board = self._ready_board()
            if board.typed == word or board.history != self.game.history:
                return board
            right = len(commonprefix([board.typed, word]))
            keys = ["Backspace"] * (len(board.typed) - right) + list(word[right:])
            # All at once is quickest. If that lost keys, each is seen before the next is pressed.
            for key in keys[:1] if attempt else keys:
                (self.page.keyboard.type if len(key) == 1 else self.page.keyboard.press)(key)
            self._watch(lambda now: now.typed != board.typed, _ECHO_SECONDS)  # noqa: B023
        raise SiteError(f'The site did not take the letters of "{word}". Are they on its keyboard?')

    def _has_moved_on(self, board: Reading) -> bool:
        """Note any new rows: ours, or those of a game that was slow to resume."""
        if not board.height or board.history == self.game.history:
            return False
        if board.history[: len(self.game.history)] != self.game.history:
            raise SiteError("The rows already played have left the board. Start again.")
        self.game.history = board.history
        return True

    def _watch(self, happened: Callable[[Reading], bool], seconds: float) -> Reading:
        """The board when something has happened, or else when the time is up."""
        for _ in self._polls(seconds):
            if happened(board := read(self._site.look())):
                break
        return board


class _TermsShown(Exception):  # noqa: N818 (no error)
    pass


@contextmanager
def _unless_navigating() -> Iterator[None]:
    """A page that reloads under a question simply gets asked again."""
    try:
        yield
    except Error as error:
        if not any(sign in str(error) for sign in ("context was destroyed", "detached")):
            raise
