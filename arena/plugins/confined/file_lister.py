"""Listing a folder for a confined entry, less hidden files, withheld files and other entries."""

import os
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cache
from itertools import islice
from pathlib import Path
from stat import S_ISREG, S_IXUSR

from arena.errors import InputError, PluginError
from arena.files import read_bytes, real_path
from arena.plugins.digests import digest_of_file, short_digest
from arena.plugins.sources import File, has_ignored_name
from arena.plugins.sources.entrant_file import is_another_tools_toml
from arena.plugins.sources.folders import MAX_FOLDER_DEPTH, is_never_searched, may_be_plugin
from arena.sandbox.description import OwnFile
from arena.sandbox.resource_limits import DISK_LIMIT_MB

_MAX_FILES = 50_000
_MAX_BYTES = DISK_LIMIT_MB << 20

FileList = dict[Path, OwnFile]
"""The files, folders and links that a sandbox gets copies of, by their original paths."""


class FileLister:
    """Lists the files of a run's entries. Many share a folder, so it looks at each file once."""

    def __init__(self, is_withheld: Callable[[Path], bool]) -> None:
        """Prepare to list the files that a run's confined entries get copies of.

        `is_withheld` picks out the files that no entry gets: what the run reads or writes.
        """
        self._is_withheld = is_withheld

        # Many entries share a folder, so each file is looked at once. The caches belong to the
        # object, so that the next run sees the disk afresh.
        self._visible_contents = cache(_visible_contents)
        self._is_subfolder = cache(_is_subfolder)
        self._is_entry = cache(_is_entry)
        self._describe = cache(self._describe_uncached)
        self._walk_if_no_entry = cache(self._walk_if_no_entry_uncached)
        self.read = cache(Path.read_bytes)

    def list_entry(
        self, top: Path, own_code: Collection[Path], excluded: Collection[Path] = ()
    ) -> FileList:
        """List the files in and below the folder `top` that one confined entry gets copies of.

        `own_code` has the entry's own plugins and entrant files. Any others are rivals' entries.
        They are left out, and so is the whole of a subfolder that holds one, unless `own_code` lies
        below it too. The `excluded` files and subfolders are left out as well.
        """
        folders_above_own_code = {folder for path in own_code for folder in path.parents}

        def paths_in(folder: Path) -> Iterator[Path]:
            """Yield the paths in and below a folder that the entry gets, skipping its rivals'."""
            for path in self._visible_contents(folder):
                if path in excluded:
                    continue
                if path in folders_above_own_code:
                    yield path
                    yield from paths_in(path)
                elif self._is_subfolder(path):
                    yield from self._walk_if_no_entry(path)
                elif path in own_code or not self._is_entry(path):
                    yield path

        return self._make_file_list(paths_in(top))

    def list_all(self, top: Path) -> FileList:
        """List one file, or a folder with all that is in it, for a sandbox.

        No plugin is left out as a rival's entry, which suits the files of an installed package.
        """
        return self._make_file_list(self._walk(top))

    def entries_in(self, folder: Path) -> list[Path]:
        """List the plugins and entrant files that lie directly in a folder."""
        return [path for path in self._visible_contents(folder) if self._is_entry(path)]

    def _walk_if_no_entry_uncached(self, subfolder: Path) -> list[Path]:
        """List a subfolder and all that is in it, or nothing if it holds somebody's entry.

        A subfolder with an entry in it is a rival's, so the entry whose files are being listed gets
        none of it. A plugin that no search for entries would reach, as in node_modules, is no
        entry.
        """
        paths = []
        # One file over the limit is enough for `_make_file_list` to refuse the list.
        for path in islice(self._walk(subfolder), _MAX_FILES + 1):
            if self._is_entry(path) and _search_would_reach(path, subfolder):
                return []
            paths.append(path)
        return paths

    def _walk(self, top: Path) -> Iterator[Path]:
        """Yield a path and everything visible below it, to a limited depth. Follow no link."""
        pending = [top]
        while pending:
            path = pending.pop()
            yield path
            depth = len(path.parts) - len(top.parts)
            if self._is_subfolder(path) and depth < MAX_FOLDER_DEPTH:
                pending += self._visible_contents(path)

    def _make_file_list(self, paths: Iterable[Path]) -> FileList:
        """Describe, by path, the files that are to be copied into a sandbox.

        Withheld files and devices are left out. Raise `PluginError` if the rest are too many or too
        big.
        """
        files = {}
        total_bytes = 0
        for path in paths:
            if file := self._describe(path):
                files[path] = file
                total_bytes += file.size
            if total_bytes > _MAX_BYTES or len(files) > _MAX_FILES:
                raise PluginError(
                    f"its folder holds over {DISK_LIMIT_MB:,} MB or {_MAX_FILES:,} files, and a "
                    "confined entry plays on a copy. Give it a folder with only what it needs."
                )

        # A link that leads out of the list would only be a broken one.
        return {
            path: file for path, file in files.items() if not file.link or real_path(path) in files
        }

    def _describe_uncached(self, path: Path) -> OwnFile | None:
        """Describe a file, folder or link, so that a sandbox can be given a copy of it.

        Return None for what is not copied: a device, a virtual environment or bytecode folder, a
        file that is withheld from every entry, or a path that cannot be examined.
        """
        with suppress(OSError):
            status = path.lstat()
            if path.is_symlink():
                return OwnFile(link=os.path.relpath(real_path(path), path.parent))
            if self._is_subfolder(path):
                return OwnFile(is_folder=True)
            if S_ISREG(status.st_mode) and not self._is_withheld(path):
                return OwnFile(size=status.st_size, is_executable=bool(status.st_mode & S_IXUSR))
        return None


def digest_of_file_lists(lists_by_folder: Mapping[Path, FileList]) -> str:
    """Return one digest of the files' names, kinds and contents.

    The lists are all that a confined entry can read, so by this `--reuse` notices any change to it.
    Names are taken relative to each list's folder, so moving that folder changes nothing.
    """
    lines = []
    for folder, files in lists_by_folder.items():
        for path, file in sorted(files.items()):
            name = os.path.relpath(path, folder)
            contents_digest = digest_of_file(path) if file.is_plain else ""
            lines.append(
                ascii((name, file.is_folder, file.is_executable, file.link, contents_digest))
            )
    return short_digest("".join(lines).encode())


def with_contents(
    files: FileList, max_bytes: int, read: Callable[[Path], bytes] = Path.read_bytes
) -> FileList:
    """Return a copy of a sandbox's file list that holds the contents of its files.

    What is held no longer depends on the disk, so a later edit cannot change it. The smallest files
    are read first, with `read`, up to `max_bytes` in all. The rest are read as a sandbox is built.
    """
    filled = dict(files)
    total_bytes = 0
    for path in sorted(files, key=lambda path: files[path].size):
        file = files[path]
        total_bytes += file.size
        if total_bytes > max_bytes:
            break
        if file.is_plain and file.data is None:  # no folder or link, and not yet read
            with suppress(OSError):  # the entry will meet the same error
                filled[path] = file._replace(data=read(path))
    return filled


def _visible_contents(folder: Path) -> list[Path]:
    """List a folder in order, less hidden files, which often hold API keys. Empty on error."""
    try:
        paths = sorted(folder.iterdir())
    except OSError:
        return []
    if "node_modules" in folder.parts:  # Node's libraries need theirs to run, such as .bin
        return paths
    return [path for path in paths if not path.name.startswith(".")]


def _is_subfolder(path: Path) -> bool:
    """Whether a path is a folder whose contents a confined entry may be given copies of.

    A link to a folder is not, and nor is a folder of bytecode or a virtual environment.
    """
    if not os.path.isdir(path) or path.is_symlink():  # noqa: PTH112 (it never raises)
        return False
    return path.name != "__pycache__" and not os.path.exists(path / "pyvenv.cfg")  # noqa: PTH110


def _search_would_reach(file: Path, subfolder: Path) -> bool:
    """Whether a recursive search of a subfolder for entries would come to a file below it.

    A plugin that it would not reach, as in node_modules, is nobody's entry.
    """
    folders_on_the_way = [folder for folder in file.parents if folder.is_relative_to(subfolder)]
    return not any(is_never_searched(folder) for folder in folders_on_the_way)


def _is_entry(path: Path) -> bool:
    """Whether a file is a plugin or an entrant file, and would be entered with its folder.

    A confined entry is given no such file but its own.
    """
    file = File(path, origin="")
    if not (file.is_python or file.is_toml) or has_ignored_name(path):
        return False
    if os.path.islink(path) or not os.path.isfile(path):  # noqa: PTH113, PTH114 (they never raise)
        return False
    if file.is_python:
        return may_be_plugin(file)
    try:
        return not is_another_tools_toml(read_bytes(path))
    except InputError:  # an unreadable file is entered too, and its row says what is wrong
        return True
