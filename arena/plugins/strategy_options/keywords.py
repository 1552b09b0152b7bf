"""Options that are given as Python values: to `arena.strategy`, or in a `functools.partial`."""

import json
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from numbers import Number
from typing import Any

from arena.errors import InputError
from arena.keys import suggests_a_key, without_keys
from arena.plugins.strategy_options.conversion import option_as_text, survives_as_text
from arena.plugins.strategy_options.signature import (
    hide_environment_value,
    signature_of,
    unknown_option_error,
)
from arena.plugins.traits import name_of_callable, unwrap_partial
from arena.wording import shortened

_LONGEST_VALUE = 60  # in a row's name


def bind_options(strategy: Callable[..., Any], options: Mapping[str, object]) -> Callable[..., Any]:
    """Give a callable these options, with their values as they are. An unknown one is an error."""
    if not options:
        return strategy
    for key in options:
        try:
            signature_of(strategy).bind_partial(None, **{key: None})  # the first is the turn
        except TypeError:
            raise unknown_option_error(name_of_callable(strategy), strategy, key) from None
    return partial(strategy, **options)


def options_as_typed(options: Mapping[str, object]) -> dict[str, str]:
    """Write options as a command line would give them, for a strategy that is named by a spec."""
    return {key: _as_typed(key, value) for key, value in options.items()}


def options_bound_in(strategy: object) -> dict[str, str]:
    """Return the options that a `functools.partial` gives its function, as text for a row's name.

    As on a command line, one at its default is left out. So is a value that has no short text, such
    as an array, and one that may be an API key. A partial that was given a name has none.
    """
    if not isinstance(strategy, partial):
        return {}
    if name_of_callable(strategy) != name_of_callable(unwrap_partial(strategy.func)):
        return {}

    signature = signature_of(strategy.func)
    values = dict(strategy.keywords)
    values.update(zip(signature.parameters, strategy.args, strict=False))

    texts = options_bound_in(strategy.func)
    for key, value in values.items():
        text = _short_text(value)
        parameter = signature.parameters.get(key)
        is_default = parameter is not None and text == _short_text(parameter.default)
        may_be_a_key = isinstance(value, str) and suggests_a_key(key)
        if text is not None and not is_default and not may_be_a_key:
            texts[key] = text
    return texts


def _as_typed(key: str, value: object) -> str:
    """Write one option's value as a command line would give it, or raise if no text can hold it."""
    if isinstance(value, set | frozenset):
        value = sorted(value, key=str)
    if _has_plain_text(value):
        return option_as_text(value)
    if isinstance(value, Mapping):
        with suppress(TypeError, ValueError):
            return json.dumps(dict(value))
    raise InputError(
        f"The option {key} is of type {type(value).__name__}, which a strategy that is given by "
        "its name or file cannot be sent. Import its function, and pass that."
    )


def _short_text(value: object) -> str | None:
    """An option's value for a row's name, with any API key hidden. None if it has no such text."""
    if callable(value) and hasattr(value, "__name__"):  # a function, such as np.log2
        return name_of_callable(value)
    if not _has_plain_text(value):
        return None
    text = without_keys(option_as_text(hide_environment_value(value)))
    return shortened(text, _LONGEST_VALUE)


def _has_plain_text(value: object) -> bool:
    """Whether a value is written as a command line gives it. numpy's numbers and texts are too."""
    if isinstance(value, tuple | list):
        return all(map(_has_plain_text, value))
    return survives_as_text(value) or isinstance(value, Number | str)
