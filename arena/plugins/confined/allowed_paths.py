"""The option `allow_read`: checking that it exposes nothing private, and noticing a change."""

import os
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from stat import S_ISDIR, S_ISLNK, S_ISREG, S_IXUSR
from typing import NamedTuple

from arena.errors import InputError
from arena.files import expand_home, real_path
from arena.installation import users_data_folder
from arena.options import FileName
from arena.plugins.digests import digest_of_file, short_digest
from arena.plugins.sources.contest_layout import (
    ENTRIES_FOLDER,
    PRIVATE_FOLDER,
    RULES_FILE,
    place_in_contest,
)
from arena.sandbox.system_files import NEVER_ALLOWED
from arena.wording import option

# Up to these limits, an allowed path's files are compared by their contents, so that a fresh
# checkout of a data set is no change. Past them, as in a toolchain, names, sizes and times must do.
_MOST_FILES_TO_READ = 1000
_MOST_BYTES_TO_READ = 64 << 20
_RESULT_SUFFIXES = (".json", ".gz")


class _FoundFile(NamedTuple):
    """A file, link or folder in or below an allowed path."""

    path: str
    status: os.stat_result


class AllowedPaths:
    """The files and folders that the user lets all confined entries read."""

    def __init__(
        self,
        names: Sequence[str] = (),
        private_files: Sequence[FileName] = (),
        is_result: Callable[[Path], bool] = lambda _: False,
    ) -> None:
        """Take the `names` that the user gave. They are checked only once something is confined.

        They must not expose the `private_files`, which the run reads or writes, nor any file that
        `is_result` recognises as a stored result.
        """
        self.names = tuple(names)
        self._path_by_name = {name: real_path(expand_home(name)) for name in names}
        self.real_paths = tuple(str(path) for path in self._path_by_name.values())
        self._private_files = private_files
        self._is_result = is_result

    @cached_property
    def checked_digest(self) -> str:
        """A digest of all that is allowed, or "" if nothing is. `--reuse` notices a change by it.

        It raises `InputError` if a path is missing, or would expose something private.
        """
        digests = []
        for name, path in self._path_by_name.items():
            if not os.path.exists(path):  # noqa: PTH110 (it never raises)
                raise InputError(f"{option('allow_read', name)} does not exist. Check the path.")
            self._require_no_private_place(name, path)
            files = sorted(_walk(str(path)))
            self._require_no_private_file(name, files)
            digests.append(_digest_of(path, files))
        return "".join(digests)

    def require_apart_from(self, entries: Path) -> None:
        """Raise `InputError` if an allowed path holds, or lies in, an entry or a folder of them."""
        for name, path in self._path_by_name.items():
            if _overlap(path, entries):
                raise _exposure_error(name, f"other entries ({entries})")

    def _require_no_private_place(self, name: str, path: Path) -> None:
        """Raise `InputError` if the allowed `path` takes in a place that is known to be private."""
        for file in self._private_files:  # a result or a transcript need not exist yet
            if real_path(expand_home(file)).is_relative_to(path):
                raise _exposure_error(name, f"{file}, which this run reads or writes")

        if _overlap(path, real_path(users_data_folder())):
            raise _exposure_error(name, f"the stored puzzles in {users_data_folder()}")
        if real_path(tempfile.gettempdir()).is_relative_to(path):
            raise _exposure_error(name, "the temporary folder, where other entries run")
        if any(_overlap(path, Path(folder)) for folder in NEVER_ALLOWED):
            raise _exposure_error(name, "other processes or the machine's devices")

        for folder in path.parents:
            for private in _private_parts_of_contest(folder):
                if path.is_relative_to(private):
                    raise _exposure_error(name, f"a contest's {private}")

    def _require_no_private_file(self, name: str, files: Sequence[_FoundFile]) -> None:
        """Raise `InputError` if an allowed path's `files` include a result or a whole contest."""
        is_small = _is_small(files)
        for path, status in files:
            if path.endswith(RULES_FILE):
                private_parts = _private_parts_of_contest(Path(path).parent)
                if private_parts:
                    raise _exposure_error(name, f"a contest's {private_parts[0]}")

            # Among many files, only those with a result's suffix are opened.
            is_worth_opening = is_small or path.endswith(_RESULT_SUFFIXES)
            if S_ISREG(status.st_mode) and is_worth_opening and self._is_result(Path(path)):
                raise _exposure_error(name, f"the result {path}")


def _private_parts_of_contest(folder: Path) -> list[Path]:
    """The subfolders of a contest that no entry may read. Any other folder has none."""
    place = place_in_contest(folder / ENTRIES_FOLDER)
    if place is None:
        return []
    return [real_path(place.contest / part) for part in (ENTRIES_FOLDER, PRIVATE_FOLDER)]


def _overlap(first: Path, second: Path) -> bool:
    """Whether two paths are the same, or one lies below the other."""
    return first.is_relative_to(second) or second.is_relative_to(first)


def _exposure_error(name: str, exposed: str) -> InputError:
    """The error for an allowed path, as the user named it, that would show entries too much."""
    return InputError(
        f"{option('allow_read', name)} would let entries read {exposed}. Allow a folder that "
        "holds only what they need."
    )


def _walk(top: str) -> Iterator[_FoundFile]:
    """Yield a path and everything below it, less what cannot be examined.

    No link is followed, since Landlock does not let a link lead out of what is allowed.
    """
    pending = [top]
    while pending:
        path = pending.pop()
        with suppress(OSError):
            status = os.lstat(path)
            yield _FoundFile(path, status)
            if S_ISDIR(status.st_mode):
                pending += [entry.path for entry in os.scandir(path)]


def _is_small(files: Sequence[_FoundFile]) -> bool:
    """Whether an allowed path has so few files, and such small ones, that all can be read."""
    total_bytes = sum(file.status.st_size for file in files)
    return len(files) <= _MOST_FILES_TO_READ and total_bytes <= _MOST_BYTES_TO_READ


def _digest_of(top: Path, files: Sequence[_FoundFile]) -> str:
    """One digest of the `files` in and below the allowed path `top`. Moving `top` changes none."""
    is_small = _is_small(files)
    lines = []
    for path, status in files:
        if S_ISLNK(status.st_mode):
            version = str(Path(path).readlink())
        elif not S_ISREG(status.st_mode):
            version = ""
        elif is_small:
            version = digest_of_file(path)
        else:
            version = f"{status.st_size} {status.st_mtime_ns}"
        lines.append(ascii((path.removeprefix(str(top)), status.st_mode & S_IXUSR, version)))
    return short_digest("".join(lines).encode())
