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


class Claim(NamedTuple):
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


def named_apart(claims: Sequence[Claim]) -> list[Entrant]:
    """Each entrant under its label, or else its name, with its origin or a number if need be."""
    claimants = defaultdict[str, set[Source]](set)
    for claim in claims:
        if not (claim.label or (claim.folder and claim.folder.recursive and _poses(claim))):
            claimants[claim.name].add(claim.entrant.strategy.source)

    def own_name(claim: Claim) -> str:
        rivals, name = claimants[claim.name], with_options(claim.name, claim.entrant.options)
        is_contested = len(rivals) > 1 and not all(isinstance(each, Function) for each in rivals)
        if is_contested or _poses(claim):
            return f"{claim.entrant.strategy.source.origin}::{name}"
        return name

    names: dict[int, str] = {}
    for place in sorted(range(len(claims)), key=lambda place: not claims[place].label):
        names[place] = unused_name(claims[place].label or own_name(claims[place]), names.values())
    return [replace(claim.entrant, name=names[place]) for place, claim in enumerate(claims)]


def _poses(claim: Claim) -> bool:
    """Whether its name alone would pass for a built-in's. A function is the user's own to name."""
    source = claim.entrant.strategy.source
    if isinstance(source, Function) or (built_in_name(source) and type(source) is not EntrantFile):
        return False
    return claim.name.partition(":")[0].strip().casefold() in BUILT_IN_NAMES
