"""What arena knows about this Python process, and how it starts another like it."""

import os
import site
import sys
import sysconfig
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple

from arena.installation import PACKAGE

is_worker = False
"""Whether arena started this process for one entrant, so that no user's program shares it.

A worker sets this as it starts.
"""

plugin_folders: set[str] = set()
"""The folders that were added to `sys.path` for plugins. A new process must not inherit them."""

CONFINED_VARIABLE = "ARENA_CONFINED"
"""The environment variable that is set within a sandbox."""

_ONE_THREAD_EACH = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "MKL_NUM_THREADS": "1"}
# Carries the user's own PYTHONPATH into a new process, which starts with arena's in its place.
_USERS_PYTHONPATH_VARIABLE = "ARENA_USERS_PYTHONPATH"


class PythonCommand(NamedTuple):
    """What `subprocess.Popen` needs to start a Python process."""

    arguments: list[str]
    environment: dict[str, str]


def is_confined() -> bool:
    """Whether this process runs in a sandbox."""
    return CONFINED_VARIABLE in os.environ


def python_command(module: str, inherited: Mapping[str, str] = os.environ) -> PythonCommand:
    """How to call a module's `main()` in a new Python that imports from where this one does.

    The new process's environment is built on `inherited`.
    """
    # The folders that arena has added for plugins are left out, and the one that holds arena is in.
    import_path = [str(Path(path).absolute()) for path in sys.path if path not in plugin_folders]
    import_path.append(str(PACKAGE.parent))

    # Numerical libraries get one thread each, since arena's processes themselves fill the cores.
    environment = _ONE_THREAD_EACH | dict(inherited)
    environment["PYTHONPATH"] = os.pathsep.join(import_path)
    # The new process restores this, for the programs that it may run.
    environment[_USERS_PYTHONPATH_VARIABLE] = inherited.get("PYTHONPATH", "")

    # -P keeps Python from adding the working folder to that import path.
    arguments = [sys.executable, "-P", "-c", f"from {module} import main; main()"]
    return PythonCommand(arguments, environment)


def restore_users_pythonpath() -> None:
    """In a process started by `python_command`, give PYTHONPATH the user's value again.

    arena's value would break any program that an entrant runs on another Python.
    """
    if users_value := os.environ.pop(_USERS_PYTHONPATH_VARIABLE, ""):
        os.environ["PYTHONPATH"] = users_value
    else:
        os.environ.pop("PYTHONPATH", None)


@cache
def installed_folders() -> tuple[str, ...]:
    """The folders that hold Python's own files, its libraries and arena, for `str.startswith`.

    They tell installed code from a user's own. Each ends in a separator, and is listed both as it
    is named and with its links followed.
    """
    folders = [sysconfig.get_path(name) for name in ("stdlib", "platstdlib", "purelib", "platlib")]
    folders += [*site.getsitepackages(), site.getusersitepackages(), str(PACKAGE)]
    if sys.platform == "win32":
        # There `getsitepackages` also lists the whole environment, which holds more than libraries.
        folders = [folder for folder in folders if folder not in (sys.prefix, sys.base_prefix)]
        folders.append(str(Path(sys.base_prefix, "DLLs")))

    prefixes = set()
    for folder in folders:
        prefixes.add(folder + os.sep)
        prefixes.add(os.path.realpath(folder) + os.sep)
    return tuple(prefixes)
