"""A long search's findings so far, kept on disk so that it can be resumed."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import msgspec

from arena.tournament.storage import require_writable


class Mark(msgspec.Struct, frozen=True, array_like=True):
    """What is known of one opener."""

    word: str
    cost: int
    reached: bool
    """If not, the cost is only a floor, and the opener was dropped for it."""
    exact: bool


class Journal:
    def __init__(self, path: Path) -> None:
        require_writable(path)
        self.path = path

    def read(self) -> list[Mark]:
        marks = []
        for line in self.path.read_bytes().splitlines() if self.path.exists() else ():
            with suppress(ValueError):  # a line cut short is simply done again
                marks.append(msgspec.json.decode(line, type=Mark))
        return marks

    def add(self, marks: Iterable[Mark]) -> None:
        with self.path.open("ab") as file:
            file.write(b"".join(b"\n" + msgspec.json.encode(mark) for mark in marks))

    def discard(self) -> None:
        self.path.unlink(missing_ok=True)
