"""A long search's openers and scores so far, kept on disk so that it can be resumed."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import msgspec

from arena.results.atomic_write import require_writable


class OpenerScore(msgspec.Struct, frozen=True, array_like=True):
    """What is known of one opener."""

    word: str
    cost: int
    reached: bool
    """If not, the cost is only a floor, and the opener was dropped for it."""
    exact: bool


class Journal:
    """A file with a line for each opener that is done."""

    def __init__(self, path: Path) -> None:
        require_writable(path)
        self.path = path

    def read(self) -> list[OpenerScore]:
        scores = []
        for line in self.path.read_bytes().splitlines() if self.path.exists() else ():
            with suppress(ValueError):  # a line cut short is simply done again
                scores.append(msgspec.json.decode(line, type=OpenerScore))
        return scores

    def add(self, scores: Iterable[OpenerScore]) -> None:
        with self.path.open("ab") as file:
            file.write(b"".join(b"\n" + msgspec.json.encode(score) for score in scores))

    def discard(self) -> None:
        self.path.unlink(missing_ok=True)
