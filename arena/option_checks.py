"""Checking the keywords that a public function was given against their declarations."""

import math
import operator
import os
from collections.abc import Iterable, Mapping
from numbers import Integral, Real
from typing import Any, TypeVar, cast

from arena.errors import InputError
from arena.files import portable_names
from arena.options import Option, declared_options
from arena.wording import option

Options = TypeVar("Options", bound=Mapping[str, Any])


def checked_options(options: type[Options], given: Mapping[str, Any]) -> Options:
    """A value for every option that the TypedDict `options` lists: the given one, or the default.

    A bad value raises `InputError`. An unknown keyword raises `TypeError`, as in any Python call.
    """
    declarations = declared_options(options)
    for keyword in given:
        if keyword not in declarations:
            raise TypeError(f"got an unexpected keyword argument {keyword!r}")

    values = {}
    for keyword, declaration in declarations.items():
        value = given.get(keyword, declaration.default)
        values[keyword] = _checked_value(keyword, value, declaration)
    return cast(Options, values)


def whole_number(keyword: str, value: Any) -> int:
    """The value of the option `keyword` as a plain int, or an `InputError` if it is no integer.

    One of numpy's integers is converted, since a result file could not store it.
    """
    try:
        return int(operator.index(value))
    except TypeError:
        raise InputError(f"{option(keyword)} must be a whole number, not {value!r}.") from None


def _checked_value(keyword: str, value: Any, declaration: Option) -> Any:
    """The value to use for one option, or an `InputError` if its declaration rules that out.

    A declaration's `kind` is the option's type, and its `choices` are the words that it accepts. A
    numeric option may have some too, as `jobs` has "auto".
    """
    if value is None and declaration.default is None:  # the option was left unset
        return None
    if declaration.is_paths:
        return _checked_paths(keyword, value)
    if declaration.kind is bool:
        return bool(value)
    if isinstance(value, str) and value in declaration.choices:
        return value
    if declaration.kind is not str:
        return _checked_number(keyword, value, declaration)
    if declaration.choices:
        raise _bad_value_error(keyword, value, _quoted_choices(declaration))
    return value  # a file, a list or a date, which the code that reads it will check


def _checked_paths(keyword: str, value: Any) -> tuple[str, ...]:
    """The value of an option that takes a path or several, as names that a result may show."""
    is_several = isinstance(value, Iterable) and not isinstance(value, str | bytes)
    names = []
    for path in value if is_several else [value]:
        name = os.fspath(path) if isinstance(path, os.PathLike) else path
        if not isinstance(name, str) or not name or "\0" in name:
            raise _bad_value_error(keyword, path, ["a path", "several"])
        names.append(name)
    return portable_names(names)


def _checked_number(keyword: str, value: Any, declaration: Option) -> Any:
    """The value of a numeric option, or an `InputError` if it is no number or out of bounds."""
    number = value
    # If the option takes words too, the message below is the better one, as it lists them.
    if declaration.kind is int and not declaration.choices:
        number = whole_number(keyword, value)  # raises unless it is an integer

    least = declaration.minimum
    most = declaration.maximum
    if least is None:  # an option with no minimum has no maximum either
        return number

    bounds = f"from {least} to {most:,}" if most else f"{least} or more"
    number_type = Integral if declaration.kind is int else Real
    is_number = isinstance(number, number_type)
    if not is_number:
        allowed = [f"a number ({bounds})", *_quoted_choices(declaration)]
        raise _bad_value_error(keyword, value, allowed)
    if not least <= number <= (most or math.inf):
        raise _bad_value_error(keyword, value, [bounds])
    return number


def _quoted_choices(declaration: Option) -> list[str]:
    """The words that an option accepts, each in quotes, for an error's message."""
    return [f'"{choice}"' for choice in declaration.choices]


def _bad_value_error(keyword: str, value: object, allowed: list[str]) -> InputError:
    """The error for an option's bad value. `allowed` describes each thing that it could be."""
    return InputError(f"{option(keyword)} must be {' or '.join(allowed)}, not {value!r}.")
