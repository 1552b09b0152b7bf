"""Which files are a confined entry's, and which are its rivals'.

Entries share a folder or have subfolders of their own. After `arena run class --recursive`:

    class/ann.py            gets class/, less the other entries and their programs
    class/bob/src/mine.py   gets class/bob/

In a contest, a subfolder is known to be one person's. So their entry gets all of it.
"""

import os
from pathlib import Path
from typing import NamedTuple

from arena.errors import PluginError
from arena.plugins.confined.file_lister import FileList, FileLister
from arena.plugins.sources import EntrantFile, FileSource, is_built_in, strategy_source_of
from arena.plugins.sources.contest_layout import place_in_contest
from arena.plugins.sources.programs import is_program
from arena.plugins.trusted.named_files import files_named_in_options
from arena.wording import option


class EnteredFolder(NamedTuple):
    """A folder that the user has entered whole, and whose entries are confined."""

    path: Path
    programs: frozenset[Path]
    """Where the programs of its top-level entrant files lie. Other entries do not get those."""


def entry_files(entry: FileSource, folder: EnteredFolder | None, lister: FileLister) -> FileList:
    """List the files that a confined entry gets copies of, which include no rival's entry.

    `folder` is the untrusted folder that it was found in, or None if it was named by itself. An
    entry in a subfolder of that gets the subfolder, and any other the folder that its file is in.
    """
    subfolder = own_subfolder(entry, folder)
    if subfolder is None:
        return files_in_shared_folder(entry, folder, lister)

    # In a person's subfolder, entries that lie side by side are all theirs.
    parent = entry.path.parent
    own_code = set(lister.entries_in(parent))

    # An entrant file may name a plugin elsewhere in the subfolder. But class/group/ may hold both
    # ann/ and bob/, so a plugin off to one side could be a rival's. It counts as the entry's own
    # only if it lies beside the entrant file, below it, or directly in a folder above it.
    for path in _code_files(entry):
        if path.is_relative_to(parent) or parent.is_relative_to(path.parent):
            own_code.add(path)
    return lister.list_entry(subfolder, own_code)


def contest_entry_files(
    entry: FileSource | None, persons_folder: Path, lister: FileLister
) -> FileList:
    """List the files that code from a contest is confined to: all of its author's folder.

    `entry` is the plugin or entrant file that plays, or None if a typed command runs a program from
    that folder. An entrant file of the user's that only points into the folder gets itself too, but
    nothing that lies beside it.
    """
    files = lister.list_all(persons_folder)
    if isinstance(entry, EntrantFile) and not place_in_contest(entry.origin):
        files |= lister.list_all(entry.path)
    return files


def files_in_shared_folder(
    entry: FileSource, folder: EnteredFolder | None, lister: FileLister
) -> FileList:
    """List the files that a confined entry gets from a folder that it may share with rivals.

    Those are the files beside and below its own, less other entries and the programs that they run.
    `folder` is the untrusted folder that it was found in, or None if it was named by itself.
    """
    parent = entry.path.parent
    own_code = {path for path in _code_files(entry) if path.parent == parent}
    if folder is None:
        return lister.list_entry(parent, own_code)

    rivals_programs = folder.programs - program_locations(entry) - own_code
    return lister.list_entry(parent, own_code, excluded=rivals_programs)


def own_subfolder(entry: FileSource, folder: EnteredFolder | None) -> Path | None:
    """Return the top-level subfolder of the entered folder that an entry lies in, if any.

    For class/bob/src/mine.py, found in class, that is class/bob. For class/ann.py it is None. Such
    a subfolder is taken to be one person's. `folder` is None for an entry that was named by itself.
    """
    if folder is None or folder.path not in entry.path.parents[1:]:
        return None
    subfolder_name = entry.path.relative_to(folder.path).parts[0]
    return folder.path / subfolder_name


def program_locations(entry: FileSource) -> set[Path]:
    """Find where in an entrant file's folder the programs lie that its options name.

    These are withheld from rivals that share the folder. For a program beside the file, the
    location is the program itself. For one further down, it is its whole top-level subfolder.
    """
    parent = entry.path.parent
    locations = set()
    for path in files_named_in_options(entry):
        if parent in path.parents and can_be_run(path):
            locations.add(parent / path.relative_to(parent).parts[0])
    return locations


def can_be_run(path: Path) -> bool:
    """Whether a file that an option names is a program, rather than data."""
    return is_program(path) or path.suffix in (".py", ".class") or os.access(path, os.X_OK)


def require_code_among(files: FileList, entry: FileSource) -> None:
    """Raise `PluginError` unless an entry's file and its strategy's file are among its files.

    `files` are those that its sandbox gets, so code that lies elsewhere could not be loaded.
    """
    for path, origin in _code_files(entry).items():
        if path not in files:
            raise PluginError(
                f"{origin} leads out of the entry's own files, and it is confined to "
                f"those. Copy the file in or, if you trust it, add {option('sandbox', False)}."
            )


def _code_files(entry: FileSource) -> dict[Path, str]:
    """Return the files that define an entry, as {path: origin}.

    Those are its own file and, for an entrant file, the file of the strategy that it names. A
    built-in strategy's file is part of arena, and is left out.
    """
    origins = {}
    for source in (entry, strategy_source_of(entry)):
        if isinstance(source, FileSource) and not is_built_in(source):
            origins[source.path] = source.origin
    return origins
