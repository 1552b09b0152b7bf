"""Which entrants are confined, and which files each gets a copy of."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from arena.errors import InputError, PluginError
from arena.files import expanded, is_among, real_path
from arena.messages import option
from arena.options import FileName
from arena.plugins.folders import Folder, may_be_plugin
from arena.plugins.own_files import named_files
from arena.plugins.sources import EntrantFile, File, Package, Source, base_of, is_built_in
from arena.sandbox import DISK_MB, OwnFile, Sandbox
from arena.sandbox.reach import is_readable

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
        self._homes: dict[Source, tuple[Folder, Sequence[Source]]] = {}
        self.settled: dict[Source, Sandbox] = {}
        """Sources that come with their sandbox, from `arena.strategy`."""
        self._loose_files = cache(self._find_loose_files)

    def bring_in(self, folder: Folder, found: Sequence[Source], named: Iterable[Source]) -> None:
        """Note what a folder holds. What the user has named as well is trusted."""
        self._homes |= dict.fromkeys(set(found).difference(named), (folder, tuple(found)))

    def sandbox_for(self, source: Source, runs_a_program: bool = False) -> Sandbox | None:
        """A `PluginError` means that this entry cannot be confined, and so cannot play."""
        if source in self.settled:
            return self.settled[source]
        is_ours = is_built_in(source) and not runs_a_program
        if is_ours or not (source in self._homes if self.wish is None else self.wish):
            return None
        folder, _ = self._homes.get(source, (None, ()))
        for name in (*self._private, *([folder.typed] if folder else ())):
            if os.path.exists(path := expanded(name)) and is_readable(path):  # noqa: PTH110
                raise InputError(
                    f"{name} lies among the system's programs and libraries, which every confined "
                    f"entry may read. Move it elsewhere, or add {option('sandbox', False)}."
                )
        base, files = base_of(source), _described(self._files_of(source))
        for each in (source, base):
            if isinstance(each, File | EntrantFile) and not (
                each.path in files or is_built_in(each)
            ):
                raise PluginError(
                    f"{each.origin} leads out of the entry's own files, and it is confined to "
                    f"those. Copy the file in or, if you trust it, add {option('sandbox', False)}."
                )
        libraries = _folders_of(base) if isinstance(base, Package) else ()
        return replace(self._usual, files=files, is_host=is_built_in(base), libraries=libraries)

    def _files_of(self, source: Source) -> Iterable[Path]:
        if is_built_in(source):
            return self._loose_files(Path.cwd(), ())
        if not isinstance(source, File | EntrantFile):
            return ()
        if source not in self._homes:
            home = source.path.parent
            return [*self._own(source, home), *self._loose_files(home, ()), *self._below(home)]
        folder, others = self._homes[source]
        first, *rest = Path(source.origin).relative_to(folder.typed).parts
        if not rest:
            home = real_path(expanded(folder.typed))
            return [*self._own(source, home), *self._loose_files(home, others)]
        # A subfolder may hold a class, with a folder for each person.
        mine = source.path.parent
        theirs = {each.path.parent for each in others if isinstance(each, File | EntrantFile)}
        theirs = {each for each in theirs - {*mine.parents} if not each.is_relative_to(mine)}
        home = real_path(expanded(folder.typed) / first)
        return self._files_in(home, lambda each: each not in theirs)

    def _own(self, source: File | EntrantFile, home: Path) -> Iterator[Path]:
        """In a folder that entries share: its file, and those there that it names."""
        base = base_of(source)
        paths = source.path, *([base.path] if isinstance(base, File) else ()), *named_files(source)
        return (each for each in paths if each.parent == home and self._may_be_copied(each, home))

    def _find_loose_files(self, home: Path, entries: Sequence[Source]) -> list[Path]:
        """Those at the top of a folder that are no entry, nor an entry's program."""
        programs = {
            path
            for each in entries
            if isinstance(each, EntrantFile) and each.path.parent == home
            for path in named_files(each)
        }
        files = self._files_in(home, lambda _: False)
        return [each for each in files if each not in programs and not _is_entry(each)]

    def _below(self, home: Path) -> Iterable[Path]:
        """For a named file: the subfolders that hold no entry, unless the user works here."""
        for each in () if Path.cwd().is_relative_to(home) else _listed(home):
            files = list(self._files_in(each, lambda _: True)) if _is_subfolder(each) else []
            yield from () if any(map(_is_entry, files)) else files

    def _files_in(self, home: Path, goes_into: Callable[[Path], bool]) -> Iterator[Path]:
        pending = [home]
        while pending:
            for each in _listed(pending.pop()):
                if _is_subfolder(each):
                    pending += [each] * goes_into(each)
                elif self._may_be_copied(each, each.parent if each.is_symlink() else home):
                    yield each

    def _may_be_copied(self, path: Path, home: Path) -> bool:
        """A link may lead to a file beside it, unless that is hidden or an entry."""
        real = real_path(path)
        is_plain = real == path or (real.parent == home and not _is_entry(real))
        is_file = os.path.isfile(real) and not real.name.startswith(".")  # noqa: PTH113
        return is_plain and is_file and not self._is_withheld(real)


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


def _described(paths: Iterable[Path]) -> dict[Path, OwnFile]:
    files, size = {}, 0
    for path in paths:
        with suppress(OSError):
            found = path.stat()
            size += found.st_size * (path not in files)
            files[path] = OwnFile(found.st_mode, found.st_mtime_ns, found.st_size)
        if size > DISK_MB << 20 or len(files) > _MOST_FILES:
            raise PluginError(
                f"its folder holds over {DISK_MB:,} MB or {_MOST_FILES:,} files, and a confined "
                "entry plays on a copy. Give it a folder with only what it needs."
            )
    return files


def _is_entry(path: Path) -> bool:
    file = File(path, "")
    return file.is_toml or (file.is_python and may_be_plugin(file))


def _listed(folder: Path) -> list[Path]:
    with suppress(OSError):
        return sorted(each for each in folder.iterdir() if not each.name.startswith("."))
    return []


def _is_subfolder(path: Path) -> bool:
    is_a_tools = path.name == "__pycache__" or os.path.exists(path / "pyvenv.cfg")  # noqa: PTH110
    return os.path.isdir(path) and not (path.is_symlink() or is_a_tools)  # noqa: PTH112


def _folders_of(package: Package) -> tuple[str, ...]:
    """Its code, which after an editable install lies outside Python's own folders."""
    with suppress(ImportError, ValueError):
        if spec := find_spec(package.module.partition(".")[0]):
            return tuple(spec.submodule_search_locations or [str(spec.origin)])
    return ()
