"""What arena notes of this Python process, and how it starts another like it."""

import os
import site
import sys
import sysconfig
from collections.abc import Mapping
from functools import cache
from pathlib import Path

from arena.installation import PACKAGE

is_worker = False
"""Whether arena started this process for one entrant, so that no user's program shares it."""

plugin_folders: set[str] = set()
"""What was added to this process's import path for plugins. A new process must not inherit it."""

CONFINED = "ARENA_CONFINED"
"""The variable that is set within a sandbox."""

# One thread each: arena's processes themselves fill the cores.
_THREADS = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
_USERS_PATH = "ARENA_USERS_PYTHONPATH"


def is_confined() -> bool:
    return CONFINED in os.environ


def python_command(
    module: str, inherited: Mapping[str, str] = os.environ
) -> tuple[list[str], dict[str, str]]:
    """The command and the environment that call a module's `main` in a new Python like this."""
    paths = [str(Path(path).absolute()) for path in sys.path if path not in plugin_folders]
    paths.append(str(PACKAGE.parent))
    environment = _THREADS | dict(inherited) | {"PYTHONPATH": os.pathsep.join(paths)}
    environment[_USERS_PATH] = inherited.get("PYTHONPATH", "")
    return [sys.executable, "-P", "-c", f"from {module} import main; main()"], environment


def restore_import_variable() -> None:
    """Give PYTHONPATH the user's value again. Ours would break a program on another Python."""
    if users := os.environ.pop(_USERS_PATH, ""):
        os.environ["PYTHONPATH"] = users
    else:
        os.environ.pop("PYTHONPATH", None)


@cache
def installed_folders() -> tuple[str, ...]:
    """How the paths of Python's own files begin, and those of its libraries and of arena."""
    python = [sysconfig.get_path(each) for each in ("stdlib", "platstdlib", "purelib", "platlib")]
    folders = [*python, *site.getsitepackages(), site.getusersitepackages(), str(PACKAGE)]
    if sys.platform == "win32":  # where the site's folders begin with the whole environment
        folders = [each for each in folders if each not in (sys.prefix, sys.base_prefix)]
        folders.append(str(Path(sys.base_prefix, "DLLs")))
    return tuple({each + os.sep for one in folders for each in (one, os.path.realpath(one))})
