"""`PageDriver`: playing guesses on a page, and keeping the `LiveGame` in step with its board."""

import datetime
import logging
from collections.abc import Callable
from contextlib import suppress
from typing import TypeAlias

from arena.errors import ArenaError, InputError, SiteError
from arena.game.feedback import History
from arena.game.turn import Turn
from arena.live.game import LiveGame
from arena.live.web.board import BoardReader, BoardState, begins_with
from arena.live.web.keyboard import enter_guess
from arena.live.web.modes import agree_on_mode, mode_revealed_by_refusal
from arena.live.web.tab import PageReloaded

log = logging.getLogger(__name__)

# The longest wait for a resumed game to colour its rows, or for the last tile to come to rest.
_SETTLE_SECONDS = 4
_MAX_RELOADS = 20  # in one game

ShowRow: TypeAlias = Callable[[str, str], None]
"""A function that shows the user one played row, given its guess and its feedback."""


class PageDriver:
    """Plays a live game's guesses on a web page, and records in the game what the page shows.

    The page is always right: after a reload, the game becomes whatever the board then holds.
    """

    def __init__(
        self, reader: BoardReader, game: LiveGame, word_length: int, show_row: ShowRow
    ) -> None:
        """Make a driver that plays guesses on `reader`'s page, and copies its board into `game`.

        `word_length` is that of arena's word list, which the site's board must match. `show_row`
        shows the user each played row, given its guess and its feedback.
        """
        self._reader = reader
        self._tab = reader.tab
        self._game = game
        self._word_length = word_length
        self._show_row = show_row
        self._rows_shown: History = ()
        self._loads = 0  # how often the page has been loaded in this game, to limit reloads
        self.puzzle_date: datetime.date | None = None
        """The date of the page's puzzle, once it is read. It stays None if the site has none."""

    def load_game_from_page(self) -> None:
        """Copy the page's rows and mode into the live game, at the start or after a reload.

        If the page reloads meanwhile, this begins again, up to a limit for the whole game.
        """
        while self._loads <= _MAX_RELOADS:
            self._loads += 1
            with suppress(PageReloaded):
                self._copy_page_into_game()
                return
        raise SiteError("The page keeps reloading, so arena stops. Try again later.")

    def submit_guess(self, guess: str, _turn: Turn) -> None:
        """Try to play a guess on the page, and record the new row or the rejection in the game.

        If the page reloads, the game is read from it again, with or without this guess. `_turn` is
        unused: the loop passes it because `arena assist` needs it.
        """
        try:
            refusal = self._tab.run_step(enter_guess, self._reader, self._game, guess)
            if refusal:
                self._record_refusal(guess, refusal)
        except PageReloaded:
            self.load_game_from_page()
        finally:
            self.show_new_rows()

    def show_new_rows(self) -> None:
        """Show the user each row of the game that has not been shown yet.

        If a reload has lost rows that were shown, warn, and show the game again from its first row.
        """
        history = self._game.history
        if not begins_with(history, self._rows_shown):
            log.warning("The site has lost the rows above. arena plays on from its board as it is.")
            self._rows_shown = ()

        for guess, feedback in history[len(self._rows_shown) :]:
            self._show_row(guess, feedback)
        self._rows_shown = history

    def wait_for_last_row(self) -> None:
        """Let the last row come to rest, since a site may record the streak only then."""
        with suppress(ArenaError, PageReloaded):
            self._tab.run_step(
                self._reader.wait_until, lambda board: not board.busy, _SETTLE_SECONDS
            )

    def _copy_page_into_game(self) -> None:
        """Wait for the page to load, and copy its rows, size, title and mode into the game."""
        game = self._game
        is_first_load = game.board_height is None

        self._tab.run_step(self._reader.wait_for_site)
        board = self._tab.run_step(self._wait_for_restored_rows)
        self._tab.run_step(self._read_date)
        if board.word_length != self._word_length:
            raise InputError(
                f"The site's words have {board.word_length} letters, but the list's have "
                f"{self._word_length}. Give a list of that length with --answers."
            )

        game.history = board.history
        # arena's own limit on guesses cannot exceed the site's rows.
        game.max_guesses = min(game.max_guesses, board.height)
        # After a reload in mid-game, the mode that was agreed before still holds. On an empty
        # board, the site's settings can still be changed, so they are checked again.
        if is_first_load or not board.history:
            agree_on_mode(self._reader, game, board)
        # The title is read after the settings, where a site may show its puzzle's number.
        game.title = self._tab.run_step(self._reader.site.title)
        # A height marks the first load as done. It is set last, so that a reload while the
        # settings are open does not skip agreeing on the mode.
        game.board_height = board.height

    def _wait_for_restored_rows(self) -> BoardState:
        """Return the board once a freshly loaded page has put back the rows already played.

        Those rows may come late, and have no colours at first. If they never come, the board is
        returned as it is.
        """
        self._reader.wait_until_ready()  # the time to settle begins only once there is a board
        for _ in self._tab.poll_for(_SETTLE_SECONDS):
            board = self._reader.wait_until_ready()
            # A restored row that has no colours yet looks like typed letters.
            if not board.typed and len(board.history) >= len(self._game.history):
                break
        return board

    def _read_date(self) -> None:
        """Note the puzzle's date. Raise `SiteError` if a reload has changed it.

        The date is None on a site that has no daily puzzle.
        """
        day = self._reader.site.date()
        if not isinstance(day, datetime.date | None):
            raise SiteError(f"The site's plugin gave {day!r} as its date. Return a datetime.date.")
        if isinstance(day, datetime.datetime):  # a subclass of date, so it passed the check above
            day = day.date()

        if self.puzzle_date is not None and day != self.puzzle_date:
            raise SiteError(f"The site has moved on to the puzzle of {day}. Run again to play it.")
        self.puzzle_date = day

    def _record_refusal(self, guess: str, message: str) -> None:
        """Learn from the site's refusal of a guess: its mode is stricter, or it lacks the word.

        `message` is what the site said. The game then takes on the site's mode, or lists the word
        as rejected so that it is not played again.
        """
        game = self._game
        if site_mode := mode_revealed_by_refusal(game, guess, message):
            log.warning(f'The site is in {site_mode} mode ("{message}"), so arena obeys it.')
            game.mode = site_mode
            game.is_mode_unofficial = False  # the site itself enforces this mode
        else:
            log.warning(f'The site rejected "{guess}": {message}')
            game.rejected.append(guess)
