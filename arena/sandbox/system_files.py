"""What every confined entry may read besides its own files: programs, libraries and settings."""

import os
import re
import shutil
import sys
from functools import cache
from pathlib import Path

from arena.installation import shipped_folder
from arena.python_process import installed_folders

RUNTIMES = ("node", "deno", "bun", "java", "ruby", "perl", "php", "lua", "julia", "go", "dotnet")
"""The commands of other languages that an entry may use, wherever on the user's PATH they are."""

# Whole trees such as /usr, /opt and /etc also hold people's projects and keys. So only certain
# parts of each installation prefix are readable, and only certain settings in /etc.
_SYSTEM_PREFIXES = ("/", "/usr", "/usr/local")
_PARTS_OF_A_PREFIX = (
    "bin",
    "sbin",
    "lib",
    "lib32",
    "lib64",
    "libexec",
    "include",
    "share",
    "pyvenv.cfg",
)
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
def readable_paths() -> tuple[str, ...]:
    """The real paths that every confined entry may read, each with all that lies below it.

    They hold what programs need in order to run: the system's programs, libraries and a few
    settings, this Python and its packages, arena's own files, and other languages' runtimes.
    """
    paths: list[str | Path] = [_NIX_PACKAGES, *_HARDWARE_FACTS]
    for prefix in (*_SYSTEM_PREFIXES, sys.prefix, sys.base_prefix):
        paths += [Path(prefix, part) for part in _PARTS_OF_A_PREFIX]
    for pattern in _PATTERNS_IN_ETC:
        paths += Path("/etc").glob(pattern)

    paths += installed_folders()
    paths += [shipped_folder("strategies"), shipped_folder("wordlists")]
    paths += [folder for folder in sys.path if folder.endswith(("site-packages", "dist-packages"))]

    for runtime in RUNTIMES:
        if installation := _installation_of(runtime):
            paths.append(installation)

    real_paths = {os.path.realpath(path) for path in paths if os.path.exists(path)}
    outermost = [path for path in real_paths if not _is_within(Path(path).parent, real_paths)]
    return tuple(sorted(outermost))


def is_readable_by_entries(path: str | Path) -> bool:
    """Whether a path lies among the system's files, so that every confined entry could read it."""
    return _is_within(Path(os.path.realpath(path)), set(readable_paths()))


def _installation_of(runtime: str) -> Path | None:
    """What an entry must be able to read to use a runtime such as "node", if that is on the PATH.

    That is the runtime's whole folder if the folder is named for it, like ~/.nvm/versions/node/v22.
    Any other folder, like ~/.local, may hold private files, so then it is the program's file alone.
    """
    command = shutil.which(runtime)
    if not command:
        return None

    program = Path(command).resolve()
    folder = program.parent
    if folder.name == "bin":
        folder = folder.parent

    # The name may be a level or two up, as in node/v22. A home folder does not count, even if its
    # user happens to be called ruby or julia.
    last_names = set(folder.parts[-3:]) - set(Path.home().parts)
    # For node, this matches "node", ".node", "nodejs" and "node-v22", but not "nodes".
    runtimes_name = re.compile(rf"\.?{runtime}(js)?(?![a-z])")
    if any(runtimes_name.match(name.lower()) for name in last_names):
        return folder
    return program


def _is_within(path: Path, folders: set[str]) -> bool:
    """Whether a path is one of these folders, or lies below one."""
    return any(str(ancestor) in folders for ancestor in (path, *path.parents))
