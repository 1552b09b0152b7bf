"""The lists that come with arena."""

from collections.abc import Iterable
from functools import cache
from hashlib import sha256

from arena.installation import shipped_folder

Words = tuple[str, ...]

GAMES = {
    "nyt": "the New York Times game",
    "classic": "the original game",
}
PLAYED = "played"


def answers(game: str) -> Words:
    return _read(f"{game}-answers")


def guesses(game: str) -> Words:
    return _read(f"{game}-guesses")


def played() -> Words:
    return _read(PLAYED)


def digest(words: Iterable[str]) -> str:
    """A list's fingerprint, whatever its order."""
    return digest_in_order(sorted(words))


def digest_in_order(lines: Iterable[str]) -> str:
    return sha256("".join(f"{line}\n" for line in lines).encode()).hexdigest()[:16]


@cache
def _read(name: str) -> Words:
    return tuple((shipped_folder("wordlists") / f"{name}.txt").read_text("utf-8").split())
