"""The folder in which compiled kernels are kept."""

import atexit
import logging
import os
import shutil
import sys
import tempfile
from contextlib import suppress
from functools import cache
from hashlib import sha256
from importlib.util import find_spec
from pathlib import Path

import platformdirs

from arena.errors import MachineError
from arena.installation import PACKAGE, SPARE_CACHE

log = logging.getLogger(__name__)

_NUMBA_SETTINGS = ("CPU_NAME", "CPU_FEATURES", "ENABLE_AVX", "OPT", "BOUNDSCHECK", "DISABLE_JIT")


@cache
def cache_folder() -> Path:
    """A folder for this build of the kernels: the user's if it can be written, else a spare."""
    home, name = users_cache(), f"kernels-{_build_digest()}"
    try:
        return _writable(home / name)
    except OSError as error:
        log.warning(
            f"The cache folder {home} cannot be written ({error.strerror}), so arena compiles its "
            "fast paths on every run. Set NUMBA_CACHE_DIR to a folder that can."
        )
    try:
        return _writable(_spare_cache() / name)
    except OSError as error:
        raise cache_error(error) from None


def is_lasting() -> bool:
    """Whether what is compiled now will be there for the next run."""
    return cache_folder().parent == users_cache()


def clear() -> None:
    """Delete all that is compiled. The locks stay, because other processes may hold them."""
    for path in cache_folder().rglob("*.*"):
        if path.suffix != ".lock":
            with suppress(OSError):
                path.unlink()


def cache_error(error: OSError) -> MachineError:
    return MachineError(
        f"arena cannot store its compiled fast paths in {users_cache()}: {error.strerror}. "
        "Make room there, or set NUMBA_CACHE_DIR to another folder."
    )


@cache
def users_cache() -> Path:
    chosen = os.environ.get("NUMBA_CACHE_DIR")
    return Path(chosen or platformdirs.user_cache_dir("wordle-arena")).absolute()


def _spare_cache() -> Path:
    if not Path(os.environ.get(SPARE_CACHE, os.devnull)).is_dir():
        os.environ[SPARE_CACHE] = tempfile.mkdtemp(prefix="arena-")
        atexit.register(shutil.rmtree, os.environ[SPARE_CACHE], ignore_errors=True)
    return Path(os.environ[SPARE_CACHE])


def _writable(folder: Path) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryFile(dir=folder, buffering=0) as probe:
        probe.write(b"\0")
    return folder


def _build_digest() -> str:
    """A digest of all that the machine code depends on.

    numba notices a change to a kernel's own file, but not to the kernels that it calls. And one
    home folder may serve several kinds of processor.
    """
    numba = find_spec("numba")
    sources = [PACKAGE / "game" / "table_kernels.py", PACKAGE / "game" / "compile_units.py"]
    sources += sorted((PACKAGE / "search").glob("*.py"))
    sources += [PACKAGE / "kernels" / "compiler.py", Path(str(numba and numba.origin))]
    build: list[object] = [(str(source), source.stat().st_mtime_ns) for source in sources]
    build += [os.environ.get(f"NUMBA_{name}") for name in _NUMBA_SETTINGS]
    return sha256(repr([sys.version, _processor(), build]).encode()).hexdigest()[:16]


def _processor() -> str:
    from llvmlite import binding

    try:
        return f"{binding.get_host_cpu_name()} {binding.get_host_cpu_features().flatten()}"
    except RuntimeError:  # LLVM cannot list every processor's features
        return str(binding.get_host_cpu_name())
