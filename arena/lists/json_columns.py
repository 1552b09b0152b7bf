"""The strings of a JSON document, in columns by the key that they are found under."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from arena.lists.cells import Kind, is_usual_heading, kind_of

KEYS = "keys"
_TOP = "1"
_PLACES_OF_A_LIST = (_TOP, "words", "data")
_AROUND_JSON = re.compile(r"^[ \t]*(//|#|```).*", re.MULTILINE)


@dataclass
class JsonColumns:
    """What a document holds that could be the words."""

    columns: defaultdict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    outer_keys: list[str] = field(default_factory=list)
    """The keys of an object of arrays or records. They are the words, or else only labels."""

    def add(self, value: object, name: str, is_entry: bool = False) -> None:
        """Add each string that is part of a collection. A lone one is a title or a setting."""
        if isinstance(value, str) and is_entry:
            self.columns[name].append(value.strip())
        elif isinstance(value, list):
            for item in value:
                if isinstance(item, list):
                    for place, cell in enumerate(item, 1):
                        self.add(cell, str(place), is_entry=True)
                else:
                    self.add(item, name, is_entry=True)
        elif isinstance(value, dict):
            self._add_object(value, name, is_entry)

    def _add_object(self, members: dict[str, object], name: str, is_entry: bool) -> None:
        may_be_the_list = not is_entry and name in _PLACES_OF_A_LIST
        if may_be_the_list and not any(isinstance(each, list | dict) for each in members.values()):
            self.add(list(members), KEYS)  # word: count, or date: word
            self.add(list(members.values()), "values")
            return
        if may_be_the_list and _has_a_key_for_each_entry(members):
            self.outer_keys += map(str.strip, members)
            is_entry = True
        for key, member in members.items():
            self.add(member, key, is_entry)


def json_columns(text: str) -> JsonColumns | None:
    """The columns of JSON or JSON Lines, or None if the text is neither."""
    text = _AROUND_JSON.sub("", text)
    if not text.lstrip().startswith(("[", "{")):
        return None
    for documents in ([text], filter(str.strip, text.splitlines())):
        found = JsonColumns()
        try:
            # Numbers keep their spelling: digits can be letters.
            values = [json.loads(each, parse_int=str, parse_float=str) for each in documents]
            found.add(values[0] if len(values) == 1 else values, _TOP)
        except (ValueError, RecursionError):
            continue
        return found
    return None


def _has_a_key_for_each_entry(members: dict[str, object]) -> bool:
    """Whether an object is one collection, as {"crane": [...]} is and {"answers": [...]} is not.

    Its members are then of one shape, and there are more of them than any one lists words.
    """
    values = [value for value in members.values() if value is not None]
    records = [set(value) for value in values if isinstance(value, dict) and value]
    return (
        len(members) > 1
        and 2 * sum(map(is_usual_heading, members)) < len(members)
        and len(set(map(type, values))) == 1
        and (not records or 2 * sum(bool(each & records[0]) for each in records) > len(records))
        and all(sum(map(_may_be_word, _listed(value))) < len(members) for value in values)
    )


def _listed(value: object, in_array: bool = False) -> Iterator[str]:
    if isinstance(value, str) and in_array:
        yield value
    elif isinstance(value, list | dict):
        for item in value if isinstance(value, list) else value.values():
            yield from _listed(item, in_array or isinstance(value, list))


def _may_be_word(cell: str) -> bool:
    kind = kind_of(cell)
    return kind > Kind.DIGITS or (kind is Kind.DIGITS and len(cell) > 2)
