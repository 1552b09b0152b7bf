"""The files of its own that an entrant's process has opened, so that `--reuse` sees them change."""

import os
import re
from collections.abc import Iterable, Mapping
from copy import copy
from functools import cache
from pathlib import Path
from typing import Self

from arena.installation import shipped_folder
from arena.kernels.cache import users_cache
from arena.plugins.named_files import files_digest
from arena.plugins.sources import Package, Source, base_of
from arena.python_process import installed_folders

MOST_FILES = 20_000

_SYSTEM = ("/proc", "/sys", "/dev", "/etc", "/lib", "/lib64", "/usr/lib", "/usr/share")
_BYTECODE = re.compile(r"__pycache__[/\\]([^/\\.]+)\.[^/\\]+\.pyc\Z")
_METADATA = re.compile(r"\.(dist|egg)-info[/\\]")


class OwnFiles:
    """Those that are no part of arena, of Python, of a library or of the system."""

    def __init__(self, source: Source) -> None:
        base = base_of(source)
        self._package = base.module.partition(".")[0] if isinstance(base, Package) else None
        self._home = Path.cwd()  # now, as a plugin in this process could change it
        self._read: dict[str, str] = {}
        """Each one's digest, from when it was first read."""
        self._written = set[str]()

    def note(self, openings: Iterable[tuple[str, bytes]]) -> None:
        for purpose, name in openings:
            path = _BYTECODE.sub(r"\1.py", os.fsdecode(name))
            if len(self._read) + len(self._written) > 2 * MOST_FILES or not self._is_own(path):
                continue
            if purpose == "write":
                self._written.add(path)
            elif path not in self._read and (digest := _digest(path)):
                self._read[path] = digest

    def take_over(self, stored: Mapping[str, str]) -> None:
        self._read |= {str(self._home / _expanded(name)): each for name, each in stored.items()}

    def update(self, other: Self) -> None:
        self._read = other._read | self._read
        self._written |= other._written

    def copy(self) -> Self:
        twin = copy(self)
        twin._read, twin._written = dict(self._read), set(self._written)
        return twin

    def as_stored(self) -> dict[str, str]:
        """Digests by name. What it wrote itself, such as a cache, counts as it has left it."""
        now = {path: _digest(path) for path in self._written.intersection(self._read)}
        return {
            self._name(Path(path)): digest
            for path, digest in sorted((self._read | now).items())
            if digest
        }

    def _is_own(self, path: str) -> bool:
        if _METADATA.search(path):
            return False
        is_its_packages = self._package and f"{os.sep}{self._package}{os.sep}" in path
        # Its package's Python files are in the digest of its code.
        return not path.endswith(".py") if is_its_packages else not path.startswith(_not_own())

    def _name(self, path: Path) -> str:
        """A name that holds in another checkout, and tells little of this machine."""
        for folder, start in ((self._home, "."), (_expanded("~"), "~")):
            if path.is_relative_to(folder):
                return (start / path.relative_to(folder)).as_posix()
        return path.as_posix()


def changed_file(stored: Mapping[str, str]) -> str | None:
    """One of these files that is no longer as it was. Of too many, some were never noted."""
    if len(stored) > MOST_FILES // 2:
        return f"perhaps one of {len(stored):,}"
    return next((name for name, was in stored.items() if _digest(_expanded(name)) != was), None)


def _expanded(name: str) -> Path:
    return Path(os.path.expanduser(name))  # noqa: PTH111 (unlike Path's, it never raises)


def _digest(path: str | Path) -> str:
    return files_digest([Path(path)]) if os.path.isfile(path) else ""  # noqa: PTH113 (the same)


@cache
def _not_own() -> tuple[str, ...]:
    others = *_SYSTEM, shipped_folder("wordlists"), users_cache()
    return *installed_folders(), *(f"{each}{os.sep}" for each in others)
