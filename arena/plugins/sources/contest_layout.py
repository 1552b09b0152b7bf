"""Recognising what was handed in to a contest, by where it lies.

A contest is a folder with these in it:

    rules.txt
    requirements.txt
    entries/ann/mine.py     each subfolder of entries/ is one person's
    entries/bob/mine.toml
"""

import os
from pathlib import Path
from typing import NamedTuple

from arena.files import expand_home, real_path
from arena.options import FileName

RULES_FILE = "rules.txt"
REQUIREMENTS_FILE = "requirements.txt"
ENTRIES_FOLDER = "entries"
PRIVATE_FOLDER = "private"
"""Where a contest keeps its marks, its feedback and its final's result."""


class PlaceInContest(NamedTuple):
    """Where a path lies among a contest's entries."""

    contest: Path
    """The folder that has the contest's rules."""
    persons_folder: Path | None
    """The person's folder that holds the path. None for entries/ itself, or a file right in it."""


def place_in_contest(name: FileName) -> PlaceInContest | None:
    """Find out whether a file or folder lies among a contest's entries, and in whose folder.

    It does if its path passes through them, either as it is written or once links are followed.
    """
    as_written = Path(os.path.abspath(expand_home(name)))  # noqa: PTH100 (it follows no link)
    return _place_of(as_written) or _place_of(real_path(as_written))


def _place_of(path: Path) -> PlaceInContest | None:
    """Look for a contest's entries/ along an absolute path, just as that path is written."""
    # The outermost comes first, since a person could put a contest of their own in their folder.
    for folder in reversed([path, *path.parents]):
        if not _is_entries_folder(folder):
            continue
        persons_folder = None
        if folder != path:
            handed_in = real_path(folder) / path.relative_to(folder).parts[0]
            persons_folder = handed_in if os.path.isdir(handed_in) else None  # noqa: PTH112
        return PlaceInContest(real_path(folder.parent), persons_folder)
    return None


def _is_entries_folder(folder: Path) -> bool:
    """Whether a path is the folder entries/ of a contest, which is known by its file of rules."""
    # On macOS and Windows, Entries names the same folder.
    if folder.name.casefold() != ENTRIES_FOLDER:
        return False
    return os.path.isfile(folder.with_name(RULES_FILE))  # noqa: PTH113 (it never raises)
