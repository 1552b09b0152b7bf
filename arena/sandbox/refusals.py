"""In a confined process: telling an error that confinement caused from the entry's own bugs."""

import errno
import os
import socket
import sys
import traceback
from collections.abc import Iterator

from arena.sandbox import paths
from arena.wording import option

# Landlock refuses with the first code, and the filter of system calls with the others.
_REFUSAL_CODES = (errno.EACCES, errno.EPERM, errno.ENOSYS)


def is_refusal(error: BaseException) -> bool:
    """Whether this process is confined, and confinement caused the error or one of its causes.

    The entry's author is then told what the sandbox withholds, as the error may be no bug.
    """
    if paths.copies_folder is None:  # only a confined process has copies of its files
        return False
    return any(_is_due_to_confinement(link) for link in _chain_of_causes(error))


def refusal_advice() -> str:
    """What to tell the author of an entry that confinement has stopped."""
    return (
        "It is confined: it runs in a copy of its own folder, without other entries, hidden files, "
        "a network or your environment. Put what it needs in that folder or, if you trust it, add "
        f"{option('sandbox', False)}."
    )


def _chain_of_causes(error: BaseException) -> Iterator[BaseException]:
    """An exception, then the one that caused it or was being handled at the time, and so on."""
    seen_ids = set()  # a chain can be made to loop
    current: BaseException | None = error
    while current is not None and id(current) not in seen_ids:
        seen_ids.add(id(current))
        yield current
        current = current.__cause__ or current.__context__


def _is_due_to_confinement(error: BaseException) -> bool:
    """Whether one exception, without its causes, shows that the sandbox withheld something."""
    match error:
        case socket.gaierror():  # no name can be looked up without a network
            return True
        case FileNotFoundError(filename=str() | bytes() | os.PathLike() as name):
            return _is_withheld_file(os.fsdecode(name))
        case OSError():  # Landlock or the filter of system calls may have refused
            return error.errno in _REFUSAL_CODES
        case ModuleNotFoundError(name=str(name)):
            return _is_withheld_module(name)
        case KeyError():  # the entry does not get the user's environment variables
            return _is_missing_variable(error)
        case _:
            return False


def _is_withheld_file(name: str) -> bool:
    """Whether a file that the entry could not find might have been found, were it not confined.

    `name` is the path as the entry gave it. It is looked for where its original would be, and from
    the user's working folder: Landlock lets a process learn whether any path exists.
    """
    path = os.path.abspath(name)
    home = os.path.expanduser("~")
    if path.startswith(home + os.sep):  # the entry has an empty home folder in place of the user's
        return True
    return os.path.exists(paths.original_of(path)) or os.path.exists(paths.users_folder / name)


def _is_withheld_module(name: str) -> bool:
    """Whether a module that the entry could not import exists, but was left out of its copy.

    The entry's `sys.path` names copies of folders, so the module is looked for in their originals.
    """
    for folder in sys.path:
        stem = os.path.join(paths.original_of(folder), *name.split("."))
        if os.path.isfile(f"{stem}.py") or os.path.isdir(stem):
            return True
    return False


def _is_missing_variable(error: KeyError) -> bool:
    """Whether a `KeyError` came from `os.environ[...]`, where a confined entry finds little."""
    environ_lookup = type(os.environ).__getitem__.__code__
    frames = [frame for frame, _line in traceback.walk_tb(error.__traceback__)]
    return any(frame.f_code is environ_lookup for frame in frames)
