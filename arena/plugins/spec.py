"""A spec: the text that names an entrant on a command line, such as mine.py::fast:depth=3."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from arena.errors import InputError

ALL = "all"
"""The target that stands for every installed strategy that needs no options."""

# Matches the start of an option, such as ":depth=", and captures the key. Other colons, as in
# "C:\bots" or "llama3:8b", start nothing.
_OPTION_START = re.compile(r":([^\W\d]\w*)=")


class Spec(NamedTuple):
    """The parts of TARGET[::NAME][:key=value]..."""

    target: str
    """A path, the name of an installed strategy or package, or "all"."""
    name: str | None
    """Which of the target's strategies is meant. None means all of them."""
    options: dict[str, str]

    def as_text(self) -> str:
        """Write the spec as a user would type it."""
        parts = [part for part in (self.target, self.name) if part]
        return with_options("::".join(parts), self.options)


def parse_spec(text: str) -> Spec:
    """Parse "mine.py::fast:depth=3" into `Spec("mine.py", "fast", {"depth": "3"})`."""
    # The pattern captures an option's name, so this gives: head, name, value, name, value...
    head, *keys_and_values = _OPTION_START.split(text)
    target, _, name = head.partition("::")
    if not target:
        raise InputError(f'"{text}" names no strategy. See them with: arena list')

    keys = keys_and_values[::2]
    values = keys_and_values[1::2]
    if len(set(keys)) < len(keys):
        raise InputError(f'"{text}" gives one option twice. Name the entrant once for each value.')
    return Spec(target, name or None, dict(zip(keys, values, strict=True)))


def with_options(head: str, options: Mapping[str, str]) -> str:
    """Append options, sorted by key, to a target or a row's name, as in "mine:a=1:b=2"."""
    return head + "".join(f":{key}={value}" for key, value in sorted(options.items()))
