"""Which entrants of a run are confined, and the sandbox that each of those gets."""

import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

from arena.errors import InputError, PluginError
from arena.files import expand_home, is_same_file_as_any, real_path
from arena.options import FileName
from arena.plugins.confined.entry_files import (
    EnteredFolder,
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
from arena.plugins.sources import FileSource, Package, Source, is_built_in, strategy_source_of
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
    ) -> None:
        """Prepare to decide which of a run's sources are confined, and to make their sandboxes.

        `setting` is True to confine every entrant, False to confine none, and None to confine the
        entries of folders that are not the user's own. `template` is a sandbox with the run's
        limits and no files yet. No entry gets the `private_files`, which the run reads or writes,
        or any file that `is_result` recognises as a stored result.
        """
        self.setting = setting
        self._template = template or Sandbox({}, Path())
        self._private_files = private_files
        self._lister = FileLister(
            lambda path: is_same_file_as_any(path, private_files) or is_result(path)
        )
        self._is_own_folder = cache(is_own_folder)  # so that the user is asked or told only once
        self._folder_by_entry: dict[Path, EnteredFolder] = {}
        """For each entry's file, the untrusted folder that it was found in."""
        self._fixed_sandboxes: dict[Source, Sandbox] = {}
        """The sandboxes that sources had before this run, and keep whatever its `setting`."""

    def trusts_folder(self, folder_name: str) -> bool:
        """Whether a folder's entries play unconfined. This may ask the user.

        The run's `setting` confines everything or nothing. If it is None, the user's own answer
        about this folder decides.
        """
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

    def sandbox_for(self, source: Source, runs_a_program: bool = False) -> Sandbox | None:
        """Return the sandbox that a source is confined to, or None if it is trusted.

        A built-in strategy is trusted unless it `runs_a_program` that its options name. A
        `PluginError` means that no sandbox can be made for the source, so that it cannot play.
        """
        if source in self._fixed_sandboxes:  # it was confined before this run, and stays so
            return self._fixed_sandboxes[source]
        if is_built_in(source) and not runs_a_program:
            return None

        folder = self._entered_folder_of(source)
        is_confined = self.setting  # True confines every entrant of the run, and False none
        if is_confined is None:  # only the entries of untrusted folders are confined
            is_confined = folder is not None
        if not is_confined:
            return None

        _require_out_of_reach(self._private_files)
        if folder:
            _require_out_of_reach([folder.path])
        return self._make_sandbox(source, folder)

    def has_more_files_as_entry(self, source: Source) -> bool:
        """Whether an entry gets more files when found in its folder than if its file were named.

        Found, it gets all of its author's subfolder. Named, it gets only what lies beside and below
        its file. If those differ, a command that replays its games must name the folder.
        """
        folder = self._entered_folder_of(source)
        if not isinstance(source, FileSource) or own_subfolder(source, folder) is None:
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

    def _make_sandbox(self, source: Source, folder: EnteredFolder | None) -> Sandbox:
        """Make a source's sandbox: the run's limits, with the files that this source may read.

        `folder` is the untrusted folder that it was found in, or None if it was named by itself.
        """
        working_folder = self._template.working_folder
        entry_path = None  # what was handed in: a person's whole subfolder, or else one file
        files: FileList = {}
        if is_built_in(source):
            # A built-in is confined only to run a command that the user typed, and that command's
            # paths start from the working folder.
            files = self._lister.list_entry(working_folder, own_code=())
        elif isinstance(source, FileSource):
            working_folder = source.path.parent
            entry_path = own_subfolder(source, folder) or source.path
            files = entry_files(source, folder, self._lister)
            require_code_among(files, source)

        # An installed plugin must be made readable too. After an editable install, it lies outside
        # Python's own folders.
        strategy_source = strategy_source_of(source)
        libraries = strategy_source.locations() if isinstance(strategy_source, Package) else []
        library_files = {library: self._lister.list_all(library) for library in libraries}

        return replace(
            self._template,
            files=with_contents(files, _BYTES_READ_AT_START, self._lister.read),
            working_folder=working_folder,
            digest=digest_of_file_lists({working_folder: files, **library_files}),
            entry_path=entry_path,
            # If so, the sandbox's first process runs only arena's code, and has more rights.
            has_built_in_strategy=is_built_in(strategy_source),
            libraries=tuple(str(library) for library in libraries),
        )


def portable_sandbox(sandbox: Sandbox | None) -> Sandbox | None:
    """Return a copy of a sandbox that carries its files' contents along, for a cluster.

    The cluster's machines must themselves hold the files that are too big to send.
    """
    if sandbox is None:
        return None
    return replace(sandbox, files=with_contents(sandbox.files, _BYTES_SENT_TO_CLUSTER))


def _require_out_of_reach(names: Iterable[FileName]) -> None:
    """Raise `InputError` if a file or folder lies where every confined entry could read it.

    `names` are those that entries must not see: the run's own files, or a folder of rival entries.
    """
    for name in names:
        path = expand_home(name)
        if os.path.exists(path) and is_readable_by_entries(path):  # noqa: PTH110 (it never raises)
            raise InputError(
                f"{name} lies among the system's programs and libraries, which every confined "
                f"entry may read. Move it elsewhere, or add {option('sandbox', False)}."
            )
