"""The folders in which compiled kernels are kept: one for each build, until it is abandoned."""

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
from pathlib import Path

import platformdirs

from arena.errors import MachineError
from arena.installation import SPARE_CACHE_VARIABLE
from arena.kernels.build_digest import build_digest
from arena.python_process import is_confined

log = logging.getLogger(__name__)

# NUMBA_CACHE_DIR may name a folder that holds other things too, so only these are ever deleted.
# A build's folder, such as "kernels-0123456789abcdef".
_BUILD_FOLDER = re.compile(r"kernels-[0-9a-f]{16}")
# A unit's marker or lock, or machine code with its index or draft: "a.done", "b.nbc.tmp.1f2e".
_BUILD_FILE = re.compile(r".+\.(done|lock|nb[ic](\.tmp\.\w+)?)")
# A subfolder that release 0.2 makes in a build's folder: "game_" or "search_", and 40 hex digits.
_SUBFOLDER_OF_0_2 = re.compile(r"(game|search)_[0-9a-f]{40}")

_MONTH_SECONDS = 30 * 24 * 3600


@cache
def cache_folder() -> Path:
    """The folder of the compiled kernels for this code, these libraries and this processor.

    It lies in the user's cache. If that cannot be written, warn and use a temporary folder.
    """
    name = f"kernels-{build_digest()}"
    if is_confined():  # an entry only reads the cache
        return users_cache() / name

    try:
        return _make_writable_folder(users_cache() / name)
    except OSError as error:
        log.warning(
            f"The cache folder {users_cache()} cannot be written ({error.strerror}), so arena "
            "compiles its fast paths on every run. Set NUMBA_CACHE_DIR to a folder that can."
        )

    try:
        return _make_writable_folder(_spare_cache() / name)
    except OSError as error:
        raise cache_error(error) from None


@cache
def users_cache() -> Path:
    """The folder in which this user's compiled kernels are kept from run to run.

    It has a subfolder for each *build*: one version of the sources, libraries and processor.
    """
    folder = os.environ.get("NUMBA_CACHE_DIR") or platformdirs.user_cache_dir("wordle-arena")
    return Path(folder).absolute()


def is_cache_lasting() -> bool:
    """Whether the kernels that are compiled now will be there for the next run.

    They will not if the user's cache cannot be written, and a temporary folder stands in for it.
    """
    return cache_folder().parent == users_cache()


def cache_error(error: OSError) -> MachineError:
    """The error that ends a run when compiled kernels cannot be stored anywhere."""
    return MachineError(
        f"arena cannot store its compiled fast paths in {users_cache()}: {error.strerror}. "
        "Make room there, or set NUMBA_CACHE_DIR to another folder."
    )


def tidy_cache() -> None:
    """Mark this folder of compiled kernels as in use, and delete its long-unused neighbours.

    Each version of the code gets a folder of its own, so they would pile up. Errors are ignored,
    since a run does not depend on this.
    """
    with suppress(OSError):
        os.utime(cache_folder())
        for folder in cache_folder().parent.iterdir():
            # The folder may be another user's, or another process may be deleting it.
            with suppress(OSError):
                if _BUILD_FOLDER.fullmatch(folder.name) and _is_abandoned(folder):
                    _delete_folder(folder)


def _spare_cache() -> Path:
    """A temporary folder for compiled kernels, for when the user's cache cannot be written.

    This process's children share it, through an environment variable. A worker is told of one by
    its pool. Any other process makes one, and deletes it on exit.
    """
    folder = os.environ.get(SPARE_CACHE_VARIABLE)
    if folder is None or not Path(folder).is_dir():
        folder = tempfile.mkdtemp(prefix="arena-")
        os.environ[SPARE_CACHE_VARIABLE] = folder
        atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return Path(folder)


def _make_writable_folder(folder: Path) -> Path:
    """Make a folder if need be and return it, or raise `OSError` if it cannot be written."""
    folder.mkdir(parents=True, exist_ok=True)
    # Write a real byte, so that a full disk is noticed too.
    with tempfile.TemporaryFile(dir=folder, buffering=0) as probe:
        probe.write(b"\0")
    return folder


def _is_abandoned(folder: Path) -> bool:
    """Whether a folder of compiled kernels may be deleted.

    It must have lain unused for a month, and hold nothing but arena's files. A run marks its folder
    as used by updating the folder's time.
    """
    cutoff = time.time() - _MONTH_SECONDS
    if folder.is_symlink() or folder.stat().st_mtime > cutoff:
        return False

    # arena 0.2, whose folders have these subfolders, may still be installed. It does not mark a
    # folder as used, so only the times of its reads can tell.
    old_subfolders = [path for path in folder.iterdir() if _SUBFOLDER_OF_0_2.fullmatch(path.name)]
    if old_subfolders and not _records_reads(folder):
        cutoff -= 11 * _MONTH_SECONDS  # with nothing to go by, wait for a year in all

    for path in folder.rglob("*"):
        if path in old_subfolders:
            continue
        if not _BUILD_FILE.fullmatch(path.name) or path.stat().st_atime >= cutoff:
            return False
    return True


def _records_reads(folder: Path) -> bool:
    """Whether a folder's disk notes when each file was last read, as far as can be told.

    If it does not, an old time of access is no sign that a file is unused. Only Linux can be asked,
    and other systems are taken to note reads.
    """
    if sys.platform != "linux":
        return True
    return not os.statvfs(folder).f_flag & os.ST_NOATIME


def _delete_folder(folder: Path) -> None:
    """Delete a folder with all that it holds.

    This avoids `shutil.rmtree`, which opens relative paths. arena watches which files an entrant
    reads, and would take those paths for some of them.
    """
    deepest_first = sorted(folder.rglob("*"), reverse=True)
    for path in deepest_first:
        if path.is_dir():
            path.rmdir()
        else:
            path.unlink()
    folder.rmdir()
