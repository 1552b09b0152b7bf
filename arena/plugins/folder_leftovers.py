"""Accounting for what a folder of entries holds besides entrants: helpers, and what was skipped."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from arena.files import real_path
from arena.plugins.entrant import Entrant
from arena.plugins.sources import File, FileSource, strategy_source_of
from arena.plugins.sources.folders import Folder
from arena.plugins.trusted.named_files import files_named_in_options
from arena.sandbox.description import Sandbox


class FolderLeftovers(NamedTuple):
    """The files and subfolders of the entered folders that are not entrants, by origin."""

    helpers: list[str]
    """Those that some entrant uses."""
    skipped: dict[str, str]
    """The rest, each with the reason why it was not entered."""


def helpers_and_skipped(
    folders: Sequence[Folder], entrants: Sequence[Entrant], opened_files: Iterable[str]
) -> FolderLeftovers:
    """Sort all that the folders hold besides entrants into helpers and skipped items.

    The user is shown both, so that no one's entry is dropped unnoticed. `folders` are those that
    were entered whole, and `opened_files` are the files that trusted entrants opened or imported as
    they played.
    """
    if not folders:
        return FolderLeftovers([], {})

    entered = set()
    used = {Path(name) for name in opened_files}
    for entrant in entrants:
        if isinstance(entrant.source, FileSource):
            entered.add(entrant.source.path)
        used.update(_files_used_by(entrant))
    entered = _with_parent_folders(entered)
    used = _with_parent_folders(used)

    leftovers = [item for folder in folders for item in folder.items if item.path not in entered]
    helpers = [item.origin for item in leftovers if item.path in used]
    skipped = {item.origin: item.why_skipped for item in leftovers if item.path not in used}
    return FolderLeftovers(list(dict.fromkeys(helpers)), skipped)


def _files_used_by(entrant: Entrant) -> list[Path]:
    """List the files that an entrant is known or assumed to use, before it plays.

    In an entered folder, these are reported as helpers and not as skipped.
    """
    files = [Path(name) for name in entrant.imported]
    files += files_named_in_options(entrant.source, entrant.options)

    strategy_source = strategy_source_of(entrant.source)
    if isinstance(strategy_source, File):
        files.append(strategy_source.path)
    if entrant.sandbox:
        # An entrant's `folder` is set only if that folder's subfolders were entered too.
        files += _assumed_helpers(entrant.sandbox, is_recursive=bool(entrant.folder))
    return files


def _assumed_helpers(sandbox: Sandbox, is_recursive: bool) -> list[Path]:
    """List what a confined entry is assumed to use, as arena does not record what it opens.

    These are reported as helpers and not as skipped. An entry uses all of a subfolder that it has
    to itself. In a folder that entries share, a stray file may be someone's failed entry, so only
    subfolders count. If those were searched for entries too, which `is_recursive` says, nothing
    counts.
    """
    has_own_subfolder = sandbox.entry_path is not None and sandbox.entry_path.is_dir()
    if has_own_subfolder:
        return list(sandbox.files)
    if is_recursive:
        return []
    return [path for path in sandbox.files if path.is_dir()]


def _with_parent_folders(paths: set[Path]) -> set[Path]:
    """Return the real paths of some files, together with every folder above any of them.

    A subfolder then counts as entered or used whenever some file in it does.
    """
    result = set()
    for path in paths:
        real = real_path(path)
        result.add(real)
        result.update(real.parents)
    return result
