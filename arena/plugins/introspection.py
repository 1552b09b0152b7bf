"""What can be learnt from a strategy's callable without calling it."""

import inspect
from typing import Any


def innermost(strategy: Any) -> Any:
    """The function inside a `functools.partial`, unless the partial has a docstring of its own."""
    while hasattr(strategy, "func") and "__doc__" not in getattr(strategy, "__dict__", {}):
        strategy = strategy.func
    return strategy


def name_of(strategy: object) -> str:
    inner = innermost(strategy)
    name = getattr(strategy, "__name__", None) or getattr(inner, "__name__", type(inner).__name__)
    return str(name).strip("<>")


def yields(strategy: Any) -> bool:
    """Whether it is a generator function, perhaps inside a partial, a decorator or an object."""
    while hasattr(strategy, "func") and not inspect.isgeneratorfunction(strategy):
        strategy = strategy.func
    layers = (strategy, inspect.unwrap(strategy), inspect.unwrap(type(strategy).__call__))
    return any(map(inspect.isgeneratorfunction, layers))


def summary(strategy: object) -> str:
    """The first line of a callable's docstring."""
    return (inspect.getdoc(innermost(strategy)) or "").partition("\n")[0].strip()
