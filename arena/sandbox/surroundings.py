"""What a sandbox takes from the user's set-up on the machine where it is made."""

import os
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from arena.files import expand_home, real_path
from arena.sandbox.description import Sandbox
from arena.sandbox.runtimes import installed_runtimes
from arena.sandbox.system_files import is_within, runtime_paths, system_paths


class Surroundings(NamedTuple):
    """The facts that a warden needs about the user's set-up, since it lacks their environment."""

    runtime_paths: tuple[str, ...]
    """Where the other languages are installed, which the entry may read."""
    entrys_search_path: str
    """The entry's PATH."""
    users_search_path: str
    """The user's PATH, by which a message can say where a withheld program lies."""
    users_home: Path
    temporary_folder: Path
    """The user's temporary folder, which holds the copies of every entry."""


def surroundings_of(sandbox: Sandbox) -> Surroundings:
    """Look up what a sandbox needs on this machine. It takes a process with the user's PATH."""
    runtimes = runtime_paths()
    readable = {*system_paths(), *runtimes, *sandbox.allowed_paths}
    return Surroundings(
        runtime_paths=runtimes,
        entrys_search_path=os.pathsep.join(_program_folders(readable)),
        users_search_path=os.pathsep.join(os.get_exec_path()),
        users_home=real_path(expand_home("~")),
        temporary_folder=real_path(tempfile.gettempdir()),
    )


def _program_folders(readable: set[str]) -> list[str]:
    """A sandbox's PATH: this Python's folder, then those on the user's PATH that it can use.

    It can use a folder that lies within `readable`, or that has a language's runtime, such as node.
    The folder of the real runtime stands in for that of a version manager's shim.
    """
    folders = [str(Path(sys.executable).parent)]
    for folder in map(Path, os.get_exec_path()):
        for runtime in installed_runtimes():
            if runtime.users_folder == str(folder):
                folders.append(runtime.entrys_folder)
        if is_within(real_path(folder), readable):
            folders.append(str(folder))
    return list(dict.fromkeys(folders))
