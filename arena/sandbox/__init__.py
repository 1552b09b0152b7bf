"""Confining an entry on Linux. warden.py is the place to begin; docs/contests.md has the promises.

This file has what every system needs: what an entry is given, and how its failures are explained.
"""

import os
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from arena.messages import option
from arena.options import MEMORY

DISK_MB, OUTPUT_MB = 1024, 10
PROCESSES, THREADS = 64, 1024

# The orders that a warden takes, and its answers. Any other answer is why it has ended the entry.
LOOK = b"l"
"""Look at the limits now."""
HOLD = b"h"
"""Hold the child once it stops itself. Yes if it can be forked for each game."""
NEXT_GAME = b"n"
"""Leave nothing of the last game. Yes if that can be done again after the next."""
REST = b"r"
"""Freeze the entry until another byte comes. Yes if it takes little memory."""
YES, NO = b"+", b"-"

_MAY_BE_OUR_DOING = re.compile(
    r"permission ?(denied|error)|not permitted|not implemented|no such file|(module|file)notfound"
    r"|not found|cannot find module|unable to open|no program in the folder|gaierror"
    r"|resol(ution|ve)|connect|\b(EACCES|EPERM|ENOENT|EAI_AGAIN)\b|(?-i:KeyError: '[A-Z_]{3,}')",
    re.IGNORECASE,
)

copies: Path | None = None
"""In a confined process: the folder below which its files lie, each under its whole old path."""


class OwnFile(NamedTuple):
    mode: int
    modified: int
    size: int
    data: bytes | None = None
    """What it holds, if it comes from another machine."""


@dataclass(frozen=True, eq=False)
class Sandbox:
    """What one entry is given."""

    files: dict[Path, OwnFile]
    working_folder: Path
    memory: int = MEMORY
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
    """Its copy, if this process is confined and it is one of the entry's."""
    return copy_of(path) if copies and copy_of(path).exists() else path


def original_of(path: str) -> str:
    return (
        path.removeprefix(str(copies)) if copies and path.startswith(f"{copies}{os.sep}") else path
    )


def explained(cause: str) -> str:
    """A confined entry's fault, with what to do if confinement may be behind it."""
    if not _MAY_BE_OUR_DOING.search(cause):
        return cause
    return (
        f"{cause} It is confined: it has a copy of its own files, and no others, no network and "
        f"none of your environment. Put what it needs in its folder or, if you trust it, add "
        f"{option('sandbox', False)}."
    )


def over_memory(limit: int) -> str:
    return f"it took over {limit:,} MB of memory. If it needs more, raise {option('memory')}."
