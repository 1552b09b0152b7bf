"""The one folder that an entry may write in: filling it, measuring it, and removing it."""

import os
import shutil
import stat
import subprocess
from contextlib import suppress
from pathlib import Path

from arena.sandbox.description import OwnFile, Sandbox
from arena.sandbox.paths import copy_of, use_copies_in
from arena.sandbox.surroundings import Surroundings

_SMALLEST_FILE_BYTES = 4096  # even an empty file takes up room
# Real times differ in each checkout. `--reuse` cannot compare them, so every copy gets this one.
_TIME_OF_COPIES = 1_000_000_000


class ThrowawayFolder:
    """An entry's folder: `files` has the copies of its own files, and `home` its temporary ones."""

    def __init__(self, parent: Path, sandbox: Sandbox, surroundings: Surroundings) -> None:
        """Make the one folder that an entry may write in, inside `parent`.

        It gets an empty home folder, and copies of the files that `sandbox` lists. From now on,
        this process looks for the entry's files among those copies.
        """
        self.path = parent.resolve() / "own"
        self.home = self.path / "home"
        self.home.mkdir(parents=True)

        use_copies_in(self.path / "files", surroundings)
        copy_of(sandbox.working_folder).mkdir(parents=True, exist_ok=True)
        for original, file in sandbox.files.items():
            # A missing or unreadable file is left out. The entry could not have read it either.
            with suppress(FileNotFoundError, PermissionError):
                _make_copy(original, file)

        # With these links, the entry also finds an allowed path as ../data or as ~/data.
        for allowed in map(Path, sorted(sandbox.allowed_paths)):
            _make_link(copy_of(allowed), allowed)
            if allowed.is_relative_to(surroundings.users_home):
                _make_link(self.home / allowed.relative_to(surroundings.users_home), allowed)

    def size(self) -> int:
        """The bytes in the entry's folder and all below it, which count towards its limit on disk.

        Even an empty file counts as a small one. Raises `OSError` if a subfolder cannot be listed.
        """
        total = 0
        pending = [str(self.path)]
        while pending:
            path = pending.pop()
            # The entry may delete or replace a file while it is being measured.
            with suppress(FileNotFoundError, NotADirectoryError):
                status = os.lstat(path)
                # A sparse file counts in full, since the entry could fill its holes.
                total += max(status.st_size, _SMALLEST_FILE_BYTES)
                if stat.S_ISDIR(status.st_mode):
                    pending += [f"{path}/{name}" for name in os.listdir(path)]
        return total


def remove_folder(path: Path) -> None:
    """Remove an entry's folder, however deep it is, and whatever rights the entry has given it."""
    try:
        shutil.rmtree(path)
    except (OSError, RecursionError):
        subprocess.run(["chmod", "-Rf", "u+rwx", path], stderr=subprocess.DEVNULL)
        subprocess.run(["rm", "-rf", path], stderr=subprocess.DEVNULL)


def _make_link(link: Path, target: Path) -> None:
    """Make a link to an allowed path, unless a copy or an outer path's link already serves."""
    if os.path.exists(target) and not os.path.lexists(link):
        link.parent.mkdir(parents=True, exist_ok=True)
        link.symlink_to(target)


def _make_copy(original: Path, file: OwnFile) -> None:
    """Make a confined entry's copy of the file, folder or link at `original`.

    `file` says which of those it is, and has the contents if they were read beforehand.
    """
    copy = copy_of(original)
    copy.parent.mkdir(parents=True, exist_ok=True)

    if file.link:
        copy.symlink_to(file.link)
    elif file.is_folder:
        copy.mkdir(exist_ok=True)
    else:
        data = original.read_bytes() if file.data is None else file.data
        copy.write_bytes(data)
        copy.chmod(0o755 if file.is_executable else 0o644)
        # A fixed time, so that an entry cannot play differently in another checkout.
        os.utime(copy, (_TIME_OF_COPIES, _TIME_OF_COPIES))
