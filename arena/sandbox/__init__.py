"""Confining an entry on Linux. warden.py is the place to begin; docs/contests.md has the promises.

This file has what every system needs: what an entry is given, and where it finds its files.
"""

import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from arena.faults import Fault, FaultKind
from arena.options import MEMORY
from arena.wording import option

DISK_MB = 1024
OUTPUT_MB = 10
PROCESSES = 64
THREADS = 1024

# The orders that a warden takes, and its answers. Any other answer is the `Fault`, as JSON, for
# which it has ended the entry.
LOOK = b"l"
"""Look at the limits now."""
REST = b"r"
"""Freeze the entry until another byte comes. Yes if it takes little memory."""
YES = b"+"
NO = b"-"

copies: Path | None = None
"""In a confined process: the folder below which its files lie, each under its whole old path."""
users_folder = Path()
"""In a confined process: the working folder that it would have had, were it not confined."""


class OwnFile(NamedTuple):
    """A file, a folder or a link, with all that the entry's copy of it is made from."""

    size: int = 0
    may_run: bool = False
    is_folder: bool = False
    link: str = ""
    """Where a link leads, from its own folder."""
    data: bytes | None = None
    """A file's contents, if they were read beforehand. Else they are read as the copy is made."""

    @property
    def is_plain(self) -> bool:
        return not (self.is_folder or self.link)


@dataclass(frozen=True, eq=False)
class Sandbox:
    """What one entry is given."""

    files: dict[Path, OwnFile]
    """All that it can read, besides the system's programs and libraries."""
    working_folder: Path
    memory: int = MEMORY
    digest: str = ""
    """Of `files` and `libraries`, so it changes whenever the entry could play otherwise."""
    owner: Path | None = None
    """The subfolder that the entry has to itself, or else its file."""
    is_host: bool = False
    """The strategy is a built-in one, and so only the programs that it starts are strangers.
    They lose its rights to read /proc and to open terminals."""
    libraries: tuple[str, ...] = ()
    """Further folders that it may read."""
    set_up: tuple[Callable[[], object], ...] = ()
    """arena's own, which is done outside: the first step at once, and each next one on demand."""


def copy_of(path: Path) -> Path:
    return copies / path.relative_to(path.anchor) if copies else path


def as_found_here(path: Path) -> Path:
    """The file's copy, if this process is confined and the file is one of the entry's."""
    return copy_of(path) if copies and copy_of(path).exists() else path


def original_of(path: str) -> str:
    """The reverse of `copy_of`. A path that is no copy's stays as it is."""
    if copies and path.startswith(f"{copies}{os.sep}"):
        return path.removeprefix(str(copies))
    return path


def over_memory(limit: int) -> Fault:
    message = f"it took over {limit:,} MB of memory. If it needs more, raise {option('memory')}."
    return Fault(FaultKind.MEMORY, message)
