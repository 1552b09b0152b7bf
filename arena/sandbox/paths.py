"""Where a confined entry finds its files.

An entry sees only copies. Each lies below one folder, under the whole path of its original: the
copy of /home/ann/mine.py is COPIES/home/ann/mine.py. In a process that is not confined, the
functions here leave a path as it is, so callers need not ask which kind of process they are in.
"""

import os
from pathlib import Path

from arena.sandbox.surroundings import Surroundings

# A process serves one entry for all its life, so `use_copies_in` sets these only once.
copies_folder: Path | None = None
"""The folder below which the entry's copies lie, or None if this process is not confined."""
users_folder = Path()
"""The working folder that this process would have had, were it not confined."""
surroundings: Surroundings | None = None
"""The user's set-up, or None if this process is not confined."""


def use_copies_in(folder: Path, users_surroundings: Surroundings) -> None:
    """Mark this process as confined, with the copies of its entry's files below `folder`.

    Call this before leaving the user's working folder. That is noted too, as are the user's
    surroundings, so that an error can later be traced to a file that the entry was not given.
    """
    global copies_folder, users_folder, surroundings
    copies_folder = folder
    users_folder = Path.cwd()
    surroundings = users_surroundings


def copy_of(path: Path) -> Path:
    """Where the confined entry's copy of an absolute path belongs, whether or not it exists.

    The copy of /home/ann/mine.py is COPIES/home/ann/mine.py. In a process that is not confined,
    there is no folder of copies, and the path is returned as it is.
    """
    if copies_folder is None:
        return path
    return copies_folder / path.relative_to(path.anchor)


def path_in_this_process(path: Path) -> Path:
    """The path at which to open a file: its copy if this process is confined and has one."""
    if copies_folder is None:
        return path
    copy = copy_of(path)
    return copy if copy.exists() else path


def original_of(path: str) -> str:
    """The path of the user's file that a confined entry's copy was made from.

    COPIES/home/ann/mine.py gives /home/ann/mine.py. A path that is not among the copies is returned
    as it is, and so is every path in a process that is not confined.
    """
    if copies_folder is not None and path.startswith(f"{copies_folder}{os.sep}"):
        return path.removeprefix(str(copies_folder))
    return path


def in_users_home(path: str) -> Path | None:
    """What a path in a confined entry's home folder would be in the user's. None for any other."""
    entrys_home = os.path.expanduser("~")
    if surroundings is None or not Path(path).is_relative_to(entrys_home):
        return None
    return surroundings.users_home / Path(path).relative_to(entrys_home)


def is_in_throwaway_folder(path: Path) -> bool:
    """Whether a real path lies in the folder that holds a confined entry's copies and its home."""
    return copies_folder is not None and path.is_relative_to(copies_folder.parent)
