from __future__ import annotations

import sys
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING

import click

from arena.cli import console, options
from arena.errors import InputError
from arena.game.rule_options import RuleOptions
from arena.messages import command_line, counted

if TYPE_CHECKING:
    from arena.game.turn import Turn
    from arena.live.loop import LiveGame

_HELP = """\
Type the colours that you got (gybbg, GY..G, 21002), or paste the squares.
If you played another word, type that first. You can also type: undo,
words (all that remain), reject (the game refused the word), quit."""
_WORDS_SHOWN = 12


@click.command("assist", cls=console.Command)
@click.argument("entrant", required=False)
@options.result
@options.date("The date of your puzzle.  [default: today]")
@options.rules_and_puzzles
@options.one_round
@options.retries
@options.form()
def command(
    entrant: str | None,
    result: Path | None,
    day: str | None,
    rules: RuleOptions,
    number: int,
    retries: int,
    form: str,
) -> int:
    """Suggest guesses for a game that you play yourself, and then grade it."""
    from arena.cli.grade import show_grade
    from arena.game.day_options import as_date
    from arena.library.playing import LivePlay

    puzzle_date = date.today() if day is None else as_date(day, "date")
    live = LivePlay(entrant, result, rules, number, retries)
    with console.progress_bar("games") as progress:
        live.choose_entrant(progress, may_be_daily=True)
    live.begin_assisting(puzzle_date)
    tell = console.say if form == "json" else console.show
    tell(_HELP)
    with suppress(_Quit):
        live.play(_Person(live.game, tell))
    if form == "json":
        console.write_json(live.as_data() | {"grade": live.grade()})
    elif live.share_text:
        console.show(f"\n{live.share_text}\n")
        if grade := live.grade():
            show_grade(grade, live.rules)
        else:
            guesses = [guess for guess, _ in live.game.history]
            flags = replace(rules, puzzles=None, seed=0).as_flags()
            command = command_line("grade", [*guesses, "SECRET"], flags)
            console.show(f"Once you know the word, grade your game with: {command}")
    return int(live.game.over and not live.game.solved)


class _Quit(Exception):  # noqa: N818 (no error)
    pass


class _Person:
    """The game's host, at a keyboard."""

    def __init__(self, game: LiveGame, tell: Callable[[str], None]) -> None:
        self._game, self._tell = game, tell

    def offer(self, guess: str, turn: Turn) -> None:
        self._tell(
            f"\n{_remaining(turn, _WORDS_SHOWN)}\nGuess {len(turn.history) + 1}: try {guess}"
        )
        while True:
            click.echo(f"{guess}> ", nl=False, err=True)
            line = sys.stdin.readline()
            try:
                match line.strip().lower() if line else "quit":
                    case "quit" | "q":
                        raise _Quit
                    case "undo" | "u" if not turn.history:
                        self._tell("There is nothing to undo.")
                    case "undo" | "u":
                        self._game.history = turn.history[:-1]
                        return None
                    case "reject":
                        self._game.rejected.append(guess)
                        return None
                    case "words":
                        self._tell(_remaining(turn, len(turn.candidates)))
                    case "" | "?" | "help":
                        self._tell(_HELP)
                    case _:
                        guess, feedback = _understand(line, guess, turn)
                        if feedback:
                            return self._record(guess, feedback, turn)
            except InputError as error:
                self._tell(str(error))

    def _record(self, guess: str, feedback: str, turn: Turn) -> None:
        from arena.game.feedback import is_win
        from arena.game.rules import allowed, mode_of
        from arena.live.clues import contradiction
        from arena.report.terminal import tiles

        history = (*turn.history, (guess, feedback))
        unknown_winner = is_win(feedback) and guess not in allowed(turn.rules)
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
    from arena.game.rules import allowed, why_illegal
    from arena.lists.spelling import as_listed
    from arena.live.clues import read_feedback

    rules = turn.rules
    if feedback := read_feedback(line, rules.length):
        return suggested, feedback
    first, *rest = line.split()
    word, feedback = as_listed(first, allowed(rules)), read_feedback("".join(rest), rules.length)
    if len(word) == rules.length and feedback:
        return word, feedback  # the game took it, so it stands even if our list lacks it
    if len(word) != rules.length or rest:
        raise InputError(f"That is not a word or {rules.length} colours. Type ? for help.")
    if reason := why_illegal(rules, turn.history, word):
        raise InputError(f"{reason} If the game took it, type it together with its colours.")
    return word, None


def _remaining(turn: Turn, most: int) -> str:
    from arena.report.terminal import wrap

    words = turn.candidates
    kind = "word" if words[0] in turn.rules.answers else "unlisted word"
    shown = f": {' '.join(words[:most])}{' ...' * (len(words) > most)}"
    listing = shown if turn.history or len(words) <= most else ""
    return "\n".join(wrap(f"{counted(len(words), kind)} left{listing}"))
