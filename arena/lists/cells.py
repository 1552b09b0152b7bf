"""The cells of a file, and what the text of one looks like: a word, a figure or a heading."""

import re
from collections import defaultdict
from enum import IntEnum
from itertools import pairwise

from arena.lists.spelling import has_tile_of_several_code_points

TableRow = dict[str, str]
"""The cells of a line or a JSON record, by their column's key: its number from 1, or a JSON key."""
Columns = dict[str, list[str]]
"""The cells of each column from top to bottom, by the column's key."""
Place = str
"""Where in its file a row stands, as messages say it: "line 3", or in JSON "entry 3"."""

_HEADING_NOUNS = {"word", "answer", "solution", "guess", "guesses", "secret", "target", "equation"}
_USUAL_HEADINGS = {
    *_HEADING_NOUNS,
    *(f"{noun}s" for noun in _HEADING_NOUNS),
    *("wordle", "wordlist", "word_list", "value"),
    # "Word" in German, French, Spanish, Italian and Turkish.
    *("wort", "wörter", "mot", "mots", "palabra", "palabras", "parola", "kelime"),
}

_FIGURE = re.compile(
    r"""
    [-+#$]? \d [\d.,:/%'\ \xa0-]*       # 12, #12, $1,200.50, 45%, 2024-01-12
    ( [eE][-+]?\d+ | T[\d:.+Z-]+ )?     # the exponent in 1.5e-3, or the time in 2024-01-12T09:30Z
    \)?                                 # the bracket in a numbered list: 12)
    | [-*•]                             # or a list's bullet
    """,
    re.VERBOSE,
)
# Two row numbers have fewer digits than this between them. int() would refuse a huge number.
_TOO_MANY_DIGITS = 20


class CellKind(IntEnum):
    """What a cell is made of. The higher its kind, the likelier it is a word."""

    FIGURE_OR_PHRASE = 0
    """No word at all: "1,200", "ice cream", or a blank."""
    DIGITS = 1
    """Usually a count, though "10007" is a word in a game of primes."""
    SYMBOLS = 2
    """Such as "8*9=72" or "qa'la"."""
    LETTERS = 3
    """Such as "crane"."""


def kind_of(cell: str) -> CellKind:
    """What a cell of a user's file is made of, which shows how likely it is to be a word."""
    # isalpha() is false for the combining marks of scripts such as Tamil.
    if cell.isalpha() or has_tile_of_several_code_points(cell):
        return CellKind.LETTERS
    if cell.isdecimal():
        return CellKind.DIGITS
    if is_figure(cell) or len(cell.split()) != 1:
        return CellKind.FIGURE_OR_PHRASE
    return CellKind.SYMBOLS


def is_figure(cell: str) -> bool:
    """Whether a file's cell is no word, but a number, an amount, a date or a list's bullet."""
    return bool(_FIGURE.fullmatch(cell))


def is_usual_heading(cell: str) -> bool:
    """Whether a cell is what people call a list of words. It may be a word too, as "guess" is."""
    return cell.lower() in _USUAL_HEADINGS


def is_capitalised_alone(cell: str, others: list[str]) -> bool:
    """Whether a cell is capitalised, like "Total", while none of the other cells is.

    That is a sign that it is a heading or a label, and no word of the list.
    """
    return cell.istitle() and not any(other.istitle() for other in others)


def are_row_numbers(cells: list[str]) -> bool:
    """Whether a column's cells only number the rows: each is one more or one less than the last."""
    if len(cells) < 2 or not all(cell.isdecimal() for cell in cells):
        return False
    # The digits are counted first, since int() would refuse a huge number.
    return all(
        len(above + below) < _TOO_MANY_DIGITS and abs(int(above) - int(below)) == 1
        for above, below in pairwise(cells)
    )


def count_filled(row: TableRow) -> int:
    """How many of the row's cells are not blank."""
    return len([cell for cell in row.values() if cell])


def columns_of(rows: list[TableRow]) -> Columns:
    """Regroup a file's cells by column, under its number or JSON key. Blanks are left out."""
    columns = defaultdict(list)
    for row in rows:
        for key, cell in row.items():
            if cell:
                columns[key].append(cell)
    return dict(columns)
