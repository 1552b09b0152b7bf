"""Which entrants are confined, and which files each gets a copy of."""

import os
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache
from itertools import islice
from pathlib import Path
from stat import S_ISREG

from arena.errors import InputError, PluginError
from arena.files import expanded, is_among, real_path
from arena.messages import option
from arena.options import FileName
from arena.plugins.folders import DEEPEST, may_be_plugin
from arena.plugins.games_file import is_program
from arena.plugins.own_files import named_files
from arena.plugins.snapshots import places_of
from arena.plugins.sources import EntrantFile, File, Package, Source, base_of, is_built_in
from arena.sandbox import DISK_MB, OwnFile, Sandbox
from arena.sandbox.reach import is_readable

_InAFile = File | EntrantFile
_MOST_FILES = 50_000
_MOST_SENT = 32 << 20


class Confinement:
    """By default it confines nobody."""

    def __init__(
        self,
        wish: bool | None = False,
        usual: Sandbox | None = None,
        private: Sequence[FileName] = (),
        is_result: Callable[[Path], bool] = lambda _: False,
    ) -> None:
        """`wish` is the option `sandbox`. `usual` is a sandbox with no files yet, and `private`
        names what the run reads and writes."""
        self.wish, self._usual, self._private = wish, usual or Sandbox({}, Path()), private
        self._is_withheld = cache(lambda path: is_among(path, private) or is_result(path))
        self._found_in: dict[Path, tuple[Path, tuple[_InAFile, ...]]] = {}
        """For each of a folder's entries: that folder, and all its entries."""
        self.settled: dict[Source, Sandbox] = {}
        """Sources that come with their sandbox, from `arena.strategy`."""
        self._loose_files = cache(self._find_loose_files)

    def bring_in(self, folder: Path, found: Iterable[Source], named: Iterable[Source] = ()) -> None:
        """Note what a folder holds. What the user has named as well is trusted."""
        entries = tuple(each for each in found if isinstance(each, _InAFile))
        paths = (each.path for each in set(entries).difference(named))
        self._found_in |= dict.fromkeys(paths, (real_path(folder), entries))

    def sandbox_for(self, source: Source, runs_a_program: bool = False) -> Sandbox | None:
        """A `PluginError` means that this entry cannot be confined, and so cannot play."""
        if source in self.settled:
            return self.settled[source]
        found_in = self._found_in.get(source.path) if isinstance(source, _InAFile) else None
        is_ours = is_built_in(source) and not runs_a_program
        if is_ours or not (found_in if self.wish is None else self.wish):
            return None
        for name in (*self._private, *(found_in or ())[:1]):
            if os.path.exists(path := expanded(name)) and is_readable(path):  # noqa: PTH110
                raise InputError(
                    f"{name} lies among the system's programs and libraries, which every confined "
                    f"entry may read. Move it elsewhere, or add {option('sandbox', False)}."
                )
        base, files = base_of(source), self._described(self._paths_of(source))
        for each in (source, base):
            if isinstance(each, _InAFile) and not (each.path in files or is_built_in(each)):
                raise PluginError(
                    f"{each.origin} leads out of the entry's own files, and it is confined to "
                    f"those. Copy the file in or, if you trust it, add {option('sandbox', False)}."
                )
        # After an editable install, a package lies outside Python's own folders.
        libraries = tuple(map(str, places_of(base))) if isinstance(base, Package) else ()
        return replace(self._usual, files=files, is_host=is_built_in(base), libraries=libraries)

    def _paths_of(self, source: Source) -> Iterable[Path]:
        if is_built_in(source):
            return self._loose_files(Path.cwd(), ())
        if not isinstance(source, _InAFile):
            return ()
        mine = source.path.parent
        if source.path not in self._found_in:
            return [*_named_beside(source), *self._loose_files(mine, ()), *_unclaimed_below(mine)]
        folder, entries = self._found_in[source.path]
        if mine == folder:
            return [*_named_beside(source), *self._loose_files(mine, entries)]
        # A subfolder may hold a class, with a folder for each person.
        theirs = {above for each in entries for above in each.path.parents} - {*mine.parents}
        theirs = {each for each in theirs if not each.is_relative_to(mine)}
        return _all_below(folder / mine.relative_to(folder).parts[0], but=theirs)

    def _find_loose_files(self, home: Path, entries: Sequence[_InAFile]) -> list[Path]:
        """Those at the top of a folder that are no entry, nor an entry's program."""
        files = (each for each in entries if each.path.parent == home)
        programs = {path for each in files for path in named_files(each) if _can_run(path)}
        return [
            each
            for each in _listed(home)
            if not (_is_subfolder(each) or each in programs or _is_entry(each))
        ]

    def _described(self, paths: Iterable[Path]) -> dict[Path, OwnFile]:
        """The folders, the files that may be copied, and the links that lead to such files."""
        files, size = {}, 0
        for path in paths:
            with suppress(OSError):
                found = path.stat()
                is_file = S_ISREG(found.st_mode) and not self._is_withheld(path)
                if path not in files and (is_file or _is_subfolder(path)):
                    files[path] = OwnFile(found.st_mode, found.st_mtime_ns, found.st_size)
                    size += found.st_size
            if size > DISK_MB << 20 or len(files) > _MOST_FILES:
                raise PluginError(
                    f"its folder holds over {DISK_MB:,} MB or {_MOST_FILES:,} files, and a "
                    "confined entry plays on a copy. Give it a folder with only what it needs."
                )
        return {p: file for p, file in files.items() if not p.is_symlink() or real_path(p) in files}


def packed_sandbox(sandbox: Sandbox | None) -> Sandbox | None:
    """The same for another machine, which must itself hold the files that are too big to send."""
    if not sandbox:
        return None
    files, room = dict(sandbox.files), _MOST_SENT
    for path, file in sorted(files.items(), key=lambda item: item[1].size):
        with suppress(OSError):
            if (room := room - file.size) >= 0:
                files[path] = file._replace(data=path.read_bytes())
    return replace(sandbox, files=files)


def _named_beside(source: _InAFile) -> list[Path]:
    """In a folder that entries share: its file, its strategy's, and the others that it names."""
    base = base_of(source)
    paths = [source.path, *([base.path] if isinstance(base, File) else ())]
    paths += [each for each in named_files(source) if not _is_entry(each)]
    return [each for each in paths if each.parent == source.path.parent and each.name[0] != "."]


def _unclaimed_below(home: Path) -> Iterator[Path]:
    """For a named file: the subfolders that hold no entry, unless the user works here."""
    for subfolder in (
        () if Path.cwd().is_relative_to(home) else filter(_is_subfolder, _listed(home))
    ):
        paths = list(islice(_all_below(subfolder), _MOST_FILES + 1))
        yield from () if any(map(_is_entry, paths)) else paths


def _all_below(home: Path, but: Container[Path] = ()) -> Iterator[Path]:
    pending = [home]
    while pending:
        yield (path := pending.pop())
        if _is_subfolder(path) and len(path.parts) - len(home.parts) < DEEPEST:
            pending += (each for each in _listed(path) if each not in but)


def _can_run(path: Path) -> bool:
    return is_program(path) or path.suffix in (".py", ".class") or os.access(path, os.X_OK)


def _is_entry(path: Path) -> bool:
    file = File(path, "")
    return file.is_toml or (file.is_python and os.path.isfile(path) and may_be_plugin(file))  # noqa: PTH113


def _listed(folder: Path) -> list[Path]:
    with suppress(OSError):
        return sorted(each for each in folder.iterdir() if not each.name.startswith("."))
    return []


def _is_subfolder(path: Path) -> bool:
    is_a_tools = path.name == "__pycache__" or os.path.exists(path / "pyvenv.cfg")  # noqa: PTH110
    return os.path.isdir(path) and not (path.is_symlink() or is_a_tools)  # noqa: PTH112
