"""A strategy's options: its keyword-only parameters with defaults, and `opener`."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Mapping
from contextlib import suppress
from enum import Enum
from pathlib import PurePath
from types import NoneType, UnionType
from typing import TYPE_CHECKING, Any, Literal, Union, get_args, get_origin

from arena.errors import InputError, did_you_mean
from arena.lists.spelling import as_listed

if TYPE_CHECKING:
    from arena.game.turn import Turn

OPENER = "opener"
_TRUTH = {"true": True, "yes": True, "on": True, "1": True}
_TRUTH |= {"false": False, "no": False, "off": False, "0": False}
_WANTED = {bool: "true or false", int: "a whole number", float: "a number"}


def fault_in_signature(strategy: object) -> str | None:
    """Why `strategy` cannot be called with a turn, or None if it can."""
    if not callable(strategy):
        return f"it is a {type(strategy).__name__}, not a function. Offer the function, uncalled."
    if inspect.isclass(strategy):
        return "it is a class. Offer an instance of it, with a method __call__(self, turn)."
    signature = _signature(strategy)
    try:
        signature.bind(None)
    except TypeError:
        return (
            f"its signature is {signature}, but a strategy takes one argument, the turn. "
            "Options go after a * and need defaults: def mine(turn, *, depth=2)"
        )
    if OPENER in _parameters(strategy):
        return (
            f'it has an option "{OPENER}", a name that arena provides itself. Remove or rename it.'
        )
    return None


def defaults(strategy: Callable[..., Any]) -> dict[str, str]:
    return {name: _spell(each.default) for name, each in _parameters(strategy).items()}


def convert(name: str, strategy: Callable[..., Any], typed: Mapping[str, str]) -> dict[str, Any]:
    """The keyword arguments that the typed options stand for, less those at their default."""
    parameters = _parameters(strategy)
    values = {}
    for key, text in typed.items():
        if key == OPENER:
            continue
        if key not in parameters and key in _signature(strategy).parameters:
            raise InputError(
                f'"{key}" is not an option of {name}, because no * comes before it. '
                f"Write: def strategy(turn, *, {key}=...)"
            )
        if key not in parameters:
            known = [*parameters, OPENER]
            raise InputError(
                f'{name} has no option "{key}".{did_you_mean(key, known)} '
                f"It takes: {', '.join(known)}."
            )
        kind = _type_of(parameters[key], strategy)
        try:
            value = _read(text, kind)
        except (ValueError, LookupError, ArithmeticError):
            raise InputError(
                f'The option {key} of {name} takes {_wanted(kind)}, not "{text}".'
            ) from None
        if not _is_plain(value) or value != parameters[key].default:
            values[key] = value
    return values


def canonical(name: str, strategy: Callable[..., Any], typed: Mapping[str, str]) -> dict[str, str]:
    """The typed options as a row's name shows them."""
    options = {
        key: _spell(value) if _is_plain(value) else typed[key]
        for key, value in convert(name, strategy, typed).items()
    }
    return options | ({OPENER: typed[OPENER]} if OPENER in typed else {})


def scripted_move(turn: Turn, opener: str) -> str | None:
    """The next word of a fixed opening, while the game follows it and it is still of use."""
    words, played = opener.split(","), [guess for guess, _ in turn.history]
    if len(played) >= len(words) or len(turn.candidates) < 2:
        return None
    legal = set(turn.legal)
    words = [as_listed(word.strip(), legal) for word in words]
    follows = played == words[: len(played)]
    return words[len(played)] if follows and words[len(played)] in legal else None


def _signature(strategy: Callable[..., Any]) -> inspect.Signature:
    try:
        return inspect.signature(strategy)
    except ValueError:  # some compiled callables do not tell
        return inspect.signature(lambda turn: None)


def _parameters(strategy: Callable[..., Any]) -> dict[str, inspect.Parameter]:
    return {
        name: each
        for name, each in _signature(strategy).parameters.items()
        if each.kind is each.KEYWORD_ONLY and each.default is not each.empty
    }


def _type_of(parameter: inspect.Parameter, strategy: Callable[..., Any]) -> Any:
    annotation = parameter.annotation
    if isinstance(annotation, str):
        # Only this annotation: the others may name what is imported for type checkers alone.
        function = inspect.unwrap(getattr(strategy, "func", strategy))
        module = inspect.getmodule(function)
        try:
            annotation = eval(annotation, vars(module) if module else {})
        except Exception:
            annotation = parameter.empty
    if annotation not in (parameter.empty, Any):
        return annotation
    if isinstance(parameter.default, tuple | list) and parameter.default:
        return type(parameter.default).__class_getitem__(type(parameter.default[0]))
    return str if parameter.default is None else type(parameter.default)


def _read(text: str, kind: Any) -> Any:
    origin, parts = get_origin(kind) or kind, get_args(kind)
    if origin in (Union, UnionType):
        if NoneType in parts and text.lower() == "none":
            return None
        for part in parts:
            with suppress(ValueError, LookupError):
                return _read(text, part)
        raise ValueError(text)
    if origin is Literal:
        return {_spell(choice): choice for choice in parts}[text]
    if origin in (tuple, list, set, frozenset):
        return origin(_read(item, parts[0] if parts else str) for item in text.split(",") if item)
    if kind is bool:
        return _TRUTH[text.lower()]
    if inspect.isclass(kind) and issubclass(kind, Enum):
        return {_spell(choice): choice for choice in kind}[text.lower()]
    try:
        return kind(text)
    except TypeError:
        raise ValueError(text) from None


def _wanted(kind: Any) -> str:
    origin, parts = get_origin(kind), get_args(kind)
    if origin in (Union, UnionType):
        return " or ".join("none" if part is NoneType else _wanted(part) for part in parts)
    if origin is Literal or (inspect.isclass(kind) and issubclass(kind, Enum)):
        return "one of " + ", ".join(map(_spell, parts or kind))
    return _WANTED.get(kind) or f"a value of type {kind if parts else kind.__name__}"


def _is_plain(value: object) -> bool:
    """Whether `_spell` gives text that reads back as this value."""
    if isinstance(value, tuple | list):
        return all(map(_is_plain, value))
    return isinstance(value, Enum | PurePath) or type(value) in (NoneType, bool, int, float, str)


def _spell(value: object) -> str:
    if isinstance(value, Enum):
        return value.name.lower()
    if isinstance(value, tuple | list):
        return ",".join(map(_spell, value))
    if isinstance(value, PurePath):
        return value.as_posix()
    if isinstance(value, float):
        return str(value).removesuffix(".0")
    return str(value).lower() if value is None or isinstance(value, bool) else str(value)
