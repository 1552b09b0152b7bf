"""What a strategy declares about itself, and what its callable shows without being called."""

import inspect
from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple, TypeVar

Decorated = TypeVar("Decorated")
Value = TypeVar("Value")

_TRAITS_ATTRIBUTE = "_arena_traits"
_BUILD_ATTRIBUTE = "_arena_build"

BUILD_OPTION = "build"
"""The option whose value is passed to the function that a strategy declares as its `build`."""
BUILD_SECONDS = 600
"""How long a build may take. No limit on a move or a game applies to it, but the budget does."""

Build = Callable[[Any, float], object]
"""Makes the files that a strategy needs, given its option `build` and the seconds allowed."""


class Traits(NamedTuple):
    """What a strategy has declared with `@arena.traits`. docs/strategies.md has the effects."""

    needs_options: bool = False
    """The strategy cannot play on its defaults, so it is left out of `all` and of folders."""
    costs_money: bool = False
    """The strategy pays a server for its moves, so it plays only the games that are chosen."""
    waits: bool = False
    """The strategy bounds its own waits, so unless it is confined it has no time limit."""
    told_rules: bool = True
    """The strategy learns the rules from arena, so `check` may try it under other rules."""
    slow: bool = False
    """The strategy takes long, so it starts first."""
    patience: tuple[str, ...] = ()
    """The options that say how long it waits, and so cannot change a game that it finished."""
    warm_up: str = ""
    """A script in strategies/, to run once for all workers. Only a built-in is trusted."""
    move_wait: str = ""
    """The option for how long it waits for one move, which `--move-timeout` gives its default."""
    builds: bool = False
    """The strategy has a `Build`. A function is no plain data, so `build_of` gives that itself."""
    batch: bool = False
    """The strategy takes a list of turns, and returns a list of guesses."""

    def without_patience(self, options: Mapping[str, Value]) -> dict[str, Value]:
        """Return the options, less those that only say how long the strategy waits.

        `patience` names those. They cannot change a finished game, so they are left out wherever
        entrants are compared for `--reuse`.
        """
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
    move_wait: str = "",
    build: Build | None = None,
    batch: bool = False,
) -> Callable[[Decorated], Decorated]:
    """Return a decorator with which a strategy declares what arena cannot see for itself.

    A strategy that `needs_options` is left out of `all` and of folders. One that `costs_money`
    plays only the games that are chosen, one that `waits` has timeouts of its own in place of
    arena's, and a `slow` one starts first. `told_rules` says that it learns the rules from arena,
    so `check` may try it under others. `patience` names the options that only say how long it
    waits, and `move_wait` the one whose default is the run's `move_timeout`. `warm_up` is for
    built-ins, and names a script to run once for all workers.

    If the strategy's option `build` is set, `build(value, seconds)` is called before its first
    game, off the clock of any move or game. It has so many seconds to make the strategy's files.

    With `batch`, the strategy takes a list of turns, and returns a guess for each, in their order.
    """
    if isinstance(patience, str):
        patience_options: tuple[str, ...] = (patience,)
    else:
        patience_options = tuple(str(name) for name in patience)

    declared = Traits(
        needs_options=bool(needs_options),
        costs_money=bool(costs_money),
        waits=bool(waits),
        told_rules=bool(told_rules),
        slow=bool(slow),
        patience=patience_options,
        warm_up=str(warm_up),
        move_wait=str(move_wait),
        builds=build is not None,
        batch=bool(batch),
    )

    def declare(strategy: Decorated) -> Decorated:
        set_traits(strategy, declared)
        setattr(strategy, _BUILD_ATTRIBUTE, build)
        return strategy

    return declare


def set_traits(strategy: object, declared: Traits) -> None:
    """Give a strategy these traits, for `traits_of` to find."""
    setattr(strategy, _TRAITS_ATTRIBUTE, declared)


def traits_of(strategy: Any) -> Traits:
    """Return the traits that a strategy has declared, or else the defaults."""
    return getattr(_holder_of_traits(strategy), _TRAITS_ATTRIBUTE, Traits())


def build_of(strategy: Any) -> Build | None:
    """Return the function that a strategy has declared as its `build`, if it has one."""
    return getattr(_holder_of_traits(strategy), _BUILD_ATTRIBUTE, None)


def _holder_of_traits(strategy: Any) -> object:
    """Return the object on which a strategy's traits were declared, or None if there are none.

    That may be the strategy, a function inside a `functools.partial`, the object that a method is
    bound to, or an object's method `__call__`. The outermost declaration counts.
    """
    layers = _partial_layers(strategy)
    bound_object = getattr(layers[-1], "__self__", None)
    call_method = inspect.getattr_static(layers[-1], "__call__", None)
    for holder in [*layers, bound_object, call_method]:
        if isinstance(getattr(holder, _TRAITS_ATTRIBUTE, None), Traits):
            return holder
    return None


def unwrap_partial(strategy: Any) -> Any:
    """Return the function inside a `functools.partial`, or any other strategy as it is.

    That is where a strategy's name, description and text are found. A partial that was given a
    docstring of its own describes itself, and is not unwrapped.
    """
    *partials, function = _partial_layers(strategy)
    for partial in partials:
        if "__doc__" in getattr(partial, "__dict__", {}):
            return partial
    return function


def name_of_callable(strategy: object) -> str:
    """Return a name for a strategy that was passed without one: its function's or its class's."""
    function = unwrap_partial(strategy)
    name = getattr(strategy, "__name__", None)
    if not name:
        name = getattr(function, "__name__", type(function).__name__)
    return str(name).strip("<>")  # a lambda is called "<lambda>"


def is_generator_strategy(strategy: Any) -> bool:
    """Whether a strategy is a generator function, even in a partial, a decorator or an object."""
    layers = _partial_layers(strategy)
    undecorated = inspect.unwrap(layers[-1])
    call_method = inspect.unwrap(type(layers[-1]).__call__)
    functions = [*layers, undecorated, call_method]
    return any(inspect.isgeneratorfunction(function) for function in functions)


def description_of(strategy: object) -> str:
    """Return the first line of a strategy's docstring, or "" if it has none."""
    docstring = inspect.getdoc(unwrap_partial(strategy)) or ""
    first_line, _, _ = docstring.partition("\n")
    return first_line.strip()


def _partial_layers(strategy: Any) -> list[Any]:
    """List a strategy and whatever it wraps as a `functools.partial`, from the outside in.

    For `partial(f, depth=2)` the list is `[partial(f, depth=2), f]`, and for `f` it is `[f]`.
    """
    if hasattr(strategy, "func"):
        return [strategy, *_partial_layers(strategy.func)]
    return [strategy]
