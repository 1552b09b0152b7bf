"""A strategy with its options."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

from arena.errors import MoveError, PluginError
from arena.game.rules import Rules, allowed, why_illegal
from arena.lists.spelling import as_listed
from arena.plugins.games_file import GamesFile
from arena.plugins.hooks import Strategy
from arena.plugins.introspection import summary
from arena.plugins.loading import offered
from arena.plugins.options import OPENER, OptionValues, convert, scripted_move
from arena.plugins.sources import Source

if TYPE_CHECKING:
    from arena.game.turn import Turn


@dataclass(frozen=True)
class StrategyInfo:
    """One strategy of one source, described without holding it. Or why it cannot be had."""

    source: Source
    name: str
    description: str = ""
    default_texts: dict[str, str] = field(default_factory=dict)
    default_values: OptionValues = field(default_factory=dict)
    file: str = ""
    """What tells that two sources are one. It is empty if the source did not load."""
    digest: str = ""
    seems_to_call: frozenset[str] = frozenset()
    """Which of `costs` and `solve` its text calls. It is a hint, which can only save time."""
    problem: str | None = None
    traceback: str = ""


@dataclass(frozen=True)
class Entrant:
    """A strategy with its options, named and described. None of its code is loaded."""

    name: str
    """Its row's name, unique in its run."""
    spec: str
    """How a command line names it."""
    strategy: StrategyInfo
    options: dict[str, str]
    """Those that differ from their defaults, as text."""
    option_values: OptionValues
    """Every option, defaults too."""

    @property
    def load_error(self) -> str | None:
        origin, problem = self.strategy.source.origin, self.strategy.problem
        return problem and f"{self.name} ({origin}) could not be loaded: {problem}"

    def with_source(self, source: Source) -> Entrant:
        return replace(self, strategy=replace(self.strategy, source=source))

    def require_loadable(self) -> None:
        if self.load_error:
            error = PluginError(self.load_error)
            if self.strategy.traceback:
                error.add_note(self.strategy.traceback)
            raise error

    def load(self) -> LoadedEntrant:
        """Run its plugin in this process."""
        self.require_loadable()
        source, name = self.strategy.source, self.strategy.name
        function = offered(source).get(name)
        if function is None:
            raise PluginError(f'{source.origin} no longer offers "{name}".')
        return LoadedEntrant(self, function)


class LoadedEntrant:
    """An entrant as a strategy that can be called in this process."""

    def __init__(self, entrant: Entrant, function: Strategy) -> None:
        self.__name__ = entrant.name
        self.__doc__ = summary(function)
        self._entrant, self._function = entrant, function
        self._arguments = convert(entrant.strategy.name, function, entrant.options)
        self._opener = entrant.options.get(OPENER)

    def __call__(self, turn: Turn) -> str:
        if self._opener and (guess := scripted_move(turn, self._opener)):
            return guess
        return self._function(turn, **self._arguments)

    def __repr__(self) -> str:
        return f"<strategy {self.__name__}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return Entrant.load, (self._entrant,)

    def check_games(self, rules: Rules, secrets: Iterable[str]) -> None:
        """A file of games is checked as a whole before it plays."""
        if isinstance(self._function, GamesFile):
            self._function.check_games(rules, secrets)


def ask(strategy: Strategy, turn: Turn) -> str:
    """The strategy's guess, if it may be played. The strategy's own errors pass through."""
    answer: object = strategy(turn)
    if getattr(answer, "dtype", None) is not None and getattr(answer, "shape", None) == ():
        answer = answer.item()  # type: ignore[attr-defined]
    if not isinstance(answer, str):
        advice = "Is a return missing?" if answer is None else "Return one of turn.legal."
        raise MoveError(f"it returned {repr(answer)[:60]}, which is not a word. {advice}")
    guess = as_listed(str(answer), allowed(turn.rules))
    if reason := why_illegal(turn.rules, turn.history, guess):
        raise MoveError(f"{reason} Pick from turn.legal.")
    return guess
