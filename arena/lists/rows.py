"""From a file's text to its rows, for word lists and dated answers alike."""

import csv
import re
from collections import Counter
from dataclasses import dataclass, field
from functools import cache

from arena import limits
from arena.errors import InputError
from arena.lists.cells import Row
from arena.lists.dates import Place, with_plain_dates
from arena.lists.json_rows import json_rows

_DOCUMENT = re.compile(r"\s*+(<\?xml|<!doctype|<html|\{\\rtf|%pdf)", re.IGNORECASE)
_COMMENT = re.compile(r"#|//|```|\*(\s|$)|sep=.$|(?=.*(---|===))[-=|:+ ]*+$")
_TRAILING_COMMENT = re.compile(r"\s(#|//)\s.*")
# "#12" numbers a puzzle, "#," heads that column, and "###," is a date that did not fit its cell.
_NO_COMMENT_AMONG_DATES = re.compile(r"#\d|#+[,;\t]")
# Hunspell's `apple/MS`, and the Stanford GraphBase's `aback*2,2,3`.
_MARKED_WORD = re.compile(r"([^\W\d_]+)(?:/\w+|[*+][\d,]*| [\d,]+)?")
_QUOTES = {'""', "''", "``", "“”", "‘’", "„“", "«»"}
_SEPARATORS = ("\t", ";", ",", "|", ":", " ")
_BLANK = " \xa0\t,;"


@dataclass
class Sheet:
    """What a file holds."""

    rows: dict[Place, Row]
    is_json: bool = False
    """JSON and source code name their columns, and have no title or header rows."""
    skipped: Counter[str] = field(default_factory=Counter)


def read_table(text: str, suffix: str = "", *, has_dates: bool = False) -> Sheet:
    """Split the text of a file whose name ends in `suffix`. Errors follow the file's name.

    If it `has_dates`, each of them is kept in one cell, in its plain spelling.
    """
    if max(map(text.count, "\n\r")) > limits.LINES:
        raise InputError(f"has more than {limits.LINES:,} lines. Use a shorter list.")
    if max(map(text.count, ",;\t| ")) > limits.CELLS:
        raise InputError(f"has more than {limits.CELLS:,} cells. Save the words alone, one a line.")
    if _DOCUMENT.match(text):
        raise InputError("is a web page or a document, not a list. Give JSON, CSV or plain text.")
    spelt = cache(with_plain_dates) if has_dates else str
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    if (entries := json_rows(text, suffix)) is not None:
        rows = ({key: spelt(cell) for key, cell in row.items()} for row in entries)
        return Sheet({f"entry {number}": row for number, row in enumerate(rows, 1)}, is_json=True)

    filled = {n: line for n, line in enumerate(text.splitlines(), 1) if line.strip(_BLANK)}
    kept = {n: rest for n, line in filled.items() if (rest := _without_comment(line, has_dates))}
    lines, skipped = list(map(spelt, kept.values())), Counter(comment=len(filled) - len(kept))
    cells = _dictionary_cells(lines, suffix, skipped) or _table_cells(lines)
    names = [str(number) for number in range(1, max(map(len, cells), default=0) + 1)]
    if len(cells) * len(names) > 2 * limits.CELLS:
        raise InputError("has rows of very different widths. Save the words one a line.")
    rows = (dict(zip(names, row, strict=False)) for row in cells)
    return Sheet({f"line {n}": row for n, row in zip(kept, rows, strict=False)}, skipped=skipped)


def _without_comment(line: str, has_dates: bool) -> str:
    # Most lines are one word, and passing them by makes a big list quick to read.
    if line.isalnum() or (has_dates and _NO_COMMENT_AMONG_DATES.match(line)):
        return line
    return "" if _COMMENT.match(line.strip()) else _TRAILING_COMMENT.sub("", line)


def _dictionary_cells(lines: list[str], suffix: str, skipped: Counter[str]) -> list[list[str]]:
    """The words of a file that writes marks straight after them; nothing for other files."""
    has_count = bool(lines) and lines[0].strip().isdigit()
    entries = [line.strip() for line in lines[has_count:]]
    if not (has_count and suffix == ".dic") and not (
        len(set(map(len, entries))) > 1
        and all(map(_MARKED_WORD.fullmatch, entries))
        and any(re.search(r"\w{3}[/*+]", line) for line in entries)
    ):
        return []
    skipped["count of entries"] += has_count
    skipped["mark after a word"] += sum(bool(re.search("[/*+]", line)) for line in entries)
    return [[re.split(r"[/\t]" if has_count else "[/*+ ]", line)[0].strip()] for line in entries]


def _table_cells(lines: list[str]) -> list[list[str]]:
    """The lines, split by whichever separator sets the most words free."""
    sample = [line[:2000] for line in lines[:: len(lines) // 200 + 1]]
    merits = {separator: _merit(separator, sample) for separator in _SEPARATORS}
    best = max(merits, key=merits.__getitem__)
    if merits[best] == (0, 0):
        return _without_quotes([[line.strip().strip(",;").strip()] for line in lines])
    if len(lines) == 1:  # a list on one line is judged as a column would be
        return [[cell for [cell] in _without_quotes([[cell] for cell in _split(lines[0], best)])]]
    return _without_quotes([_split(line, best) for line in lines])


def _merit(separator: str, lines: list[str]) -> tuple[int, int]:
    rows = [list(map(_unquoted, _split(line, separator))) for line in lines]
    # `|` and `:` can be letters too, so they count only if they stand beside real words.
    shortest = 3 if separator in "|:" else 1
    with_word = sum(any(c.isalpha() and len(c) >= shortest for c in row) for row in rows)
    clean = sum(not any(re.search(r"[\s,;]", cell) for cell in row) for row in rows)
    used = sum(separator in line or (separator == " " and "\xa0" in line) for line in lines)
    if 2 * used <= len(lines) or (separator in "|:" and 2 * with_word <= len(lines)):
        return 0, 0
    return round(3 * min(1, with_word / used)), 1 if with_word else 1 + clean


def _split(line: str, separator: str) -> list[str]:
    if separator == " ":
        return [cell.strip(",;") for cell in line.split()]
    try:
        cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    except csv.Error:  # a cell is over its limit
        cells = [line]
    return [cell.strip() for cell in cells]


def _without_quotes(rows: list[list[str]]) -> list[list[str]]:
    """The cells less their quotes, except where those are letters, as an apostrophe can be.

    That is so if, with them, a cell is as long as the unquoted words that fill most of its column.
    """
    if all(cell == _unquoted(cell) for row in rows for cell in row):
        return rows
    sizes = Counter(column for row in rows for column in range(len(row)))
    bare = Counter((n, len(c)) for row in rows for n, c in enumerate(row) if c == _unquoted(c))

    def read(cell: str, column: int) -> str:
        return cell if 2 * bare[column, len(cell)] > sizes[column] else _unquoted(cell)

    return [[read(cell, column) for column, cell in enumerate(row)] for row in rows]


def _unquoted(cell: str) -> str:
    if cell.startswith('="'):  # how spreadsheets are told to keep leading zeros
        cell = cell[1:]
    return cell[1:-1].strip() if len(cell) > 1 and cell[0] + cell[-1] in _QUOTES else cell
