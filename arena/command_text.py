"""Commands as arena prints them, so that they can be pasted into this system's shell."""

import re
import shlex
import sys
from collections.abc import Iterable

# An argument that needs no quotes in cmd or PowerShell, such as results\1.json or a:opener=crane.
_PLAIN_ON_WINDOWS = re.compile(r"[\w+=:./\\-]+")
# Backslashes just before a double quote or at the end of an argument, as in: my entries\
_BACKSLASHES_BEFORE_QUOTE = re.compile(r'(\\+)(?="|\Z)')


def command_line(command: str, words: Iterable[str], flags: Iterable[Iterable[str]]) -> str:
    """The text of an arena command, with each argument quoted if the shell needs that.

    `command_line("run", ["my plan.py"], [("--seed", "3")])` is `arena run 'my plan.py' --seed 3`.

    `words` are the positional arguments. Each of `flags` is a flag with its value, if it takes one.
    """
    positional = list(words)
    options = [part for flag in flags for part in flag]

    if any(word.startswith("-") for word in positional):
        # Only after "--" is such a word not mistaken for an option.
        arguments = [*options, "--", *positional]
    else:
        arguments = [*positional, *options]

    quote = _quote_for_windows if sys.platform == "win32" else shlex.quote
    return " ".join(quote(argument) for argument in ["arena", command, *arguments])


def can_continue_lines() -> bool:
    """Whether a long command may be printed on several lines, with backslashes between them.

    Windows' two shells have no common way to continue a command on the next line.
    """
    return sys.platform != "win32"


def command_hint(subject: str, command: str) -> str:
    """A line that offers a command for pasting: "See that game with: arena explain ..."."""
    return f"See {subject} with: {command}"


def split_hint(hint: str) -> tuple[str, str]:
    """Undo `command_hint`: a hint's words up to their colon, and its command."""
    words, colon, command = hint.partition(": ")
    return words + colon.rstrip(), command


def _quote_for_windows(argument: str) -> str:
    """Quote an argument as both cmd and PowerShell read it: in double quotes, with any doubled."""
    if _PLAIN_ON_WINDOWS.fullmatch(argument):
        return argument

    # A single backslash would escape the quote that follows it.
    escaped = _BACKSLASHES_BEFORE_QUOTE.sub(r"\1\1", argument)
    escaped = escaped.replace('"', '""')
    return f'"{escaped}"'
