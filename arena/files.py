"""Reading a user's file as text, and writing one so that a failure never leaves half of it."""

import json
import os
import re
import tempfile
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from arena import limits
from arena.errors import InputError
from arena.installation import SCRATCH
from arena.options import FileName
from arena.wording import option

STDOUT_NAMES = frozenset(map(Path, ("-", "/dev/stdout", "/dev/fd/1", "/proc/self/fd/1")))
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_CONTROL = re.compile("[\x00-\x08\x0e-\x1f\x7f\ud800-\udfff]")
_INVISIBLE = re.compile("[\ufeff\u200b\u200e\u200f\u2060]")


def read_bytes(path: Path, limit: int = limits.TEXT_BYTES) -> bytes:
    """The file's contents, or an error that says why they cannot be had."""
    try:
        if path.is_dir():
            raise InputError(f"{path} is a folder. Name a file in it.")
        too_big = path.stat().st_size > limit
        with path.open("rb") as file:
            data = b"" if too_big else file.read(limit + 1)  # a pipe has no size
    except FileNotFoundError:
        raise InputError(f"{path} does not exist. Check the path.") from None
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}. Check the path.") from None
    if too_big or len(data) > limit:
        raise InputError(f"{path} is over the limit of {limit >> 20:,} MB. Use a smaller file.")
    return data


def decode(data: bytes, encoding: str | None = None, *, has_option: bool = False) -> str:
    """A file's text. Errors follow its name, and advise the option `encoding` if it has that."""
    if data.startswith(_WORKBOOKS):
        raise InputError("is a workbook or an archive, not text. Save it as CSV or plain text.")
    naming = f", or name its encoding, as in {option('encoding', 'cp1252')}"
    remedy = f"Save it as UTF-8 text{naming * has_option}."
    try:
        text = data.decode(encoding or json.detect_encoding(data))
    except LookupError:
        raise InputError(f'cannot be read as "{encoding}". Try a name such as cp1252.') from None
    except UnicodeError:
        raise InputError(f"is not text in {encoding or 'Unicode'}. {remedy}") from None
    text = text.rstrip("\x1a")  # DOS ends files with Ctrl-Z
    if _CONTROL.search(text):
        raise InputError(f"is a binary file, not text. {remedy}")
    return _INVISIBLE.sub("", text)


def real_path(path: FileName) -> Path:
    """Unlike `Path.resolve`, it bears a loop of links."""
    return Path(os.path.realpath(path))


def expanded(name: FileName) -> Path:
    """Unlike `Path.expanduser`, it bears an unknown user."""
    return Path(os.path.expanduser(name))  # noqa: PTH111


def is_among(path: Path, names: Iterable[FileName]) -> bool:
    """Whether writing to `path` would replace a file of one of these names."""
    # Unlike Path's methods these never raise, and a name may be no path at all.
    files = filter(os.path.isfile, map(expanded, names))
    return os.path.isfile(path) and any(map(path.samefile, files))  # noqa: PTH113


def is_stream(path: Path) -> bool:
    """Whether it is a device or a pipe, which takes what is written but must not be replaced."""
    return path.exists() and not (path.is_file() or path.is_dir())


def require_writable(path: Path) -> None:
    """Raise now if `path` could not be written later."""
    with _writing(path) as target:
        if not is_stream(path):
            tempfile.TemporaryFile(dir=target.parent, prefix=SCRATCH).close()


def write_atomically(path: Path, data: bytes) -> None:
    """Readers see the old file or the new one, and never a part."""
    from boltons.fileutils import atomic_save  # workers are spared this import

    with _writing(path) as target:
        if is_stream(path):
            path.write_bytes(data)
            return
        part = target.with_name(f"{SCRATCH}{uuid.uuid4().hex[:8]}.tmp")
        file: Any = None
        try:
            with atomic_save(str(target), part_file=part.name) as file:
                file.write(data)
        finally:  # on a full disk, atomic_save leaves its file behind, and open
            with suppress(OSError, AttributeError):
                file.close()
            part.unlink(missing_ok=True)


@contextmanager
def sole_writer(path: Path) -> Iterator[None]:
    """Refuse, if another run is within such a block for this file. A killed run holds no lock."""
    import filelock

    if is_stream(path):
        yield
        return
    target = real_path(path)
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


@contextmanager
def _writing(path: Path) -> Iterator[Path]:
    """The real file behind `path`, with its folder made. What goes wrong is told as bad input."""
    try:
        if path.is_dir():
            raise InputError(f"{path} is a folder. Name a file in it.")
        target = real_path(path)
        if target.is_file() and not os.access(target, os.W_OK):
            raise InputError(f"{path} cannot be written: it is read-only. Name another file.")
        target.parent.mkdir(parents=True, exist_ok=True)
        yield target
    except OSError as error:
        is_in_the_way = isinstance(error, FileExistsError)
        cause = "a file is in its folder's place" if is_in_the_way else error.strerror
        raise InputError(f"{path} cannot be written: {cause}. Name another place.") from None
