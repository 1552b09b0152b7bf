"""A strategy's options: its keyword-only parameters with defaults, and `opener`."""

from __future__ import annotations

import inspect
import sys
from collections.abc import Callable, Mapping, Sequence
from typing import Any, ForwardRef

from arena.errors import InputError
from arena.game.rules import Rules, allowed_words
from arena.keys import without_keys
from arena.lists.spelling import spell_as_listed
from arena.plugins.option_values import (
    as_json,
    describe_type,
    is_plain,
    read_value,
    spell,
    without_secrets,
)
from arena.wording import did_you_mean

OPENER = "opener"

OptionValues = dict[str, Any]
"""Options by name, with values that JSON can hold."""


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


def default_texts(strategy: Callable[..., Any]) -> dict[str, str]:
    return {name: without_keys(spell(it.default)) for name, it in _parameters(strategy).items()}


def default_values(strategy: Callable[..., Any]) -> OptionValues:
    parameters = _parameters(strategy).items()
    return {name: as_json(without_secrets(each.default)) for name, each in parameters}


def convert(name: str, strategy: Callable[..., Any], typed: Mapping[str, Any]) -> dict[str, Any]:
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
            value = read_value(text, kind)
        except (ValueError, LookupError, ArithmeticError):
            raise InputError(
                f'The option {key} of {name} takes {describe_type(kind)}, not "{spell(text)}".'
            ) from None
        if not is_plain(value) or value != parameters[key].default:
            values[key] = value
    return values


def read(
    name: str, strategy: Callable[..., Any], typed: Mapping[str, str]
) -> tuple[dict[str, str], OptionValues]:
    """The typed options as a row's name shows them, and as a row's `options` do."""
    given = {
        key: value if is_plain(value) else typed[key]
        for key, value in convert(name, strategy, typed).items()
    }
    given |= {OPENER: typed[OPENER]} if OPENER in typed else {}
    texts = {key: spell(value) for key, value in given.items()}
    return texts, {key: as_json(value) for key, value in given.items()}


def checked_openers(openers: Sequence[str], rules: Rules) -> list[str]:
    """These words as the list spells them. They must all be allowed."""
    words = [spell_as_listed(word.strip(), allowed_words(rules)) for word in openers]
    for word in words:
        if word not in allowed_words(rules):
            raise InputError(
                f'The opener "{word}" is not an allowed guess. Pick one from the list.'
            )
    return words


def _signature(strategy: Callable[..., Any]) -> inspect.Signature:
    try:
        if sys.version_info >= (3, 14):  # which would evaluate names that only type checkers see
            from annotationlib import Format

            return inspect.signature(strategy, annotation_format=Format.FORWARDREF)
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
    if annotation not in (parameter.empty, Any) and not isinstance(annotation, ForwardRef):
        return annotation
    if isinstance(parameter.default, tuple | list) and parameter.default:
        return type(parameter.default).__class_getitem__(type(parameter.default[0]))
    return str if parameter.default is None else type(parameter.default)
