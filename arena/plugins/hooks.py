"""The hooks that a plugin may implement."""

from __future__ import annotations

from collections.abc import Callable, Generator, Mapping
from typing import TYPE_CHECKING, Any, TypeAlias

import pluggy

if TYPE_CHECKING:
    from arena.game.turn import Turn

PROJECT = "arena"
STRATEGIES, SITES = "arena_strategies", "arena_sites"

hookspec = pluggy.HookspecMarker(PROJECT)
hookimpl = pluggy.HookimplMarker(PROJECT)

Strategy: TypeAlias = Callable[["Turn"], str]
"""A function from a position to a guess."""

GameGenerator: TypeAlias = Generator[str, "Turn", object]
"""What a generator function returns: one game, which yields a guess and is sent the next turn."""

AnyStrategy: TypeAlias = Callable[["Turn"], "str | GameGenerator"]


@hookspec
def arena_strategies() -> Mapping[str, AnyStrategy]:  # type: ignore[empty-body]
    """This plugin's strategies, by name."""


@hookspec
def arena_sites() -> Mapping[str, Any]:  # type: ignore[empty-body]
    """This plugin's subclasses of `arena.Site`, by name."""
