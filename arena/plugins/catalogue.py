"""Learning what sources offer, with each plugin's faults kept to itself."""

from collections.abc import Callable, Sequence
from typing import Any

from arena.errors import ArenaError
from arena.plugins import options
from arena.plugins.entrant import Offer
from arena.plugins.loading import identify, offered, summary
from arena.plugins.sources import File, Source

Runner = Callable[[Callable[..., Any], Sequence[tuple[Any, ...]]], list[Any]]
"""Calls a function with each tuple of arguments, perhaps in other processes.

It returns the results in order. An `ArenaError` stands in for a call that gave none.
"""


def run_here(function: Callable[..., Any], calls: Sequence[tuple[Any, ...]]) -> list[Any]:
    results = []
    for arguments in calls:
        try:
            results.append(function(*arguments))
        except ArenaError as error:
            results.append(error)
    return results


class Catalogue:
    """Opens each source once, through a runner."""

    def __init__(self, runner: Runner = run_here) -> None:
        self.runner = runner
        self._offers: dict[Source, list[Offer]] = {}

    def offers(self, sources: Sequence[Source]) -> list[Offer]:
        """Every strategy of these sources. One that fails gives one offer, with the problem."""
        new = [source for source in dict.fromkeys(sources) if source not in self._offers]
        for source, found in zip(new, self.runner(_open, [(s,) for s in new]), strict=True):
            if isinstance(found, ArenaError):
                name = source.path.name if isinstance(source, File) else source.origin
                self._offers[source] = [Offer(source, name.removesuffix(".py"), problem=str(found))]
            else:
                self._offers[source] = [Offer(source, *fields) for fields in found]
        return [offer for source in sources for offer in self._offers[source]]

    def canonical_options(self, offer: Offer, typed: dict[str, str]) -> dict[str, str]:
        """The options, checked against the strategy's parameters and spelt in one way."""
        if offer.problem or typed.keys() <= {options.OPENER}:
            return dict(typed)
        [result] = self.runner(_canonical, [(offer, typed)])
        if isinstance(result, ArenaError):
            raise result
        return dict(result)


def _open(source: Source) -> list[tuple[Any, ...]]:
    """The fields of each `Offer`, less the source, which would come back as a copy."""
    strategies = offered(source)
    file, digest = identify(source)
    found = []
    for name, strategy in strategies.items():
        problem = options.fault_in_signature(strategy)
        described = ("", {}) if problem else (summary(strategy), options.defaults(strategy))
        found.append((name, *described, file, digest, problem))
    return found


def _canonical(offer: Offer, typed: dict[str, str]) -> dict[str, str]:
    return options.canonical(offer.name, offered(offer.source)[offer.name], typed)
