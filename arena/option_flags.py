"""Options as command-line flags: the form in which results store them and messages print them."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, cast

from arena.options import RuleOptions, declared_options
from arena.wording import flag

Flags = tuple[tuple[str, ...], ...]
"""Flags, each with its value if it takes one: `(("--sample", "50"), ("--hard",))`."""


def as_flags(values: Mapping[str, Any], options: type = RuleOptions) -> Flags:
    """The flags that would give options these values on a command line.

    A value is left out if it is None or the default, or if the TypedDict `options` lacks its key.

    Each flag is a tuple, as in `(("--sample", "50"), ("--hard",))`. Results store rules in this
    form, and messages make commands from it.
    """
    declarations = declared_options(options)
    flags: list[tuple[str, ...]] = []
    for keyword, value in values.items():
        declaration = declarations.get(keyword)
        if declaration is None or value in (None, declaration.default):
            continue

        if declaration.kind is bool:
            flags.append((flag(keyword),))
        elif declaration.is_paths:
            flags += [(flag(keyword), str(path)) for path in value]
        else:
            flags.append((flag(keyword), as_flag_value(value)))
    return tuple(flags)


def from_flags(flags: Iterable[Sequence[str]]) -> RuleOptions:
    """The rule options that these flags stand for, with defaults for the rest.

    This is the reverse of `as_flags`. A flag with a missing or bad value raises `ValueError`.
    """
    texts_by_flag = {name: texts for name, *texts in flags}
    values = {}
    for keyword, declaration in declared_options(RuleOptions).items():
        texts = texts_by_flag.get(flag(keyword))
        if texts is None:
            values[keyword] = declaration.default
        elif declaration.kind is bool:
            values[keyword] = True
        else:
            [value] = map(declaration.kind, texts)  # raises unless there is exactly one
            values[keyword] = value
    return cast(RuleOptions, values)


def as_flag_value(value: object) -> str:
    """A value as a user would type it after its flag, so 60.0 is "60"."""
    if isinstance(value, float):
        return str(value).removesuffix(".0")
    return str(value)
