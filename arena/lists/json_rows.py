"""The data in JSON or source code, as rows whose columns are named by its keys."""

import json
import re
from contextlib import suppress
from functools import cache

from arena.errors import InputError
from arena.lists.cells import Kind, Row, is_figure, is_usual_heading, kind_of
from arena.lists.dates import is_plain_date, with_plain_dates

_SOURCE_SUFFIXES = {".c", ".cpp", ".cs", ".go", ".h", ".java", ".js", ".jsx", ".kt", ".php"}
_SOURCE_SUFFIXES |= {".py", ".r", ".rb", ".rs", ".swift", ".toml", ".ts", ".tsx"}
_COMMENT_LINE = re.compile(r"^[ \t]*(//|#|```).*", re.MULTILINE)
_STRING = r"""(?:"(?:[^"\\\n]|\\.)*+"|'[^'\\\n]*')"""
_STRING_OR_COMMENT = re.compile(
    rf"({_STRING})|(?://|#|```).*|/\*(?s:.*?)(?:\*/|\Z)|(?m:^import .*)"
)
_LIST_OF_STRINGS = re.compile(rf"[\[({{]\s*+((?:{_STRING}\s*+,\s*+)++{_STRING}?)\s*+[\])}}]")
_TOKEN = re.compile(rf"{_STRING}|\b(\w++)(?=\s*:)|,(?=\s*[\])}}])|[()]|True|False|None")
_AS_JSON = {",": "", "(": "[", ")": "]", "True": "true", "False": "false", "None": "null"}
_ASSIGNMENT = re.compile(r"^[\w :\[\]<>]{1,80}=\s*+[\[({]?\s*+[\"']", re.MULTILINE)
_DECLARATION = r"(?:export\s+default|[\w .:\[\]<>]{1,80}=)"
_OPENING = r"""(?=[\[{]\s*+(?:[\[\]{}("']|\Z)|\{\s*+\w+\s*:)"""
_TOP, _PLACES_OF_A_LIST = "1", ("1", "words", "data")

BEFORE_DATA = re.compile(rf"(?:\s|//.*|/\*(?s:.*?)\*/)*+(?:{_DECLARATION}\s*+)?{_OPENING}")
"""It matches a text that is JSON or a script that declares some, up to where the data start."""


class _Object(tuple[tuple[str, object], ...]):
    """A JSON object as its pairs, since a dict would drop one of two answers for a date."""


# Numbers keep their spelling: digits can be letters.
_JSON = json.JSONDecoder(object_pairs_hook=_Object, parse_int=str, parse_float=str)


def data_in(text: str, suffix: str) -> list[object]:
    """The values that JSON, JSON Lines or source code holds; none, if the text is anything else."""
    bare, fault = _COMMENT_LINE.sub("", text).strip(), ""
    if bare.startswith(("[", "{")):
        try:
            return [_JSON.decode(bare)]
        except (ValueError, RecursionError) as error:
            fault = f" ({error})"
        with suppress(ValueError, RecursionError):
            return [[_JSON.decode(line) for line in bare.splitlines() if line.strip()]]
    opening = BEFORE_DATA.match(bare)
    if not (opening or suffix in {".json", *_SOURCE_SUFFIXES} or _ASSIGNMENT.search(text)):
        return []
    code = _STRING_OR_COMMENT.sub(r"\1", text)
    if found := _sole_value(code) or _lists_of_strings(code):
        return found
    if fault or suffix == ".json":
        raise InputError(
            f"is cut off, or is not valid JSON{fault}, so it has no whole list. "
            "Mend it, or get a fresh copy."
        )
    raise InputError("looks like code but has no whole list of words. Save them one a line.")


def _sole_value(code: str) -> list[object]:
    """What a script declares, if it has no other strings. It may be written as loosely as code."""

    def as_json(token: re.Match[str]) -> str:
        if token[0].startswith("'"):
            return json.dumps(token[0][1:-1])
        return json.dumps(token[1]) if token[1] else _AS_JSON.get(token[0], token[0])

    if start := BEFORE_DATA.match(code):
        data = _TOKEN.sub(as_json, code[start.end() :])
        with suppress(ValueError, RecursionError):
            value, end = _JSON.raw_decode(data)
            return [] if '"' in data[end:] else [value]
    return []


def _lists_of_strings(code: str) -> list[object]:
    outside = re.sub(_STRING, "", code)
    if sum(map(outside.count, "[{")) > sum(map(outside.count, "]}")) and BEFORE_DATA.match(code):
        return []  # it is cut off, and the lists that are whole may be the lesser part
    lists = _LIST_OF_STRINGS.findall(code)
    plain = (each for each in lists if "\\" not in each)  # each language has its own escapes
    return [[quoted[1:-1] for quoted in re.findall(_STRING, each)] for each in plain]


class JsonRows:
    """A row for each entry of a collection. A string outside any is a title or a setting."""

    def __init__(self, values: list[object], has_dates: bool) -> None:
        self.rows: list[Row] = []
        self.labels: set[str] = set()
        self._has_dates = has_dates
        self._spelt = cache(with_plain_dates) if has_dates else str
        try:
            for number, value in enumerate(values, 1):
                self._add(value, str(number), None)
            if has_dates and not any(any(map(is_plain_date, row.values())) for row in self.rows):
                self._add(values, _TOP, None)  # one day's record is a history too
        except RecursionError:
            raise InputError("is nested too deeply. Save its list alone.") from None

    def _add(self, value: object, name: str, row: Row | None) -> None:
        if isinstance(value, str) and row is not None:
            (self._new_row() if name in row else row)[name] = self._spelt(value.strip())
        elif isinstance(value, list):
            for item in value:
                self._add_entry(item, name, self._new_row())
        elif isinstance(value, _Object) and self._is_collection(value, name, row is not None):
            self._add_collection(value, name)
        elif isinstance(value, _Object):
            # A record's own fields come before those of the same name within it.
            for key, member in sorted(value, key=lambda pair: _is_nested(pair[1])):
                self._add(member, key, row)

    def _add_entry(self, value: object, name: str, row: Row) -> None:
        if isinstance(value, list) and value and not isinstance(value[0], _Object):
            for place, cell in enumerate(value, 1):
                self._add(cell, str(place), row)
        else:
            self._add(value, name, row)

    def _add_collection(self, members: _Object, name: str) -> None:
        is_the_list = self._has_dates or name in _PLACES_OF_A_LIST
        keys, values = ("keys", "values") if is_the_list else (f"{name}.keys", name)
        if any(_is_nested(member) or is_figure(key) for key, member in members):
            self.labels.add(keys)
        for key, member in members:
            row = self._new_row()
            row[keys] = self._spelt(key.strip())
            if isinstance(member, list) and not any(map(self._is_date, [key, *member[:1]])):
                self._add(member, key, None)
            else:
                self._add_entry(member, values, row)

    def _is_collection(self, members: _Object, name: str, is_in_entry: bool) -> bool:
        """Whether an object's keys are data, such as dates, numbers or words, and not names."""
        if self._has_dates and 2 * sum(self._is_date(key) for key, _ in members) > len(members):
            return True
        if self._has_dates and all(self._is_date(value) for _, value in members):
            return len(members) > 1 or not is_in_entry  # {"crane": {"date": ...}} is one entry
        if is_in_entry:
            return False
        keys = [key for key, _ in members]
        are_like_words = len(keys) > 3 and len(set(map(len, keys))) == 1
        may_be_the_list = name in _PLACES_OF_A_LIST or are_like_words or all(map(is_figure, keys))
        if not any(_is_nested(value) for _, value in members):
            return may_be_the_list and not self._has_dates
        return (may_be_the_list or self._has_dates) and _has_a_key_for_each_entry(dict(members))

    def _is_date(self, value: object) -> bool:
        return self._has_dates and isinstance(value, str) and is_plain_date(self._spelt(value))

    def _new_row(self) -> Row:
        self.rows.append({})
        return self.rows[-1]


def _is_nested(value: object) -> bool:
    return isinstance(value, (list, _Object))


def _has_a_key_for_each_entry(members: dict[str, object]) -> bool:
    """Whether an object is one collection, as {"crane": [...]} is and {"answers": [...]} is not.

    Its members are then of one shape, and there are more of them than any one lists words.
    """
    values = [value for value in members.values() if value is not None]
    records = [set(dict(value)) for value in values if isinstance(value, _Object) and value]
    return (
        len(members) > 1
        and 2 * sum(map(is_usual_heading, members)) < len(members)
        and len(set(map(type, values))) == 1
        and (not records or 2 * sum(bool(each & records[0]) for each in records) > len(records))
        and not (records and all(map(is_figure, records[0])))  # those are numbered lists
        and all(_count_listed_words(value) < len(members) for value in values)
    )


def _count_listed_words(value: object, in_array: bool = False) -> int:
    if isinstance(value, list):
        return sum(_count_listed_words(item, in_array=True) for item in value)
    if isinstance(value, _Object):
        return sum(_count_listed_words(member, in_array) for _, member in value)
    if not (in_array and isinstance(value, str)):
        return 0
    return len(value) > 2 if value.isdecimal() else kind_of(value) > Kind.DIGITS
