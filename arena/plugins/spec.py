"""An entrant as the user writes it: TARGET[::NAME][:key=value]..."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from arena.errors import InputError

ALL = "all"
_OPTION = re.compile(r":([^\W\d]\w*)=")


@dataclass(frozen=True)
class Spec:
    """An entrant as it was typed: what to open, which of its strategies, and the options."""

    target: str
    name: str | None
    options: dict[str, str]

    def as_text(self) -> str:
        return with_options("::".join(filter(None, (self.target, self.name))), self.options)


def parse(text: str) -> Spec:
    head, *pairs = _OPTION.split(text)
    target, _, name = head.partition("::")
    if not target:
        raise InputError(f'"{text}" names no strategy. See them with: arena list')
    options = dict(zip(pairs[::2], pairs[1::2], strict=True))
    if 2 * len(options) < len(pairs):
        raise InputError(f'"{text}" gives one option twice. Name the entrant once for each value.')
    return Spec(target, name or None, options)


def with_options(head: str, options: Mapping[str, str]) -> str:
    return head + "".join(f":{key}={value}" for key, value in sorted(options.items()))
