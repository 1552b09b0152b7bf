"""A page as the game's host: taking up its game, typing guesses, and reading what comes of them."""

import datetime
import logging
import re
from collections.abc import Callable, Mapping
from contextlib import suppress

from playwright.sync_api import Error

from arena.errors import ArenaError, InputError, SiteError
from arena.game.modes import Mode
from arena.game.turn import Turn
from arena.live.loop import LiveGame
from arena.live.page_watcher import BoardState, Watcher
from arena.live.site import Site

log = logging.getLogger(__name__)

# Upper bounds on things that a page does by itself. Each wait ends as soon as its thing is seen.
_ECHO_SECONDS = 0.2  # a key shows in its tile
_REPLY_SECONDS = 2  # Enter has an effect; an old message fades
_SETTLE_SECONDS = 4  # a resumed game colours its rows; the last tile comes to rest
_ENTERS = 4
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

    def __init__(self, watcher: Watcher, game: LiveGame) -> None:
        self.watcher, self.game = watcher, game
        self.site_name: str | None = None
        self.title = ""
        self.date: datetime.date | None = None

    def open(self, url: str, sites: Mapping[str, type[Site]], length: int) -> None:
        """Open the page, and take up the game as it stands."""
        game, step = self.game, self.watcher.step
        self.site_name = step(lambda: self.watcher.recognise(url, sites))
        self.title, self.date = step(self.watcher.site.title), step(self._date)
        board = step(self._settled_board)
        if board.length != length:
            raise InputError(
                f"The site's words have {board.length} letters, but the list's have {length}. "
                "Give a list of that length with --answers."
            )
        game.history = board.history
        game.limit = max(min(game.limit, board.height), len(board.history))
        wanted = game.mode
        on_site = self._site_mode(Mode.NORMAL if board.history else wanted)
        step(self.watcher.ready_board)  # the settings may still be open
        if game.over:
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

    def offer(self, guess: str, turn: Turn) -> None:
        message = self.watcher.step(lambda: self._play(guess))
        if message is None:
            return
        game = self.game
        for mode, wording in _REFUSALS.items():
            is_news = mode.demands_more_than(game.mode) and wording.search(message)
            if is_news and mode.unmet_demand(guess, game.history):
                log.warning(f'The site is in {mode} mode ("{message}"), so arena obeys it.')
                game.mode, game.is_hard_unofficially = mode, False
                return
        log.warning(f'The site rejected "{guess}": {message}')
        game.rejected.append(guess)

    def wait_for_last_row(self) -> None:
        """Let the last row come to rest: a site may record the streak only then."""
        with suppress(ArenaError):
            self.watcher.step(lambda: self.watcher.watch(lambda now: not now.busy, _SETTLE_SECONDS))

    def _settled_board(self) -> BoardState:
        self.watcher.ready_board()
        # A resumed game shows its old rows without colours at first.
        self.watcher.watch(lambda now: not now.typed, _SETTLE_SECONDS)
        return self.watcher.ready_board()

    def _date(self) -> datetime.date | None:
        day = self.watcher.site.date()
        if not isinstance(day, datetime.date | None):
            raise SiteError(f"The site's plugin gave {day!r} as its date. Return a datetime.date.")
        return day.date() if isinstance(day, datetime.datetime) else day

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
        for _ in range(_ENTERS):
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
        for attempt, _ in enumerate(self.watcher.polls(self.watcher.timeout)):
            board = self.watcher.ready_board() if attempt else self._board_to_type_on(word)
            if board.typed == word or board.history != self.game.history:
                return board
            right = max(n for n in range(len(word) + 1) if board.typed.startswith(word[:n]))
            keys = ["Backspace"] * (len(board.typed) - right) + list(word[right:])
            # All at once is quickest. If that lost keys, each is seen before the next is pressed.
            self._press(keys[:1] if attempt > 1 else keys, board)
        raise SiteError(f'The site did not take the letters of "{word}". Are they on its keyboard?')

    def _board_to_type_on(self, word: str) -> BoardState:
        """Letters do no harm under an overlay, so they go in the moment that the tiles rest.
        Enter could press the overlay's button, so that waits for a full look."""
        board = self.watcher.watch(lambda now: not now.busy, _SETTLE_SECONDS)
        is_open = board.height and not board.busy and board.typed != word
        return board if is_open else self.watcher.ready_board()

    def _press(self, keys: list[str], before: BoardState) -> None:
        keyboard = self.watcher.page.keyboard
        for key in keys:
            (keyboard.type if len(key) == 1 else keyboard.press)(key)
        self.watcher.watch(lambda now: now != before, _ECHO_SECONDS)

    def _enter(self, before: BoardState) -> BoardState:
        self.watcher.page.keyboard.press("Enter")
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
        if board.history[: len(self.game.history)] != self.game.history:
            raise SiteError("The rows already played have left the board. Start again.")
        self.game.history = board.history
        return True
