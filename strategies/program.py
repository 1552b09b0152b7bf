"""Any program that prints guesses and reads feedback, as a strategy."""

from collections.abc import Generator
from contextlib import closing
from pathlib import Path
from typing import Any

from _program_guesses import GuessFinder
from _program_terminal import HAS_TERMINAL, EndedError, Terminal
from _spelling import is_spelling_of

import arena

# Programs, as they are set up, by what each has done in this process.
have_guessed, have_answered, have_stalled = set[object](), set[object](), set[object]()


@arena.traits(needs_options=True, told_rules=False, patience="wait")
def program(
    turn: arena.Turn,
    *,
    command: str | tuple[str, ...] = "",
    guess: str | None = None,
    colours: tuple[str, ...] = ("G", "Y", "B"),
    separator: str = "",
    reply: str = "{feedback}",
    wait: float = 12,
) -> Generator[str, arena.Turn, None]:
    """Run a program in any language, once for each game."""
    require_sound(colours, reply, wait)
    spelling = dict(zip("GYB", colours, strict=True))
    setup = Path.cwd(), command, guess, colours, separator, reply
    finder = GuessFinder(guess, turn, setup)
    with closing(Terminal(command)) as terminal:
        while True:
            # One that has only ever stalled on feedback is not waited for again while it idles.
            may_idle = not turn.history or setup in have_answered or setup not in have_stalled
            try:
                word = finder.next_guess(terminal, wait, may_idle)
            except EndedError as ending:
                raise arena.ArenaError(no_guess(f"{ending} and gave no guess", terminal)) from None
            except TimeoutError:
                raise silence(terminal, wait, setup) from None
            finally:
                turn.note(**terminal.take_exchange())
            (have_answered if turn.history else have_guessed).add(setup)

            asked, turn = turn, (yield word)
            while turn.refused:  # a program cannot be told, so it stands by its word
                turn = yield word
            played, feedback = turn.history[-1]
            if "{guess}" not in reply and not is_spelling_of(word, played, asked):
                raise arena.ArenaError(
                    f'"{played}" was played, but the program chose "{word}" and cannot be told. '
                    'If it takes any word, give it one with reply = "{guess} {feedback}".'
                )
            marks = separator.join(spelling[colour] for colour in feedback)
            terminal.send(reply.replace("{guess}", played).replace("{feedback}", marks))


def require_sound(colours: tuple[str, ...], reply: str, wait: float) -> None:
    if len(colours) != 3 or len(set(colours)) != 3:
        raise arena.SetupError("colours takes three spellings: of green, yellow and grey.")
    if "{feedback}" not in reply:
        raise arena.SetupError('reply must hold {feedback}, as in "{guess} {feedback}".')
    if not wait > 0:
        raise arena.SetupError("wait takes a number of seconds above 0.")


def silence(terminal: Terminal, wait: float, setup: object) -> arena.ArenaError:
    """A fault of this game. But if it has never guessed at all, every game would wait in vain."""
    if terminal.sent:
        have_stalled.add(setup)
    message = f"{no_guess('gave no guess', terminal)} If it needs over {wait:g} s, raise wait."
    if not HAS_TERMINAL:
        message += " On Windows it must flush its output after each guess."
    return (arena.ArenaError if setup in have_guessed else arena.SetupError)(message)


def no_guess(what: str, terminal: Terminal) -> str:
    output = terminal.last_output.strip()
    shown = f"Its last output was:\n{output}\n" if output else "It printed nothing. "
    if not terminal.sent:
        return f"the program {what}. {shown}Check command, and set guess to a pattern for its word."
    return (
        f'the program {what} after "{terminal.sent}". {shown}If it expects another form, set '
        "colours, separator or reply. If it did print a word, set guess."
    )


@arena.hookimpl
def arena_strategies() -> dict[str, Any]:
    return {"program": program}
