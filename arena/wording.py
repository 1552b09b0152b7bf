"""The pieces that messages are made of."""

import re
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from difflib import get_close_matches
from itertools import count

_on_command_line = ContextVar("on_command_line", default=False)
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_INVISIBLE = re.compile("[\u00ad\u200b\u200e\u200f\u2060-\u2064\ufeff]")


@contextmanager
def options_as_flags(as_flags: bool = True) -> Iterator[None]:
    """Within this block, messages name options as the command line does."""
    token = _on_command_line.set(as_flags)
    try:
        yield
    finally:
        _on_command_line.reset(token)


def are_options_flags() -> bool:
    return _on_command_line.get()


def option(keyword: str, value: object = None) -> str:
    """An option as this user would write it: `length=5` in Python, `--length 5` in a shell."""
    if not _on_command_line.get():
        return f"{keyword}={'' if value is None else repr(value)}"
    if value is False:
        return flag(f"no_{keyword}")
    return flag(keyword) if value is None or value is True else f"{flag(keyword)} {value}"


def flag(keyword: str) -> str:
    return f"--{keyword.replace('_', '-')}"


def did_you_mean(typed: str, known: Iterable[str]) -> str:
    """A question to append to a message, if one of `known` is close to `typed`."""
    close = get_close_matches(typed.lower(), list(known), n=1)
    return f' Did you mean "{close[0]}"?' if close else ""


def unused_name(name: str, taken: Collection[str]) -> str:
    """`name`, or if that is taken, the first free one of `name#2`, `name#3` and so on."""
    numbered = (f"{name}#{number}" if number > 1 else name for number in count(1))
    return next(each for each in numbered if each not in taken)


def shortened(text: str, most: int) -> str:
    """A plugin's text, at a bounded length and fit to be stored as UTF-8."""
    return storable(text if len(text) <= most else f"{text[: most - 3]}...")


def storable(text: str) -> str:
    """The text with an escape for whatever UTF-8 cannot hold, as in a file's name in Latin-1."""
    return text.encode(errors="backslashreplace").decode()


def printable(text: str) -> str:
    """Users' text on one line, with nothing in it that a terminal would obey."""
    return _UNPRINTABLE.sub(_escape, text)


def printable_lines(text: str) -> str:
    """Like `printable`, but the text keeps its lines."""
    return "\n".join(map(printable, text.split("\n")))


def with_invisibles_shown(name: str) -> str:
    """A name with an escape for each invisible character, so that it passes for no other."""
    return _INVISIBLE.sub(_escape, name)


def counted(number: int, noun: str, plural: str = "s") -> str:
    return f"{number:,} {noun}{plural * (number != 1)}"


def nor_more(verb: str, found: Collection[object]) -> str:
    """What follows the first of some faults: " (nor are 3 more)", or nothing if it is alone."""
    return f" (nor {verb} {len(found) - 1:,} more)" if len(found) > 1 else ""


def _escape(found: re.Match[str]) -> str:
    return found[0].encode("unicode_escape").decode()
