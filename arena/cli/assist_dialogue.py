"""What `arena assist` says to a person, and how it understands their replies."""

import io
import sys
from collections.abc import Callable
from contextlib import suppress

import click

from arena.cli import console
from arena.cli.assist_advice import Advice, advice_for, advice_text, likeliest, words_text
from arena.days.puzzles import Puzzles
from arena.errors import InputError
from arena.game.feedback import is_win
from arena.game.rules import allowed_words, mode_of, why_illegal
from arena.game.turn import Turn
from arena.lists.spelling import spell_as_listed
from arena.live.clues import contradiction, read_feedback
from arena.live.loop import LiveGame
from arena.report.text_layout import tiles
from arena.wording import printable

_HELP = """\
Type the colours that you got (gybbg, GY..G, 21002), or paste the squares.
If you played another word, type that first. You can also type: undo,
words (all that remain), reject (the game refused the word), quit."""


class Quit(Exception):  # noqa: N818 (no error)
    """The person has ended the dialogue before the end of the game."""


class Person:
    """The game's host, at a keyboard."""

    def __init__(self, game: LiveGame, earlier: Puzzles, tell: Callable[[str], None]) -> None:
        self._game, self._tell = game, tell
        self._last_played = {word: str(day) for day, word in earlier.items()}
        self.advice: list[Advice] = []
        """What was shown for each move that stands."""
        if isinstance(sys.stdin, io.TextIOWrapper) and not sys.stdin.isatty():
            with suppress(OSError):  # Windows reads a pipe in a code page that has no squares
                sys.stdin.reconfigure(encoding="utf-8-sig", errors="replace")
        tell(_HELP)

    def offer(self, guess: str, turn: Turn) -> None:
        advice = advice_for(turn, guess, self._last_played)
        self.advice[len(turn.history) :] = [advice]
        self._tell(f"\n{advice_text(advice, turn)}")
        while True:
            click.echo(f"{printable(guess)}> ", nl=False, err=True)
            line = sys.stdin.readline()
            try:
                match line.strip().lower() if line else "quit":
                    case "quit" | "q":
                        raise Quit
                    case "undo" | "u" if not turn.history:
                        self._tell("There is nothing to undo.")
                    case "undo" | "u":
                        self._game.history = turn.history[:-1]
                        return None
                    case "reject":
                        self._game.rejected.append(guess)
                        return None
                    case "words":
                        self._tell(words_text(likeliest(turn, self._last_played)))
                    case "" | "?" | "help":
                        self._tell(_HELP)
                    case _:
                        guess, feedback = _understand(line, guess, turn)
                        if feedback:
                            return self._record(guess, feedback, turn)
            except InputError as error:
                self._tell(str(error))

    def _record(self, guess: str, feedback: str, turn: Turn) -> None:
        history = (*turn.history, (guess, feedback))
        unknown_winner = is_win(feedback) and guess not in allowed_words(turn.rules)
        if not unknown_winner and (reason := contradiction(turn.rules, history)):
            raise InputError(f"{reason} Type this row again, or undo an earlier one.")
        mode = mode_of(turn.rules)
        if demand := mode.unmet_demand(guess, turn.history):
            self._tell(f'"{guess}" breaks {mode} mode: {demand}. If that was a slip, type undo.')
        self._game.history = history
        self._tell(
            tiles(guess, feedback, turn.rules, console.in_colour() and self._tell is console.show)
        )


def _understand(line: str, suggested: str, turn: Turn) -> tuple[str, str | None]:
    """The word and the colours in a line that has either or both."""
    rules = turn.rules
    if feedback := read_feedback(line, rules.length):
        return suggested, feedback
    first, *rest = line.split()
    word, feedback = (
        spell_as_listed(first, allowed_words(rules)),
        read_feedback("".join(rest), rules.length),
    )
    if len(word) == rules.length and feedback:
        return word, feedback  # the game took it, so it stands even if our list lacks it
    if len(word) != rules.length or rest:
        raise InputError(f"That is not a word or {rules.length} colours. Type ? for help.")
    if reason := why_illegal(rules, turn.history, word):
        raise InputError(f"{reason} If the game took it, type it together with its colours.")
    return word, None
