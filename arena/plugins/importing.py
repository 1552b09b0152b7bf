"""Importing a plugin from its snapshot, and learning which helpers it really imports."""

import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from hashlib import sha256
from importlib import invalidate_caches
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import find_spec, module_from_spec, spec_from_file_location
from pathlib import Path
from types import CodeType, ModuleType
from typing import NamedTuple

from arena import python_process
from arena.plugins.own_files import note_import, python_files_used
from arena.plugins.snapshots import code_of, digest, texts_of
from arena.plugins.sources import Code, File
from arena.python_process import installed_folders, plugin_folders
from arena.sandbox import as_found_here


class Imported(NamedTuple):
    module: ModuleType
    code: Code
    """The file, and the helpers that it imported from its folder as it ran."""
    could_import: set[Path]


# What is imported belongs to the process, and so does our record of it.
_imported: dict[Path, Imported] = {}
_last_seen: Code = {}
_being_imported: list[Code] = []
_put_aside: dict[str, ModuleType] = {}
_unpacked: dict[str, Path] = {}
_originals: dict[Path, Path] = {}


def import_file(file: File) -> Imported:
    """The file as a module, run once for each version of its text and its helpers'."""
    is_missing = file.is_from_elsewhere and as_found_here(file.path) == file.path
    path, code = _unpack(file) if is_missing else _as_found_here(file)
    _add_to_import_path(path.parent)
    if not python_process.is_worker:  # here it may have played before, and been edited since
        earlier = _imported.get(path)
        used = {*_helpers_in(path.parent), *python_files_used(), *(earlier.code if earlier else ())}
        if earlier and code.keys() - earlier.could_import:
            del _imported[path]
        _forget_if_changed(dict.fromkeys(used, b"") | texts_of(used - code.keys()) | code)
    with importing(code):
        if path not in _imported:
            _imported[path] = _run(path, code)
    imported = _imported[path]
    sys.modules[imported.module.__name__] = imported.module
    # In a process that it shares, it could use any of these without being heard.
    for each in _helpers_in(path.parent):
        note_import(_originals.get(each, each))
    return imported


def code_imported(file: File) -> Code:
    """The file, and the helpers that ran with it."""
    return (_imported.get(as_found_here(file.path)) or import_file(file)).code


@contextmanager
def importing(code: Code) -> Iterator[None]:
    """Within this block, these files import as given."""
    _forget_if_changed(code)
    if _Finder not in sys.meta_path:
        sys.meta_path.insert(sys.meta_path.index(PathFinder), _Finder)
    if not python_process.is_worker:  # a worker has looked for no plugin before
        invalidate_caches()
    _being_imported.append(code)
    try:
        yield
    finally:
        _being_imported.pop()


def _run(path: Path, code: Code) -> Imported:
    """Modules from its folder are put aside until it imports them, so that its imports all show."""
    name = _module_name(path)
    earlier = {key: sys.modules.pop(key) for key in _modules_from(path.parent)}
    _put_aside.update(earlier)
    loader = _Loader(name, str(path))
    spec = spec_from_file_location(name, path, loader=loader)  # type: ignore[arg-type, unused-ignore]
    assert spec is not None
    module = sys.modules[name] = module_from_spec(spec)
    try:
        exec(loader.get_code(name), vars(module))
        files = [path, *reversed(_files_of(_modules_from(path.parent)))]
    except BaseException:
        sys.modules.pop(name, None)
        raise
    finally:
        sys.modules.update(earlier)
        for key in earlier:
            _put_aside.pop(key, None)
    return Imported(module, {each: _last_seen.get(each, b"") for each in files}, {*code, *files})


class _Finder:
    """Finds modules as Python does. It notes the text of users' own, to see them change."""

    @staticmethod
    def find_spec(
        name: str, path: Sequence[str] | None = None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name in _put_aside:
            return ModuleSpec(name, _Returner(name, ""))
        spec = PathFinder.find_spec(name, path, target)
        if spec and spec.origin and type(spec.loader) is SourceFileLoader:
            if Path(spec.origin) in _last_seen:
                spec.loader = _Loader(name, spec.origin)
            elif not spec.origin.startswith(installed_folders()):
                _last_seen.update(texts_of([Path(spec.origin)]))
        return spec


class _Returner(SourceFileLoader):
    """Hands back a module that was put aside, so that there is never a second copy of it."""

    def exec_module(self, module: ModuleType) -> None:
        sys.modules[module.__name__] = _put_aside[module.__name__]


class _Loader(SourceFileLoader):
    """Passes over cached bytecode, which misses an edit of equal length within a second."""

    def get_code(self, fullname: str) -> CodeType:
        path = Path(self.path)
        # A user's own process may import the file again later, and must then get what is on disk.
        versions = [_last_seen] if python_process.is_worker else _being_imported
        given = [code[path] for code in versions if path in code]
        note_import(_originals.get(path, path))
        return compile(given[-1] if given else path.read_bytes(), path, "exec", dont_inherit=True)


def _forget_if_changed(code: Code) -> None:
    """If one of these files has changed, those that may hold on to it are run again too."""
    changed = {path for path, text in code.items() if _last_seen.get(path, text) != text}
    _last_seen.update(code)
    if not changed:
        return
    for name, module in list(sys.modules.items()):
        if name != "__main__" and code.keys() & _files_of({name: module}):
            del sys.modules[name]
            package, _, member = name.rpartition(".")  # `from package import member` looks there
            getattr(sys.modules.get(package), "__dict__", {}).pop(member, None)
    for path in [path for path, each in _imported.items() if each.code.keys() & code]:
        del _imported[path]


def _as_found_here(file: File) -> tuple[Path, Code]:
    return as_found_here(file.path), {as_found_here(p): text for p, text in code_of(file).items()}


def _unpack(file: File) -> tuple[Path, Code]:
    """Write out a file that came from another machine, with its helpers."""
    if (key := f"{file.path} {digest(file.code)}") not in _unpacked:
        _unpacked[key] = Path(tempfile.mkdtemp())
    copies = {_unpacked[key] / path.relative_to(file.path.parent): path for path in file.code}
    for copy in copies.keys() - _originals:
        copy.parent.mkdir(parents=True, exist_ok=True)
        copy.write_bytes(file.code[copies[copy]])
    _originals.update(copies)
    return _unpacked[key] / file.path.name, {copy: file.code[path] for copy, path in copies.items()}


def _module_name(path: Path) -> str:
    """The file's own name, by which a process that the plugin spawns can import it.

    If that name leads elsewhere, as for a plugin called random.py, it gets a made-up one.
    """
    name = path.stem
    if "." not in name and name not in sys.modules and name not in _put_aside:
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
    for name in _modules_from(folder, homes=plugin_folders - {here}):
        del sys.modules[name]


def _modules_from(folder: Path, homes: set[str] | None = None) -> dict[str, ModuleType]:
    """The modules named like what this folder holds, if they came from it, or from `homes`."""
    names = set()
    for name in {entry.name.removesuffix(".py") for entry in folder.iterdir()} & set(sys.modules):
        module = getattr(sys.modules[name], "__dict__", {})
        place = next(iter(module.get("__path__", ())), module.get("__file__") or "")
        is_own = name != "__main__" and not f"{Path(place, name)}".startswith(installed_folders())
        if is_own and str(Path(place).parent) in ({str(folder)} if homes is None else homes):
            names.add(name)
    modules = list(sys.modules.items()) if names else []
    return {key: module for key, module in modules if key.partition(".")[0] in names}


def _helpers_in(folder: Path) -> set[Path]:
    return set(_files_of(_modules_from(folder))) - _imported.keys()


def _files_of(modules: dict[str, ModuleType]) -> list[Path]:
    files = (getattr(module, "__dict__", {}).get("__file__") for module in modules.values())
    return [Path(file) for file in files if isinstance(file, str) and file.endswith(".py")]
