"""Recognising a program in another language, which only an entrant file can enter."""

from contextlib import suppress
from pathlib import Path

from arena.errors import InputError
from arena.files import read_text
from arena.game.games_formats import is_nested_tree

_PROGRAM_SUFFIXES = {
    ".c", ".cpp", ".cs", ".exe", ".go", ".hs", ".jar", ".java", ".jl", ".js", ".kt",
    ".lua", ".mjs", ".php", ".pl", ".r", ".rb", ".rs", ".sh", ".swift", ".ts",
}  # fmt: skip
_JAVASCRIPT_SUFFIXES = {".js", ".mjs", ".ts"}


def is_program(path: Path) -> bool:
    """Whether a file's suffix shows it to be a program in a language other than Python.

    A JavaScript file that only exports a decision tree is no program, but a file of games.
    """
    suffix = path.suffix.lower()
    if suffix in _JAVASCRIPT_SUFFIXES:
        with suppress(InputError):
            return not is_nested_tree(read_text(path))
    return suffix in _PROGRAM_SUFFIXES
