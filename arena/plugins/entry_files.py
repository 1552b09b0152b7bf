"""The files of a confined entry. One list of them serves its copy, `--reuse` and a cluster.

An entry is its folder with the subfolders, less other entries, hidden files, and what the run reads
or writes. It can read nothing else, so a digest of that list misses no change.
"""

import os
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cache
from hashlib import sha256
from itertools import islice
from pathlib import Path
from stat import S_ISREG, S_IXUSR

from arena.errors import InputError, PluginError
from arena.files import read_bytes, real_path
from arena.plugins.entrant_file import is_about_something_else
from arena.plugins.folders import DEEPEST, is_never_searched, may_be_plugin
from arena.plugins.own_files import digest_of_file
from arena.plugins.sources import File, is_passed_over
from arena.sandbox import DISK_MB, OwnFile

_MOST_FILES = 50_000

Files = dict[Path, OwnFile]


class FileLister:
    """Lists the files of a run's entries. Many share a folder, so it looks at each file once."""

    def __init__(self, is_withheld: Callable[[Path], bool]) -> None:
        """`is_withheld` picks out what the run reads or writes."""
        self._is_withheld = is_withheld
        self._contents = cache(_visible_contents)
        self._is_subfolder = cache(_is_subfolder)
        self._describe = cache(self._describe_anew)
        self._unclaimed = cache(self._list_if_unclaimed)
        self._is_entry = cache(_is_entry)
        self.read = cache(Path.read_bytes)

    def files(self, home: Path, own: Collection[Path], others: Collection[Path] = ()) -> Files:
        """The files in and below `home`, less the entries that are not among `own`.

        A subfolder that holds such an entry is left out whole. So are `others`: the files and
        subfolders that hold other entries' programs.
        """
        ways_to_own = {folder for path in own for folder in path.parents}

        def paths_in(folder: Path) -> Iterator[Path]:
            for path in self._contents(folder):
                if path in others:
                    continue
                if path in ways_to_own:
                    yield path
                    yield from paths_in(path)
                elif self._is_subfolder(path):
                    yield from self._unclaimed(path)
                elif path in own or not self._is_entry(path):
                    yield path

        return self._described(paths_in(home))

    def all_files(self, place: Path) -> Files:
        """A file, or all the files in and below a folder."""
        return self._described(self._all_below(place))

    def entries_in(self, folder: Path) -> list[Path]:
        return list(filter(self._is_entry, self._contents(folder)))

    def _list_if_unclaimed(self, subfolder: Path) -> list[Path]:
        """The subfolder with all that is in it, unless it holds an entry."""
        paths = []
        for path in islice(self._all_below(subfolder), _MOST_FILES + 1):
            if self._is_entry(path) and _would_be_found(path, subfolder):
                return []
            paths.append(path)
        return paths

    def _all_below(self, top: Path) -> Iterator[Path]:
        pending = [top]
        while pending:
            path = pending.pop()
            yield path
            if self._is_subfolder(path) and len(path.parts) - len(top.parts) < DEEPEST:
                pending += self._contents(path)

    def _described(self, paths: Iterable[Path]) -> Files:
        files = {}
        size = 0
        for path in paths:
            if file := self._describe(path):
                files[path] = file
                size += file.size
            if size > DISK_MB << 20 or len(files) > _MOST_FILES:
                raise PluginError(
                    f"its folder holds over {DISK_MB:,} MB or {_MOST_FILES:,} files, and a "
                    "confined entry plays on a copy. Give it a folder with only what it needs."
                )
        # A link that leads out of the list would only be a broken one.
        return {
            path: file for path, file in files.items() if not file.link or real_path(path) in files
        }

    def _describe_anew(self, path: Path) -> OwnFile | None:
        """None for what is not to be copied, such as a device or a withheld file."""
        with suppress(OSError):
            found = path.lstat()
            if path.is_symlink():
                return OwnFile(link=os.path.relpath(real_path(path), path.parent))
            if self._is_subfolder(path):
                return OwnFile(is_folder=True)
            if S_ISREG(found.st_mode) and not self._is_withheld(path):
                return OwnFile(size=found.st_size, may_run=bool(found.st_mode & S_IXUSR))
        return None


def digest_of(lists: Mapping[Path, Files]) -> str:
    """A digest of the files, given by the folder that they lie below, wherever that folder is."""
    whole = sha256()
    for home, files in lists.items():
        for path, file in sorted(files.items()):
            contents = digest_of_file(path) if file.is_plain else ""
            line = os.path.relpath(path, home), file.is_folder, file.may_run, file.link, contents
            whole.update(ascii(line).encode())
    return whole.hexdigest()[:16]


def with_contents(
    files: Files, room: int, read: Callable[[Path], bytes] = Path.read_bytes
) -> Files:
    """The same list, holding the contents of its smallest files, up to so many bytes in all."""
    filled = dict(files)
    for path, file in sorted(files.items(), key=lambda item: item[1].size):
        room -= file.size
        if room >= 0 and file.is_plain and file.data is None:
            with suppress(OSError):  # the entry will meet the same
                filled[path] = file._replace(data=read(path))
    return filled


def _visible_contents(folder: Path) -> list[Path]:
    # Hidden files often hold keys. Those of Node's libraries, such as .bin, are needed to run.
    keeps_hidden = "node_modules" in folder.parts
    with suppress(OSError):
        return sorted(each for each in folder.iterdir() if keeps_hidden or each.name[0] != ".")
    return []


def _is_subfolder(path: Path) -> bool:
    """Whether this is a folder to look into: no link, and none of Python's own."""
    if not os.path.isdir(path) or path.is_symlink():  # noqa: PTH112 (it never raises)
        return False
    return path.name != "__pycache__" and not os.path.exists(path / "pyvenv.cfg")  # noqa: PTH110


def _would_be_found(file: Path, subfolder: Path) -> bool:
    """Whether a search for entries in the subfolder would come to this file."""
    folders = (each for each in file.parents if each.is_relative_to(subfolder))
    return not any(map(is_never_searched, folders))


def _is_entry(path: Path) -> bool:
    """Whether this is a plugin or an entrant file, which entering its folder would enter."""
    file = File(path, "")
    if not (file.is_python or file.is_toml) or is_passed_over(path):
        return False
    if os.path.islink(path) or not os.path.isfile(path):  # noqa: PTH113, PTH114
        return False
    if file.is_python:
        return may_be_plugin(file)
    with suppress(InputError):
        return not is_about_something_else(read_bytes(path))
    return True
