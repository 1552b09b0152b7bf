"""Giving each entrant of a run a name of its own."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from arena.messages import unused_name
from arena.plugins.entrant import Entrant
from arena.plugins.folders import Folder
from arena.plugins.sources import EntrantFile, Function, Source, built_in_name
from arena.plugins.spec import with_options

BUILT_IN_NAMES = ["entropy", "expected-size", "frequency", "likely", "minimax", "most-parts"]
BUILT_IN_NAMES += ["optimal", "random", "random-filter"]
"""They are listed, so that a run of files alone need not open the built-in plugins."""


class UnnamedEntrant(NamedTuple):
    """An entrant, with what its name depends on."""

    entrant: Entrant
    label: str | None
    folder: Folder | None

    @property
    def name(self) -> str:
        """Its name without options. In a folder taken with its subfolders, its path decides."""
        info = self.entrant.strategy
        if not (self.folder and self.folder.recursive):
            return info.name
        path = self.folder.name_within(info.source.origin)
        return path if path.rpartition("/")[2] == info.name else f"{path}::{info.name}"


def named_apart(unnamed: Sequence[UnnamedEntrant]) -> list[Entrant]:
    """Each entrant under its label, or else its name, with its origin or a number if need be."""
    sources_by_name = defaultdict[str, set[Source]](set)
    for each in unnamed:
        if not (each.label or (each.folder and each.folder.recursive and _looks_built_in(each))):
            sources_by_name[each.name].add(each.entrant.strategy.source)

    def own_name(each: UnnamedEntrant) -> str:
        rivals, name = sources_by_name[each.name], with_options(each.name, each.entrant.options)
        is_contested = len(rivals) > 1 and not all(isinstance(one, Function) for one in rivals)
        if is_contested or _looks_built_in(each):
            return f"{each.entrant.strategy.source.origin}::{name}"
        return name

    names: dict[int, str] = {}
    for place in sorted(range(len(unnamed)), key=lambda place: not unnamed[place].label):
        names[place] = unused_name(unnamed[place].label or own_name(unnamed[place]), names.values())
    return [replace(each.entrant, name=names[place]) for place, each in enumerate(unnamed)]


def _looks_built_in(unnamed: UnnamedEntrant) -> bool:
    """Whether its name alone would pass for a built-in's. A function is the user's own to name."""
    source = unnamed.entrant.strategy.source
    if isinstance(source, Function) or (built_in_name(source) and type(source) is not EntrantFile):
        return False
    return unnamed.name.partition(":")[0].strip().casefold() in BUILT_IN_NAMES
