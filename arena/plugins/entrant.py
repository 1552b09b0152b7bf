"""A strategy with its options."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING

from arena.errors import PluginError
from arena.plugins.named_files import files_digest, named_files
from arena.plugins.options import OptionValues
from arena.plugins.sources import Source

if TYPE_CHECKING:
    from arena.plugins.loaded_entrant import LoadedEntrant


@dataclass(frozen=True)
class StrategyInfo:
    """One strategy of one source, described without holding it. Or why it cannot be had."""

    source: Source
    name: str
    description: str = ""
    yields: bool = False
    default_texts: dict[str, str] = field(default_factory=dict)
    default_values: OptionValues = field(default_factory=dict)
    file: str = ""
    """What tells that two sources are one. It is empty if the source did not load."""
    digest: str = ""
    seems_to_call: frozenset[str] = frozenset()
    """Which of `costs` and `solve` its text calls. It is a hint, which can only save time."""
    seems_to_read_past: bool = False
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
    folder: str = ""
    """How a command line names the folder that it was found in, if with its subfolders."""

    @property
    def load_error(self) -> str | None:
        origin, problem = self.strategy.source.origin, self.strategy.problem
        return problem and f"{self.name} ({origin}) could not be loaded: {problem}"

    @cached_property
    def files_digest(self) -> str:
        """Of the files that its options name, as they are when this is first asked for."""
        return files_digest(named_files(self.strategy.source, self.options))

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
        from arena.plugins.loaded_entrant import LoadedEntrant  # it imports numpy

        self.require_loadable()
        return LoadedEntrant(self)
