"""Which cells of a word list's table hold the words, and which its titles and totals."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import pairwise

from arena.errors import InputError
from arena.lists.cells import Kind, Row, is_figure, is_missing, is_usual_heading, kind_of
from arena.lists.rows import Table
from arena.messages import option

EVERY_COLUMN = "all"
_COLUMNS_SHOWN = 8
_TITLE_ROWS = 10
_TOTALS = {"total", "totals", "sum", "summe", "gesamt", "somme", "suma", "totale", "toplam"}
_ROUNDING = 0.005


def pick_cells(table: Table, column: str | None) -> tuple[list[str], list[str]]:
    """The cells that hold the words, and what the user should know about that choice."""
    if len(table.lines) == 1 and not _is_one_entry(table.rows[0]):
        return list(filter(None, table.rows[0].values())), []
    start = _count_title_rows(table.rows) if table.lines else 0
    table.skipped["title or header row"] += start
    rows = table.rows[start:]
    columns = _columns(rows, by_number=bool(table.lines))
    if column == EVERY_COLUMN:
        columns = {key: columns[key] for key in columns if key not in table.labels} or columns
    headings = {key: table.rows[start - 1].get(key, "") if start else key for key in columns}

    notes: list[str]
    if len(columns) <= 1 or column == EVERY_COLUMN:
        key, notes = None, []
    elif column is not None:
        key, notes = _named_column(column, headings), []
    else:
        key, notes = _likeliest_column(columns, headings, are_named=not table.lines)

    if key is None:
        cells = [cell for each in columns.values() for cell in each]
    else:
        cells, doubts = _without_total(rows, key, table.skipped)
        notes += doubts
    if cells and table.lines:
        notes += _doubts_about_the_top(cells, headings[key] if key and start else "", start)
    return cells, notes


def _is_one_entry(row: Row) -> bool:
    """Whether a lone line is a word with its count or date, and not a whole list."""
    return [kind for kind in map(kind_of, row.values()) if kind > Kind.DIGITS] == [Kind.LETTERS]


def _columns(rows: list[Row], by_number: bool) -> dict[str, list[str]]:
    """The cells that are not blank, in the order of a table's columns."""
    columns = defaultdict(list)
    for row in rows:
        for key, cell in row.items():
            if cell:
                columns[key].append(cell)
    return {key: columns[key] for key in (sorted(columns, key=int) if by_number else columns)}


def _named_column(name: str, headings: dict[str, str]) -> str:
    for key, heading in headings.items():
        if name.lower() in (key.lower(), heading.lower()):
            return key
    raise InputError(f'has no column "{name}". It has {_labels(list(headings), headings)}.')


def _likeliest_column(
    bodies: dict[str, list[str]], headings: dict[str, str], are_named: bool
) -> tuple[str | None, list[str]]:
    """The key of the column that holds the words, or None if they all do; and a note on that."""
    merits = {key: _merit(body) for key, body in bodies.items()}
    best = max(merits.values())
    rivals = [key for key in bodies if merits[key] == best]
    headed = [key for key in bodies if is_usual_heading(headings[key]) and merits[key][0]]
    if len(headed) == 1 and (not are_named or len(rivals) == 1):
        rivals = headed
    labels = _labels(rivals, headings)
    if len(rivals) == 1:
        return rivals[0], [f"The words are in column {labels}; {option('column')} picks another."]
    if not are_named and _is_wrapped(list(bodies.values())):
        return None, ["Every cell is a word."]
    raise InputError(
        f"has several columns that could be the words: {labels}. "
        f"Pick one with {option('column', rivals[0])}, "
        f"or take them all with {option('column', EVERY_COLUMN)}."
    )


def _labels(keys: list[str], headings: dict[str, str]) -> str:
    labels = [key if headings[key] in ("", key) else f'{key} ("{headings[key]}")' for key in keys]
    return ", ".join(labels[:_COLUMNS_SHOWN]) + " and more" * (len(keys) > _COLUMNS_SHOWN)


def _merit(cells: list[str]) -> tuple[bool, Kind, bool]:
    """How much a column looks like words: varied single tokens, of letters, of one length."""
    tokens = [cell for cell in cells if len(cell.split()) == 1]
    counts_up = all(map(str.isdecimal, tokens)) and all(
        len(a + b) < 20 and abs(int(a) - int(b)) == 1 for a, b in pairwise(tokens)
    )
    varied = 2 * len(set(tokens)) > len(cells) and not counts_up
    kind, _ = Counter(map(kind_of, cells)).most_common(1)[0]
    _, of_one_length = Counter(map(len, cells)).most_common(1)[0]
    return varied, kind, of_one_length >= 0.9 * len(cells)


def _is_wrapped(columns: list[list[str]]) -> bool:
    """Whether this is one list that runs on from line to line, and no table."""
    alike = len({(len(cell), kind_of(cell)) for column in columns for cell in column}) == 1
    return alike and (len(columns) > 3 or len(columns[0]) != len(columns[-1]))


def _without_total(rows: list[Row], key: str, skipped: Counter[str]) -> tuple[list[str], list[str]]:
    """A column's words, less the label of a row that sums the others; and any doubt about one."""
    entries, doubts = [row for row in rows if row.get(key)], []
    words = [row[key] for row in entries]
    for end in (0, -1) if len(words) > 2 else ():
        row, word = entries[end], words[end]
        stands_out = end == -1 and _is_capitalised_alone(word, words[:-1])
        if not (stands_out or word.lower().rstrip(":") in _TOTALS):
            continue
        figures = [name for name, cell in row.items() if is_figure(cell)]
        others = [other for other in rows if other is not row]
        if any(_is_sum(row[name], [other.get(name, "") for other in others]) for name in figures):
            skipped[f'sum of the other rows, labelled "{word[:40]}"'] += 1
            del words[end]
        elif figures and " " not in word:
            doubts.append(
                f'"{word[:40]}" counts as a word, as its row is not the sum of the others. '
                "Delete that row if it is a total."
            )
    return words, doubts


def _is_sum(cell: str, others: list[str]) -> bool:
    """Whether this figure is the sum of those, with either decimal mark."""
    for decimal_mark in ".,":
        total, *amounts = (_amount(each, decimal_mark) for each in (cell, *others))
        is_whole = all(amount.is_integer() for amount in amounts)
        if total and math.isclose(total, sum(amounts), rel_tol=0 if is_whole else _ROUNDING):
            return True
    return False


def _amount(cell: str, decimal_mark: str) -> float:
    digits = re.sub(f"[^0-9{decimal_mark}]", "", cell).replace(",", ".")
    return float(digits) if is_figure(cell) and re.fullmatch(r"\d+\.?\d*", digits) else 0.0


def _doubts_about_the_top(words: list[str], heading: str, start: int) -> list[str]:
    """A first word that could be a heading, or a heading that could be a word."""
    if not start and is_usual_heading(words[0]):
        return [f'"{words[0]}" counts as a word; # marks a heading.']
    if heading.isalpha() and len(heading) == len(words[0]) and not is_usual_heading(heading):
        return [f'"{heading}" counts as a heading. If it is a word, put a header row above it.']
    return []


def _count_title_rows(table: list[Row]) -> int:
    """How many rows stand above the first entry."""
    names = max(table, key=len)
    rows = [[row.get(name, "") for name in names] for row in table[: _TITLE_ROWS + 200]]
    is_below_header = False
    for number, row in enumerate(rows[: min(_TITLE_ROWS, len(rows) - 1)]):
        below = rows[number + 1 :]
        is_header = len(row) > 1 and any(map(is_usual_heading, row))
        # Under a header, a word that is like the others makes an entry, whatever is beside it.
        if is_below_header and not is_header and _has_a_like_word(row, below):
            return number
        if not _is_title(row, below):
            return number
        is_below_header |= is_header or (len(row) > 1 and all(row))
    return min(_TITLE_ROWS, max(len(rows) - 1, 0))


def _is_title(row: list[str], below: list[list[str]]) -> bool:
    """Whether a row stands out from those below it as words never do."""
    if not any(cell and not is_figure(cell) for cell in row) and len(row) > 1:
        return not any(row) or any(cell.isalpha() for cell in below[-1])
    has_a_like_word = _has_a_like_word(row, below)
    for place, cell in enumerate(row):
        under = [other[place] for other in below[len(below) // 2 :] if other[place]]
        if not cell or not under or (has_a_like_word and is_missing(cell)):
            continue
        if 3 * sum(map(is_figure, under)) > 2 * len(under) and re.match(r"[^\W\d]{2}|[#№]$", cell):
            return True
        if (place == 0 or len(row) > 1) and _is_heading(cell, under):
            return True
    if has_a_like_word:
        return False
    # A title fills one cell of a table's row, or spills out of the table.
    widths = Counter(sum(map(bool, other)) for other in below)
    usual, rows_like_it = widths.most_common(1)[0]
    return sum(map(bool, row)) != usual and rows_like_it > max(2, 0.8 * len(below))


def _has_a_like_word(row: list[str], below: list[list[str]]) -> bool:
    """Whether it has a word of the same length and case as a later row. The last may be a total."""
    return any(any(map(_is_alike, row, other)) for other in (below[len(below) // 2], below[-1]))


def _is_alike(cell: str, other: str) -> bool:
    same_case = (cell.islower(), cell.isupper()) == (other.islower(), other.isupper())
    return cell.isalpha() and len(cell) == len(other) and same_case


def _is_heading(cell: str, under: list[str]) -> bool:
    if " " in cell or cell.endswith(":"):
        return 2 * sum(" " in other or other.endswith(":") for other in under) < len(under)
    other_length = all(len(other) != len(cell) for other in under)
    other_case = _is_capitalised_alone(cell, under)
    if is_usual_heading(cell):
        # "words" is a fine five-letter word, so a name alone is not enough.
        return other_length or other_case or (cell.islower() and all(map(str.isupper, under)))
    return other_length and (other_case or kind_of(cell) not in set(map(kind_of, under)))


def _is_capitalised_alone(cell: str, others: Iterable[str]) -> bool:
    return cell.istitle() and not any(map(str.istitle, others))
