"""What the user is told when a program gives no guess: what to change, and what it printed.

A contest publishes only the first line of a message. So that line has the cause and the remedy, and
whatever a program or a compiler has printed comes below it.
"""

import re
import sys
from pathlib import Path

from .terminal import Terminal

# How many characters of output to quote. A fault's cause has 1,000 in all.
BUILD_QUOTE = 850
LONG_QUOTE = 300
SHORT_QUOTE = 150

# The first word of a text and the space after it, such as "ane " in "ane is my guess".
FIRST_WORD = re.compile(r"\A\S*\s?")


def timeout_message(terminal: Terminal, timeout: float) -> str:
    """The message for a program that is still running, but gave no guess in time.

    `timeout` is the seconds that it had, which the user sets with the option `wait`.
    """
    advice = (
        f" If it needs over {timeout:g} s, raise wait, and any limit that the run has on a move."
    )
    if sys.platform == "win32":  # there it writes to a pipe, and not to a terminal
        advice += " On Windows it must flush its output after each guess."
    return no_guess_message("gave no guess", terminal, advice)


def no_guess_message(what_happened: str, terminal: Terminal, more_advice: str = "") -> str:
    """The message for a program that gave no guess, with the options to check and its last output.

    `what_happened` continues "the program ...". The advice depends on whether it was sent any
    input, and is followed by `more_advice`.
    """
    if terminal.last_sent:
        sent = '", "'.join(terminal.last_sent)
        first_line = (
            f'the program {what_happened} after "{sent}". If it expects another form, set colours, '
            "separator or reply. If it did print a word, set guess."
        )
    else:
        first_line = (
            f"the program {what_happened}. Check command, and set guess to a pattern for its word. "
            "If it opens with a menu, set start."
        )
    return f"{first_line}{more_advice}{_quote_output(terminal)}"


def build_message(what_happened: str, output: str) -> str:
    """The message for a build that failed, with the end of its `output`.

    `what_happened` continues "its build ...", and ends in the remedy.
    """
    # A sandbox's copy of the folder has a long path, which would fill the quote.
    output = output.replace(str(Path.cwd()), ".").strip()
    if not output:
        return f"its build {what_happened} It printed nothing."
    return f"its build {what_happened}\nIts last output was:\n{_tail(output, BUILD_QUOTE)}"


def _quote_output(terminal: Terminal) -> str:
    """The end of a message, with lines that quote the end of the program's stdout and stderr."""
    stdout = terminal.stdout.text.strip()
    stderr = terminal.stderr.text.strip()

    stdout = _tail(stdout, SHORT_QUOTE if stderr else LONG_QUOTE)
    if len(stderr) > SHORT_QUOTE + LONG_QUOTE:
        # Both ends are kept, because Java names an exception first, and Python last.
        stderr = f"{_head(stderr, SHORT_QUOTE)} ... {_tail(stderr, LONG_QUOTE)}"

    quote = ""
    if stdout:
        quote += f"\nIts last output was:\n{stdout}"
    if stderr:
        quote += f"\nOn stderr, which is read only with stderr = true:\n{stderr}"
    return quote or " It printed nothing."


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
