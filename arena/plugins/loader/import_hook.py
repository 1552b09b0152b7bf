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
    """Install the import hook if need be, and have it serve a snapshot's files within a block."""
    if _SnapshotFinder not in sys.meta_path:
        sys.meta_path.insert(sys.meta_path.index(PathFinder), _SnapshotFinder)
    if not python_process.is_worker:  # a worker has looked for no plugin before
        invalidate_caches()

    _active_snapshots.append(snapshot)
    try:
        yield
    finally:
        _active_snapshots.pop()


@contextmanager
def setting_aside(module_names: Iterable[str]) -> Iterator[None]:
    """Take modules out of `sys.modules` for a block, so that it shows which of them get imported.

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
        """Find a module for Python's import system.

        A file that arena has seen before gets a `SnapshotLoader`. Any other file of the user's is
        imported as usual, and its text is noted, so that a later edit can be detected.
        """
        if name in modules_set_aside:
            return ModuleSpec(name, _SetAsideLoader(name, ""))

        spec = PathFinder.find_spec(name, path, target)
        if spec and spec.origin and type(spec.loader) is SourceFileLoader:
            if Path(spec.origin) in last_seen_code:
                spec.loader = SnapshotLoader(name, spec.origin)
            elif not spec.origin.startswith(installed_folders()):
                last_seen_code.update(read_code([Path(spec.origin)]))
        return spec


class _SetAsideLoader(SourceFileLoader):
    """Puts back a module that was set aside, so that there is never a second copy of it."""

    def exec_module(self, module: ModuleType) -> None:
        """Replace the empty module that Python has just made with the one that was set aside."""
        sys.modules[module.__name__] = modules_set_aside[module.__name__]


class SnapshotLoader(SourceFileLoader):
    """Loads a Python file from its snapshot if it has one, and never from cached bytecode."""

    def get_code(self, fullname: str) -> CodeType:
        """Compile the file's text. Bytecode would miss an edit of equal length within a second."""
        path = Path(self.path)
        record_import(path_before_unpacking(path))
        return compile(_text_to_import(path), path, "exec", dont_inherit=True)


def _text_to_import(path: Path) -> bytes:
    """Return the text of a Python file from the snapshot that applies now, or else from the disk.

    A worker keeps to its snapshot for life, as a plugin may import a helper in mid-game. The user's
    own process does so only while a plugin is loading. It may import the file again later, and must
    then get what is on the disk.
    """
    snapshots = [last_seen_code] if python_process.is_worker else _active_snapshots
    for snapshot in reversed(snapshots):
        if path in snapshot:
            return snapshot[path]
    return path.read_bytes()
