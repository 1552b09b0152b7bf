"""A page as the game's host: taking up its game, typing guesses, and reading what comes of them."""

import datetime
import logging
import re
import time
from collections.abc import Callable, Mapping
from contextlib import suppress

from playwright.sync_api import Error

from arena.errors import ArenaError, InputError, SiteError
from arena.game.alphabet import alphabet_of
from arena.game.feedback import History
from arena.game.modes import Mode
from arena.game.rules import Rules
from arena.game.turn import Turn
from arena.live import controls
from arena.live.loop import LiveGame
from arena.live.page_watcher import BoardState, Reloaded, Watcher
from arena.live.site import Site

log = logging.getLogger(__name__)

# Upper bounds on things that a page does by itself. Each wait ends as soon as its thing is seen.
_ECHO_SECONDS = 0.2  # a key shows in its tile
_REPLY_SECONDS = 2  # Enter has an effect; an old message fades
_SETTLE_SECONDS = 4  # a resumed game colours its rows; the last tile comes to rest
_RELOADS = 20  # in one game
_SETTING_TRIES = 3
# How a site words a refusal that gives its mode away. The strictest comes first.
_REFUSALS = {
    Mode.STRICT: re.compile(
        r"letter( \d+)? can(no|.)t be|can(no|.)t contain|contain exactly", re.I
    ),
    Mode.HARD: re.compile("must", re.I),
}


class PageGame:
    """The `Host` that plays on a web page."""

    def __init__(self, watcher: Watcher, game: LiveGame, show: Callable[[str, str], None]) -> None:
        """`show` is given each row's guess and feedback."""
        self.watcher, self.game, self._show = watcher, game, show
        self.site_name: str | None = None
        self.title = ""
        self.date: datetime.date | None = None
        self._shown: History = ()
        self._reloads = 0

    def open(self, url: str, sites: Mapping[str, type[Site]], rules: Rules) -> None:
        """Open the page, and take up the game as it stands."""
        self._length, self.watcher.letters = rules.length, alphabet_of(rules).typed
        self.site_name = self.watcher.step(lambda: self.watcher.recognise(url, sites))
        self._take_up()

    def offer(self, guess: str, turn: Turn) -> None:
        try:
            if message := self.watcher.step(lambda: self._play(guess)):
                self._note_refusal(guess, message)
        except Reloaded:
            self._take_up()
        finally:
            self.show_new_rows()

    def show_new_rows(self) -> None:
        rows = self.game.history
        if not _begins_with(rows, self._shown):
            log.warning("The site has lost the rows above. arena plays on from its board as it is.")
            self._shown = ()
        for row in rows[len(self._shown) :]:
            self._show(*row)
        self._shown = rows

    def wait_for_last_row(self) -> None:
        """Let the last row come to rest: a site may record the streak only then."""
        with suppress(ArenaError, Reloaded):
            self.watcher.step(lambda: self.watcher.watch(lambda now: not now.busy, _SETTLE_SECONDS))

    def _take_up(self) -> None:
        """Make the game what the page holds, at first and after each reload."""
        while self._reloads <= _RELOADS:
            self._reloads += 1
            with suppress(Reloaded):
                self.watcher.step(self.watcher.follow)
                is_new = self.game.height is None
                board = self.watcher.step(self._settled_board)
                self.watcher.step(self._read_date)
                if board.length != self._length:
                    raise InputError(
                        f"The site's words have {board.length} letters, but the list's have "
                        f"{self._length}. Give a list of that length with --answers."
                    )
                game = self.game
                game.history, game.limit = board.history, min(game.limit, board.height)
                if is_new or not board.history:
                    self._agree_on_mode(board)
                game.height = board.height
                return
        raise SiteError("The page keeps reloading, so arena stops. Try again later.")

    def _agree_on_mode(self, board: BoardState) -> None:
        game = self.game
        wanted, game.is_hard_unofficially = game.mode, False
        on_site = self._site_mode(Mode.NORMAL if board.history else wanted)
        self.watcher.step(self.watcher.ready_board)  # the settings may still be open
        if board.is_finished:
            game.mode = on_site
        elif on_site.demands_more_than(wanted):
            game.mode = on_site
            log.warning(f"The site is in {on_site} mode, so arena obeys it.")
        elif on_site is Mode.NORMAL and wanted is not Mode.NORMAL:
            game.is_hard_unofficially = True
            obeyed = "it" if wanted is Mode.HARD else "strict mode"
            log.warning(
                f"The site's hard mode could not be switched on. arena obeys {obeyed} all the same."
            )
        elif on_site is not wanted:
            log.info("The site is only in hard mode. arena obeys strict mode all the same.")

    def _note_refusal(self, guess: str, message: str) -> None:
        game = self.game
        for mode, wording in _REFUSALS.items():
            is_news = mode.demands_more_than(game.mode) and wording.search(message)
            if is_news and mode.unmet_demand(guess, game.history):
                log.warning(f'The site is in {mode} mode ("{message}"), so arena obeys it.')
                game.mode, game.is_hard_unofficially = mode, False
                return
        log.warning(f'The site rejected "{guess}": {message}')
        game.rejected.append(guess)

    def _settled_board(self) -> BoardState:
        """A resumed game's old rows may come late, and have no colours at first."""
        self.watcher.ready_board()
        for _ in self.watcher.polls(_SETTLE_SECONDS):
            board = self.watcher.ready_board()
            if not board.typed and len(board.history) >= len(self.game.history):
                break
        return board

    def _read_date(self) -> None:
        day = self.watcher.site.date()
        if not isinstance(day, datetime.date | None):
            raise SiteError(f"The site's plugin gave {day!r} as its date. Return a datetime.date.")
        day = day.date() if isinstance(day, datetime.datetime) else day
        if self.date not in (None, day):
            raise SiteError(f"The site has moved on to the puzzle of {day}. Run again to play it.")
        self.title, self.date = self.watcher.site.title(), day

    def _site_mode(self, wanted: Mode) -> Mode:
        """The site's mode, after raising it as near to `wanted` as it goes."""
        site, step = self.watcher.site, self.watcher.step
        if not step(lambda: self._setting(site.hard_mode, wanted is not Mode.NORMAL)):
            return Mode.NORMAL
        if type(site).strict_mode is Site.strict_mode:  # it has none, so trying again is no use
            return Mode.HARD
        is_strict = step(lambda: self._setting(site.strict_mode, wanted is Mode.STRICT))
        return Mode.STRICT if is_strict else Mode.HARD

    def _setting(self, ask: Callable[[bool], bool], switch_on: bool) -> bool:
        """A late dialog can block a click, swallow it, or take the settings' place."""
        for _ in range(_SETTING_TRIES):
            self.watcher.ready_board()
            with suppress(Error):
                if (is_on := ask(switch_on)) or not switch_on:
                    return is_on
            if not (switch_on or self.watcher.is_covered()):
                break
            self.watcher.page.wait_for_timeout(1000 * _ECHO_SECONDS)
        return False

    def _play(self, guess: str) -> str | None:
        """Play the guess. Return the site's message if it rejects it."""
        for _ in self.watcher.polls(self.watcher.timeout + _REPLY_SECONDS):
            board = self._type(guess)
            if board.message:  # an old one, which must not pass for the answer to this guess
                board = self.watcher.watch(lambda now: not now.message, _REPLY_SECONDS)
            if self._has_moved_on(board) or self._has_moved_on(board := self._enter(board)):
                return None
            if board.message and board.typed == guess and not self.watcher.is_covered():
                return None if self._has_moved_on(self._type("")) else board.message
        raise SiteError(f'The site did not answer Enter on "{guess}". Try again.')

    def _type(self, word: str) -> BoardState:
        """Make the current row read `word`, whatever it holds and whichever keys get lost."""
        watcher, began = self.watcher, time.monotonic()
        for attempt, _ in enumerate(watcher.polls(watcher.timeout)):
            board = watcher.ready_board()
            if board.typed == word or board.history != self.game.history:
                return board
            # A plugin need not name its field. It is the one with the focus, if the page is deaf.
            if not watcher.field and time.monotonic() > began + _REPLY_SECONDS:
                watcher.field = controls.field_with_focus(watcher.page)
            right = max(n for n in range(len(word) + 1) if board.typed.startswith(word[:n]))
            keys = ["Backspace"] * (len(board.typed) - right) + list(word[right:])
            # All at once is quickest. If that lost keys, each is seen before the next is pressed.
            for key in keys[:1] if attempt > 1 else keys:
                controls.press(watcher.page, key)
            if watcher.watch(board.__ne__, _ECHO_SECONDS).typed != board.typed:
                watcher.field = watcher.field or "body"
        raise SiteError(f'The site did not take the letters of "{word}". Are they on its keyboard?')

    def _enter(self, before: BoardState) -> BoardState:
        controls.press(self.watcher.page, "Enter")
        board = self.watcher.watch(lambda now: now != before, _REPLY_SECONDS)
        if not board.busy:
            return board
        # Only until the colours show: the strategy can think while the last tile is still turning.
        return self.watcher.watch(
            lambda now: now.history != before.history or not now.busy, self.watcher.timeout
        )

    def _has_moved_on(self, board: BoardState) -> bool:
        """Note any new rows: ours, or those of a game that was slow to resume."""
        if not board.height or board.history == self.game.history:
            return False
        if not _begins_with(board.history, self.game.history):
            raise Reloaded
        self.game.history = board.history
        return True


def _begins_with(rows: History, first: History) -> bool:
    return rows[: len(first)] == first
