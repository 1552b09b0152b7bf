"""The data in JSON or source code, as rows whose columns are named by its keys."""

import json
import re
from collections import Counter
from collections.abc import Iterator

from arena.errors import InputError
from arena.lists.cells import Row, is_figure, is_usual_heading
from arena.lists.dates import is_plain_date, with_plain_dates

_SUFFIXES = {".c", ".cpp", ".cs", ".go", ".h", ".java", ".js", ".json", ".jsx", ".kt", ".php"}
_SUFFIXES |= {".py", ".r", ".rb", ".rs", ".swift", ".toml", ".ts", ".tsx"}
_STRING = r"""(?:"(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\["'\\/bfnrt]|\\u[0-9a-fA-F]{4})*+')"""
_ESCAPE_OR_QUOTE = re.compile(r'\\.|"')
_JSON_QUOTES = {"\\'": "'", '"': '\\"'}
_COMMENT = r"(?://|#|```).*+|/\*(?s:.*?)(?:\*/|\Z)|(?m:^import .*+)"
_LIST_OF_STRINGS = re.compile(rf"[\[({{]\s*+((?:{_STRING}\s*+,\s*+)++{_STRING}?)\s*+[\])}}]")
_TOKEN = re.compile(rf"{_STRING}|\b(\w++)(?=\s*:)|,(?=\s*[\])}}])|[()]|True|False|None")
_AS_JSON = {",": "", "(": "[", ")": "]", "True": "true", "False": "false", "None": "null"}
_ASSIGNMENT = re.compile(r"^[\w :\[\]<>]{1,80}=\s*+[\[({]?\s*+[\"']", re.MULTILINE)
_DECLARATION = r"export\s+default|[\w .:\[\]<>]{1,80}="
_OPENING = r"""[\[{]\s*+(?:[\[\]{}("'/#]|\Z|\d++\s*+,)|\{\s*+\w+\s*:"""
_FEW_SETTINGS = 3
_MEND = ", so it has no whole list. Mend it, or get a fresh copy."

BEFORE_DATA = re.compile(rf"(?:\s|{_COMMENT})*+({_DECLARATION})?\s*+(?={_OPENING})")
"""It matches a text that is JSON or a script that declares some, up to where the data start."""


class _Object(tuple[tuple[str, object], ...]):
    """A JSON object as its pairs, since a dict would drop one of two answers for a date."""


# Numbers keep their spelling: digits can be letters.
_JSON = json.JSONDecoder(object_pairs_hook=_Object, parse_int=str, parse_float=str)


def json_rows(text: str, suffix: str) -> list[Row] | None:
    """A row for each entry of JSON, JSON Lines or source code; None for any other text."""
    if not text.strip():
        return None
    if not (BEFORE_DATA.match(text) or suffix in _SUFFIXES or _ASSIGNMENT.search(text)):
        return None
    try:
        data = _data(text)
        rows = [row for name, value in data.items() for row in _rows(value, name, None) if row]
        return rows or list(filter(None, _rows(list(data.values()), "", None)))  # one record
    except RecursionError:
        raise InputError("is nested too deeply. Save its list alone.") from None


def _data(text: str) -> dict[str, object]:
    """The values in a text, by name. Only what the JSON parser refuses is read as source code."""
    try:
        return {"": _JSON.decode(text)}
    except json.JSONDecodeError:
        code = re.sub(f"({_STRING})|{_COMMENT}", r"\1", text)
    return _data_in_code(code)


def _data_in_code(code: str) -> dict[str, object]:
    """The code's one value, however loosely written; or its lists of strings, numbered."""
    start = BEFORE_DATA.match(code)
    if start and not _LIST_OF_STRINGS.fullmatch(code.strip()):
        data = re.sub(".", " ", start[0]) + _TOKEN.sub(_as_json, code[start.end() :])
        try:
            value, end = _JSON.raw_decode(data, start.end())
            if not re.search(r'["\[]', data[end:]):
                return {"": value}
            if not start[1]:  # JSON Lines
                return {"": [_JSON.decode(line) for line in data.split("\n") if line.strip()]}
        except json.JSONDecodeError as error:
            if not start[1]:
                raise InputError(f"is cut off, or is not valid JSON ({error}){_MEND}") from None
        outside = Counter(re.sub(_STRING, "", code))
        if outside["["] > outside["]"]:  # the lists that are whole may be the lesser part
            raise InputError(f"is cut off{_MEND}")
    lists = list(_lists_of_strings(code))
    if not lists:
        raise InputError("looks like code or JSON, but has no whole list. Save it as plain .txt.")
    return {str(number): each for number, each in enumerate(lists, 1)}


def _lists_of_strings(code: str) -> Iterator[list[str]]:
    for items in _LIST_OF_STRINGS.findall(code):
        try:
            yield [_string_value(literal) for literal in re.findall(_STRING, items)]
        except json.JSONDecodeError:
            continue  # an escape that JSON lacks means different things in different languages


def _string_value(literal: str) -> str:
    """The text that a string in either kind of quotes stands for, with JSON's escapes decoded."""
    content = literal[1:-1]
    if "\\" not in content:
        return content
    content = _ESCAPE_OR_QUOTE.sub(lambda found: _JSON_QUOTES.get(found[0], found[0]), content)
    return str(json.loads(f'"{content}"', strict=False))


def _as_json(token: re.Match[str]) -> str:
    if token[0].startswith("'"):
        return json.dumps(_string_value(token[0]))
    return json.dumps(token[1]) if token[1] else _AS_JSON.get(token[0], token[0])


def _rows(value: object, name: str, row: Row | None) -> Iterator[Row]:
    """The entries within a value. Its own strings go into `row`; outside one, they are settings."""
    if isinstance(value, str) and row is not None:
        row.setdefault(name, value.strip())
    elif isinstance(value, list):
        for item in value:
            yield from _entry(item, name or "1", {})
    elif isinstance(value, _Object) and _is_keyed(value, name, row is not None):
        for key, member in value:
            name = "answers" if name and _is_date(key) else name  # however the days are grouped
            entry = {f"{name}.keys" if name else "keys": key.strip()}
            if isinstance(member, list) and not any(map(_is_date, [key, *member[:1]])):
                yield from [entry, *_rows(member, key, None)]
            else:
                yield from _entry(member, name or "values", entry)
    elif isinstance(value, _Object):
        # A record's own fields come before those of the same name within it.
        for key, member in sorted(value, key=lambda pair: not isinstance(pair[1], str)):
            yield from _rows(member, key, row)


def _entry(value: object, name: str, row: Row) -> list[Row]:
    """Its row, and those of the entries within it. An array of strings is a row of cells."""
    if isinstance(value, list) and value and isinstance(value[0], str):
        cells = [(str(place), cell) for place, cell in enumerate(value, 1)]
        return [row, *(inner for key, cell in cells for inner in _rows(cell, key, row))]
    return [row, *_rows(value, name, row)]


def _is_date(value: object) -> bool:
    return isinstance(value, str) and is_plain_date(with_plain_dates(value))


def _is_keyed(members: _Object, name: str, is_in_entry: bool) -> bool:
    """Whether an object's keys are data, as in {"crane": 3, "moist": 1}, and not names."""
    keys = [key for key, _ in members]
    if all(re.search(r"\d", key) and not isinstance(value, list) for key, value in members):
        return True
    shapes = Counter((type(v), isinstance(v, str) and is_figure(v)) for _, v in members)
    return (
        not is_in_entry
        and (name in ("", "words", "data") or len(keys) > _FEW_SETTINGS)
        and 2 * sum(map(is_usual_heading, keys)) < len(keys)
        and 4 * max(shapes.values()) > 3 * len(keys)
        and all(len(keys) >= max(2, len(v)) for _, v in members if isinstance(v, list | _Object))
    )
