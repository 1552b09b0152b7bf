"""The strategy `program`: any program that prints guesses and reads feedback.

This file plays one game. The others, from the top down:

    guesses.py    picks the guess out of the program's output
    terminal.py   keeps that output as plain text, and types each line when the program is ready
    activity.py   sees whether the program is working or waiting
    launch.py     starts the program as a `ProgramProcess` (process.py, posix.py and windows.py)
    build.py      makes the program from its source, before the first game
    habits.py     what earlier games have shown about the program
    messages.py   what the user is told when no guess comes
"""

import os
from collections.abc import Generator
from contextlib import closing
from pathlib import Path
from subprocess import CalledProcessError
from typing import Any

import arena

from .build import run_build
from .guesses import GuessFinder
from .habits import ProgramHabits, habits_of
from .launch import split_command, start_program
from .messages import no_guess_message, timeout_message
from .terminal import ProgramEndedError, Terminal


@arena.traits(
    needs_options=True,
    told_rules=False,  # a program has its own idea of the rules, so `check` tries no others
    patience=("wait", "key_env"),  # options that `--reuse` ignores, as they change no finished game
    move_wait="wait",
    build=run_build,
)
def program(
    turn: arena.Turn,
    *,
    command: str | tuple[str, ...] = "",
    build: str | tuple[str, ...] = "",  # arena passes it to `run_build`
    guess: str | None = None,
    colours: tuple[str, ...] = ("G", "Y", "B"),
    separator: str = "",
    reply: str = "{feedback}",
    start: tuple[str, ...] = (),
    stderr: bool = False,
    key_env: tuple[str, ...] = (),
    wait: float = 12,
) -> Generator[str, arena.Turn, None]:
    """Run a program in any language, once for each game.

    `start` has lines to type first, as to a menu. `guess` is a pattern that finds the guess in the
    output, which includes stderr if `stderr` is set. `reply` is the template of what is typed after
    each guess, with feedback spelt in `colours` and joined by `separator`. `key_env` names the
    variables with API keys that the program may see, and `wait` is the seconds for one guess.
    `build` is a command that makes the program. docs/own-solver.md has more.
    """
    _check_options(colours, reply, wait)
    colour_names = dict(zip("GYB", colours, strict=True))
    # What earlier games have shown about this program, which spares this one some waiting.
    habits = habits_of(Path.cwd(), command, guess, colours, separator, reply, start, stderr)
    finder = GuessFinder(guess, turn, habits)
    words = split_command(command, "command")
    keys = {variable: os.environ[variable] for variable in key_env if variable in os.environ}
    process = start_program(words, "command", keys, merge_stderr=stderr)

    with closing(Terminal(process, habits, turn.excuse)) as terminal:
        opening_lines = [line for text in start for line in text.removesuffix("\n").split("\n")]
        terminal.send(opening_lines, wait, is_start=True)

        while True:
            word = _read_guess(turn, finder, terminal, habits, wait, words)
            previous_turn = turn
            turn = yield word
            # A program cannot be told of a refusal, so repeat its word until the retries run out.
            while turn.refused:
                turn = yield word

            played, feedback = turn.history[-1]
            # Another word may have been played in its place, as by the option `opener`.
            if "{guess}" not in reply and not _is_same_word(word, played, previous_turn):
                raise arena.ArenaError(
                    f'"{played}" was played, but the program chose otherwise and cannot be told. '
                    'If it takes any word, give it one with reply = "{guess} {feedback}".'
                    f'\nIt chose "{word}".'
                )

            spelt_feedback = separator.join(colour_names[colour] for colour in feedback)
            text = reply.replace("{guess}", played).replace("{feedback}", spelt_feedback)
            terminal.send(text.split("\n"), wait, is_start=False)


def _check_options(colours: tuple[str, ...], reply: str, wait: float) -> None:
    """Raise `SetupError` if one of these options of `program` has a value that cannot work.

    `reply` is the template of what is typed to the program after each guess, and `wait` the seconds
    that it has for a guess.
    """
    if len(colours) != 3 or len(set(colours)) != 3:
        raise arena.SetupError("colours takes three spellings: of green, yellow and grey.")
    if "{feedback}" not in reply:
        raise arena.SetupError('reply must hold {feedback}, as in "{guess} {feedback}".')
    if not wait > 0:  # true of NaN too
        raise arena.SetupError("wait takes a number of seconds above 0.")


def _read_guess(
    turn: arena.Turn,
    finder: GuessFinder,
    terminal: Terminal,
    habits: ProgramHabits,
    timeout: float,
    command: list[str],
) -> str:
    """Wait for the program's guess at this turn, and note its input and output on the turn.

    If no guess comes, `ArenaError` forfeits this game. But a timeout of a program that has never
    guessed at all raises `SetupError`, because every other game would wait in vain too. `habits` is
    the record, across games, of whether it has guessed or stalled, and is updated here. `command`
    is what started the program.
    """
    is_after_feedback = bool(turn.history)
    # A program that has only ever stalled on feedback is not waited for again while it idles.
    always_stalls = habits.has_stalled_after_feedback and not habits.has_guessed_after_feedback
    give_up_when_idle = is_after_feedback and always_stalls

    try:
        word = finder.next_guess(terminal, timeout, give_up_when_idle)
    except ProgramEndedError as ending:
        # From the cause, arena can tell whether a sandbox has withheld something.
        output = terminal.stdout.since_input
        cause = CalledProcessError(ending.exit_code or 0, command, output, terminal.stderr.text)
        raise arena.ArenaError(no_guess_message(f"{ending} and gave no guess", terminal)) from cause
    except TimeoutError as error:
        if is_after_feedback:
            habits.has_stalled_after_feedback = True
        error_type = arena.ArenaError if habits.has_given_opener else arena.SetupError
        raise error_type(timeout_message(terminal, timeout)) from error
    finally:
        turn.note(**terminal.take_notes())

    if is_after_feedback:
        habits.has_guessed_after_feedback = True
    else:
        habits.has_given_opener = True
    return word


def _is_same_word(printed: str, played: str, turn: arena.Turn) -> bool:
    """Whether the word played at this turn is the one that the program printed, in any spelling.

    The program may print capitals, or a letter's final form: ΚΗΠΟΣ is played as κηποσ.
    """
    if printed.lower() == played:
        return True
    try:
        # `only` respells a word as the list has it.
        return turn.only([printed]).legal == (played,)
    except arena.ArenaError:  # the printed word is not even legal
        return False


@arena.hookimpl
def arena_strategies() -> dict[str, Any]:
    """The plugin hook by which arena learns of the strategy `program`."""
    return {"program": program}
