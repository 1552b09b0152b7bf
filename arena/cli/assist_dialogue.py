"""The conversation of `arena assist`: what it says to a person, and what they can type back."""

import io
import sys
from contextlib import suppress

import click

from arena.cli import console
from arena.cli.assist_advice import advice_text, all_words_text, likely_words_text
from arena.errors import InputError
from arena.game.feedback import is_win
from arena.game.rules import allowed_words, mode_of
from arena.game.turn import Turn
from arena.live.assist.advice import Advice, advice_for, likeliest_answers
from arena.live.assist.contradictions import explain_contradiction
from arena.live.assist.typed_rows import read_row
from arena.live.game import LiveGame
from arena.report.text_layout import tile_row
from arena.wording import printable

_HELP = """\
Type the colours that you got (gybbg, GY..G, 21002), or paste the squares.
If you played another word, type that first. You can also type: undo,
words (the likely ones), reject (the game refused the word), quit."""


class PersonQuit(Exception):  # noqa: N818 (no error)
    """The person has ended the dialogue before the end of the game."""


class AssistDialogue:
    """Suggests guesses to a person at the terminal, and records in the game what they report."""

    def __init__(self, game: LiveGame, on_stderr: bool) -> None:
        """Set up the conversation of `arena assist`, which records a person's moves in `game`.

        With `on_stderr` it leaves stdout free, as `--format json` needs.
        """
        self._game = game
        self._on_stderr = on_stderr
        # The date on which each word was last the answer, to show beside it.
        self._last_played = {word: str(day) for day, word in game.earlier_answers.items()}
        self.advice_by_move: list[Advice] = []
        """The advice that was shown at each move, less the moves that were undone."""

    def begin(self) -> None:
        """Get stdin ready for feedback pasted as emoji squares, and say what can be typed."""
        if isinstance(sys.stdin, io.TextIOWrapper) and not sys.stdin.isatty():
            # By default, Windows reads a pipe in a code page that has no emoji squares.
            with suppress(OSError):
                sys.stdin.reconfigure(encoding="utf-8-sig", errors="replace")
        self._tell(_HELP)

    def suggest_guess(self, guess: str, turn: Turn) -> None:
        """Show the advice for a move, and read lines until the person has changed the game.

        `guess` is the entrant's suggestion. They change the game by typing a guess's feedback, by
        undoing a move, or by reporting that the real game rejected the word. Raises `PersonQuit` if
        they quit instead, or if the input ends.
        """
        self._show_advice(guess, turn)

        while True:
            line = _prompt(guess)
            match line.strip().lower():
                case "quit" | "q":
                    raise PersonQuit
                case "undo" | "u" if not turn.history:
                    self._tell("There is nothing to undo.")
                case "undo" | "u":
                    self._game.history = turn.history[:-1]
                    return
                case "reject":
                    self._game.rejected.append(guess)
                    return
                case "words":
                    self._tell(likely_words_text(likeliest_answers(turn, self._last_played)))
                case "words all":
                    self._tell(all_words_text(likeliest_answers(turn, self._last_played)))
                case "" | "?" | "help":
                    self._tell(_HELP)
                case _:
                    try:
                        # A word that the person types takes the place of the suggested one.
                        guess, feedback = read_row(line, guess, turn)
                        if feedback:
                            self._record_row(guess, feedback, turn)
                            return
                    except InputError as error:
                        self._tell(str(error))

    def _show_advice(self, entrant_guess: str, turn: Turn) -> None:
        """Show the advice for this turn, led by the entrant's guess, and keep it for the JSON."""
        advice = advice_for(turn, entrant_guess, self._last_played)
        # After an undo or a rejected word, there is old advice for this move or later ones.
        del self.advice_by_move[len(turn.history) :]
        self.advice_by_move.append(advice)
        self._tell(f"\n{advice_text(advice, turn)}")

    def _record_row(self, guess: str, feedback: str, turn: Turn) -> None:
        """Add a row that the person typed to the game, and show it as tiles.

        A row is a guess with its feedback. Raises `InputError` if no word fits the colours, unless
        they are a win with a word that our list lacks. A guess that breaks the mode is only
        remarked on, since the real game has taken it.
        """
        history = (*turn.history, (guess, feedback))
        won_with_unknown_word = is_win(feedback) and guess not in allowed_words(turn.rules)
        if not won_with_unknown_word:
            contradiction = explain_contradiction(turn.rules, history)
            if contradiction:
                raise InputError(f"{contradiction} Type this row again, or undo an earlier one.")

        mode = mode_of(turn.rules)
        if demand := mode.unmet_demand(guess, turn.history):
            self._tell(f'"{guess}" breaks {mode} mode: {demand}. If that was a slip, type undo.')

        self._game.history = history
        use_colour = console.in_colour() and not self._on_stderr  # `in_colour` is about stdout
        self._tell(tile_row(guess, feedback, turn.rules, use_colour))

    def _tell(self, text: str) -> None:
        """Print text for the person, on whichever stream the dialogue uses."""
        if self._on_stderr:
            console.say(text)
        else:
            console.show(text)


def _prompt(guess: str) -> str:
    """Read a line from the person, with the suggested guess as the prompt, on stderr.

    It raises `PersonQuit` if the input has ended.
    """
    click.echo(f"{printable(guess)}> ", nl=False, err=True)
    line = sys.stdin.readline()
    if not line:
        raise PersonQuit
    return line
