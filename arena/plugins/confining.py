"""Which entrants are confined, and the sandbox that each of those gets."""

import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

from arena.errors import InputError, PluginError
from arena.files import expanded, is_among, real_path
from arena.options import FileName
from arena.plugins.entry_files import FileLister, Files, digest_of, with_contents
from arena.plugins.games_file import is_program
from arena.plugins.own_files import named_files
from arena.plugins.snapshots import places_of
from arena.plugins.sources import EntrantFile, File, Package, Source, base_of, is_built_in
from arena.plugins.trust import is_own_folder
from arena.sandbox import Sandbox
from arena.sandbox.reach import is_readable
from arena.wording import option

_InAFile = File | EntrantFile
# So many bytes of an entry are read as the run begins, so that a later edit changes no game.
_READ_AT_ONCE = 4 << 20
_MOST_SENT = 32 << 20


class _EnteredFolder(NamedTuple):
    path: Path
    programs: frozenset[Path]
    """Where the programs of its top-level entrant files lie. Other entries do not get those."""


class Confinement:
    """Says who is confined, and to what. By default it confines nobody."""

    def __init__(
        self,
        wish: bool | None = False,
        usual: Sandbox | None = None,
        private: Sequence[FileName] = (),
        is_result: Callable[[Path], bool] = lambda _: False,
    ) -> None:
        """`wish` is the option `sandbox`. `usual` is a sandbox with no files yet, and `private`
        names what the run reads and writes."""
        self.wish = wish
        self._usual = usual or Sandbox({}, Path())
        self._private = private
        self._lister = FileLister(lambda path: is_among(path, private) or is_result(path))
        self._is_own_folder = cache(is_own_folder)
        self._found_in: dict[Path, _EnteredFolder] = {}
        """The folder that brought in each entry, by the entry's file."""
        self.settled: dict[Source, Sandbox] = {}
        """Sources that come with their sandbox, from `arena.strategy`."""

    def trusts(self, folder: str) -> bool:
        """Whether the entries of this folder play unconfined. The user may be asked."""
        return self._is_own_folder(folder) if self.wish is None else not self.wish

    def bring_in(self, folder: Path, found: Iterable[Source], named: Iterable[Source] = ()) -> None:
        """Have a folder's entries confined, but for those that the user has named as well."""
        path = real_path(folder)
        entries = [each for each in found if isinstance(each, _InAFile)]
        at_the_top = (each for each in entries if each.path.parent == path)
        programs = frozenset(place for each in at_the_top for place in _places_of_programs(each))
        for entry in set(entries).difference(named):
            self._found_in[entry.path] = _EnteredFolder(path, programs)

    def sandbox_for(self, source: Source, runs_a_program: bool = False) -> Sandbox | None:
        """A `PluginError` means that this entry cannot be confined, and so cannot play."""
        if source in self.settled:
            return self.settled[source]
        if is_built_in(source) and not runs_a_program:
            return None
        folder = self._found_in.get(source.path) if isinstance(source, _InAFile) else None
        is_confined = bool(folder) if self.wish is None else self.wish
        if not is_confined:
            return None
        self._require_out_of_reach([*self._private, folder.path] if folder else self._private)

        working_folder = self._usual.working_folder
        owner = None
        files: Files = {}
        if is_built_in(source):  # a program's command, as the user typed it here
            files = self._lister.files(working_folder, own=())
        elif isinstance(source, _InAFile):
            working_folder = source.path.parent
            owner = self._own_subfolder(source) or source.path
            files = self._files_of(source)
            _require_among(files, source)

        # After an editable install, a package lies outside Python's own folders.
        base = base_of(source)
        libraries = places_of(base) if isinstance(base, Package) else []
        library_files = {each: self._lister.all_files(each) for each in libraries}
        return replace(
            self._usual,
            files=with_contents(files, _READ_AT_ONCE, self._lister.read),
            working_folder=working_folder,
            digest=digest_of({working_folder: files, **library_files}),
            owner=owner,
            is_host=is_built_in(base),
            libraries=tuple(map(str, libraries)),
        )

    def gains_by_its_subfolder(self, source: Source) -> bool:
        """Whether the entry has files that it would lack, were its own file named alone."""
        if not (isinstance(source, _InAFile) and self._own_subfolder(source)):
            return False
        try:
            return self._files_of(source) != self._files_beside(source)
        except PluginError:
            return False

    def _own_subfolder(self, source: _InAFile) -> Path | None:
        """The subfolder that the entry lies in, at the top of the folder that was entered."""
        folder = self._found_in.get(source.path)
        if folder is None or folder.path not in source.path.parents[1:]:
            return None
        return folder.path / source.path.relative_to(folder.path).parts[0]

    def _files_of(self, source: _InAFile) -> Files:
        subfolder = self._own_subfolder(source)
        if subfolder is None:
            return self._files_beside(source)
        # In a person's subfolder, entries that lie side by side are all theirs.
        here = source.path.parent
        own = set(self._lister.entries_in(here))
        # The subfolder may also hold a whole class, so a strategy on another branch is not theirs.
        for path in _code_of(source):
            if path.is_relative_to(here) or here.is_relative_to(path.parent):
                own.add(path)
        return self._lister.files(subfolder, own)

    def _files_beside(self, source: _InAFile) -> Files:
        """The entry's files, in a folder that it may share with other people's entries."""
        home = source.path.parent
        own = {each for each in _code_of(source) if each.parent == home}
        folder = self._found_in.get(source.path)
        if folder is None:
            return self._lister.files(home, own)
        others_programs = folder.programs - _places_of_programs(source) - own
        return self._lister.files(home, own, others_programs)

    def _require_out_of_reach(self, names: Iterable[FileName]) -> None:
        for name in names:
            path = expanded(name)
            if os.path.exists(path) and is_readable(path):  # noqa: PTH110
                raise InputError(
                    f"{name} lies among the system's programs and libraries, which every confined "
                    f"entry may read. Move it elsewhere, or add {option('sandbox', False)}."
                )


def packed_sandbox(sandbox: Sandbox | None) -> Sandbox | None:
    """The same for another machine, which must itself hold the files that are too big to send."""
    if not sandbox:
        return None
    return replace(sandbox, files=with_contents(sandbox.files, _MOST_SENT))


def _code_of(source: _InAFile) -> dict[Path, str]:
    """The entry's file and its strategy's, each with the name that the user knows it by."""
    both = source, base_of(source)
    in_files = (each for each in both if isinstance(each, _InAFile) and not is_built_in(each))
    return {each.path: each.origin for each in in_files}


def _require_among(files: Files, source: _InAFile) -> None:
    for path, origin in _code_of(source).items():
        if path not in files:
            raise PluginError(
                f"{origin} leads out of the entry's own files, and it is confined to "
                f"those. Copy the file in or, if you trust it, add {option('sandbox', False)}."
            )


def _places_of_programs(source: _InAFile) -> set[Path]:
    """The programs that an entrant file names beside it, and the subfolders of those below it."""
    home = source.path.parent
    programs = (each for each in named_files(source) if home in each.parents and _can_run(each))
    return {home / each.relative_to(home).parts[0] for each in programs}


def _can_run(path: Path) -> bool:
    return is_program(path) or path.suffix in (".py", ".class") or os.access(path, os.X_OK)
