"""Naming the rows of a run, so that no two are alike and none passes for a built-in's."""

import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

from arena.plugins.entrant import Entrant
from arena.plugins.sources import Function, Source, built_in_files, is_built_in
from arena.plugins.sources.folders import Folder
from arena.plugins.spec import with_options
from arena.plugins.submissions import Submission
from arena.wording import storable, unused_name

_INVISIBLE_CATEGORY = "Cf"  # Unicode's formatting characters, such as the zero-width space


class LabelledEntrant(NamedTuple):
    """An entrant with the name that the user chose for its row, as in {"mine": "solver.py"}."""

    label: str | None
    entrant: Entrant


def name_by_path(entrant: Entrant, folder: Folder) -> str:
    """Name an entrant by its file's path in a folder: "bob/mine", or "bob/mine::fast".

    This tells apart the rows of people whose subfolders hold files of one name. The strategy's name
    is added only if it differs from the file's.
    """
    [file] = [file for file in folder.files if file.key == entrant.source.key]
    path = folder.relative_name(file)
    if Path(path).name == entrant.strategy:
        return path
    return f"{path}::{entrant.shown_strategy}"


def name_of_persons_row(submission: Submission) -> str:
    """Name a contest's row after its person, or "entries/optimal" if that is a built-in's name."""
    if _reads_as_built_in(submission.person):
        return submission.folder.as_posix()
    return submission.person


def with_unique_names(labelled: Sequence[LabelledEntrant]) -> list[Entrant]:
    """Give each entrant its row's final name, and return the entrants in the same order.

    A label is a name that the user chose for a row. An entrant gets its label if it has one, and
    otherwise a name such as "mine:depth=3". A name that is taken gets a number, as in "lambda#2".
    Labels have the first choice.
    """
    # Find the names that several sources share. A labelled entrant does not use its own name, and
    # one that is named like a built-in gets its origin put first anyway.
    sources_by_name: defaultdict[str, set[Source]] = defaultdict(set)
    for label, entrant in labelled:
        if not label and not _passes_for_built_in(entrant):
            sources_by_name[entrant.name].add(entrant.source)

    # Names must differ in the form in which a result stores them.
    names: dict[int, str] = {}
    for index, (label, _) in enumerate(labelled):
        if label:
            names[index] = unused_name(storable(label), names.values())
    for index, (label, entrant) in enumerate(labelled):
        if not label:
            name = _preferred_name(entrant, sources_by_name[entrant.name])
            names[index] = unused_name(storable(name), names.values())

    return [replace(entrant, name=names[index]) for index, (_, entrant) in enumerate(labelled)]


def _preferred_name(entrant: Entrant, sources_with_name: set[Source]) -> str:
    """Return the name that an entrant's row gets if it is free, such as "mine:depth=3".

    The origin comes first, as in "ann.py::mine", if the name could be taken for a built-in's or
    another source's. `sources_with_name` are the run's sources that have an entrant of this name.
    """
    options = entrant.shown_options
    if isinstance(entrant.source, Function):
        options = entrant.source.bound_options | options
    name = with_options(entrant.name, options)
    if is_built_in(entrant.source):
        return name

    # All functions have the same origin, so that would not tell them apart.
    are_all_functions = all(isinstance(source, Function) for source in sources_with_name)
    is_ambiguous = len(sources_with_name) > 1 and not are_all_functions
    if is_ambiguous or _passes_for_built_in(entrant):
        return f"{entrant.source.origin}::{name}"
    return name


def _passes_for_built_in(entrant: Entrant) -> bool:
    """Whether a plugin's entrant has a name that a reader would take for a built-in strategy's.

    A function that was passed to the library never counts, as the user named it themselves.
    """
    if isinstance(entrant.source, Function) or is_built_in(entrant.source):
        return False
    return _reads_as_built_in(entrant.name)


def _reads_as_built_in(row_name: str) -> bool:
    """Whether a reader would take a row's name for a built-in strategy's.

    Case, invisible characters and variant forms of letters make no difference.
    """
    name, _, _ = row_name.partition(":")  # "entropy:x=1" would pass for entropy with an option
    normalised = unicodedata.normalize("NFKC", name)
    visible = "".join(
        char for char in normalised if unicodedata.category(char) != _INVISIBLE_CATEGORY
    )
    return visible.strip().casefold() in _built_in_names()


@cache
def _built_in_names() -> set[str]:
    """Derive the built-in strategies' names from their files', so that none need be loaded."""
    names = set()
    for file in built_in_files():
        # The file of `random` is random_candidate.py, as Python has a module called random.
        stem = file.module_path.stem.removesuffix("_candidate")
        names.add(stem.replace("_", "-"))
    return names
