"""Reading a site's board as words and feedback, and getting past whatever covers the board."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from textwrap import shorten

from arena.errors import SiteError
from arena.game.feedback import History, is_win
from arena.lists.spelling import normalise_words
from arena.live import controls
from arena.live.site import Sight, Site
from arena.live.web.recognition import require_not_blocked
from arena.live.web.tab import PageReloaded, Tab, TermsShown, suppress_navigation_errors

_MAX_QUOTED_CHARACTERS = 70  # of an unknown dialog's text, in a message


@dataclass(frozen=True)
class BoardState:
    """A site's board at one instant: a `Sight`, read as words and feedback."""

    history: History
    """The rows that are fully coloured."""
    typed: str
    """The letters in the row after those."""
    height: int
    """The number of rows, which is 0 if the page shows no board."""
    word_length: int
    busy: bool
    """Tiles are turning over, so keys would be dropped."""
    message: str
    """What the site is saying, such as "Not in word list"."""

    @property
    def is_finished(self) -> bool:
        """Whether the game on the board is won, or has used every row."""
        if len(self.history) == self.height:
            return True
        return any(is_win(feedback) for _, feedback in self.history)


class BoardReader:
    """Reads and waits for the board on one tab, through the plugin of the tab's site.

    Its methods use the page directly, so call them within `Tab.run_step`.
    """

    def __init__(self, tab: Tab, site: Site, list_letters: Mapping[str, str]) -> None:
        """Make a reader of the board on `tab`, which it sees through the plugin `site`.

        `list_letters` has the word list's letter for each character that a tile may show.
        """
        self.tab = tab
        self.site = site
        self.field = type(site).field
        """The selector of what the game is typed into. If the plugin has none, typing finds it."""
        self._list_letters = list_letters

    def wait_for_site(self) -> None:
        """Wait for the site's markup, as after a load, and remember the document that has it.

        Once that document is gone, reading the board raises `PageReloaded`. If the markup does not
        come in half the timeout, this returns anyway, and the later wait for the board reports it.
        """
        for _ in self.tab.poll_for(self.tab.timeout / 2):
            with suppress_navigation_errors():
                self.tab.remember_document()
                if self.tab.page.locator(self.site.marker).count():
                    return

    def wait_until_ready(self) -> BoardState:
        """Return the board once it is there, uncovered, at rest, and ready to be typed into.

        Known dialogs are dismissed on the way. Raises `SiteError` if the timeout passes first.
        """
        for _ in self.tab.poll_for(self.tab.timeout):
            with suppress_navigation_errors():
                if not self._try_to_reach_board():
                    require_not_blocked(self.tab.page)
                    continue
                # The board is read after it gets the focus, so that it is the one to be typed into.
                board = self._read()
                if board.height and not board.busy:
                    return board

        # The time is up. One more try tells what is in the way, for the message.
        if obstacle := self._focus_game():
            raise SiteError(
                f'The board is covered by "{shorten(obstacle, _MAX_QUOTED_CHARACTERS)}", which '
                "arena knows no way past. It is yours to answer, in a visible window."
            )
        raise SiteError(
            f"The board was still missing, covered or moving after {self.tab.timeout:g} s. "
            "Look at the screenshot, or wait longer with --timeout."
        )

    def wait_until(self, condition: Callable[[BoardState], bool], seconds: float) -> BoardState:
        """Return the board as soon as it meets the condition, or as it is when the time is up."""
        for _ in self.tab.poll_for(seconds):
            board = self._read()
            if condition(board):
                break
        return board

    def wait_for_change(self, before: BoardState, seconds: float) -> BoardState:
        """Return the board as soon as it differs from `before`, or as it is when the time is up."""
        return self.wait_until(lambda board: board != before, seconds)

    def dismiss_overlay(self) -> bool:
        """Take one step past whatever covers the board. Return False if nothing covers it.

        Raises `TermsShown` for terms that the user has not accepted, and `SiteError` for the
        site's error screen.
        """
        site = self.site
        # `failure` and `terms` are the plugin's selectors for that screen and the accept button.
        if site.failure and site.shows(site.failure):
            raise SiteError("The site shows its error screen. Try again later.")

        if site.terms and site.shows(site.terms):
            if not self.tab.are_terms_accepted:
                raise TermsShown
            if not site.click(site.terms):
                site.clear()  # something covers the terms in turn
            return True

        return site.clear()

    def _try_to_reach_board(self) -> bool:
        """Dismiss one overlay, or else focus the game. Return whether the board can now be used."""
        if self.dismiss_overlay():  # it may still be closing, or hide another, so look again later
            return False

        board = self._read()
        if not board.height:  # the page shows no board yet
            return False
        if board.is_finished:  # it needs no keys, and the page may have hidden its text field
            return True

        obstacle = self._focus_game()
        return not obstacle

    def _focus_game(self) -> str | None:
        """Focus the game, and have the guard pass arena's next key presses to it alone.

        Return the text of whatever is in their way, such as a dialog, or None if nothing is.
        """
        game_selector = self.site.marker
        typing_selector = self.field or "body"  # until a text field is known, type into the page
        return controls.aim_at_game(self.tab.page, game_selector, typing_selector)

    def _read(self) -> BoardState:
        """Read the board now. Raise `PageReloaded` if the page has reloaded in mid-game."""
        board = _board_from_sight(self.site.look(), self._list_letters)
        if self.tab.has_reloaded():
            raise PageReloaded
        return board


def begins_with(history: History, first_rows: History) -> bool:
    """Whether a history has all of `first_rows`, in order, before any other row."""
    return history[: len(first_rows)] == first_rows


def _board_from_sight(sight: Sight, list_letters: Mapping[str, str]) -> BoardState:
    """Read the tiles that a site plugin saw as played rows, and a row that is being typed.

    `list_letters` has the word list's letter for each capital: in Turkish, that of "I" is not "i".
    """
    words = []
    feedbacks = []
    for row in sight.rows:
        text = "".join(letter.strip() for letter, _ in row)
        words.append("".join(list_letters.get(character, character) for character in text))
        feedbacks.append("".join(colour for _, colour in row))
    words = normalise_words(words)
    word_length = len(sight.rows[0]) if sight.rows else 0

    history = []
    typed = ""
    for word, feedback in zip(words, feedbacks, strict=True):
        # The first row that is not fully coloured is the one being typed. An uncoloured tile has ""
        # as its colour, so such a row's feedback is short.
        if not feedback or len(feedback) < word_length:
            typed = word
            break
        history.append((word, feedback))

    # A colour beyond the fully coloured rows means that a row's tiles are still turning over.
    is_partly_coloured = any(feedbacks[len(history) :])
    return BoardState(
        history=tuple(history),
        typed=typed,
        height=len(words) if word_length else 0,
        word_length=word_length,
        busy=sight.busy or is_partly_coloured,
        message=" ".join(sight.message.split()),
    )
