"""Flattening the data of a JSON file or of source code into the rows of a table.

Each item of a list becomes a row, and so does each member of an object whose keys are data:

    ["amber", "blitz"]                  {"1": "amber"}, {"1": "blitz"}
    {"lang": "en", "words": ["amber"]}  {"words": "amber"}
    [{"id": 7, "word": "amber"}]        {"id": "7", "word": "amber"}
    [["amber", 3]]                      {"1": "amber", "2": "3"}
    {"amber": 3, "blitz": 1}            {"keys": "amber", "values": "3"}, {"keys": "blitz", ...}

A string that is in no such item, like "en" above, is a setting, and is dropped.
"""

import re
from collections import Counter

from arena.errors import InputError
from arena.lists.cells import TableRow, is_figure, is_usual_heading
from arena.lists.dates import is_plain_date, with_plain_dates
from arena.lists.json_data import JsonObject, parse_data

KEYS_COLUMN = "keys"
"""The column for an object's keys, where they are data. Under the key "words", "words.keys"."""

# The keys of a small object are taken for the names of settings, as in {"lang": "en", "by": "me"},
# unless the object is the whole file or is called "words" or "data".
_MOST_SETTINGS = 3
_NAMES_OF_DATA = ("", "words", "data")
_DIGIT = re.compile(r"\d")


def json_rows(text: str) -> list[TableRow]:
    """Flatten JSON, JSON Lines or source code into a table, to be read as a CSV file is.

    Each item of a list becomes a row, whose columns are named by the JSON keys.
    """
    try:
        values = parse_data(text)
        rows = []
        for name, value in values.items():
            rows += _rows_within(value, name, current_row=None)
        if not any(rows):
            # The file may be a single record, as in {"date": "2024-01-12", "word": "crane"}, so
            # read it as a list of one.
            rows = _rows_within(list(values.values()), name="", current_row=None)
    except RecursionError:
        raise InputError("is nested too deeply. Save its list alone.") from None
    return [row for row in rows if row]


def _rows_within(value: object, name: str, current_row: TableRow | None) -> list[TableRow]:
    """Flatten a JSON value into rows of a table. `name` is the key that it stands under, or "".

    Each item of a list makes a new row, and so does each member of an object whose keys are words
    or dates. Those rows are returned. Other strings become cells of `current_row`, the row of the
    item that they are part of. Outside any item it is None, and they are dropped as mere settings.

    Numbers count as strings, since the parser keeps them as text. True, false and null are dropped.
    """
    rows = []
    if isinstance(value, str):
        if current_row is not None:
            current_row.setdefault(name, value.strip())
    elif isinstance(value, list):
        for item in value:
            rows += _rows_of_item(item, name or "1", row={})  # a nameless list is column 1
    elif isinstance(value, JsonObject):  # an object, as a tuple of (key, value) pairs
        if _keys_are_data(value, name, is_in_item=current_row is not None):
            return _rows_of_members(value, name)
        # The strings go first, so that a record's own fields win over nested ones of the same name.
        for key, member in sorted(value, key=lambda pair: not isinstance(pair[1], str)):
            rows += _rows_within(member, key, current_row)
    return rows


def _rows_of_item(item: object, name: str, row: TableRow) -> list[TableRow]:
    """Fill a table's `row` from an item of a JSON list or object. Return it and any nested rows.

    An item that is a plain string goes in the column `name`. One that is a list which starts with a
    string, such as ["amber", 3], fills columns that are numbered from 1.
    """
    rows = [row]
    if isinstance(item, list) and item and isinstance(item[0], str):
        for number, cell in enumerate(item, 1):
            rows += _rows_within(cell, str(number), row)
    else:
        rows += _rows_within(item, name, row)
    return rows


def _rows_of_members(members: JsonObject, name: str) -> list[TableRow]:
    """Flatten a JSON object whose keys are words or dates into a table, with a row for each key.

    So {"amber": 3} gives the row {"keys": "amber", "values": "3"}. `name` is the key that the
    object itself stands under, or "". If there is one, the columns are named after it.
    """
    rows = []
    for key, value in members:
        if name and _is_date(key):
            # Days may be grouped, as under "Jan" and "Feb". One name for all the groups puts their
            # days in the same columns.
            name = "answers"
        keys_column = f"{name}.{KEYS_COLUMN}" if name else KEYS_COLUMN
        row = {keys_column: key.strip()}

        # A list is a column of its own, as in {"north": ["amber"], "south": ["blitz"]}. But if the
        # key or the first item is a date, it is the rest of a day: {"2024-01-12": ["crane", 937]}.
        if isinstance(value, list) and not any(map(_is_date, [key, *value[:1]])):
            rows.append(row)
            rows += _rows_within(value, key, current_row=None)
        else:
            rows += _rows_of_item(value, name or "values", row)
    return rows


def _is_date(value: object) -> bool:
    """Whether a JSON value is a string that spells a date and nothing else."""
    return isinstance(value, str) and is_plain_date(with_plain_dates(value))


def _keys_are_data(members: JsonObject, name: str, *, is_in_item: bool) -> bool:
    """Whether an object's keys are data, as in {"crane": 3, "moist": 1}, and not names of fields.

    If so, each key gets a row when the JSON is flattened into a table. `members` are the object's
    (key, value) pairs, and `name` is the key that it stands under, or "". `is_in_item` says that it
    lies inside an item that already has a row.
    """
    # Dates and puzzles' numbers: {"2024-01-12": "crane"}, or {"937": "crane"}.
    if all(_DIGIT.search(key) and not isinstance(value, list) for key, value in members):
        return True
    if is_in_item:  # a record: [{"id": 7, "word": "amber"}]
        return False
    if len(members) <= _MOST_SETTINGS and name not in _NAMES_OF_DATA:
        # A few keys are settings, as in {"about": {"lang": "en", "by": "me"}}, unless the object
        # has no name, or one such as "words".
        return False

    headings = [key for key, _ in members if is_usual_heading(key)]
    if len(headings) >= len(members) / 2:  # {"answers": [...], "guesses": [...]}
        return False

    # Data have values that are mostly alike, and fields do not: {"lang": "en", "list": [...]}.
    # Numbers are parsed as strings, so `is_figure` is what tells them from text.
    value_kinds = Counter(
        (type(value), isinstance(value, str) and is_figure(value)) for _, value in members
    )
    if max(value_kinds.values()) <= 0.75 * len(members):
        return False

    # A lone key only wraps the real data, and so do keys that are fewer than the items under one.
    nested_sizes = [len(value) for _, value in members if isinstance(value, list | JsonObject)]
    if not nested_sizes:
        return True
    return len(members) > 1 and len(members) >= max(nested_sizes)
