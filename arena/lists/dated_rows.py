"""From the text of a file of dated answers to its rows: a table's lines, or JSON's records."""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

from arena.errors import InputError
from arena.lists.dates import Place, is_plain_date, with_plain_dates
from arena.lists.layouts import is_document, require_within_limits, without_comment
from arena.lists.table_rows import table_rows

# "#12" numbers a puzzle, "#," heads that column, and "###," is a date that did not fit its cell.
_NO_COMMENT = re.compile(r"#\d|#+[,;\t]")
_COLON_AFTER_DATE = re.compile(r"(?<=[\d)]): ")

Cells = dict[str, str]


@dataclass(frozen=True)
class Row:
    """One line or record."""

    place: Place
    cells: Cells
    """By a column's number, or by a JSON key. Dates are in their plain spelling."""

    @cached_property
    def has_date(self) -> bool:
        return _has_date(self.cells)


class _Object(tuple[tuple[str, object], ...]):
    """A JSON object as its pairs, since a dict would drop one of two answers for a date."""


def rows_of(text: str) -> list[Row]:
    """Errors follow the file's name."""
    require_within_limits(text)
    if is_document(text):
        raise InputError("is a web page or a document, not a list. Give JSON, CSV or plain text.")
    lines = [
        line if _NO_COMMENT.match(line) else without_comment(line) for line in text.splitlines()
    ]
    if next(filter(str.strip, lines), "").lstrip().startswith(("[", "{")):
        document = "\n".join(
            old if new else "" for old, new in zip(text.splitlines(), lines, strict=True)
        )
        value = _parse(document)
        records = max(_records(value), [dict(_cells(value))], key=_how_dated)
        return [Row(f"entry {number}", cells) for number, cells in enumerate(records, 1)]
    filled = {
        f"line {number}": _COLON_AFTER_DATE.sub(" ", with_plain_dates(line))
        for number, line in enumerate(lines, 1)
        if line.strip(" \t,;|")
    }
    return [
        Row(place, {str(number): cell.strip("():*") for number, cell in enumerate(cells, 1)})
        for place, cells in zip(filled, table_rows(list(filled.values())), strict=True)
    ]


def _parse(text: str) -> object:
    def load(document: str) -> object:
        # Numbers keep their spelling: digits can be letters.
        return json.loads(document, object_pairs_hook=_Object, parse_int=str, parse_float=str)

    try:
        try:
            return load(text)
        except json.JSONDecodeError as error:
            if error.msg != "Extra data":
                raise
            return [load(line) for line in text.splitlines() if line.strip()]
    except (ValueError, RecursionError) as error:
        raise InputError(f"is cut off, or is not valid JSON ({error}). Get a fresh copy.") from None


def _records(value: object, depth: int = 4) -> list[Cells]:
    """The members of an array or an object; or those of all within it, if more have dates."""
    if not (isinstance(value, list | _Object) and depth):
        return []
    members = [list(pair) for pair in value] if isinstance(value, _Object) else value
    own = [dict(_cells(each)) for each in members]
    groups = (_records(inner, depth - 1) for _, inner in _pairs(value))
    nested = [cells for group in groups if any(map(_has_date, group)) for cells in group]
    return max(own, nested, key=_how_dated)


def _how_dated(records: list[Cells]) -> tuple[int, bool]:
    dated = sum(len(cells) > 1 and _has_date(cells) for cells in records)
    return dated, dated == len(records)


def _has_date(cells: Cells) -> bool:
    return any(map(is_plain_date, cells.values()))


def _cells(value: object, name: str = "", depth: int = 2) -> Iterator[tuple[str, str]]:
    if isinstance(value, str):
        yield name, with_plain_dates(value.strip())
    elif isinstance(value, list | _Object) and depth:
        for key, inner in _pairs(value):
            yield from _cells(inner, f"{name}.{key}" if name and key.isdigit() else key, depth - 1)


def _pairs(value: list[object] | _Object) -> Iterable[tuple[str, object]]:
    if isinstance(value, _Object):
        return value
    return ((str(number), each) for number, each in enumerate(value, 1))
