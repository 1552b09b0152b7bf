"""The word lists that come with arena, and the fingerprints by which lists are compared."""

from collections.abc import Iterable
from functools import cache
from hashlib import sha256

from arena.installation import shipped_folder

Words = tuple[str, ...]

GAMES = {
    "nyt": "the New York Times game",
    "classic": "the original game",
}
"""The games whose answers and guesses are shipped, by name, each with its description."""
PLAYED = "played"
"""The name of the shipped list of words that have been real puzzles' answers."""


def answers(game: str) -> Words:
    """The answers of one of the shipped GAMES, sorted."""
    return _read_shipped_list(f"{game}-answers")


def guesses(game: str) -> Words:
    """The allowed guesses of one of the shipped GAMES, sorted. They include its answers."""
    return _read_shipped_list(f"{game}-guesses")


def played() -> Words:
    """The shipped list of real puzzles' answers, sorted and without their dates."""
    return _read_shipped_list(PLAYED)


def digest(words: Iterable[str]) -> str:
    """A short hash of a word list, whatever its order, by which two lists can be compared."""
    return digest_in_order(sorted(words))


def digest_in_order(lines: Iterable[str]) -> str:
    """A fingerprint of these lines in this order, as 16 hexadecimal digits."""
    text = "".join(f"{line}\n" for line in lines)
    return sha256(text.encode()).hexdigest()[:16]


@cache
def _read_shipped_list(name: str) -> Words:
    """The words of one file in wordlists/. Those files are clean, so they need no checks."""
    path = shipped_folder("wordlists") / f"{name}.txt"
    return tuple(path.read_text("utf-8").split())
