"""Which entrants of a run are confined, and the sandbox that each of those gets."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

from arena.errors import InputError, PluginError
from arena.files import expand_home, is_same_file_as_any, real_path
from arena.options import FileName
from arena.plugins.confined.allowed_paths import AllowedPaths
from arena.plugins.confined.entry_files import (
    EnteredFolder,
    can_be_run,
    contest_entry_files,
    entry_files,
    files_in_shared_folder,
    own_subfolder,
    program_locations,
    require_code_among,
)
from arena.plugins.confined.file_lister import (
    FileList,
    FileLister,
    digest_of_file_lists,
    with_contents,
)
from arena.plugins.confined.trust import is_own_folder
from arena.plugins.contest_libraries import digest_of_libraries
from arena.plugins.digests import short_digest
from arena.plugins.sources import FileSource, Package, Source, is_built_in, strategy_source_of
from arena.plugins.sources.contest_layout import PlaceInContest, place_in_contest
from arena.sandbox.description import Sandbox
from arena.sandbox.system_files import is_readable_by_entries
from arena.wording import option

_BYTES_READ_AT_START = 4 << 20
"""So many bytes of an entry are read as the run begins, so that a later edit changes no game."""
_BYTES_SENT_TO_CLUSTER = 32 << 20


class Confinement:
    """Decides which sources of a run are confined, and to what. By default, none is."""

    def __init__(
        self,
        setting: bool | None = False,
        template: Sandbox | None = None,
        private_files: Sequence[FileName] = (),
        is_result: Callable[[Path], bool] = lambda _: False,
        trusts_contests: bool = False,
        allow_read: Sequence[str] = (),
    ) -> None:
        """Prepare to decide which of a run's sources are confined, and to make their sandboxes.

        `setting` is True to confine every entrant, False to confine none, and None to confine the
        entries of folders that are not the user's own. `template` is a sandbox with the run's
        limits and no files yet. No entry gets the `private_files`, which the run reads or writes,
        or any file that `is_result` recognises as a stored result.

        A contest's entries are confined whatever the `setting`, unless `trusts_contests`. Every
        entry may also read the paths in `allow_read`.
        """
        self.setting = setting
        self._trusts_contests = trusts_contests
        self._template = template or Sandbox({}, Path())
        self._private_files = private_files
        self._allowed = AllowedPaths(allow_read, private_files, is_result)
        self._lister = FileLister(
            lambda path: is_same_file_as_any(path, private_files) or is_result(path)
        )
        self._is_own_folder = cache(is_own_folder)  # so that the user is asked or told only once
        self._digest_of_libraries = cache(digest_of_libraries)  # a contest's entries share it
        self._folder_by_entry: dict[Path, EnteredFolder] = {}
        """For each entry's file, the untrusted folder that it was found in."""
        self._fixed_sandboxes: dict[Source, Sandbox] = {}
        """The sandboxes that sources had before this run, and keep whatever its `setting`."""

    def trusts_folder(self, folder_name: str) -> bool:
        """Whether a folder's entries play unconfined. This may ask the user.

        The run's `setting` confines everything or nothing. If it is None, the user's own answer
        about this folder decides. Nobody is asked about a contest's entries.
        """
        if self._place_in_contest([folder_name]):
            return False
        if self.setting is None:
            return self._is_own_folder(folder_name)
        return not self.setting

    def confine_entries(
        self, folder: Path, sources: Iterable[Source], named_sources: Iterable[Source] = ()
    ) -> None:
        """Mark the sources that were found in an untrusted folder as its entries, to be confined.

        `named_sources` are those that the user also named one by one. The user trusts those, so
        they are not marked.
        """
        path = real_path(folder)
        entries = [source for source in sources if isinstance(source, FileSource)]

        # Top-level entries share the folder, so note where each one's programs lie, to keep those
        # out of the others' sandboxes.
        programs: set[Path] = set()
        for entry in entries:
            if entry.path.parent == path:
                programs |= program_locations(entry)

        entered_folder = EnteredFolder(path, frozenset(programs))
        for entry in set(entries).difference(named_sources):
            self._folder_by_entry[entry.path] = entered_folder

    def keep_sandbox(self, source: Source, sandbox: Sandbox) -> None:
        """Have `sandbox_for` return this sandbox for a source, whatever the run's setting.

        So an entry that `arena.strategy` has confined stays confined when it is entered in a run.
        """
        self._fixed_sandboxes[source] = sandbox

    def sandbox_for(self, source: Source) -> Sandbox | None:
        """Return the sandbox that a source is confined to, or None if it is trusted.

        A `PluginError` means that no sandbox can be made for the source, so that it cannot play.
        """
        if source in self._fixed_sandboxes:  # it was confined before this run, and stays so
            return self._fixed_sandboxes[source]
        if is_built_in(source):
            return None
        return self._sandbox_unless_trusted(source, self._place_in_contest(_code_names(source)))

    def sandbox_for_program(self, source: Source, named_files: Sequence[Path]) -> Sandbox | None:
        """Return the sandbox for a built-in strategy that runs a program, or None if it is trusted.

        `source` is that built-in, or a trusted entrant file that names it. arena's own code needs
        no sandbox, but the program may: it is among `named_files`, which the options name.
        """
        if source in self._fixed_sandboxes:  # it was confined before this run, and stays so
            return self._fixed_sandboxes[source]
        programs = [path for path in named_files if can_be_run(path)]
        return self._sandbox_unless_trusted(source, self._place_in_contest(programs))

    def has_more_files_as_entry(self, source: Source) -> bool:
        """Whether an entry gets more files when found in its folder than if its file were named.

        Found, it gets all of its author's subfolder. Named, it gets only what lies beside and below
        its file. If those differ, a command that replays its games must name the folder.
        """
        folder = self._entered_folder_of(source)
        if not isinstance(source, FileSource) or own_subfolder(source, folder) is None:
            return False
        if self._place_in_contest(_code_names(source)):  # it gets the same, however it is named
            return False
        try:
            files_as_entry = entry_files(source, folder, self._lister)
            files_alone = files_in_shared_folder(source, folder, self._lister)
        except PluginError:  # the files are too many or too big to list, and so to compare
            return False
        return files_as_entry != files_alone

    def _entered_folder_of(self, source: Source) -> EnteredFolder | None:
        """Return the untrusted folder that a source is an entry of, if there is one."""
        if isinstance(source, FileSource):
            return self._folder_by_entry.get(source.path)
        return None

    def _place_in_contest(self, names: Iterable[FileName]) -> PlaceInContest | None:
        """Return where the first of these files lies that was handed in to a contest, if any was.

        It is None too if the user has said that contests' entries are to be trusted.
        """
        if self._trusts_contests:
            return None
        for name in names:
            if place := place_in_contest(name):
                return place
        return None

    def _sandbox_unless_trusted(
        self, source: Source, place: PlaceInContest | None
    ) -> Sandbox | None:
        """Decide whether a source is confined, and if so make its sandbox.

        `place` is where its code or its program lies among a contest's entries, if it does.
        """
        folder = self._entered_folder_of(source)
        if place:
            is_confined = True
        elif self.setting is None:  # only the entries of untrusted folders are confined
            is_confined = folder is not None
        else:
            is_confined = self.setting
        if not is_confined:
            return None

        _require_out_of_reach(self._private_files)
        if folder:
            _require_out_of_reach([folder.path])
            self._allowed.require_apart_from(folder.path)
        elif isinstance(source, FileSource) and not is_built_in(source):
            self._allowed.require_apart_from(source.path)
        if place:
            _require_out_of_reach([place.contest])
        return self._make_sandbox(source, folder, place)

    def _make_sandbox(
        self, source: Source, folder: EnteredFolder | None, place: PlaceInContest | None
    ) -> Sandbox:
        """Make a source's sandbox: the run's limits, with the files that this source may read.

        `folder` is the untrusted folder that it was found in, or None if it was named by itself.
        `place` is where its code or its program lies among a contest's entries, if it does.
        """
        # A built-in is confined only to run a command that the user typed, and that command's paths
        # start from the working folder.
        working_folder = self._template.working_folder
        entry = source if isinstance(source, FileSource) and not is_built_in(source) else None
        if entry:
            working_folder = entry.path.parent

        entry_path = None  # what was handed in: a person's whole subfolder, or else one file
        files: FileList = {}
        if place and place.persons_folder:
            entry_path = place.persons_folder
            files = contest_entry_files(entry, place.persons_folder, self._lister)
        elif entry:
            entry_path = own_subfolder(entry, folder) or entry.path
            files = entry_files(entry, folder, self._lister)
        elif is_built_in(source):
            files = self._lister.list_entry(working_folder, own_code=())
        if entry:
            require_code_among(files, entry)

        # An installed plugin must be made readable too. After an editable install, it lies outside
        # Python's own folders.
        strategy_source = strategy_source_of(source)
        libraries = strategy_source.locations() if isinstance(strategy_source, Package) else []
        library_files = {library: self._lister.list_all(library) for library in libraries}

        digest = digest_of_file_lists({working_folder: files, **library_files})
        if place:  # other versions of the contest's libraries may give other games
            digest = short_digest(f"{digest}{self._digest_of_libraries(place.contest)}".encode())
        if allowed_digest := self._allowed.checked_digest:  # this raises if too much is allowed
            digest = short_digest(f"{digest}{allowed_digest}".encode())

        return replace(
            self._template,
            files=with_contents(files, _BYTES_READ_AT_START, self._lister.read),
            working_folder=working_folder,
            digest=digest,
            entry_path=entry_path,
            # If so, the sandbox's first process runs only arena's code, and has more rights.
            has_built_in_strategy=is_built_in(strategy_source),
            libraries=tuple(str(library) for library in libraries),
            allowed_paths=self._allowed.real_paths,
            allow_read=self._allowed.names,
        )


def portable_sandbox(sandbox: Sandbox | None) -> Sandbox | None:
    """Return a copy of a sandbox that carries its files' contents along, for a cluster.

    The cluster's machines must themselves hold the files that are too big to send.
    """
    if sandbox is None:
        return None
    return replace(sandbox, files=with_contents(sandbox.files, _BYTES_SENT_TO_CLUSTER))


def _code_names(source: Source) -> list[FileName]:
    """The names of the files that hold a source's code: as the user typed it, and the real paths.

    An entrant file has the file of its strategy too. A package or a function has no such file.
    """
    if not isinstance(source, FileSource):
        return []
    names: list[FileName] = [source.origin, source.path]
    strategy_source = strategy_source_of(source)
    if isinstance(strategy_source, FileSource):
        names.append(strategy_source.path)
    return names


def _require_out_of_reach(names: Iterable[FileName]) -> None:
    """Raise `InputError` if a file or folder lies where every confined entry could read it.

    `names` are those that entries must not see: the run's own files, or a folder of rival entries.
    A result or a transcript counts even if it has yet to be written.
    """
    for name in names:
        if is_readable_by_entries(expand_home(name)):
            raise InputError(
                f"{name} lies among the system's programs and libraries, which every confined "
                f"entry may read. Move it elsewhere, or add {option('sandbox', False)}."
            )
