"""What the text of one cell looks like: a word, a figure or a heading."""

import re
from enum import IntEnum

from arena.lists.spelling import has_joined_tiles

Row = dict[str, str]
"""The cells of a line or a record, by their column's number or JSON key."""

_HEADINGS = {"word", "answer", "solution", "guess", "guesses", "secret", "target", "equation"}
_HEADINGS |= {f"{name}s" for name in _HEADINGS} | {"wordle", "wordlist", "word_list", "value"}
_HEADINGS |= {"wort", "wörter", "mot", "mots", "palabra", "palabras", "parola", "kelime"}
_FIGURE = re.compile(r"[-+#$]?\d[\d.,:/%' \xa0-]*([eE][-+]?\d+|T[\d:.+Z-]+)?\)?|[-*•]")


class Kind(IntEnum):
    """What a cell is made of. The higher its kind, the likelier it is a word."""

    FIGURE_OR_PHRASE = 0
    DIGITS = 1
    SYMBOLS = 2
    LETTERS = 3


def count_filled(row: Row) -> int:
    return sum(map(bool, row.values()))


def kind_of(cell: str) -> Kind:
    if cell.isalpha() or has_joined_tiles(cell):
        return Kind.LETTERS
    if cell.isdecimal():
        return Kind.DIGITS
    return Kind.FIGURE_OR_PHRASE if is_figure(cell) or len(cell.split()) != 1 else Kind.SYMBOLS


def is_figure(cell: str) -> bool:
    """Whether it is a number, an amount, a date, or the bullet of a list."""
    return bool(_FIGURE.fullmatch(cell))


def is_usual_heading(cell: str) -> bool:
    """Whether it is what people call a list of words. Some of these are words too."""
    return cell.lower() in _HEADINGS
