"""Which column of a file holds the words, and at which row they start."""

import re
from collections import Counter
from itertools import pairwise

from arena.errors import InputError
from arena.lists.layouts import Layout
from arena.lists.spelling import has_joined_tiles
from arena.messages import option

EVERY_COLUMN = "all"
_HEADINGS = {"word", "answer", "solution", "guess", "guesses", "secret", "target", "equation"}
_HEADINGS |= {f"{name}s" for name in _HEADINGS} | {"wordle", "wordlist", "word_list", "value"}
_HEADINGS |= {"wort", "wörter", "mot", "mots", "palabra", "palabras", "parola", "kelime"}
_FIGURE = re.compile(r"[-+#$]?\d[\d.,:/%' \xa0-]*([eE][-+]?\d+|T[\d:.+Z-]+)?\)?|[-*•]")
_TITLE_ROWS = 10


def pick_cells(layout: Layout, column: str | None) -> tuple[list[str], list[str]]:
    """The cells that hold the words, and what the user should know about that choice."""
    start = 0 if layout.named else _first_row_of_words(list(layout.columns.values()))
    layout.skipped["title or header row"] += start
    bodies = {
        key: body
        for key, cells in layout.columns.items()
        if (body := [cell for cell in cells[start:] if cell])
    }
    headings = {key: layout.columns[key][start - 1] if start else key for key in bodies}
    if len(bodies) <= 1 or column == EVERY_COLUMN:
        cells = [cell for body in bodies.values() for cell in body]
        doubtful = cells and not start and not layout.named and cells[0].lower() in _HEADINGS
        return cells, [f'"{cells[0]}" counts as a word; # marks a heading.'] if doubtful else []

    def label(key: str) -> str:
        return key if headings[key] in ("", key) else f'{key} ("{headings[key]}")'

    if column is not None:
        for key in bodies:
            if column.lower() in (key.lower(), headings[key].lower()):
                return bodies[key], []
        raise InputError(f'has no column "{column}". It has {", ".join(map(label, bodies))}.')

    merits = {key: _merit(body) for key, body in bodies.items()}
    best = max(merits.values())
    rivals = [key for key in bodies if merits[key] == best]
    headed = [key for key in bodies if headings[key].lower() in _HEADINGS and merits[key][0]]
    if len(headed) == 1 and (not layout.named or len(rivals) == 1):
        rivals = headed
    if len(rivals) == 1:
        note = f"The words are in column {label(rivals[0])}; {option('column')} picks another."
        return bodies[rivals[0]], [note]
    if not layout.named and _is_wrapped(list(bodies.values())):
        return [cell for body in bodies.values() for cell in body], ["Every cell is a word."]
    raise InputError(
        f"has several columns that could be the words: {', '.join(map(label, rivals[:8]))}. "
        f"Pick one with {option('column', rivals[0])}, "
        f"or take them all with {option('column', EVERY_COLUMN)}."
    )


def _merit(cells: list[str]) -> tuple[bool, int, bool]:
    """How much a column looks like words: varied single tokens, of letters, of one length."""
    tokens = [cell for cell in cells if len(cell.split()) == 1]
    counts_up = all(map(str.isdecimal, tokens)) and all(
        len(a + b) < 20 and abs(int(a) - int(b)) == 1 for a, b in pairwise(tokens)
    )
    varied = 2 * len(set(tokens)) > len(cells) and not counts_up
    kind, _ = Counter(map(_kind, cells)).most_common(1)[0]
    _, of_one_length = Counter(map(len, cells)).most_common(1)[0]
    return varied, kind, of_one_length >= 0.9 * len(cells)


def _kind(cell: str) -> int:
    """3 for letters, 2 for other symbols, 1 for digits, 0 for dates, amounts and phrases."""
    if cell.isalpha() or has_joined_tiles(cell):
        return 3
    if cell.isdecimal():
        return 1
    return 0 if _FIGURE.fullmatch(cell) or len(cell.split()) != 1 else 2


def _is_wrapped(columns: list[list[str]]) -> bool:
    """Whether this is one list that runs on from line to line, and no table."""
    alike = len({(len(cell), _kind(cell)) for column in columns for cell in column}) == 1
    return alike and (len(columns) > 3 or len(columns[0]) != len(columns[-1]))


def _first_row_of_words(columns: list[list[str]]) -> int:
    rows = list(zip(*(column[: _TITLE_ROWS + 200] for column in columns), strict=True))
    for number, row in enumerate(rows[: min(_TITLE_ROWS, len(rows) - 1)]):
        if not _is_title(row, rows[number + 1 :]):
            return number
    return min(_TITLE_ROWS, max(len(rows) - 1, 0))


def _is_title(row: tuple[str, ...], below: list[tuple[str, ...]]) -> bool:
    """Whether a row stands out from those below it as words never do."""
    if not any(cell and not _FIGURE.fullmatch(cell) for cell in row) and len(row) > 1:
        return not any(row) or any(cell.isalpha() for cell in below[-1])
    for place, cell in enumerate(row):
        under = [other[place] for other in below[len(below) // 2 :] if other[place]]
        if not cell or not under:
            continue
        figures = sum(bool(_FIGURE.fullmatch(other)) for other in under)
        if 3 * figures > 2 * len(under) and re.match(r"[^\W\d]{2}|[#№]$", cell):
            return True
        if (place == 0 or len(row) > 1) and _is_heading(cell, under):
            return True
    if any(map(_is_alike, row, below[-1])):
        return False
    # A title fills one cell of a table's row, or spills out of the table.
    widths = Counter(sum(map(bool, other)) for other in below)
    usual, rows_like_it = widths.most_common(1)[0]
    return sum(map(bool, row)) != usual and rows_like_it > max(2, 0.8 * len(below))


def _is_alike(cell: str, other: str) -> bool:
    same_case = (cell.islower(), cell.isupper()) == (other.islower(), other.isupper())
    return cell.isalpha() and len(cell) == len(other) and same_case


def _is_heading(cell: str, under: list[str]) -> bool:
    if " " in cell or cell.endswith(":"):
        return 2 * sum(" " in other or other.endswith(":") for other in under) < len(under)
    other_length = all(len(other) != len(cell) for other in under)
    other_case = cell.istitle() and not any(map(str.istitle, under))
    if cell.lower() in _HEADINGS:
        # "words" is a fine five-letter word, so a name alone is not enough.
        return other_length or other_case or (cell.islower() and all(map(str.isupper, under)))
    return other_length and (other_case or _kind(cell) not in set(map(_kind, under)))
