"""An option's value: read from text, spelt as text, and stored as JSON."""

import inspect
import json
import math
import os
import re
from contextlib import suppress
from enum import Enum
from pathlib import PurePath
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin

from arena.keys import without_keys

_TRUTH = {"true": True, "yes": True, "on": True, "1": True}
_TRUTH |= {"false": False, "no": False, "off": False, "0": False}
_WANTED = {bool: "true or false", int: "a whole number", float: "a number"}
_WANTED |= {dict: 'a table, or JSON such as {"seed": 1}'}
_SHORTEST_SECRET = 16  # characters


def read_value(given: object, kind: Any) -> Any:
    """The value of this type that a text, or a value from an entrant file, stands for."""
    origin, parts = get_origin(kind) or kind, get_args(kind)
    text = spell(given)
    if origin in (Union, UnionType):
        if NoneType in parts and text.lower() == "none":
            return None
        for part in parts:
            with suppress(ValueError, LookupError):
                return read_value(given, part)
        raise ValueError(text)
    if origin in (tuple, list, set, frozenset):
        items = given if isinstance(given, list) else filter(None, text.split(","))
        return origin(read_value(item, parts[0] if parts else str) for item in items)
    if origin is dict and isinstance(given, str):
        given = json.loads(given)
    if origin is dict or isinstance(given, list | dict):
        if inspect.isclass(origin) and isinstance(given, origin):
            return given
        raise ValueError(text)
    if origin is Literal:
        return {spell(choice): choice for choice in parts}[text]
    if kind is bool:
        return _TRUTH[text.lower()]
    if inspect.isclass(kind) and issubclass(kind, Enum):
        return {spell(choice): choice for choice in kind}[text.lower()]
    try:
        return kind(text)
    except TypeError:
        raise ValueError(text) from None


def describe_type(kind: Any) -> str:
    """What an option of this type takes, in words."""
    origin, parts = get_origin(kind), get_args(kind)
    if origin in (Union, UnionType):
        return " or ".join("none" if part is NoneType else describe_type(part) for part in parts)
    if origin is Literal or (inspect.isclass(kind) and issubclass(kind, Enum)):
        return "one of " + ", ".join(map(spell, parts or kind))
    return _WANTED.get(origin or kind) or f"a value of type {kind if parts else kind.__name__}"


def is_plain(value: object) -> bool:
    """Whether `spell` gives text that reads back as this value."""
    if isinstance(value, tuple | list):
        return all(map(is_plain, value))
    return isinstance(value, Enum | PurePath) or type(value) in (NoneType, bool, int, float, str)


def spell(value: object) -> str:
    """The value as a command line gives it."""
    if isinstance(value, Enum):
        return value.name.lower()
    if isinstance(value, tuple | list):
        return ",".join(map(spell, value))
    if isinstance(value, PurePath):
        return value.as_posix()
    if isinstance(value, float):
        return str(value).removesuffix(".0")
    return str(value).lower() if value is None or isinstance(value, bool) else str(value)


def as_json(value: object) -> Any:
    """The value as a number, a truth value, None or a list where it can be, and else as text."""
    if isinstance(value, tuple | list):
        return list(map(as_json, value))
    if isinstance(value, set | frozenset):
        return sorted(map(as_json, value), key=str)
    if type(value) in (NoneType, bool, int):
        return value
    if isinstance(value, float) and math.isfinite(value):
        return float(value)
    # An address differs from run to run.
    return re.sub(" at 0x[0-9A-Fa-f]+", "", without_keys(spell(value)))


def without_secrets(value: object) -> object:
    """A default that was taken from the environment, as a key often is, by its variable's name."""
    if isinstance(value, str) and len(value) >= _SHORTEST_SECRET:
        return next((f"${name}" for name, text in os.environ.items() if text == value), value)
    return value
