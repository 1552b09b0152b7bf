"""Commands as arena prints them, so that they can be pasted into this system's shell."""

import re
import shlex
import sys
from collections.abc import Iterable

_PLAIN_ON_WINDOWS = re.compile(r"[\w+=:./\\-]+")


def command_line(command: str, words: Iterable[str], flags: Iterable[Iterable[str]]) -> str:
    """An arena command with these arguments, each quoted if it must be."""
    words, options = list(words), [part for each in flags for part in each]
    dashed = any(word.startswith("-") for word in words)
    arguments = [*options, "--", *words] if dashed else words + options
    quote = _quote_for_windows if sys.platform == "win32" else shlex.quote
    return " ".join(map(quote, ["arena", command, *arguments]))


def can_continue_lines() -> bool:
    """Windows' two shells have no common way to continue a command on the next line."""
    return sys.platform != "win32"


def see_with(subject: str, command: str) -> str:
    """A hint: a line that ends in a command."""
    return f"See {subject} with: {command}"


def _quote_for_windows(word: str) -> str:
    """Double quotes, with a quote inside doubled, are what both cmd and PowerShell read."""
    if _PLAIN_ON_WINDOWS.fullmatch(word):
        return word
    escaped = re.sub(r'(\\+)(?="|\Z)', r"\1\1", word).replace('"', '""')
    return f'"{escaped}"'
