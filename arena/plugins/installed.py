"""Looking up the built-in strategies, and those of installed packages, by name."""

import logging

from arena.errors import InputError
from arena.plugins import sources
from arena.plugins.catalogue import Catalogue
from arena.plugins.entrant import StrategyInfo
from arena.plugins.sources import Package, Source
from arena.plugins.spec import ALL, Spec

log = logging.getLogger(__name__)


class Installed:
    """The installed strategies, opened on the first look-up: a run of files alone opens none."""

    def __init__(self, catalogue: Catalogue) -> None:
        self._catalogue = catalogue
        self._opened: list[StrategyInfo] = []
        self._on_request: list[Source] = []
        """`program` and `model`, which are opened only when they are named."""

    @property
    def names(self) -> list[str]:
        return [info.name for info in self._opened]

    def matching(self, spec: Spec) -> list[StrategyInfo]:
        """Those that the spec stands for: by their name, by their origin, or all."""
        if spec.target.endswith((".py", ".toml")) or spec.target.startswith((".", "/", "\\", "~")):
            return []
        if not self._opened:
            self._open()
        if spec.target == ALL:
            return self._opened
        named = [] if spec.name else self.with_name(spec.target)
        with_origin = [each for each in self._on_request if each.origin == spec.target]
        return (
            _unambiguous(named)
            or [info for info in self._opened if spec.target in _origin_names(info.source)]
            or self._catalogue.strategies(with_origin)
        )

    def with_name(self, name: str) -> list[StrategyInfo]:
        """Those of this name. A user's own `program` or `model` wins over the built-in."""
        built_in = [each for each in self._on_request if sources.built_in_name(each) == name]
        named = [info for info in self._opened if info.name == name]
        return named or self._catalogue.strategies(built_in)

    def warn_of_broken(self, entered: list[StrategyInfo]) -> None:
        """Those that were entered need no warning, as their rows say what is wrong."""
        for info in self._opened:
            if info.problem and not any(info is other for other in entered):
                log.warning(f"The plugin {info.source.origin} could not be loaded: {info.problem}")

    def _open(self) -> None:
        usual: list[Source] = []
        for source in sources.installed():
            (self._on_request if sources.needs_options(source) else usual).append(source)
        found = self._catalogue.strategies(usual)
        self._opened = list(
            {(each.file or each.source, each.name): each for each in found}.values()
        )


def _origin_names(source: Source) -> list[str]:
    if isinstance(source, Package):
        return [source.origin, source.entry_name, source.reference]
    return [source.origin]


def _unambiguous(named: list[StrategyInfo]) -> list[StrategyInfo]:
    loaded = [info for info in named if info.file] or named[:1]
    if len(loaded) > 1:
        choices = " or ".join(f"{info.source.origin}::{info.name}" for info in loaded)
        raise InputError(f'Several plugins claim the name "{loaded[0].name}". Ask for {choices}.')
    return loaded
