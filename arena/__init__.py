"""Compare Wordle strategies. These are the public names; docs/api.md describes them."""

from importlib import import_module
from typing import TYPE_CHECKING

from arena.errors import ArenaError, SetupError, Unavailable
from arena.game.feedback import compare
from arena.installation import VERSION as __version__  # noqa: N811

if TYPE_CHECKING:
    from arena.game.conversation import prompt, read_guess
    from arena.game.forecast import forecast
    from arena.game.rules import Rules
    from arena.game.turn import Turn
    from arena.keys import keyless_environment
    from arena.library.check import check
    from arena.library.explain import explain
    from arena.library.grade import grade
    from arena.library.openers import openers
    from arena.library.result import Result, load
    from arena.library.review import review
    from arena.library.run import run
    from arena.library.start_and_strategy import start, strategy
    from arena.library.stepped_game import Game, Move
    from arena.library.versus import versus
    from arena.live.site import Sight, Site
    from arena.plugins.hooks import Strategy, hookimpl
    from arena.plugins.traits import traits
    from arena.search.advice import Choice, advise
    from arena.search.solver import Solution, solve

__all__ = [
    "ArenaError",
    "Choice",
    "Game",
    "Move",
    "Result",
    "Rules",
    "SetupError",
    "Sight",
    "Site",
    "Solution",
    "Strategy",
    "Turn",
    "Unavailable",
    "__version__",
    "advise",
    "check",
    "compare",
    "explain",
    "forecast",
    "grade",
    "hookimpl",
    "keyless_environment",
    "load",
    "openers",
    "prompt",
    "read_guess",
    "review",
    "run",
    "solve",
    "start",
    "strategy",
    "traits",
    "versus",
]

# Each is imported on first use, so that `arena --help` does not wait for numpy.
_HOMES = {
    "game.conversation": ["prompt", "read_guess"],
    "game.forecast": ["forecast"],
    "game.rules": ["Rules"],
    "game.turn": ["Turn"],
    "keys": ["keyless_environment"],
    "library.check": ["check"],
    "library.explain": ["explain"],
    "library.grade": ["grade"],
    "library.openers": ["openers"],
    "library.result": ["Result", "load"],
    "library.review": ["review"],
    "library.run": ["run"],
    "library.start_and_strategy": ["start", "strategy"],
    "library.stepped_game": ["Game", "Move"],
    "library.versus": ["versus"],
    "live.site": ["Sight", "Site"],
    "plugins.hooks": ["Strategy", "hookimpl"],
    "plugins.traits": ["traits"],
    "search.advice": ["Choice", "advise"],
    "search.solver": ["Solution", "solve"],
}

if not TYPE_CHECKING:  # type checkers should still catch a misspelt name

    def __getattr__(name: str) -> object:
        for home, names in _HOMES.items():
            if name in names:
                globals()[name] = getattr(import_module(f"arena.{home}"), name)
                return globals()[name]
        raise AttributeError(f"module 'arena' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__
