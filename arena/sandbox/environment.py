"""The environment variables that a confined entry gets."""

import os
import shutil
import sys
from pathlib import Path

from arena.kernels.cache import users_cache
from arena.sandbox.system_files import RUNTIMES, is_readable_by_entries

# Any variable could hold a secret, so only those that are known to be harmless are passed on.
_HARMLESS_VARIABLES = (
    "LANG",
    "LC_ALL",
    "LC_CTYPE",
    "TZ",
    "LD_LIBRARY_PATH",
    "PYTHONHOME",
    "PYTHONUTF8",
)


def clean_environment() -> dict[str, str]:
    """A sandbox's environment: only what programs need to start, and arena to find its kernels.

    Any other variable of the user's could hold a password or an API key, so it is left out.
    """
    environment = {
        name: value
        for name, value in os.environ.items()
        if name in _HARMLESS_VARIABLES or name.startswith("NUMBA_")
    }
    environment["PATH"] = os.pathsep.join(_program_folders())
    environment["NUMBA_CACHE_DIR"] = str(users_cache())
    return environment


def _program_folders() -> list[str]:
    """A sandbox's PATH: this Python's folder, then those on the user's PATH that it can use.

    It can use a folder that every entry may read, or that has a language's runtime, such as node.
    """
    runtime_folders = set()
    for runtime in RUNTIMES:
        if command := shutil.which(runtime):
            runtime_folders.add(str(Path(command).parent))

    folders = [str(Path(sys.executable).parent)]
    for folder in os.get_exec_path():
        is_usable = is_readable_by_entries(folder) or folder in runtime_folders
        if is_usable and folder not in folders:
            folders.append(folder)
    return folders
