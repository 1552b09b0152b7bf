"""The hooks that a plugin may implement, and the types of the strategies that it offers."""

from __future__ import annotations

import re
from collections.abc import Callable, Generator, Iterable, Mapping
from typing import TYPE_CHECKING, Any, TypeAlias

import pluggy

if TYPE_CHECKING:
    from arena.game.turn import Turn

PROJECT = "arena"
"""The name of arena's pluggy project, and of the group of entry points that plugins join."""
STRATEGIES_HOOK = "arena_strategies"
SITES_HOOK = "arena_sites"
EXAMPLE_HOOK = '@arena.hookimpl def arena_strategies(): return {"mine": mine}'
"""What a message shows to someone whose plugin lacks a sound hook."""

# Matches the decorator, or the hook's name even if its ending is wrong, as in "arena_strategy".
_MENTION_OF_HOOK = re.compile(rb"hookimpl|arena_strateg")

hookspec = pluggy.HookspecMarker(PROJECT)
hookimpl = pluggy.HookimplMarker(PROJECT)

Strategy: TypeAlias = Callable[["Turn"], str]
"""A function from a position to a guess."""

GameGenerator: TypeAlias = Generator[str, "Turn", object]
"""What a generator function returns: one game, which yields a guess and is sent the next turn."""

OneTurnStrategy: TypeAlias = Callable[["Turn"], "str | GameGenerator"]
"""A plain function or a generator function."""

BatchStrategy: TypeAlias = Callable[[list["Turn"]], Iterable[str]]
"""A function from several positions to their guesses. It declares the trait `batch`."""

AnyStrategy: TypeAlias = OneTurnStrategy | BatchStrategy
"""A strategy of any kind."""


@hookspec
def arena_strategies() -> Mapping[str, AnyStrategy]:  # type: ignore[empty-body]
    """The hook in which a plugin returns its strategies, by name."""


@hookspec
def arena_sites() -> Mapping[str, Any]:  # type: ignore[empty-body]
    """The hook in which a plugin returns its subclasses of `arena.Site`, by name."""


def mentions_a_hook(python_text: bytes) -> bool:
    """Guess from a Python file's text, without running it, whether the file is a plugin."""
    without_nulls = python_text.replace(b"\0", b"")  # UTF-16 puts them between the letters
    return bool(_MENTION_OF_HOOK.search(without_nulls))
