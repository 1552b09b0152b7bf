"""From the lines of a table to its cells, whatever separates and quotes them."""

import csv
import re
from collections import Counter

_QUOTES = {'""', "''", "``", "“”", "‘’", "„“", "«»"}
_SEPARATORS = ("\t", ";", ",", "|", ":", " ")


def table_rows(lines: list[str]) -> list[list[str]]:
    """The lines, split by whichever separator sets the most words free."""
    sample = [line[:2000] for line in lines[:: len(lines) // 200 + 1]]

    def merit(separator: str) -> tuple[int, int]:
        rows = [list(map(_unquoted, _split(line, separator))) for line in sample]
        # `|` and `:` can be letters too, so they count only if they stand beside real words.
        shortest = 3 if separator in "|:" else 1
        with_word = sum(any(c.isalpha() and len(c) >= shortest for c in row) for row in rows)
        clean = sum(not any(re.search(r"[\s,;]", cell) for cell in row) for row in rows)
        used = sum(separator in line or (separator == " " and "\xa0" in line) for line in sample)
        if 2 * used <= len(sample) or (separator in "|:" and 2 * with_word <= len(sample)):
            return 0, 0
        return round(3 * with_word / len(sample)), 1 if with_word else 1 + clean

    best = max(_SEPARATORS, key=merit)
    if merit(best) == (0, 0):
        return _without_quotes([[line.strip().strip(",;").strip()] for line in lines])
    if len(lines) == 1:  # a list on one line is judged as a column would be
        return [[cell for [cell] in _without_quotes([[cell] for cell in _split(lines[0], best)])]]
    return _without_quotes([_split(line, best) for line in lines])


def _split(line: str, separator: str) -> list[str]:
    if separator == " ":
        return [cell.strip(",;") for cell in line.split()]
    try:
        cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    except csv.Error:
        cells = [line]
    return [cell.strip() for cell in cells]


def _without_quotes(rows: list[list[str]]) -> list[list[str]]:
    """The cells less their quotes, except where those are letters, as an apostrophe can be.

    That is so if, with them, a cell is as long as the unquoted words that fill most of its column.
    """
    sizes, bare = Counter[int](), Counter[tuple[int, int]]()
    for row in rows:
        for column, cell in enumerate(row):
            sizes[column] += 1
            bare[column, len(cell)] += cell == _unquoted(cell)

    def read(cell: str, column: int) -> str:
        return cell if 2 * bare[column, len(cell)] > sizes[column] else _unquoted(cell)

    return [[read(cell, column) for column, cell in enumerate(row)] for row in rows]


def _unquoted(cell: str) -> str:
    if cell.startswith('="'):  # how spreadsheets are told to keep leading zeros
        cell = cell[1:]
    return cell[1:-1].strip() if len(cell) > 1 and cell[0] + cell[-1] in _QUOTES else cell
