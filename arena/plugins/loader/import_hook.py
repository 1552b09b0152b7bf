"""arena's hook into Python's import system, which serves plugins' files from their snapshots.

What is imported belongs to the whole process, and so does the state that this file keeps.
"""

import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from importlib import invalidate_caches
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import CodeType, ModuleType

from arena import python_process
from arena.plugins.loader.unpacking import path_before_unpacking
from arena.plugins.sources import CodeByPath
from arena.plugins.trusted.audit_hook import record_import
from arena.plugins.trusted.snapshots import read_code
from arena.python_process import installed_folders

last_seen_code: CodeByPath = {}
"""The latest text of each user's file that this process has imported, or had a snapshot of."""
modules_set_aside: dict[str, ModuleType] = {}
"""The modules that `setting_aside` has taken out of `sys.modules` for now, by name."""
_active_snapshots: list[CodeByPath] = []
"""The snapshots of the plugins that are being imported. There are several if one loads another."""


@contextmanager
def serving(snapshot: CodeByPath) -> Iterator[None]:
    """Within a block, have Python import a snapshot's files from their text in the snapshot.

    The import hook that does so is installed on first use, ahead of Python's own finder of files.
    """
    if _SnapshotFinder not in sys.meta_path:
        sys.meta_path.insert(sys.meta_path.index(PathFinder), _SnapshotFinder)
    # Python caches what folders hold. The user's own process may have made an earlier run, and
    # files may have been added since.
    if not python_process.is_worker:
        invalidate_caches()

    _active_snapshots.append(snapshot)
    try:
        yield
    finally:
        _active_snapshots.pop()


@contextmanager
def setting_aside(module_names: Iterable[str]) -> Iterator[None]:
    """Take modules out of `sys.modules` for a block, to learn which of them a plugin imports.

    Importing one puts the same module back without running it again. At the end, all are put back.
    """
    modules = {name: sys.modules.pop(name) for name in module_names}
    modules_set_aside.update(modules)
    try:
        yield
    finally:
        sys.modules.update(modules)
        for name in modules:
            modules_set_aside.pop(name, None)


class _SnapshotFinder:
    """Finds modules as Python does, but chooses another loader for the user's own files."""

    @staticmethod
    def find_spec(
        name: str, path: Sequence[str] | None = None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        """Find a module for Python's import system, so that plugins are run from their snapshots.

        A module that arena has taken out of `sys.modules` for now is put back, and not run again. A
        file whose text arena has seen before gets a `SnapshotLoader`. Any other file of the user's
        is imported as usual, and its text is noted, so that a later edit can be detected.
        """
        if name in modules_set_aside:
            return ModuleSpec(name, _SetAsideLoader(name, path=""))  # it reads no file

        spec = PathFinder.find_spec(name, path, target)
        if spec and spec.origin and type(spec.loader) is SourceFileLoader:  # an ordinary .py file
            if Path(spec.origin) in last_seen_code:
                spec.loader = SnapshotLoader(name, spec.origin)
            elif not spec.origin.startswith(installed_folders()):
                last_seen_code.update(read_code([Path(spec.origin)]))
        return spec


class _SetAsideLoader(SourceFileLoader):
    """Puts back a module that was set aside, so that there is never a second copy of it."""

    def exec_module(self, module: ModuleType) -> None:
        """Finish an import by putting back the module that `setting_aside` took out, unchanged.

        It replaces `module`, the empty one that Python has just made, so its code does not run
        twice.
        """
        sys.modules[module.__name__] = modules_set_aside[module.__name__]


class SnapshotLoader(SourceFileLoader):
    """Loads a Python file from its snapshot if it has one, and never from cached bytecode."""

    def get_code(self, fullname: str) -> CodeType:
        """Compile a plugin's file or helper for import, from its snapshot if it has one.

        Cached bytecode is never used, as it would miss an edit of equal length within a second. The
        file is also recorded as read, for `--reuse`. Python passes the module's `fullname`, which
        is not needed.
        """
        path = Path(self.path)
        record_import(path_before_unpacking(path))
        return compile(_text_to_import(path), path, "exec", dont_inherit=True)


def _text_to_import(path: Path) -> bytes:
    """Return the text of a Python file from the snapshot that applies now, or else from the disk.

    A worker keeps to its snapshot for life, as a plugin may import a helper in mid-game. The user's
    own process does so only while a plugin is loading. It may import the file again later, and must
    then get what is on the disk. If one plugin loads another, the innermost snapshot comes first.
    """
    # `last_seen_code` keeps the text of every snapshot that this process has imported from.
    snapshots = [last_seen_code] if python_process.is_worker else _active_snapshots
    for snapshot in reversed(snapshots):
        if path in snapshot:
            return snapshot[path]
    return path.read_bytes()
