"""In a trusted entrant's process: recording the files that it opens, through Python's audit hook.

Only the entrant's own files are recorded: those that are no part of arena, of Python, of a library
or of the system.
"""

import os
import re
import sys
from collections import defaultdict
from contextlib import suppress
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from arena.installation import SPARE_CACHE_VARIABLE, shipped_folder
from arena.kernels.cache import users_cache
from arena.plugins.sources import Package, Source, strategy_source_of
from arena.python_process import installed_folders, is_confined

_SYSTEM_FOLDERS = ("/proc", "/sys", "/dev", "/etc", "/lib", "/lib64", "/usr/lib", "/usr/share")
# Matches the end of a path such as "bots/__pycache__/aide.cpython-311.pyc", and captures "aide".
_BYTECODE_FILE = re.compile(r"__pycache__[/\\]([^/\\.]+)\.[^/\\]+\.pyc\Z")
# Matches within the path of a distribution's metadata, such as "bots-1.0.dist-info/RECORD".
_METADATA_FOLDER = re.compile(r"\.(dist|egg)-info[/\\]")

# With any of these flags, a process cannot read what the file held before.
_NON_READING_FLAGS = os.O_WRONLY | os.O_TRUNC | os.O_EXCL
_WRITING_FLAGS = os.O_WRONLY | os.O_RDWR


class FileAccess(NamedTuple):
    """A file that an entrant has opened, and whether that was to write or to read."""

    path: bytes
    """The absolute path. It is in bytes, as a file's name need not be Unicode."""
    is_write: bool


class _FileEvent(NamedTuple):
    """How to read the arguments of an audit event that touches a file."""

    path_index: int
    flags: int | None
    """The flags of `os.open` that the event amounts to. None if they are its third argument."""


_FILE_EVENTS = {
    "open": _FileEvent(path_index=0, flags=None),
    "import": _FileEvent(path_index=1, flags=os.O_RDONLY),
    "ctypes.dlopen": _FileEvent(path_index=0, flags=os.O_RDONLY),
    "sqlite3.connect": _FileEvent(path_index=0, flags=os.O_RDWR),
    "os.rename": _FileEvent(path_index=1, flags=os.O_WRONLY),
}

_accesses_by_source: defaultdict[str, dict[FileAccess, None]] = defaultdict(dict)
"""An ordered set for each source's key. It lasts as long as the process does, because a module that
has been imported once is not opened again."""
_active_recorders: list["FileRecorder"] = []
"""The recorders whose `with` blocks are running. There are several if a strategy loads another."""


class FileRecorder:
    """Records the files that a source's code opens within this object's `with` blocks."""

    def __init__(self, source: Source) -> None:
        """Prepare to record the files that a trusted source opens, so `--reuse` notices a change.

        All recorders of one source in this process share `accesses`, and each counts how many of
        those it has reported.
        """
        self.accesses = _accesses_by_source[source.key]
        self._reported_count = 0
        self._ignored_folders = unrecorded_folders()

        # An installed plugin lies among the ignored libraries. Its own files are known by a part of
        # their paths, such as "/bots/".
        self._package_folder = None
        strategy_source = strategy_source_of(source)
        if isinstance(strategy_source, Package) and strategy_source.top_level:
            self._package_folder = f"{os.sep}{strategy_source.top_level}{os.sep}"

        _install_audit_hook()

    def __enter__(self) -> None:
        """Start recording: Python's audit hook tells every active recorder of each file opened."""
        _active_recorders.append(self)

    def __exit__(self, *_: object) -> None:
        """Stop recording the files that are opened. Those recorded so far are kept."""
        _active_recorders.remove(self)

    def take_new_accesses(self) -> list[FileAccess] | None:
        """Return the source's reads and writes of files since the last call, or None if none.

        They are sent to the referee with a reply, and each is sent only once.
        """
        start = self._reported_count
        end = len(self.accesses)
        if start == end:
            return None
        self._reported_count = end
        return list(islice(self.accesses, start, end))

    def record(self, path: str, flags: int) -> None:
        """Record that a file was opened with these `os.open` flags, if it is the entrant's own.

        It counts as read if its earlier contents could be seen, and as written if they could be
        changed. It may be both. `accesses` is a dict that serves as an ordered set.
        """
        if not self._is_own_file(path):
            return
        if not flags & _NON_READING_FLAGS:
            self.accesses[FileAccess(os.fsencode(path), is_write=False)] = None
        if flags & _WRITING_FLAGS:
            self.accesses[FileAccess(os.fsencode(path), is_write=True)] = None

    def _is_own_file(self, path: str) -> bool:
        """Whether a file is the entrant's, and not arena's, a library's or the system's.

        Only such files are recorded for `--reuse`. `_package_folder` is set if the entrant is an
        installed plugin, whose files lie among the libraries.
        """
        if self._package_folder and self._package_folder in path:
            # An installed plugin's data counts. Its Python files are in the digest of its code.
            return not path.endswith(".py")
        return not (path.startswith(self._ignored_folders) or _METADATA_FOLDER.search(path))


class NullRecorder:
    """Takes the place of a `FileRecorder`, and records nothing."""

    def __enter__(self) -> None:
        """Do nothing, where a `FileRecorder` would start to record the files that are opened."""

    def __exit__(self, *_: object) -> None:
        """Do nothing, where a `FileRecorder` would stop recording the files that are opened."""

    def take_new_accesses(self) -> None:
        """Report no opened files. This recorder is for a confined process, which records none."""


def file_recorder_for(source: Source) -> FileRecorder | NullRecorder:
    """Make a recorder of the files that a source's code opens in this process.

    A confined process records nothing. Its entry's files are known before it starts, and the
    referee would not believe what it reported.
    """
    if is_confined():
        return NullRecorder()
    return FileRecorder(source)


def record_import(path: Path) -> None:
    """Record a Python file as read by the trusted entrant that is running, for `--reuse`.

    An import from a snapshot opens no file, so Python's audit hook would miss it.
    """
    for recorder in _active_recorders:
        recorder.record(str(path), os.O_RDONLY)


def recorded_python_files() -> list[Path]:
    """List the Python files that the source now being recorded has ever opened in this process.

    These are the files whose edits call for its plugin to be run again. If one strategy loads
    another, the innermost source is meant.
    """
    if not _active_recorders:
        return []
    accesses = _active_recorders[-1].accesses
    return [Path(os.fsdecode(access.path)) for access in accesses if access.path.endswith(b".py")]


@cache
def unrecorded_folders() -> tuple[str, ...]:
    """Return the folders whose files are no entrant's own, each ending in a separator.

    When a trusted entrant opens a file in one of these, it is not recorded for `--reuse`.
    """
    folders = [
        *_SYSTEM_FOLDERS,
        shipped_folder("wordlists"),
        shipped_folder("strategies"),
        users_cache(),
        os.environ.get(SPARE_CACHE_VARIABLE),  # it holds the workers' temporary folders
    ]
    prefixes = [f"{folder}{os.sep}" for folder in folders if folder]
    return (*installed_folders(), *prefixes)


@cache  # once for each process, as a hook cannot be removed
def _install_audit_hook() -> None:
    """Have Python report each file that this process opens, for the active `FileRecorder`s."""
    sys.addaudithook(_on_audit_event)


def _on_audit_event(event: str, arguments: tuple[Any, ...]) -> None:
    """Tell the active recorders if an audit event means that a file is being read or written.

    Python calls this at every audit event. `_FILE_EVENTS` says which of an event's arguments is the
    path, and which flags of `os.open` the event amounts to.
    """
    if event not in _FILE_EVENTS or not _active_recorders:
        return

    path_index, flags = _FILE_EVENTS[event]
    with suppress(TypeError, ValueError, OSError):  # it may be a descriptor, or no path at all
        path = os.path.abspath(os.fsdecode(arguments[path_index]))  # noqa: PTH100
        path = _BYTECODE_FILE.sub(r"\1.py", path)  # bytecode stands for its source file
        if flags is None:  # the event "open" has its own: (path, mode, flags)
            flags = arguments[2]
        for recorder in _active_recorders:
            recorder.record(path, flags)
