"""In a confined process: telling an error that confinement caused from the entry's own bugs."""

import errno
import os
import socket
import sys
import traceback
from collections.abc import Iterator

from arena import sandbox
from arena.sandbox import original_of
from arena.wording import option

# Landlock answers with the first, and the filter of system calls with the others.
_REFUSAL_CODES = (errno.EACCES, errno.EPERM, errno.ENOSYS)


def is_refusal(error: BaseException) -> bool:
    """Whether this process is confined, and confinement caused the error or one behind it."""
    return sandbox.copies is not None and any(map(_was_refused, _with_causes(error)))


def refusal_advice() -> str:
    return (
        "It is confined: it runs in a copy of its own folder, without other entries, hidden files, "
        "a network or your environment. Put what it needs in that folder or, if you trust it, add "
        f"{option('sandbox', False)}."
    )


def _with_causes(error: BaseException) -> Iterator[BaseException]:
    """The error, and each one that was being handled when the last was raised."""
    seen = set()
    current: BaseException | None = error
    while current is not None and id(current) not in seen:
        seen.add(id(current))
        yield current
        current = current.__cause__ or current.__context__


def _was_refused(error: BaseException) -> bool:
    match error:
        case socket.gaierror():  # no name can be looked up without a network
            return True
        case FileNotFoundError(filename=str() | bytes() | os.PathLike() as name):
            return _is_withheld_file(os.fsdecode(name))
        case OSError():
            return error.errno in _REFUSAL_CODES
        case ModuleNotFoundError(name=str(name)):
            return _is_withheld_module(name)
        case KeyError():
            return _was_raised_by_environ(error)
        case _:
            return False


def _is_withheld_file(name: str) -> bool:
    """Whether a file that the entry lacks exists outside. Landlock lets a process see that much."""
    path = os.path.abspath(name)
    if path.startswith(os.path.expanduser("~") + os.sep):  # the entry's home folder is empty
        return True
    return os.path.exists(original_of(path)) or os.path.exists(sandbox.users_folder / name)


def _is_withheld_module(name: str) -> bool:
    stems = [os.path.join(original_of(folder), *name.split(".")) for folder in sys.path]
    return any(os.path.isfile(f"{stem}.py") or os.path.isdir(stem) for stem in stems)


def _was_raised_by_environ(error: KeyError) -> bool:
    lookup = type(os.environ).__getitem__.__code__
    return any(frame.f_code is lookup for frame, _ in traceback.walk_tb(error.__traceback__))
