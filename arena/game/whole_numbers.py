"""Checking an option that takes a whole number."""

import operator

from arena.errors import InputError
from arena.messages import option


def checked_int(keyword: str, value: int, least: int | None = None, most: int | None = None) -> int:
    """An option's value as a plain int within its bounds, which a result file can store."""
    try:
        number = int(operator.index(value))
    except TypeError:
        raise InputError(f"{option(keyword)} must be a whole number, not {value!r}.") from None
    if (least is not None and number < least) or (most is not None and number > most):
        bounds = f"{least} or more" if most is None else f"from {least} to {most:,}"
        raise InputError(f"{option(keyword)} must be {bounds}, not {number}.")
    return number
