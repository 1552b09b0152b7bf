"""Any program that prints guesses and reads feedback, as a strategy."""

import re
from collections.abc import Generator
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from _program_guesses import GuessFinder
from _program_process import HAS_TERMINAL, launch
from _program_terminal import EndedError, Terminal

import arena

# Characters to quote. A cause has 1,000 in all, and must keep its remedy.
SHOWN_END, SHOWN_BESIDES = 300, 150

# Programs, as they are set up, by what each has done in this process.
have_guessed, have_answered, have_stalled = set[object](), set[object](), set[object]()


@arena.traits(needs_options=True, told_rules=False, patience=("wait", "key_env"))
def program(
    turn: arena.Turn,
    *,
    command: str | tuple[str, ...] = "",
    guess: str | None = None,
    colours: tuple[str, ...] = ("G", "Y", "B"),
    separator: str = "",
    reply: str = "{feedback}",
    start: tuple[str, ...] = (),
    stderr: bool = False,
    key_env: tuple[str, ...] = (),
    wait: float = 12,
) -> Generator[str, arena.Turn, None]:
    """Run a program in any language, once for each game."""
    require_sound(colours, reply, wait)
    spelling = dict(zip("GYB", colours, strict=True))
    setup = Path.cwd(), command, guess, colours, separator, reply, start, stderr
    finder = GuessFinder(guess, turn, setup)
    with closing(Terminal(launch(command, key_env, stderr), setup, turn.excuse)) as terminal:
        opening = [line for each in start for line in each.removesuffix("\n").split("\n")]
        terminal.send(opening, wait, is_start=True)
        while True:
            # One that has only ever stalled on feedback is not waited for again while it idles.
            may_idle = not turn.history or setup in have_answered or setup not in have_stalled
            try:
                word = finder.next_guess(terminal, wait, may_idle)
            except EndedError as ending:
                raise arena.ArenaError(no_guess(f"{ending} and gave no guess", terminal)) from None
            except TimeoutError as timeout:
                raise silence(terminal, wait, setup, bool(turn.history)) from timeout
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
            lines = reply.replace("{guess}", played).replace("{feedback}", marks).split("\n")
            terminal.send(lines, wait, is_start=False)


def require_sound(colours: tuple[str, ...], reply: str, wait: float) -> None:
    if len(colours) != 3 or len(set(colours)) != 3:
        raise arena.SetupError("colours takes three spellings: of green, yellow and grey.")
    if "{feedback}" not in reply:
        raise arena.SetupError('reply must hold {feedback}, as in "{guess} {feedback}".')
    if not wait > 0:
        raise arena.SetupError("wait takes a number of seconds above 0.")


def is_spelling_of(said: str, played: str, turn: arena.Turn) -> bool:
    """Whether the word that was played at this turn is the one said, in any case or form."""
    with suppress(arena.ArenaError):  # it is not even legal
        return said.lower() == played or turn.only([said]).legal == (played,)
    return False


def silence(terminal: Terminal, wait: float, setup: object, has_moved: bool) -> arena.ArenaError:
    """A fault of this game. But if it has never guessed at all, every game would wait in vain."""
    if has_moved:
        have_stalled.add(setup)
    message = f"{no_guess('gave no guess', terminal)} If it needs over {wait:g} s, raise wait."
    if not HAS_TERMINAL:
        message += " On Windows it must flush its output after each guess."
    return (arena.ArenaError if setup in have_guessed else arena.SetupError)(message)


def no_guess(what: str, terminal: Terminal) -> str:
    errors = terminal.stderr.text.strip()
    output = end_of(terminal.stdout.text.strip(), SHOWN_BESIDES if errors else SHOWN_END)
    shown = f"Its last output was:\n{output}\n" if output else ""
    if len(errors) > SHOWN_BESIDES + SHOWN_END:  # Java names an exception first, and Python last
        errors = f"{end_of(errors[::-1], SHOWN_BESIDES)[::-1]} ... {end_of(errors, SHOWN_END)}"
    shown += f"On stderr, which is read only with stderr = true:\n{errors}\n" if errors else ""
    shown = shown or "It printed nothing. "
    if not terminal.sent:
        return (
            f"the program {what}. {shown}Check command, and set guess to a pattern for its word. "
            "If it opens with a menu, set start."
        )
    sent = '", "'.join(terminal.sent)
    return (
        f'the program {what} after "{sent}". {shown}If it expects another form, set '
        "colours, separator or reply. If it did print a word, set guess."
    )


def end_of(text: str, most: int) -> str:
    """It is cut between words, since half a key could no longer be found and hidden."""
    return text if len(text) <= most else re.sub(r"\A\S*\s?", "", text[-most:])


@arena.hookimpl
def arena_strategies() -> dict[str, Any]:
    return {"program": program}
