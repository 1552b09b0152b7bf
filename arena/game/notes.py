"""What a strategy notes about its moves, with `Turn.note`."""

import math
from collections.abc import Iterable, Mapping
from numbers import Integral, Real
from typing import Any

from arena.keys import quotable
from arena.wording import shortened

Notes = dict[str, Any]
"""Values by name, all of which JSON can hold."""

_LONGEST_TEXT = 100_000
_LONGEST_NAME = 100
_DEEPEST, _MOST_NAMES = 8, 1000
_LARGEST = 1e100  # so that no sum overflows


def add_notes(notes: Notes, values: Mapping[str, object]) -> None:
    """A number is added to an earlier one of its name. Any other value replaces it."""
    for key, given in values.items():
        name, value = shortened(key, _LONGEST_NAME), _as_json(given, _DEEPEST)
        adds = _is_number(value) and _is_number(notes.get(name))
        if name in notes or len(notes) < _MOST_NAMES:
            notes[name] = notes[name] + value if adds else value


def checked_notes(*several: Notes, numbers_only: bool = False) -> Notes:
    """Notes that come from another process, together and within the bounds of `Turn.note`."""
    notes: Notes = {}
    for values in several:
        add_notes(notes, values)
    return sum_notes([notes]) if numbers_only else notes


def sum_notes(several: Iterable[Notes]) -> dict[str, float]:
    """The total of each number. It does not depend on their order."""
    numbers: dict[str, list[float]] = {}
    for notes in several:
        for name, value in notes.items():
            if _is_number(value):
                numbers.setdefault(name, []).append(value)
    return {
        name: sum(each) if {*map(type, each)} == {int} else math.fsum(each)
        for name, each in sorted(numbers.items())[:_MOST_NAMES]
    }


def _is_number(value: object) -> bool:
    return type(value) in (int, float)


def _as_json(value: Any, depth: int) -> Any:
    if value is None or isinstance(value, bool):
        return value
    if isinstance(value, Real):
        number = int(value) if isinstance(value, Integral) else float(value)
        return number if abs(number) < _LARGEST else str(number)
    if depth and isinstance(value, Mapping):
        return {str(key): _as_json(each, depth - 1) for key, each in value.items()}
    if depth and isinstance(value, list | tuple):
        return [_as_json(each, depth - 1) for each in value]
    return quotable(str(value), _LONGEST_TEXT)
