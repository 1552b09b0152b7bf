"""What every confined entry may read besides its own files: programs, libraries and settings."""

import os
import sys
from collections.abc import Collection, Iterable
from functools import cache
from pathlib import Path

from arena.installation import shipped_folder
from arena.python_process import installed_folders
from arena.sandbox.runtimes import PARTS_OF_A_PREFIX, installed_runtimes

NEVER_ALLOWED = ("/proc", "/dev")
"""Folders that not even the user may let entries read: they show other processes and disks."""

# Whole trees such as /usr, /opt and /etc also hold people's projects and keys. So only certain
# parts of each installation prefix are readable, and only certain settings in /etc.
_SYSTEM_PREFIXES = ("/", "/usr", "/usr/local")
_PARTS_OF_A_PREFIX = (*PARTS_OF_A_PREFIX, "pyvenv.cfg")
_PATTERNS_IN_ETC = (
    # Finding programs and libraries
    "alternatives",
    "ld.so.cache",
    # The time zone
    "localtime",
    "timezone",
    # The names of users and groups, and of the system
    "passwd",
    "group",
    "nsswitch.conf",
    "os-release",
    # The settings of runtimes
    "ssl/openssl.cnf",
    "java*",
    "perl",
    "python3*",
    "R",
)
_NIX_PACKAGES = "/nix/store"
_HARDWARE_FACTS = ("/sys/devices/system/cpu", "/proc/cpuinfo", "/proc/meminfo")


@cache
def system_paths() -> tuple[str, ...]:
    """The real paths that every confined entry may read, each with all that lies below it.

    They hold what programs need in order to run: the system's programs, libraries and a few
    settings, this Python and its packages, and arena's own files.
    """
    paths: list[str | Path] = [_NIX_PACKAGES, *_HARDWARE_FACTS]
    for prefix in (*_SYSTEM_PREFIXES, sys.prefix, sys.base_prefix):
        paths += [Path(prefix, part) for part in _PARTS_OF_A_PREFIX]
    for pattern in _PATTERNS_IN_ETC:
        paths += Path("/etc").glob(pattern)

    paths += installed_folders()
    paths += [shipped_folder("strategies"), shipped_folder("wordlists")]
    paths += [folder for folder in sys.path if folder.endswith(("site-packages", "dist-packages"))]
    return _outermost_real_paths(paths)


def runtime_paths() -> tuple[str, ...]:
    """The real paths of the other languages on the user's PATH, which every entry may read too."""
    return _outermost_real_paths(
        path for runtime in installed_runtimes() for path in runtime.installation
    )


def is_readable_by_entries(path: str | Path) -> bool:
    """Whether a path lies among the system's files, so that every confined entry could read it."""
    return is_within(Path(os.path.realpath(path)), {*system_paths(), *runtime_paths()})


def is_within(path: Path, folders: Collection[str]) -> bool:
    """Whether a path is one of these folders, or lies below one."""
    return any(str(ancestor) in folders for ancestor in (path, *path.parents))


def _outermost_real_paths(paths: Iterable[str | Path]) -> tuple[str, ...]:
    """The paths that exist, with links followed, less any that lies below another."""
    real_paths = {os.path.realpath(path) for path in paths if os.path.exists(path)}
    outermost = [path for path in real_paths if not is_within(Path(path).parent, real_paths)]
    return tuple(sorted(outermost))
