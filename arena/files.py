"""Reading and writing the user's files. Whatever goes wrong is an `InputError` with a way out."""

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
from arena.installation import SCRATCH_PREFIX
from arena.options import FileName
from arena.wording import option, storable

STDOUT_NAMES = frozenset(map(Path, ("-", "/dev/stdout", "/dev/fd/1", "/proc/self/fd/1")))
"""The file names by which a user may mean standard output."""

# The first bytes of a zip archive, such as an .xlsx file, and those of an .xls file.
_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
# A character that no text holds: a control character such as NUL, but not a tab or a line end; or
# half of a surrogate pair.
_BINARY_CHARACTER = re.compile("[\x00-\x08\x0e-\x1f\x7f\ud800-\udfff]")
# A byte order mark, a zero-width space, a mark of direction, or a word joiner.
_INVISIBLE_CHARACTER = re.compile("[\ufeff\u200b\u200e\u200f\u2060]")
# How much of a file's name goes into the name of its lock, which must not get too long.
_LONGEST_NAME_IN_LOCK = 100


def read_bytes(path: Path, limit: int = limits.TEXT_BYTES) -> bytes:
    """A file's contents, or an `InputError` if it cannot be read or has over `limit` bytes."""
    try:
        _refuse_folder(path)
        stated_size = path.stat().st_size
        with path.open("rb") as file:
            if stated_size > limit:
                raise _too_big_error(path, limit)
            data = file.read(limit + 1)  # a pipe states no size, so one more byte has to tell
    except FileNotFoundError:
        raise InputError(f"{path} does not exist. Check the path.") from None
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}. Check the path.") from None

    if len(data) > limit:
        raise _too_big_error(path, limit)
    return data


def decode_text(data: bytes, encoding: str | None = None, *, has_option: bool = False) -> str:
    """The text in a file's bytes, without invisible characters. The default is UTF-8, 16 or 32.

    An error's message lacks its subject ("is a binary file, ..."), so the caller must put the
    file's name before it. `has_option` says that the user could name this file's encoding with the
    option `encoding`, which the message then suggests.
    """
    if data.startswith(_WORKBOOK_SIGNATURES):
        raise InputError("is a workbook or an archive, not text. Save it as CSV or plain text.")

    remedy = "Save it as UTF-8 text"
    if has_option:
        remedy += f", or name its encoding, as in {option('encoding', 'cp1252')}"

    try:
        text = data.decode(encoding or json.detect_encoding(data))
    except LookupError:
        raise InputError(f'cannot be read as "{encoding}". Try a name such as cp1252.') from None
    except UnicodeError:
        raise InputError(f"is not text in {encoding or 'Unicode'}. {remedy}.") from None

    text = text.rstrip("\x1a")  # DOS ends files with Ctrl-Z
    if _BINARY_CHARACTER.search(text):
        raise InputError(f"is a binary file, not text. {remedy}.")
    return _INVISIBLE_CHARACTER.sub("", text)


def read_text(path: Path) -> str:
    """A file's text, or an `InputError` that names the file."""
    data = read_bytes(path)
    try:
        return decode_text(data)
    except InputError as error:  # its message lacks a subject
        raise InputError(f"{path} {error}") from None


def real_path(path: FileName) -> Path:
    """The absolute path, links followed. Unlike `Path.resolve`, it allows a loop of links."""
    return Path(os.path.realpath(path))


def expand_home(name: FileName) -> Path:
    """The path with a leading ~ expanded. Unlike `Path.expanduser`, it allows an unknown user."""
    return Path(os.path.expanduser(name))  # noqa: PTH111


def portable_name(path: Path, working_folder: Path, home: Path | None = None) -> str:
    """Name an absolute path from the working folder, or else from "~", if it is below one.

    Such a name holds in another checkout, and tells little of this machine, so it suits a result.
    `home` is the user's home folder, if this process has another.
    """
    if path.is_relative_to(working_folder):
        return path.relative_to(working_folder).as_posix()
    users_home = home or expand_home("~")
    if path.is_relative_to(users_home):
        return ("~" / path.relative_to(users_home)).as_posix()
    return path.as_posix()


def portable_names(names: Iterable[FileName]) -> tuple[str, ...]:
    """The paths that a user has named, as a result may show them: sorted, and each only once."""
    portable = set()
    for name in names:
        path = expand_home(name)
        portable.add(portable_name(path, Path.cwd()) if path.is_absolute() else path.as_posix())
    return tuple(sorted(portable))


def is_same_file_as_any(path: Path, names: Iterable[FileName]) -> bool:
    """Whether `path` is an existing file that one of `names` leads to, perhaps through a link.

    Callers ask this before writing to `path`, so as not to replace a file that they have read.
    """
    # Unlike `Path.is_file`, `os.path.isfile` never raises, and a name may be no valid path at all.
    if not os.path.isfile(path):  # noqa: PTH113
        return False

    for name in names:
        other = expand_home(name)
        if os.path.isfile(other) and path.samefile(other):  # noqa: PTH113
            return True
    return False


def is_stream(path: Path) -> bool:
    """Whether the path is a device or a pipe, which can be written to but must not be replaced."""
    return path.exists() and not (path.is_file() or path.is_dir())


def require_writable(path: Path) -> None:
    """Raise an `InputError` now, before any long work, if `path` could not be written later."""
    with _preparing_to_write(path) as target:
        # Try the folder with a file that vanishes. A device or a pipe is written to directly.
        if not is_stream(path):
            tempfile.TemporaryFile(dir=target.parent, prefix=SCRATCH_PREFIX).close()


def write_atomically(path: Path, data: bytes) -> None:
    """Write a file so that readers see its old contents or its new ones, and never a part."""
    from boltons.fileutils import atomic_save  # workers are spared this import

    with _preparing_to_write(path) as target:
        # A device or a pipe must not be replaced by a file.
        if is_stream(path):
            path.write_bytes(data)
            return

        draft = target.with_name(f"{SCRATCH_PREFIX}{uuid.uuid4().hex[:8]}.tmp")
        file: Any = None
        try:
            with atomic_save(str(target), part_file=draft.name) as file:
                file.write(data)
        finally:
            # On a full disk, atomic_save leaves the draft behind, and open.
            if file is not None:
                with suppress(OSError):
                    file.close()
            draft.unlink(missing_ok=True)


def write_text(path: Path, text: str) -> None:
    """Write any text to a file, atomically and in UTF-8."""
    write_atomically(path, storable(text).encode())


@contextmanager
def sole_writer(path: Path) -> Iterator[None]:
    """Hold a lock on saving to `path`, or raise an `InputError` if another run holds that lock.

    The system frees the lock of a run that is killed, so none is ever stale.
    """
    import filelock

    # A device or a pipe is never replaced, so it needs no lock.
    if is_stream(path):
        yield
        return

    target = real_path(path)
    lock_file = target.with_name(f"{SCRATCH_PREFIX}{target.name[-_LONGEST_NAME_IN_LOCK:]}.lock")
    try:
        lock = filelock.FileLock(lock_file).acquire(blocking=False)
    except filelock.Timeout:
        raise InputError(
            f"Another run is saving to {path}. Wait for it to end, or name another file."
        ) from None

    with lock:
        try:
            yield
        finally:
            with suppress(OSError):  # on Windows, the lock deletes its own file
                lock_file.unlink()


@contextmanager
def _preparing_to_write(path: Path) -> Iterator[Path]:
    """Yield the real file behind `path`, once its folder exists.

    Any `OSError`, here or in the caller's block, becomes an `InputError` that names `path`.
    """
    try:
        _refuse_folder(path)
        target = real_path(path)
        if target.is_file() and not os.access(target, os.W_OK):
            raise InputError(f"{path} cannot be written: it is read-only. Name another file.")
        target.parent.mkdir(parents=True, exist_ok=True)
        yield target
    except OSError as error:
        cause = error.strerror
        if isinstance(error, FileExistsError):  # from mkdir
            cause = "a file is in its folder's place"
        raise InputError(f"{path} cannot be written: {cause}. Name another place.") from None


def _refuse_folder(path: Path) -> None:
    """Raise an `InputError` if the user has named a folder where a file is needed."""
    if path.is_dir():
        raise InputError(f"{path} is a folder. Name a file in it.")


def _too_big_error(path: Path, limit: int) -> InputError:
    """The error for a user's file that is bigger than `limit` bytes."""
    megabytes = limit // limits.MEGABYTE
    return InputError(f"{path} is over the limit of {megabytes:,} MB. Use a smaller file.")
