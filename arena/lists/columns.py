"""Which cells of a table hold the words, and which its titles and totals."""

import math
import re
from collections import Counter, defaultdict
from itertools import pairwise
from statistics import mode

from arena.errors import InputError
from arena.lists.cells import Kind, Row, count_filled, is_figure, is_usual_heading, kind_of
from arena.lists.rows import Sheet
from arena.wording import option

Columns = dict[str, list[str]]

EVERY_COLUMN = "all"
_COLUMNS_SHOWN = 8
_TITLE_ROWS, _ROWS_COMPARED = 10, 100
_TOTALS = {"total", "totals", "sum", "summe", "gesamt", "somme", "suma", "totale", "toplam"}
_ROUNDING = 0.005
_NAME = re.compile(r"(?!(na|nan|nil|none|null|unknown|missing|tbd)$)[^\W\d]{2}|[#№]$", re.I)
"""The start of what could name a column of figures, and is not how tables write "not known"."""


def pick_cells(table: Sheet, column: str | None) -> tuple[list[str], list[str]]:
    """The cells that hold the words, and what the user should know about that choice."""
    rows, start = list(table.rows.values()), 0
    if not table.is_json:
        if len(rows) == 1 and not _is_one_entry(rows[0]):
            return list(filter(None, rows[0].values())), []
        start = table.skipped["title or header row"] = _count_title_rows(rows)
    elif column == EVERY_COLUMN:  # the keys of lists only label them
        rows = [row for row in rows if len(row) > 1 or not min(row).endswith("keys")] or rows
    header, rows = rows[start - 1] if start else {}, rows[start:]
    columns = columns_of(rows)
    headings = {key: header.get(key) or key for key in columns}
    keys, notes = _chosen(columns, headings, column, table.is_json)
    if len(keys) != 1:
        return [cell for key in keys for cell in columns[key]], notes

    words = _without_total(rows, keys[0], table.skipped, notes)
    heading = header.get(keys[0], "")
    if not (start or table.is_json) and is_usual_heading(words[0]):
        notes.append(f'"{words[0]}" counts as a word; # marks a heading.')
    elif heading.isalpha() and len(heading) == len(words[0]) and not is_usual_heading(heading):
        notes.append(
            f'"{heading}" counts as a heading. If it is a word, put a header row above it.'
        )
    return words, notes


def columns_of(rows: list[Row]) -> Columns:
    """The cells that are not blank."""
    columns = defaultdict(list)
    for row in rows:
        for key, cell in row.items():
            if cell:
                columns[key].append(cell)
    return dict(columns)


def likeliest(columns: Columns) -> list[str]:
    """The columns that look most like words: varied, of letters, and of one length."""
    merits = {
        key: (_is_varied(cells), mode(map(kind_of, cells)), _is_of_one_length(cells))
        for key, cells in columns.items()
    }
    best = max(merits.values(), default=None)
    return [key for key, merit in merits.items() if merit == best]


def _is_varied(cells: list[str]) -> bool:
    """Remarks are not, nor are a few labels that recur, nor the numbers of the rows."""
    tokens = [cell for cell in cells if len(cell.split()) == 1]
    counts_up = all(map(str.isdecimal, tokens)) and all(
        len(a + b) < 20 and abs(int(a) - int(b)) == 1 for a, b in pairwise(tokens)
    )
    return 2 * len(set(tokens)) > len(cells) and not counts_up


def _is_of_one_length(cells: list[str]) -> bool:
    return max(Counter(map(len, cells)).values()) >= 0.9 * len(cells)


def _is_one_entry(row: Row) -> bool:
    """Whether a lone line is a word with its count or date, and not a whole list."""
    return [kind for kind in map(kind_of, row.values()) if kind > Kind.DIGITS] == [Kind.LETTERS]


def _chosen(
    columns: Columns, headings: dict[str, str], name: str | None, is_json: bool
) -> tuple[list[str], list[str]]:
    """The columns that hold the words, and a note if that was our choice."""

    def labels(keys: list[str]) -> str:
        shown = [key if headings[key] == key else f'{key} ("{headings[key]}")' for key in keys]
        return ", ".join(shown[:_COLUMNS_SHOWN]) + " and more" * (len(keys) > _COLUMNS_SHOWN)

    keys = list(columns)
    if len(keys) <= 1 or name == EVERY_COLUMN:
        return keys, []
    if name is not None:
        exact = [key for key in keys if name.lower() in (key.lower(), headings[key].lower())]
        if named := exact or [key for key in keys if key.lower().endswith(f".{name.lower()}")]:
            return named[:1], []
        raise InputError(f'has no column "{name}". It has {labels(keys)}.')
    best = likeliest(columns)
    headed = [key for key in keys if is_usual_heading(headings[key]) and _is_varied(columns[key])]
    headed = [key for key in headed if kind_of(columns[key][0]) is not Kind.FIGURE_OR_PHRASE]
    if len(headed) == 1 and (not is_json or len(best) == 1):
        best = headed
    if len(best) == 1:
        return best, [f"The words are in column {labels(best)}; {option('column')} picks another."]
    # One list that runs on from line to line is wide, or ends in a short line.
    runs_on = not is_json and (len(keys) > 3 or len(set(map(len, columns.values()))) > 1)
    if runs_on and len({(len(cell), kind_of(cell)) for key in keys for cell in columns[key]}) == 1:
        return keys, ["Every cell is a word."]
    raise InputError(
        f"has several columns that could be the words: {labels(best)}. "
        f"Pick one with {option('column', best[0])}, "
        f"or take them all with {option('column', EVERY_COLUMN)}."
    )


def _without_total(rows: list[Row], key: str, skipped: Counter[str], notes: list[str]) -> list[str]:
    """A column's words, less the label of a first or last row that sums the others."""
    entries = [row for row in rows if row.get(key)]
    words = [row[key] for row in entries]
    for end in (0, -1) if len(words) > 2 else ():
        row, word = entries[end], words[end]
        figures = [name for name, cell in row.items() if is_figure(cell)]
        stands_out = end == -1 and _is_capitalised_alone(word, words[:-1])
        if not (figures and (stands_out or word.lower().rstrip(":") in _TOTALS)):
            continue
        others = columns_of([other for other in rows if other is not row])
        if any(_is_sum(row[name], others.get(name, [])) for name in figures):
            skipped[f'sum of the other rows, labelled "{word[:40]}"'] += 1
            del words[end]
        elif " " not in word:
            notes.append(
                f'"{word[:40]}" counts as a word, as its row is not the sum of the others. '
                "Delete that row if it is a total."
            )
    return words


def _is_sum(cell: str, others: list[str]) -> bool:
    """Whether this figure is the sum of those, with either decimal mark."""
    for mark in ".,":
        digits = (re.sub(f"[^0-9{mark}]", "", each).replace(",", ".") for each in (cell, *others))
        total, *amounts = (float(d) if re.fullmatch(r"\d+\.?\d*", d) else 0.0 for d in digits)
        is_whole = all(amount.is_integer() for amount in amounts)
        if total and math.isclose(total, sum(amounts), rel_tol=0 if is_whole else _ROUNDING):
            return True
    return False


def _count_title_rows(rows: list[Row]) -> int:
    """How many rows at the top stand out from those further down, as entries never do."""
    is_below_header = False
    for number, row in enumerate(rows[: _TITLE_ROWS + 1]):
        below = rows[number + 1 : number + 2 * _ROWS_COMPARED]
        if not (below and _is_title(row, below[len(below) // 2 :], is_below_header)):
            return number
        is_below_header = len(row) > 1 and all(row.values()) and len(row) >= len(below[-1])
    return 0


def _is_title(row: Row, below: list[Row], is_below_header: bool) -> bool:
    columns = columns_of(below)
    pairs = [(cell, columns[key]) for key, cell in row.items() if cell and key in columns]
    names_figures = any(
        _NAME.match(cell) and 3 * sum(map(is_figure, under)) > 2 * len(under)
        for cell, under in pairs
    )
    if is_below_header and any(is_figure(cell) and is_figure(under[0]) for cell, under in pairs):
        return False
    is_header = len(row) > 1 and not is_below_header
    if any(_is_like(*pair) and not (is_header and is_usual_heading(pair[0])) for pair in pairs):
        return names_figures and not is_below_header
    if names_figures or any(_is_heading(*pair) for pair in pairs):
        return True
    # A title fills one cell of a table's row, or spills out of the table.
    widths = list(map(count_filled, below))
    return len(below) > 1 and not min(widths) <= count_filled(row) <= max(widths)


def _is_like(cell: str, under: list[str]) -> bool:
    """Whether it is a word of the same length and case as one under it."""
    looks = {(len(other), other.islower(), other.isupper()) for other in under if other.isalpha()}
    return cell.isalpha() and (len(cell), cell.islower(), cell.isupper()) in looks


def _is_heading(cell: str, under: list[str]) -> bool:
    if " " in cell or cell.endswith(":"):
        return 2 * sum(" " in other or other.endswith(":") for other in under) < len(under)
    other_length = len(cell) not in map(len, under)
    other_case = _is_capitalised_alone(cell, under)
    if is_usual_heading(cell):
        # "words" is a fine five-letter word, so a name alone is not enough.
        return other_length or other_case or (cell.islower() and all(map(str.isupper, under)))
    return other_length and (other_case or kind_of(cell) not in map(kind_of, under))


def _is_capitalised_alone(cell: str, others: list[str]) -> bool:
    return cell.istitle() and not any(map(str.istitle, others))
