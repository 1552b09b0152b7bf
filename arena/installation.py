"""Which arena this is, where it keeps its files, and how to start it in another process."""

import os
import sys
from pathlib import Path

VERSION = "0.1.0"
PACKAGE = Path(__file__).resolve().parent

SPARE_CACHE = "ARENA_SPARE_CACHE"
"""The variable that names a folder for a run's kernels, if the user's cannot be written."""

plugin_folders: set[str] = set()
"""What was added to this process's import path for plugins. A new process must not inherit it."""

# One thread each: arena's processes themselves fill the cores.
_THREADS = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")


def shipped_folder(name: str) -> Path:
    """`strategies` or `wordlists`: inside an installed package, beside it in a checkout."""
    return PACKAGE / name if (PACKAGE / name).is_dir() else PACKAGE.parent / name


def python_command(module: str) -> tuple[list[str], dict[str, str]]:
    """The command and the environment that call a module's `main` in a new Python like this."""
    paths = [str(Path(path).absolute()) for path in sys.path if path not in plugin_folders]
    paths.append(str(PACKAGE.parent))
    environment = _THREADS | dict(os.environ) | {"PYTHONPATH": os.pathsep.join(paths)}
    return [sys.executable, "-P", "-c", f"from {module} import main; main()"], environment
