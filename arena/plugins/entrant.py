"""A strategy with its options."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from arena.errors import MoveError, PluginError
from arena.game.rules import Rules, allowed, objection
from arena.lists.spelling import as_listed
from arena.plugins.hooks import Strategy
from arena.plugins.loading import offered, summary
from arena.plugins.options import OPENER, convert, scripted_move
from arena.plugins.recording import Recording
from arena.plugins.sources import Source

if TYPE_CHECKING:
    from arena.game.turn import Turn


@dataclass(frozen=True)
class Offer:
    """One strategy of one source, described without holding it. Or why it cannot be had."""

    source: Source
    name: str
    description: str = ""
    defaults: dict[str, str] = field(default_factory=dict)
    file: str = ""
    digest: str = ""
    problem: str | None = None


@dataclass(frozen=True)
class Entrant:
    name: str
    """Its row's name."""
    spec: str
    """How a command line names it."""
    offer: Offer
    options: dict[str, str]

    @property
    def load_error(self) -> str | None:
        origin, problem = self.offer.source.origin, self.offer.problem
        return problem and f"{self.name} ({origin}) could not be loaded: {problem}"

    def load(self) -> Player:
        if self.load_error:
            raise PluginError(self.load_error)
        strategy = offered(self.offer.source).get(self.offer.name)
        if strategy is None:
            raise PluginError(f'{self.offer.source.origin} no longer offers "{self.offer.name}".')
        return Player(self, strategy)


class Player:
    """An entrant, loaded and ready to be called."""

    def __init__(self, entrant: Entrant, strategy: Strategy) -> None:
        self.__name__ = entrant.name
        self.__doc__ = summary(strategy)
        self._strategy = strategy
        self._arguments = convert(entrant.offer.name, strategy, entrant.options)
        self._opener = entrant.options.get(OPENER)

    def __call__(self, turn: Turn) -> str:
        if self._opener and (guess := scripted_move(turn, self._opener)):
            return guess
        return self._strategy(turn, **self._arguments)

    def __repr__(self) -> str:
        return f"<strategy {self.__name__}>"

    def vouch(self, rules: Rules, secrets: Iterable[str]) -> None:
        """A file of games is checked as a whole before it plays."""
        if isinstance(self._strategy, Recording):
            self._strategy.vouch(rules, secrets)


def ask(strategy: Strategy, turn: Turn) -> str:
    """The strategy's guess, if it may be played. The strategy's own errors pass through."""
    answer: object = strategy(turn)
    if getattr(answer, "dtype", None) is not None and getattr(answer, "shape", None) == ():
        answer = answer.item()  # type: ignore[attr-defined]
    if not isinstance(answer, str):
        advice = "Is a return missing?" if answer is None else "Return one of turn.legal."
        raise MoveError(f"it returned {repr(answer)[:60]}, which is not a word. {advice}")
    guess = as_listed(str(answer), allowed(turn.rules))
    if reason := objection(turn.rules, turn.history, guess):
        raise MoveError(f"{reason} Pick from turn.legal.")
    return guess
