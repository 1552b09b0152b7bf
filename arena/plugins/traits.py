"""What a strategy declares about itself, and what its callable shows without being called."""

import inspect
from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple, TypeVar

Declaring = TypeVar("Declaring")
Value = TypeVar("Value")

_ATTRIBUTE = "_arena_traits"


class Traits(NamedTuple):
    """What `traits` takes. docs/strategies.md describes them."""

    needs_options: bool = False
    costs_money: bool = False
    waits: bool = False
    told_rules: bool = True
    slow: bool = False
    patience: tuple[str, ...] = ()
    """The options that say how long it waits, and so cannot change a game that it finished."""
    warm_up: str = ""
    """A script beside it, to run once for all workers. Only a built-in is trusted with that."""

    def without_patience(self, options: Mapping[str, Value]) -> dict[str, Value]:
        return {key: value for key, value in options.items() if key not in self.patience}


def traits(
    *,
    needs_options: bool = False,
    costs_money: bool = False,
    waits: bool = False,
    told_rules: bool = True,
    slow: bool = False,
    patience: str | Iterable[str] = (),
    warm_up: str = "",
) -> Callable[[Declaring], Declaring]:
    """A decorator with which a strategy declares what arena cannot see."""
    declared = Traits(
        needs_options=bool(needs_options),
        costs_money=bool(costs_money),
        waits=bool(waits),
        told_rules=bool(told_rules),
        slow=bool(slow),
        patience=(patience,) if isinstance(patience, str) else tuple(map(str, patience)),
        warm_up=str(warm_up),
    )

    def declare(strategy: Declaring) -> Declaring:
        setattr(strategy, _ATTRIBUTE, declared)
        return strategy

    return declare


def traits_of(strategy: Any) -> Traits:
    layers = _layers(strategy)
    declared = (
        getattr(each, _ATTRIBUTE, None) for each in [*layers, getattr(layers[-1], "__self__", 0)]
    )
    return next((each for each in declared if isinstance(each, Traits)), Traits())


def innermost(strategy: Any) -> Any:
    """The function inside a `functools.partial`, unless the partial has a docstring of its own."""
    *partials, function = _layers(strategy)
    return next((each for each in partials if "__doc__" in getattr(each, "__dict__", {})), function)


def name_of(strategy: object) -> str:
    inner = innermost(strategy)
    name = getattr(strategy, "__name__", None) or getattr(inner, "__name__", type(inner).__name__)
    return str(name).strip("<>")


def yields(strategy: Any) -> bool:
    """Whether it is a generator function, perhaps inside a partial, a decorator or an object."""
    layers = _layers(strategy)
    inner = inspect.unwrap(layers[-1]), inspect.unwrap(type(layers[-1]).__call__)
    return any(map(inspect.isgeneratorfunction, (*layers, *inner)))


def summary(strategy: object) -> str:
    """The first line of a callable's docstring."""
    return (inspect.getdoc(innermost(strategy)) or "").partition("\n")[0].strip()


def _layers(strategy: Any) -> list[Any]:
    """It, and what each `functools.partial` in it holds."""
    return [strategy, *(_layers(strategy.func) if hasattr(strategy, "func") else ())]
