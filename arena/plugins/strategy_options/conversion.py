"""Converting one option's value: from what the user wrote, back to text, and to JSON."""

import inspect
import json
import math
import re
from contextlib import suppress
from enum import Enum
from pathlib import PurePath
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin

from arena.keys import without_keys

_BOOLEANS = {
    "true": True, "yes": True, "on": True, "1": True,
    "false": False, "no": False, "off": False, "0": False,
}  # fmt: skip
_TYPE_DESCRIPTIONS = {
    bool: "true or false",
    int: "a whole number",
    float: "a number",
    dict: 'a table, or JSON such as {"seed": 1}',
}
# Matches the address in a default repr, such as "<Letters object at 0x7f3a2c>".
_MEMORY_ADDRESS = re.compile(" at 0x[0-9A-Fa-f]+")


def parse_option(raw: object, option_type: Any) -> Any:
    """Convert a command line's text, or a value from an entrant file, to the option's type.

    For example, "3,4" as a `tuple[int, ...]` gives `(3, 4)`. What does not fit the type raises
    `ValueError`, `LookupError` or `ArithmeticError`.
    """
    outer_type = get_origin(option_type) or option_type  # `list`, for `list[int]`
    type_arguments = get_args(option_type)
    text = option_as_text(raw)

    if outer_type in (Union, UnionType):
        return _parse_union(raw, type_arguments)

    if outer_type in (tuple, list, set, frozenset):
        item_type = type_arguments[0] if type_arguments else str
        items = raw if isinstance(raw, list) else [item for item in text.split(",") if item]
        return outer_type(parse_option(item, item_type) for item in items)

    if outer_type is dict and isinstance(raw, str):
        raw = json.loads(raw)
    # A table or an array is never converted: it must already have the option's type.
    if outer_type is dict or isinstance(raw, list | dict):
        if inspect.isclass(outer_type) and isinstance(raw, outer_type):
            return raw
        raise ValueError(text)

    if outer_type is Literal:
        choices = {option_as_text(choice): choice for choice in type_arguments}
        return choices[text]
    return _parse_single_value(text, option_type)


def _parse_union(raw: object, member_types: tuple[Any, ...]) -> Any:
    """Convert an option to the first type of a union that it fits. "none" is None, if allowed."""
    text = option_as_text(raw)
    if NoneType in member_types and text.lower() == "none":
        return None
    for member_type in member_types:
        with suppress(ValueError, LookupError):
            return parse_option(raw, member_type)
    raise ValueError(text)


def _parse_single_value(text: str, option_type: Any) -> Any:
    """Convert an option's text to a bool, an enum's member, or any type that is made from text.

    A text that names no bool or member raises `KeyError`, which callers take as a bad value.
    """
    if option_type is bool:
        return _BOOLEANS[text.lower()]
    if _is_enum(option_type):
        members = {option_as_text(member): member for member in option_type}
        return members[text.lower()]
    try:
        return option_type(text)
    except TypeError:  # the type cannot be made from a text, which also counts as a bad value
        raise ValueError(text) from None


def describe_type(option_type: Any) -> str:
    """Say for an error message what an option of this type takes: "a whole number or none"."""
    origin = get_origin(option_type)  # `list` for `list[int]`, and None for `int`
    type_arguments = get_args(option_type)

    if origin in (Union, UnionType):
        descriptions = [
            "none" if member is NoneType else describe_type(member) for member in type_arguments
        ]
        return " or ".join(descriptions)
    if origin is Literal or _is_enum(option_type):
        choices = type_arguments or option_type  # an enum is iterated for its members
        return "one of " + ", ".join(option_as_text(choice) for choice in choices)
    if description := _TYPE_DESCRIPTIONS.get(origin or option_type):
        return description

    type_name = option_type if type_arguments else option_type.__name__
    return f"a value of type {type_name}"


def _is_enum(option_type: Any) -> bool:
    return inspect.isclass(option_type) and issubclass(option_type, Enum)


def option_as_text(value: object) -> str:
    """Write an option's value as a command line gives it: `(2.0, None)` as "2,none"."""
    if isinstance(value, Enum):
        return value.name.lower()
    if isinstance(value, tuple | list):
        return ",".join(map(option_as_text, value))
    if isinstance(value, PurePath):
        return value.as_posix()
    if isinstance(value, float):
        return str(value).removesuffix(".0")
    if value is None or isinstance(value, bool):
        return str(value).lower()
    return str(value)


def survives_as_text(value: object) -> bool:
    """Whether `option_as_text` writes an option's value in a way that parses back to the same.

    Only such a value can be given one standard spelling. Any other keeps the text that the user
    typed.
    """
    if isinstance(value, tuple | list):
        return all(map(survives_as_text, value))
    return isinstance(value, Enum | PurePath) or type(value) in (NoneType, bool, int, float, str)


def option_as_json(value: object) -> Any:
    """Convert an option's value for a result to store.

    What JSON cannot hold becomes text, and API keys are hidden in any text.
    """
    if isinstance(value, tuple | list):
        return list(map(option_as_json, value))
    if isinstance(value, set | frozenset):
        return sorted(map(option_as_json, value), key=str)
    if type(value) in (NoneType, bool, int):
        return value
    if isinstance(value, float) and math.isfinite(value):
        return float(value)

    text = without_keys(option_as_text(value))
    return _MEMORY_ADDRESS.sub("", text)  # an address differs from run to run
