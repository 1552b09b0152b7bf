"""The files of its own that a trusted entrant names, opens or imports, for `--reuse` to compare.

Its own are those that are no part of arena, of Python, of a library or of the system. A confined
entry needs none of this: see entry_files.py.
"""

import os
import re
import shlex
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache, lru_cache
from hashlib import file_digest, sha256
from itertools import islice
from pathlib import Path
from stat import S_ISREG
from typing import Any, Self

from arena.files import expanded
from arena.installation import SPARE_CACHE, shipped_folder
from arena.kernels.cache import users_cache
from arena.plugins.options import OPENER
from arena.plugins.snapshots import possible_helpers
from arena.plugins.sources import Code, EntrantFile, Package, Source, base_of
from arena.python_process import installed_folders, is_confined

Opening = tuple[bytes, bool]
"""A file's whole path, and whether it was opened to be written."""

_MOST_FILES = 10_000
_COMMAND = "command"
_IMPLIED_SUFFIXES = (".py", ".js", ".class", ".exe")  # as in `python -m solver` and `java Solver`
_SYSTEM = ("/proc", "/sys", "/dev", "/etc", "/lib", "/lib64", "/usr/lib", "/usr/share")
_BYTECODE = re.compile(r"__pycache__[/\\]([^/\\.]+)\.[^/\\]+\.pyc\Z")
_METADATA = re.compile(r"\.(dist|egg)-info[/\\]")
_EVENTS: dict[str, tuple[int, int | None]] = {
    "open": (0, None),
    "import": (1, os.O_RDONLY),
    "ctypes.dlopen": (0, os.O_RDONLY),
    "sqlite3.connect": (0, os.O_RDWR),
    "os.rename": (1, os.O_WRONLY),
}
"""Python's audit events: which argument is the path, and what is done to it unless they say."""

_opened = defaultdict[str, dict[Opening, None]](dict)
"""By source, for the life of the process, as what is imported once is not opened again."""
_watches: list["Watch"] = []


class Watch:
    """In the entrant's process: hears what is opened within its `with` blocks."""

    def __init__(self, source: Source) -> None:
        base = base_of(source)
        self._package = base.top_level if isinstance(base, Package) else None
        self.opened, self._told, self._others = _opened[source.key], 0, others_folders()
        if not is_confined():
            _add_hook()

    def __enter__(self) -> None:
        _watches.append(self)

    def __exit__(self, *_: object) -> None:
        _watches.remove(self)

    def news(self) -> list[Opening] | None:
        told, self._told = self._told, len(self.opened)
        return list(islice(self.opened, told, self._told)) if self._told > told else None

    def hear(self, path: str, flags: int) -> None:
        is_own = not (path.startswith(self._others) or _METADATA.search(path))
        if self._package and f"{os.sep}{self._package}{os.sep}" in path:
            is_own = not path.endswith(".py")  # those are in the digest of its code
        if is_own and not flags & (os.O_WRONLY | os.O_TRUNC | os.O_EXCL):
            self.opened[os.fsencode(path), False] = None
        if is_own and flags & (os.O_WRONLY | os.O_RDWR):
            self.opened[os.fsencode(path), True] = None


@dataclass
class OwnFiles:
    """On the referee's side: what those files held."""

    read: dict[str, str] = field(default_factory=dict)
    """Each one's digest, from when it was first read."""
    written: set[str] = field(default_factory=set)

    def note(self, openings: Iterable[Opening], snapshot: Code) -> None:
        for name, is_to_write in openings:
            path = os.fsdecode(name)
            if is_to_write:
                self.written |= {path} if len(self.written) <= _MOST_FILES else set()
            elif path not in self.read and len(self.read) <= _MOST_FILES:
                text = snapshot.get(Path(path))
                digest = digest_of_file(path) if text is None else _joined([sha256(text).digest()])
                self.read |= {path: digest} if digest else {}

    def __or__(self, later: Self) -> Self:
        return type(self)(later.read | self.read, self.written | later.written)

    @classmethod
    def from_stored(cls, stored: Mapping[str, str], home: Path) -> Self:
        return cls({str(home / expanded(name)): digest for name, digest in stored.items()})

    def as_stored(self, home: Path, is_final: bool, but: Iterable[str]) -> dict[str, str]:
        """Digests by name. A file that it has rewritten, such as a cache, counts as it is left."""
        digests = {path: self.read[path] for path in self.read.keys() - but}
        for path in self.written.intersection(digests):
            now = digest_of_file(path)
            digests[path] = now if is_final or now == digests[path] else ""
        return {_name(Path(path), home): each for path, each in sorted(digests.items()) if each}


def python_files_used() -> list[Path]:
    """Those that the source now being watched has ever opened or imported in this process."""
    names = (name for watch in _watches[-1:] for name, _ in watch.opened)
    return [Path(os.fsdecode(name)) for name in names if name.endswith(b".py")]


def note_import(path: Path) -> None:
    """A file that is imported from its snapshot is never opened."""
    if is_confined():
        return
    for watch in _watches:
        watch.hear(str(path), os.O_RDONLY)


def named_files(source: Source, typed: Mapping[str, str] | None = None) -> list[Path]:
    """Those that exist, in the order of their options."""
    options: dict[str, object] = dict(typed or {})
    folder = Path()
    if isinstance(source, EntrantFile):
        options, folder = source.options | options, source.path.parent
    found: list[Path] = []
    for key, value in sorted(options.items()):
        for word in _words(value) if key != OPENER else ():
            found += _files_called(folder / expanded(word), key == _COMMAND)
    return list(dict.fromkeys(found))


def with_their_helpers(paths: list[Path]) -> list[Path]:
    """A script runs where arena cannot hear it, so all that one in Python could import counts."""
    folders = dict.fromkeys(path.parent for path in paths if path.suffix == ".py")
    return list(dict.fromkeys([*paths, *(p for each in folders for p in possible_helpers(each))]))


def files_digest(paths: list[Path]) -> str:
    """A digest of these files' bytes, which may be more than memory holds. Empty for no file."""
    digests = []
    for path in paths:
        with suppress(OSError), path.open("rb") as file:
            digests.append(file_digest(file, sha256).digest())
    return _joined(digests) if paths else ""


def _joined(digests: list[bytes]) -> str:
    return sha256(b"".join(digests)).hexdigest()[:16]


def _words(value: object) -> Iterator[str]:
    """Each part of a value that could be a file's name."""
    if isinstance(value, list | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _words(item)
    elif isinstance(value, str):
        yield value
        with suppress(ValueError):
            yield from shlex.split(value)
        yield from re.split(r"""[\s"'=,;<]+""", value)


def _files_called(path: Path, is_in_command: bool) -> list[Path]:
    names = [str(path)]
    if is_in_command and not os.path.isfile(path):  # noqa: PTH113 (a word may be no path at all)
        names = [f"{path}{suffix}" for suffix in _IMPLIED_SUFFIXES]
    return [Path(name).resolve() for name in filter(os.path.isfile, names)]


def changed_file(stored: Mapping[str, str]) -> str | None:
    """One of these files that is no longer as it was. Of too many, some were never noted."""
    if len(stored) > _MOST_FILES:
        return f"perhaps one of over {_MOST_FILES:,}"
    changed = (name for name, was in stored.items() if digest_of_file(expanded(name)) != was)
    return next(changed, None)


@cache
def others_folders() -> tuple[str, ...]:
    """How the paths of other files begin. The spare cache holds the workers' temporary folders."""
    shipped = map(shipped_folder, ("wordlists", "strategies"))
    folders = *_SYSTEM, *shipped, users_cache(), os.environ.get(SPARE_CACHE)
    return *installed_folders(), *(f"{each}{os.sep}" for each in folders if each)


@cache  # a hook cannot be taken off again
def _add_hook() -> None:
    sys.addaudithook(_audit)


def _audit(event: str, arguments: tuple[Any, ...]) -> None:
    if event in _EVENTS and _watches:
        place, flags = _EVENTS[event]
        with suppress(TypeError, ValueError, OSError):  # it may be a descriptor, or no path at all
            path = os.path.abspath(os.fsdecode(arguments[place]))  # noqa: PTH100
            for watch in _watches:
                watch.hear(_BYTECODE.sub(r"\1.py", path), arguments[2] if flags is None else flags)


def _name(path: Path, home: Path) -> str:
    """A name that holds in another checkout, and tells little of this machine."""
    for folder, start in ((home, "."), (expanded("~"), "~")):
        if path.is_relative_to(folder):
            return (start / path.relative_to(folder)).as_posix()
    return path.as_posix()


def digest_of_file(path: str | Path) -> str:
    """Empty for what is no file."""
    with suppress(OSError, ValueError):
        if S_ISREG((now := Path(path).stat()).st_mode):
            return _digest_at(Path(path), now.st_size, now.st_mtime_ns, now.st_ctime_ns)
    return ""


@lru_cache(maxsize=1024)  # a model's weights may be asked about at every checkpoint
def _digest_at(path: Path, *version: int) -> str:
    return files_digest([path])
