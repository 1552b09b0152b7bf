"""In a confined process: telling an error that confinement caused from the entry's own bugs."""

import errno
import os
import re
import shutil
import socket
import subprocess
import sys
import traceback
from collections.abc import Iterator
from enum import Enum, auto
from pathlib import Path
from typing import NamedTuple

from arena.files import real_path
from arena.sandbox import paths

# Landlock refuses with EACCES, and the filter of system calls with these.
_FILTER_CODES = (errno.EPERM, errno.ENOSYS)

# The exit codes of a shell or of Linux's loader, if a program or its library could not be run.
_COULD_NOT_RUN_CODES = (126, 127)
# A program tells what it was refused only in its output. So much of that output's end is searched.
_SEARCHED_CHARACTERS = 4000
# A word that could be a file's name, since it has a dot or a slash: "/srv/words" or "words.txt".
_POSSIBLE_PATH = re.compile(r"[\w+@-]*[./][\w+@./-]*[\w+@-]")
# A word that could be a missing program's name, as "zig" in "sh: 1: zig: not found".
_POSSIBLE_PROGRAM = re.compile(r"(?<=: )[\w+.-]+(?=: )")
# How C, curl and cargo, Node, Java and Go say that they have no network.
_SIGNS_OF_NO_NETWORK = (
    "failure in name resolution",
    "resolve host",
    "EAI_AGAIN",
    "connect EPERM",
    "java.net.UnknownHostException",
    "java.net.SocketException",
    "dial tcp",
)


class Withheld(Enum):
    """The kinds of thing that a sandbox withholds."""

    OUTSIDE_FILE = auto()
    """A file or folder of the user's, which the entry may not read."""
    UNCOPIED_FILE = auto()
    """A file or module that the entry would have found in or from its folder, if unconfined."""
    PROGRAM = auto()
    WRITING = auto()
    NETWORK = auto()
    VARIABLE = auto()
    SYSTEM_CALL = auto()


class Refusal(NamedTuple):
    """Something that an entry needed, and its sandbox withheld."""

    withheld: Withheld
    path: Path | None = None
    """The user's file, folder or program that it concerns. It exists, so no entry can invent it."""


def refusal_behind(error: BaseException) -> Refusal | None:
    """What confinement withheld, if that caused the error or one of its causes. Else None."""
    if paths.surroundings is None:  # this process is not confined
        return None
    for link in _chain_of_causes(error):
        if refusal := _refusal_in(link):
            return refusal
    return None


def may_read(path: Path) -> bool:
    """Whether this process's sandbox lets it open a path. One that is missing is not refused."""
    try:
        os.close(os.open(path, os.O_RDONLY | os.O_NONBLOCK | os.O_NOCTTY))
    except PermissionError:
        return not os.access(path, os.R_OK)  # then it is the file's mode that refuses
    except OSError:
        pass
    return True


def _chain_of_causes(error: BaseException) -> Iterator[BaseException]:
    """An exception, then the one that caused it or was being handled at the time, and so on."""
    seen_ids = set()  # a chain can be made to loop
    current: BaseException | None = error
    while current is not None and id(current) not in seen_ids:
        seen_ids.add(id(current))
        yield current
        current = current.__cause__ or current.__context__


def _refusal_in(error: BaseException) -> Refusal | None:
    """What one exception, without its causes, shows the sandbox to have withheld."""
    match error:
        case socket.gaierror():  # no name can be looked up without a network
            return Refusal(Withheld.NETWORK)
        case FileNotFoundError(filename=str() | bytes() | os.PathLike() as name):
            return _missing_file(os.fsdecode(name)) or _withheld_program(os.fsdecode(name))
        case OSError(errno=errno.EACCES, filename=str() | bytes() | os.PathLike() as name):
            return _denied_file(os.fsdecode(name))
        case OSError(errno=code) if code in (errno.EACCES, *_FILTER_CODES):
            is_from_socket = _was_raised_through(error, socket.socket.__init__)
            return Refusal(Withheld.NETWORK if is_from_socket else Withheld.SYSTEM_CALL)
        case ModuleNotFoundError(name=str(name)):
            return _missing_module(name)
        case KeyError() if _was_raised_through(error, type(os.environ).__getitem__):
            return Refusal(Withheld.VARIABLE)
        case subprocess.CalledProcessError():
            return _refusal_of_program(error)
        case _:
            return None


def _missing_file(name: str) -> Refusal | None:
    """The refusal behind a file that the entry could not find, if it exists outside the sandbox.

    `name` is the path as the entry gave it. It is looked for where its original would be, and from
    the user's working folder: Landlock lets a process learn whether any path exists.
    """
    if os.path.lexists(name):
        return None
    original = paths.original_of(os.path.abspath(name))
    if os.path.exists(original):
        return Refusal(Withheld.UNCOPIED_FILE, Path(original))
    if os.path.exists(paths.users_folder / name):
        return Refusal(Withheld.UNCOPIED_FILE, real_path(paths.users_folder / name))

    # The entry has an empty home folder in place of the user's.
    in_users_home = paths.in_users_home(os.path.abspath(name))
    if in_users_home and os.path.exists(in_users_home):
        return Refusal(Withheld.OUTSIDE_FILE, in_users_home)
    return None


def _denied_file(name: str) -> Refusal | None:
    """The refusal behind a file that the entry had no permission to open, run, make or change."""
    if refusal := _unreadable_file(name) or _withheld_program(name):
        return refusal
    if paths.is_in_throwaway_folder(real_path(name)):  # there the file's own mode has refused
        return None
    return Refusal(Withheld.WRITING)


def _unreadable_file(name: str) -> Refusal | None:
    """The refusal of the file or folder of this name, if it exists and the entry cannot open it."""
    path = real_path(name)
    if may_read(path):
        return None
    if os.path.isfile(path) and os.access(path, os.X_OK) and path.parent.name == "bin":
        return Refusal(Withheld.PROGRAM, path)
    return Refusal(Withheld.OUTSIDE_FILE, path)


def _withheld_program(name: str) -> Refusal | None:
    """The refusal of a command that is on the user's PATH, if the entry cannot run it by name."""
    assert paths.surroundings
    if os.sep in name:
        return None
    entrys_program = shutil.which(name)
    if entrys_program and may_read(Path(entrys_program)):
        return None
    users_program = shutil.which(name, path=paths.surroundings.users_search_path)
    return Refusal(Withheld.PROGRAM, Path(users_program)) if users_program else None


def _missing_module(name: str) -> Refusal | None:
    """The refusal behind a module that could not be imported, if it was left out of the copy.

    The entry's `sys.path` names copies of folders, so the module is looked for in their originals.
    """
    for folder in sys.path:
        stem = os.path.join(paths.original_of(folder), *name.split("."))
        for path in (f"{stem}.py", stem):
            if os.path.exists(path):
                return Refusal(Withheld.UNCOPIED_FILE, Path(path))
    return None


def _refusal_of_program(failure: subprocess.CalledProcessError) -> Refusal | None:
    """What a program that has failed was refused, so far as its exit code and its output show.

    Programs word their errors in many ways. So each name in the output is tried, from the last, to
    see whether the sandbox does withhold it.
    """
    streams = [text for text in (failure.output, failure.stderr) if isinstance(text, str | bytes)]
    output = "\n".join(os.fsdecode(text[-_SEARCHED_CHARACTERS:]) for text in streams)
    if any(sign in output for sign in _SIGNS_OF_NO_NETWORK):
        return Refusal(Withheld.NETWORK)

    for line in reversed(output.splitlines()):
        for name in _POSSIBLE_PATH.findall(line):
            # A folder such as /home is named in passing more often than it is needed.
            is_top_folder = real_path(name).parent == Path(os.sep)
            if not is_top_folder and (refusal := _unreadable_file(name) or _missing_file(name)):
                return refusal
        for name in _POSSIBLE_PROGRAM.findall(line):
            if refusal := _withheld_program(name):
                return refusal

    # An entry may be able to read a runtime's own file, and yet not the libraries beside it.
    if failure.returncode in _COULD_NOT_RUN_CODES and isinstance(failure.cmd, list | tuple):
        program = shutil.which(failure.cmd[0])
        if program and not may_read(real_path(program).parent):
            return Refusal(Withheld.PROGRAM, Path(program))
    return None


def _was_raised_through(error: BaseException, function: object) -> bool:
    """Whether an exception's traceback passes through a function that is written in Python."""
    code = getattr(function, "__code__", None)
    return any(frame.f_code is code for frame, _line in traceback.walk_tb(error.__traceback__))
