"""Importing a plugin so that the code that plays is the code that its digest was taken of."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from hashlib import sha256
from importlib import invalidate_caches
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import find_spec, module_from_spec, spec_from_file_location
from pathlib import Path
from types import CodeType, ModuleType

from arena import python_process
from arena.plugins.source_code import Code, digest
from arena.python_process import plugin_folders

# What is imported belongs to the process, and so does our record of it.
_modules: dict[tuple[Path, str], ModuleType] = {}
_last_seen: Code = {}
_being_imported: list[Code] = []


def import_file(path: Path, code: Code) -> ModuleType:
    """The file as a module, run once for each version of its text and its helpers'."""
    _add_to_import_path(path.parent)
    key = path, digest(code)
    with importing(code):
        if module := _modules.get(key):
            sys.modules[module.__name__] = module
            return module
        name = _module_name(path)
        loader = _Loader(name, str(path))
        spec = spec_from_file_location(name, path, loader=loader)
        assert spec is not None
        module = sys.modules[name] = module_from_spec(spec)
        try:
            exec(loader.get_code(name), vars(module))
        except BaseException:
            sys.modules.pop(name, None)
            raise
    _modules[key] = module
    return module


@contextmanager
def importing(code: Code) -> Iterator[None]:
    """Within this block, these files import as given. If one has changed, all are run again."""
    if any(_last_seen.get(path, text) != text for path, text in code.items()):
        _forget(code)
    _last_seen.update(code)
    if _Finder not in sys.meta_path:
        sys.meta_path.insert(sys.meta_path.index(PathFinder), _Finder)
    if not python_process.is_worker:  # a worker has looked for no plugin before
        invalidate_caches()
    _being_imported.append(code)
    try:
        yield
    finally:
        _being_imported.pop()


class _Finder:
    """Finds modules as Python does, and gives those of plugins our loader."""

    @staticmethod
    def find_spec(
        name: str, path: Sequence[str] | None = None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path, target)
        if spec and type(spec.loader) is SourceFileLoader and Path(str(spec.origin)) in _last_seen:
            spec.loader = _Loader(name, str(spec.origin))
        return spec


class _Loader(SourceFileLoader):
    """Passes over cached bytecode, which misses an edit of equal length within a second."""

    def get_code(self, fullname: str) -> CodeType:
        path = Path(self.path)
        # A user's own process may import the file again later, and must then get what is on disk.
        versions = [_last_seen] if python_process.is_worker else _being_imported
        given = [code[path] for code in versions if path in code]
        return compile(given[-1] if given else path.read_bytes(), path, "exec", dont_inherit=True)


def _forget(code: Code) -> None:
    files = set(map(str, code))
    for name, module in list(sys.modules.items()):
        if getattr(module, "__dict__", {}).get("__file__") in files:
            del sys.modules[name]
    for key in [key for key in _modules if key[0] in code]:
        del _modules[key]


def _module_name(path: Path) -> str:
    """The file's own name, by which a process that the plugin spawns can import it.

    If that name leads elsewhere, as for a plugin called random.py, it gets a made-up one.
    """
    name = path.stem
    if "." not in name and name not in sys.modules:
        spec = find_spec(name)
        if spec and spec.origin and Path(spec.origin) == path:
            return name
    return "arena_plugin_" + sha256(bytes(path)).hexdigest()[:12]


def _add_to_import_path(folder: Path) -> None:
    """Let a plugin import the files beside it: after real packages, before other plugins' files."""
    here = str(folder)
    if here not in sys.path:
        plugin_folders.add(here)
    if here in plugin_folders:
        others = [entry for entry in sys.path if entry in plugin_folders and entry != here]
        sys.path[:] = [*(entry for entry in sys.path if entry not in plugin_folders), here, *others]
    # Where several plugins share a process, two may each have a helper.py.
    for name in {entry.name.removesuffix(".py") for entry in folder.iterdir()} & set(sys.modules):
        module = vars(sys.modules[name])
        file = next(iter(module.get("__path__", ())), module.get("__file__") or "")
        if (home := str(Path(file).parent)) in plugin_folders and home != here:
            for loaded in [key for key in sys.modules if key.partition(".")[0] == name]:
                del sys.modules[loaded]
