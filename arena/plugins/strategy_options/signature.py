"""Reading a strategy's signature. Its options are its keyword-only parameters with defaults."""

import inspect
import os
import sys
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, ForwardRef, NamedTuple

from arena.errors import InputError
from arena.keys import without_keys
from arena.plugins.strategy_options.conversion import (
    describe_type,
    option_as_json,
    option_as_text,
    parse_option,
    survives_as_text,
)
from arena.plugins.strategy_options.opener import OPENER
from arena.plugins.traits import is_generator_strategy, traits_of
from arena.wording import did_you_mean

OptionValues = dict[str, Any]
"""Options by name, with values that JSON can hold."""

_SHORTEST_KEY = 16
"""A default with fewer characters is never taken for an API key."""


class NormalisedOptions(NamedTuple):
    """The options that differ from a strategy's defaults, in the two forms that a row keeps."""

    texts: dict[str, str]
    """For the row's name, such as `{"depth": "2"}`, whether "2" or "02" was typed."""
    values: OptionValues
    """For the row's JSON, such as `{"depth": 2}`."""


def why_not_a_strategy(candidate: object) -> str | None:
    """Return why something that a plugin offers cannot be called with a turn, or None if it can."""
    if not callable(candidate):
        return f"it is a {type(candidate).__name__}, not a function. Offer the function, uncalled."
    if inspect.isclass(candidate):
        return "it is a class. Offer an instance of it, with a method __call__(self, turn)."

    signature = signature_of(candidate)
    try:
        signature.bind(None)  # None stands for the turn
    except TypeError:
        return (
            f"its signature is {signature}, but a strategy takes one argument, the turn. "
            "Options go after a * and need defaults: def mine(turn, *, depth=2)"
        )

    if traits_of(candidate).batch and is_generator_strategy(candidate):
        return "it has batch=True, but it yields. Return a list with a guess for each turn."

    if isinstance(candidate, partial) and OPENER in candidate.keywords:
        return f"a partial cannot give it an opener. Write: arena.strategy(mine, {OPENER}=...)"
    if OPENER in _option_parameters(candidate):
        return (
            f'it has an option "{OPENER}", a name that arena provides itself. Remove or rename it.'
        )
    return None


def default_texts(strategy: Callable[..., Any]) -> dict[str, str]:
    """Return the default of each of a strategy's options as text, with API keys hidden."""
    return {
        name: without_keys(option_as_text(parameter.default))
        for name, parameter in _option_parameters(strategy).items()
    }


def default_values(strategy: Callable[..., Any]) -> OptionValues:
    """Return the default of each of a strategy's options as JSON, for a result to store.

    API keys are hidden, and so is any long default that equals an environment variable's value.
    """
    return {
        name: option_as_json(hide_environment_value(parameter.default))
        for name, parameter in _option_parameters(strategy).items()
    }


def keyword_arguments(
    strategy_name: str, strategy: Callable[..., Any], options: Mapping[str, Any]
) -> dict[str, Any]:
    """Convert the options that the user gave to the keyword arguments for calling a strategy.

    Options that equal their defaults are left out, and so is `opener`, which arena applies itself.
    An unknown option, or a value of the wrong type, raises `InputError`. `strategy_name` is for
    that message.
    """
    parameters = _option_parameters(strategy)
    arguments = {}
    for key, raw in options.items():
        if key == OPENER:
            continue
        if key not in parameters:
            raise unknown_option_error(strategy_name, strategy, key)

        option_type = _type_of_option(parameters[key], strategy)
        try:
            value = parse_option(raw, option_type)
        except (ValueError, LookupError, ArithmeticError):
            raise InputError(
                f"The option {key} of {strategy_name} takes {describe_type(option_type)}, "
                f'not "{option_as_text(raw)}".'
            ) from None

        # Only the types that arena can write as text, such as numbers, enums and paths, are
        # compared with the default. A value of any other type is always passed.
        if not survives_as_text(value) or value != parameters[key].default:
            arguments[key] = value
    return arguments


def normalise_options(
    strategy_name: str, strategy: Callable[..., Any], options: Mapping[str, str]
) -> NormalisedOptions:
    """Check the options that the user gave a strategy, and give each value one spelling.

    So "depth=02" and "depth=2" make the same entrant, and an option at its default is dropped. A
    value of a type that arena cannot write as text keeps the user's spelling. The result has the
    options as text, for a row's name, and as JSON values. `strategy_name` is for error messages.
    """
    values = {}
    for key, value in keyword_arguments(strategy_name, strategy, options).items():
        values[key] = value if survives_as_text(value) else options[key]
    # `keyword_arguments` leaves out the opener, since arena plays it and the strategy never gets
    # it. It is still one of the entrant's options, so it is put back as it was typed.
    if OPENER in options:
        values[OPENER] = options[OPENER]

    return NormalisedOptions(
        texts={key: option_as_text(value) for key, value in values.items()},
        values={key: option_as_json(value) for key, value in values.items()},
    )


def unknown_option_error(strategy_name: str, strategy: Callable[..., Any], key: str) -> InputError:
    """Make the error for an option that the user gave, named `key`, which the strategy lacks.

    If the strategy has an ordinary parameter of that name, the message says how to make it an
    option.
    """
    if key in signature_of(strategy).parameters:
        return InputError(
            f'"{key}" is not an option of {strategy_name}, because no * comes before it. '
            f"Write: def strategy(turn, *, {key}=...)"
        )
    known = [*_option_parameters(strategy), OPENER]
    return InputError(
        f'{strategy_name} has no option "{key}".{did_you_mean(key, known)} '
        f"It takes: {', '.join(known)}."
    )


def hide_environment_value(default: object) -> object:
    """Return an option's default, or "$NAME" if it is the long value of an environment variable.

    A default such as `os.environ["TOKEN"]` may be an API key, which no result must store. A short
    text is not taken for one.
    """
    if isinstance(default, str) and len(default) >= _SHORTEST_KEY:
        for variable, value in os.environ.items():
            if value == default:
                return f"${variable}"
    return default


def signature_of(strategy: Callable[..., Any]) -> inspect.Signature:
    """Return a strategy's signature. One that cannot be inspected is assumed to take a turn."""
    try:
        # From 3.14, annotations are evaluated here, and may use names that only type checkers see.
        if sys.version_info >= (3, 14):
            from annotationlib import Format

            return inspect.signature(strategy, annotation_format=Format.FORWARDREF)
        return inspect.signature(strategy)
    except ValueError:  # some compiled callables do not tell
        return inspect.signature(lambda turn: None)


def _option_parameters(strategy: Callable[..., Any]) -> dict[str, inspect.Parameter]:
    """Return the parameters that are a strategy's options: keyword-only, and with a default."""
    return {
        name: parameter
        for name, parameter in signature_of(strategy).parameters.items()
        if parameter.kind is parameter.KEYWORD_ONLY and parameter.default is not parameter.empty
    }


def _type_of_option(parameter: inspect.Parameter, strategy: Callable[..., Any]) -> Any:
    """Return an option's type: its annotation if that is of any use, or else its default's type.

    What the user types for the option is converted to this. An annotation is of no use if it is
    `Any` or cannot be evaluated. A default of None tells no type, so the option stays text.
    """
    annotation = parameter.annotation
    if isinstance(annotation, str):
        annotation = _evaluate_annotation(annotation, strategy)
    if annotation not in (parameter.empty, Any) and not isinstance(annotation, ForwardRef):
        return annotation

    default = parameter.default
    if default is None:
        return str
    if isinstance(default, tuple | list) and default:
        item_type = type(default[0])
        return type(default).__class_getitem__(item_type)  # `tuple[int]`, for `(1, 2)`
    return type(default)


def _evaluate_annotation(annotation: str, strategy: Callable[..., Any]) -> Any:
    """Evaluate one quoted annotation in a strategy's module. On failure, give `Parameter.empty`.

    `typing.get_type_hints` would evaluate the strategy's other annotations too, and those may name
    what is imported for type checkers alone.
    """
    function = inspect.unwrap(getattr(strategy, "func", strategy))  # a partial has a `func`
    module = inspect.getmodule(function)
    try:
        return eval(annotation, vars(module) if module else {})
    except Exception:
        return inspect.Parameter.empty
