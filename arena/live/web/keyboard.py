"""Typing one guess into a page that may drop keys, and seeing what the site makes of it."""

import time

from arena.errors import SiteError
from arena.game.feedback import History
from arena.live import controls
from arena.live.game import LiveGame
from arena.live.web.board import BoardReader, BoardState, begins_with
from arena.live.web.tab import PageReloaded

# Upper bounds on things that a page does by itself. Each wait ends as soon as its thing is seen.
_ECHO_SECONDS = 0.2  # a key shows in its tile
_REPLY_SECONDS = 2  # Enter has an effect; an old message fades

# Pressing all of a word's keys at once is quickest. If that loses keys so many times, each key is
# seen on the board before the next is pressed.
_QUICK_ATTEMPTS = 2


def enter_guess(reader: BoardReader, game: LiveGame, guess: str) -> str | None:
    """Type a guess and press Enter, again if need be, until the site answers.

    If the board gains rows, add them to `game` and return None. If the site rejects the guess,
    erase it and return the site's message, such as "Not in word list".
    """
    for _ in reader.tab.poll_for(reader.tab.timeout + _REPLY_SECONDS):
        board = _fill_row(reader, guess, game.history)
        if board.message:  # an old one, which must not pass for the answer to this guess
            board = reader.wait_until(lambda board: not board.message, _REPLY_SECONDS)
        # Rows can appear before this Enter: an earlier one worked after all, or the site was slow
        # to put back the rows of a resumed game.
        if _record_new_rows(game, board):
            return None

        board = _press_enter(reader, board)
        if _record_new_rows(game, board):
            return None

        looks_rejected = board.message and board.typed == guess
        # If a dialog has opened, the game may never have had the Enter, so it is tried again.
        if looks_rejected and not reader.dismiss_overlay():
            erased_board = _fill_row(reader, "", game.history)
            if _record_new_rows(game, erased_board):  # the site has taken the guess after all
                return None
            return board.message

    raise SiteError(f'The site did not answer Enter on "{guess}". Try again.')


def _fill_row(reader: BoardReader, word: str, history: History) -> BoardState:
    """Make the board's current row read `word`, whatever it holds and whichever keys get lost.

    An empty `word` erases the row. `history` is the rows that arena knows to be played. Return the
    board once the row is right, or as soon as its played rows are other than those.
    """
    tab = reader.tab
    started_at = time.monotonic()

    for attempt, _ in enumerate(tab.poll_for(tab.timeout), 1):
        board = reader.wait_until_ready()
        if board.typed == word or board.history != history:
            return board

        # `reader.field` selects the element that `wait_until_ready` focuses for typing. If the
        # site's plugin names none, keys go to the page's body at first. If they have no effect
        # there, the field is taken to be the one that had the focus before arena moved it.
        if not reader.field and time.monotonic() > started_at + _REPLY_SECONDS:
            reader.field = controls.first_focused_field(tab.page)

        keys = _keys_to_change(board.typed, word)
        if attempt > _QUICK_ATTEMPTS:  # the page keeps losing keys, so press one at a time
            keys = keys[:1]
        for key in keys:
            controls.press(tab.page, key)

        keys_had_effect = reader.wait_for_change(board, _ECHO_SECONDS).typed != board.typed
        if keys_had_effect and not reader.field:
            reader.field = "body"  # typing into the page itself works, so look no further

    raise SiteError(f'The site did not take the letters of "{word}". Are they on its keyboard?')


def _keys_to_change(typed: str, word: str) -> list[str]:
    """List the keys that turn a row's letters into `word`.

    From "crn" to "crane" they are Backspace, "a", "n" and "e".
    """
    keys = []
    while not word.startswith(typed):
        keys.append("Backspace")
        typed = typed[:-1]
    return keys + list(word.removeprefix(typed))


def _press_enter(reader: BoardReader, before: BoardState) -> BoardState:
    """Press Enter, and return the board once it shows colours or a message, or fails to react.

    `before` is the board as it was with the guess typed, by which a reaction is noticed.
    """
    controls.press(reader.tab.page, "Enter")
    board = reader.wait_for_change(before, _REPLY_SECONDS)
    if not board.busy:
        return board

    # The colours are enough: the strategy can think while the last tile is still turning.
    def has_colours_or_is_at_rest(board: BoardState) -> bool:
        """Whether the wait after Enter can end: a new row is coloured, or no tile is turning."""
        return board.history != before.history or not board.busy

    return reader.wait_until(has_colours_or_is_at_rest, reader.tab.timeout)


def _record_new_rows(game: LiveGame, board: BoardState) -> bool:
    """Add the board's new rows to the game, and return whether there were any.

    They are arena's own, or those of a game that was slow to resume. If the board has lost the
    game's earlier rows, raise `PageReloaded`, so that the game is read from the page afresh.
    """
    if not board.height or board.history == game.history:  # with no height, no board is showing
        return False
    if not begins_with(board.history, game.history):
        raise PageReloaded

    game.history = board.history
    return True
