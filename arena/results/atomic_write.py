"""Writing a file so that a failure never leaves half of it."""

import os
import stat
import sys
import time
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from arena.errors import InputError
from arena.installation import SCRATCH

_BUSY_SECONDS = 3


def require_writable(path: Path) -> None:
    """Raise now if `path` could not be written later."""
    with _temporary_beside(path):
        pass


def is_among(path: Path, names: Iterable[str]) -> bool:
    """Whether writing to `path` would replace a file of one of these names."""
    # Unlike Path's methods these never raise, and a name may be no path at all.
    files = filter(os.path.isfile, map(os.path.expanduser, names))
    return os.path.isfile(path) and any(map(path.samefile, files))  # noqa: PTH113


@contextmanager
def sole_writer(path: Path) -> Iterator[None]:
    """Refuse, if another run is within such a block for this file. A killed run holds no lock."""
    import filelock

    if path.exists() and not path.is_file():  # a device or a pipe
        yield
        return
    target = Path(os.path.realpath(path))
    marker = target.with_name(f"{SCRATCH}{target.name[-100:]}.lock")
    try:
        lock = filelock.FileLock(marker).acquire(blocking=False)
    except filelock.Timeout:
        raise InputError(
            f"Another run is saving to {path}. Wait for it to end, or name another file."
        ) from None
    with lock:
        try:
            yield
        finally:
            with suppress(OSError):  # on Windows, the lock deletes its own file
                marker.unlink()


def write_atomically(path: Path, data: bytes) -> None:
    """Readers see the old file or the new one, and never a part."""
    with _temporary_beside(path) as (temporary, target):
        with temporary.open("wb") as file:
            file.write(data)
            file.flush()
            if temporary != target:
                os.fsync(file.fileno())
        if temporary != target:
            if target.exists():
                temporary.chmod(stat.S_IMODE(target.stat().st_mode))
            _replace(temporary, target)
            _flush_folder(target.parent)


def _replace(temporary: Path, target: Path) -> None:
    """Windows refuses while another program, such as a virus scanner, has either file open."""
    deadline = time.monotonic() + _BUSY_SECONDS * (sys.platform == "win32")
    while time.monotonic() < deadline:
        with suppress(PermissionError):
            temporary.replace(target)
            return
        time.sleep(0.05)
    temporary.replace(target)


def _flush_folder(folder: Path) -> None:
    """Without this, a power cut could bring the old file back."""
    with suppress(OSError):  # Windows cannot open a folder
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


@contextmanager
def _temporary_beside(path: Path) -> Iterator[tuple[Path, Path]]:
    """A new file to write, and the real file that it is to replace."""
    try:
        if path.is_dir():
            raise InputError(f"{path} is a folder. Name a file in it.")
        if path.exists() and not path.is_file():  # a device or a pipe must not be replaced
            yield path, path
            return
        target = Path(os.path.realpath(path))  # unlike Path.resolve, it bears a loop of links
        if target.exists() and not os.access(target, os.W_OK):
            raise InputError(f"{path} cannot be written: it is read-only. Name another file.")
        target.parent.mkdir(parents=True, exist_ok=True)
        temporary = target.with_name(f"{SCRATCH}{uuid.uuid4().hex[:8]}.tmp")
        temporary.touch()
        try:
            yield temporary, target
        finally:
            temporary.unlink(missing_ok=True)
    except OSError as error:
        cause = (
            "a file is in its folder's place"
            if isinstance(error, FileExistsError)
            else error.strerror
        )
        raise InputError(f"{path} cannot be written: {cause}. Name another place.") from None
