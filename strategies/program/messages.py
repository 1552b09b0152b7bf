"""What the user is told when a program gives no guess: what it printed, and what to change."""

import re
import sys

from .terminal import Terminal

# How many characters of output to quote. A fault's cause has 1,000 in all, and must keep its
# advice, which comes last.
LONG_QUOTE = 300
SHORT_QUOTE = 150

# The first word of a text and the space after it, such as "ane " in "ane is my guess".
FIRST_WORD = re.compile(r"\A\S*\s?")


def timeout_message(terminal: Terminal, timeout: float) -> str:
    """The message for a program that is still running, but gave no guess in time.

    `timeout` is the seconds that it had, which the user sets with the option `wait`.
    """
    message = no_guess_message("gave no guess", terminal)
    message += f" If it needs over {timeout:g} s, raise wait."
    if sys.platform == "win32":  # there it writes to a pipe, and not to a terminal
        message += " On Windows it must flush its output after each guess."
    return message


def no_guess_message(what_happened: str, terminal: Terminal) -> str:
    """The message for a program that gave no guess, with its last output and the options to check.

    `what_happened` continues "the program ...". The advice depends on whether it was sent any
    input.
    """
    output = _quote_output(terminal)
    if not terminal.last_sent:
        return (
            f"the program {what_happened}. {output}Check command, and set guess to a pattern for "
            "its word. If it opens with a menu, set start."
        )

    sent = '", "'.join(terminal.last_sent)
    return (
        f'the program {what_happened} after "{sent}". {output}If it expects another form, set '
        "colours, separator or reply. If it did print a word, set guess."
    )


def _quote_output(terminal: Terminal) -> str:
    """The part of a message that quotes the end of the program's stdout and stderr."""
    stdout = terminal.stdout.text.strip()
    stderr = terminal.stderr.text.strip()

    stdout = _tail(stdout, SHORT_QUOTE if stderr else LONG_QUOTE)
    if len(stderr) > SHORT_QUOTE + LONG_QUOTE:
        # Both ends are kept, because Java names an exception first, and Python last.
        stderr = f"{_head(stderr, SHORT_QUOTE)} ... {_tail(stderr, LONG_QUOTE)}"

    quote = ""
    if stdout:
        quote += f"Its last output was:\n{stdout}\n"
    if stderr:
        quote += f"On stderr, which is read only with stderr = true:\n{stderr}\n"
    return quote or "It printed nothing. "


def _tail(text: str, limit: int) -> str:
    """The end of the text, in at most `limit` characters.

    The cut falls between words, since half of an API key could no longer be found and hidden.
    """
    if len(text) <= limit:
        return text
    return FIRST_WORD.sub("", text[-limit:])


def _head(text: str, limit: int) -> str:
    """The beginning of the text, in at most `limit` characters.

    The cut falls between words, since half of an API key could no longer be found and hidden.
    """
    backwards = text[::-1]
    return _tail(backwards, limit)[::-1]
