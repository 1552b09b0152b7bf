"""The state of a live game: its rows so far, its mode, and what is known of its day."""

import datetime
from dataclasses import dataclass, field

from arena.days.puzzles import Puzzles
from arena.game.feedback import GREEN, GREY, YELLOW, History, is_win
from arena.game.modes import Mode

_SQUARES = str.maketrans({GREEN: "🟩", YELLOW: "🟨", GREY: "⬛"})


@dataclass
class LiveGame:
    """A live game as far as it has got.

    The loop only reads the rows. The code that faces the web page or the person keeps them up to
    date, and may also take rows away, as after an undo.
    """

    max_guesses: int
    """The most guesses that arena will play."""
    mode: Mode
    """The mode that arena obeys. A site can make it stricter than the user asked for."""
    is_mode_unofficial: bool = False
    """arena obeys hard or strict mode, but the site is in neither."""
    history: History = ()
    rejected: list[str] = field(default_factory=list)
    """The words that the real game would not accept, in the order that they were tried."""
    stand_in_guesses: list[str] = field(default_factory=list)
    """The words that `entropy` chose in place of an entrant that failed at a move."""
    board_height: int | None = None
    """The rows of the site's board, which may exceed `max_guesses`. None until a board is read."""
    site_name: str | None = None
    """The name of the site plugin, or "assist". None until the site is recognised."""
    title: str = ""
    """How the share text begins, such as "Wordle 1,024"."""
    date: datetime.date | None = None
    """The puzzle's date, if it is a daily one."""
    earlier_answers: Puzzles = field(default_factory=dict)
    """The answers of the days before `date`."""

    @property
    def solved(self) -> bool:
        """Whether the last guess so far was the secret."""
        if not self.history:
            return False
        _, last_feedback = self.history[-1]
        return is_win(last_feedback)

    @property
    def over(self) -> bool:
        """Whether the real game is won or out of rows. arena may reach its own limit earlier."""
        return self.solved or len(self.history) >= self._rows_allowed

    def share_text(self) -> str | None:
        """Return the title, score and squares that people share; None until the game is over.

        The first line is such as "Wordle 1,024 3/6*", where the star stands for hard mode.
        """
        if not self.over:
            return None

        score = len(self.history) if self.solved else "X"
        heading = f"{self.title} {score}/{self._rows_allowed}"
        # A mode is unofficial if arena obeys it, but the site is not set to it.
        if self.mode is not Mode.NORMAL and not self.is_mode_unofficial:
            heading += "*"

        squares = [feedback.translate(_SQUARES) for _, feedback in self.history]
        return "\n".join([heading, "", *squares])

    @property
    def _rows_allowed(self) -> int:
        """The number of guesses that the real game allows, as far as arena knows.

        That is the height of the site's board or, if no board has been read, arena's own limit.
        """
        return self.board_height or self.max_guesses
