"""The folder in which compiled kernels are kept. It is named for all that they are made from."""

import atexit
import logging
import os
import re
import shutil
import sys
import tempfile
import time
from contextlib import suppress
from functools import cache
from hashlib import sha256
from importlib.util import find_spec
from pathlib import Path

import platformdirs

from arena.errors import MachineError
from arena.installation import PACKAGE, SPARE_CACHE
from arena.python_process import is_confined

log = logging.getLogger(__name__)

_NUMBA_SETTINGS = ("CPU_NAME", "CPU_FEATURES", "ENABLE_AVX", "OPT", "BOUNDSCHECK", "DISABLE_JIT")
_OUR_FOLDER = re.compile(r"kernels-[0-9a-f]{16}")
_OUR_FILE = re.compile(r".+\.(done|lock|nb[ic](\.tmp\.\w+)?)")
_SUBFOLDER_OF_0_2 = re.compile(r"(game|search)_[0-9a-f]{40}")
_MONTH = 30 * 24 * 3600
_USES_COMPILER = re.compile(r"\nfrom arena\.kernels(\.| import )compiler\b")
_IMPORTED_MODULE = re.compile(r"\nfrom arena\.([\w.]+) import")


@cache
def cache_folder() -> Path:
    """A folder for this build of the kernels: the user's if it can be written, else a spare."""
    home, name = users_cache(), f"kernels-{_build_digest()}"
    try:
        return home / name if is_confined() else _writable(home / name)
    except OSError as error:
        log.warning(
            f"The cache folder {home} cannot be written ({error.strerror}), so arena compiles its "
            "fast paths on every run. Set NUMBA_CACHE_DIR to a folder that can."
        )
    try:
        return _writable(_spare_cache() / name)
    except OSError as error:
        raise cache_error(error) from None


def tidy() -> None:
    """Note that this build is in use, and delete those that nobody has used lately."""
    with suppress(OSError):
        os.utime(cache_folder())
        for folder in cache_folder().parent.iterdir():
            with suppress(OSError):  # it may be another user's, or another process may be at it
                if _OUR_FOLDER.fullmatch(folder.name) and _is_abandoned(folder):
                    _delete(folder)


def is_lasting() -> bool:
    """Whether what is compiled now will be there for the next run."""
    return cache_folder().parent == users_cache()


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


def _is_abandoned(folder: Path) -> bool:
    """Whether a build's folder has lain unused for a month, and holds nothing but our files."""
    since = time.time() - _MONTH
    if folder.is_symlink() or folder.stat().st_mtime > since:
        return False
    # Release 0.2 does not note that it uses a folder, so only the times of its reads can tell.
    subfolders = [path for path in folder.iterdir() if _SUBFOLDER_OF_0_2.fullmatch(path.name)]
    if subfolders and sys.platform == "linux" and os.statvfs(folder).f_flag & os.ST_NOATIME:
        since -= 11 * _MONTH  # this disk does not record them
    return all(
        _OUR_FILE.fullmatch(path.name) and path.stat().st_atime < since
        for path in folder.rglob("*")
        if path not in subfolders
    )


def _delete(folder: Path) -> None:
    """`shutil.rmtree` opens relative paths, which would pass for files that an entrant has read."""
    for path in [*sorted(folder.rglob("*"), reverse=True), folder]:
        (path.rmdir if path.is_dir() else path.unlink)()


def _build_digest() -> str:
    """A digest of all that the machine code depends on. No path and no file's time is part of it.

    One home folder may serve several versions, and several kinds of processor.
    """
    import llvmlite
    import numpy

    numba = find_spec("numba")  # importing it would take a third of a second
    files = [Path(str(numba and numba.origin)).with_name("_version.py"), *_sources()]
    build = [sys.version, llvmlite.__version__, numpy.__version__, _processor()]
    build += [os.environ.get(f"NUMBA_{name}") for name in _NUMBA_SETTINGS]
    return sha256(b"".join([repr(build).encode(), *map(Path.read_bytes, files)])).hexdigest()[:16]


def _sources() -> list[Path]:
    """The files that define kernels, wherever they lie, and the modules that those import.

    numba compiles an imported constant or type into the machine code, so its file counts too.
    """
    files = set()
    for file in PACKAGE.rglob("*.py"):
        text = file.read_text(encoding="utf-8")
        if not _USES_COMPILER.search(text):
            continue
        files.add(file)
        for module in _IMPORTED_MODULE.findall(text):
            place = PACKAGE.joinpath(*module.split("."))
            files.update([place.with_suffix(".py"), place / "__init__.py"])
    return sorted(filter(Path.is_file, files))


def _processor() -> str:
    from llvmlite import binding

    try:
        return f"{binding.get_host_cpu_name()} {binding.get_host_cpu_features().flatten()}"
    except RuntimeError:  # LLVM cannot list every processor's features
        return str(binding.get_host_cpu_name())
