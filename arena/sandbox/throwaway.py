"""The one folder that an entry may write in: filling it, measuring it, and removing it."""

import os
import shutil
import stat
import subprocess
from contextlib import suppress
from pathlib import Path

from arena import sandbox
from arena.sandbox import OwnFile, Sandbox, copy_of

_SMALLEST_FILE = 4096  # even an empty file takes up room
# Real times differ in each checkout. `--reuse` cannot compare them, so the copies do not have them.
_TIME_OF_COPIES = 1_000_000_000


class Throwaway:
    """A folder that holds `files`, with the entry's own, and `home` for its temporary ones."""

    def __init__(self, parent: Path, given: Sandbox) -> None:
        self.path = parent.resolve() / "own"
        self.home = self.path / "home"
        self.home.mkdir(parents=True)
        sandbox.copies = self.path / "files"
        sandbox.users_folder = Path.cwd()
        copy_of(given.working_folder).mkdir(parents=True, exist_ok=True)
        for path, file in given.files.items():
            with suppress(FileNotFoundError, PermissionError):  # the entry will meet the same
                _copy(path, file)

    def size(self) -> int:
        """The bytes in the folder. It raises `OSError` if a subfolder cannot be looked into."""
        size = 0
        pending = [str(self.path)]
        while pending:
            path = pending.pop()
            with suppress(FileNotFoundError, NotADirectoryError):  # the entry is at work
                found = os.lstat(path)
                size += max(found.st_size, _SMALLEST_FILE)  # holes count, as it could fill them
                if stat.S_ISDIR(found.st_mode):
                    pending += (f"{path}/{name}" for name in os.listdir(path))
        return size


def remove(path: Path) -> None:
    """Remove a folder, however deep it is, and whatever rights the entry has given it."""
    try:
        shutil.rmtree(path)
    except (OSError, RecursionError):
        for command in (["chmod", "-Rf", "u+rwx"], ["rm", "-rf"]):
            subprocess.run([*command, path], stderr=subprocess.DEVNULL)


def _copy(original: Path, file: OwnFile) -> None:
    copy = copy_of(original)
    copy.parent.mkdir(parents=True, exist_ok=True)
    if file.link:
        copy.symlink_to(file.link)
    elif file.is_folder:
        copy.mkdir(exist_ok=True)
    else:
        copy.write_bytes(original.read_bytes() if file.data is None else file.data)
        copy.chmod(0o755 if file.may_run else 0o644)
        os.utime(copy, (_TIME_OF_COPIES, _TIME_OF_COPIES))
