"""The one folder that an entry may write in: filling it, measuring it, and putting it back."""

import os
import shutil
import stat
import subprocess
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from arena import sandbox
from arena.sandbox import Sandbox, copy_of

_SMALLEST_FILE = 4096
_A_YEAR = 365 * 24 * 3600 * 10**9


class Survey(NamedTuple):
    size: int
    marks: dict[str, tuple[int, ...]]
    """For each path, what any change to it would alter."""


class Throwaway:
    """It holds `files`, with the entry's own, and `home` for its temporary ones."""

    def __init__(self, parent: Path, given: Sandbox) -> None:
        self.path, self._kept = parent.resolve() / "own", parent / "kept"
        self.home, sandbox.copies = self.path / "home", self.path / "files"
        self._marks: dict[str, tuple[int, ...]] | None = None
        folders = {path for path, file in given.files.items() if stat.S_ISDIR(file.mode)}
        for folder in {given.working_folder, *folders, *(path.parent for path in given.files)}:
            copy_of(folder).mkdir(parents=True, exist_ok=True)
        self.home.mkdir()
        for path in given.files.keys() - folders:
            file = given.files[path]
            with suppress(FileNotFoundError, PermissionError):  # the entry will meet the same
                copy_of(path).write_bytes(path.read_bytes() if file.data is None else file.data)
                copy_of(path).chmod(file.mode & 0o777 | 0o600)
                os.utime(copy_of(path), ns=(file.modified, file.modified))

    def survey(self) -> Survey:
        """It raises `OSError` if the entry has made a folder that cannot be looked into."""
        size, marks, pending = 0, dict[str, tuple[int, ...]](), [str(self.path)]
        while pending:
            with suppress(FileNotFoundError, NotADirectoryError):  # the entry is at work
                found = os.lstat(path := pending.pop())
                marks[path] = found.st_ino, found.st_size, found.st_mtime_ns, found.st_ctime_ns
                size += max(found.st_size, _SMALLEST_FILE)  # a copy would fill its holes
                if stat.S_ISDIR(found.st_mode):
                    pending += (f"{path}/{name}" for name in os.listdir(path))
        return Survey(size, marks)

    def reset(self) -> None:
        """Put it back as it was at the first call. None of the entry's processes may be running."""
        if self._marks is None:
            _copy(self.path, self._kept)
        elif self.survey().marks == self._marks:
            return
        else:  # all of it, or which files are new would tell of the last game
            for each in self.path.iterdir():
                remove(each)
            _copy(self._kept, self.path)
        for path in self.survey().marks:  # Linux notes no read of a file with a later one on record
            times = time.time_ns() + _A_YEAR, os.lstat(path).st_mtime_ns
            os.utime(path, ns=times, follow_symlinks=False)
        self._marks = self.survey().marks


def remove(path: Path) -> None:
    """However deep it is, and whatever rights the entry has given it."""
    try:
        shutil.rmtree(path) if path.is_dir() and not path.is_symlink() else path.unlink(True)
    except (OSError, RecursionError):
        for command in (["chmod", "-Rf", "u+rwx"], ["rm", "-rf"]):
            subprocess.run([*command, path], stderr=subprocess.DEVNULL)


def _copy(source: Path, target: Path) -> None:
    shutil.copytree(source, target, symlinks=True, dirs_exist_ok=True)
