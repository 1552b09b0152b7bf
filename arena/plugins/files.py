"""Plugins that are loose files: importing one with its helpers, and sending them elsewhere."""

import ast
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from hashlib import sha256
from importlib import invalidate_caches
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType

from arena.plugins.sources import File, Source

# What is imported belongs to the process, and so does our record of it.
_folders: set[str] = set()
_unpacked: dict[str, Path] = {}


def import_file(path: Path) -> ModuleType:
    """The file as a module, run once for each version of its text."""
    _put_within_reach(path.parent)
    code = path.read_bytes()
    # Under a name of its own, so that a plugin called random.py hides nothing.
    name = "arena_plugin_" + sha256(bytes(path) + code).hexdigest()[:12]
    if name not in sys.modules:
        spec = spec_from_file_location(name, path.with_suffix(".py"))
        assert spec is not None
        module = sys.modules[name] = module_from_spec(spec)
        try:
            invalidate_caches()
            exec(compile(code, path, "exec"), vars(module))
        except BaseException:
            del sys.modules[name]
            raise
    return sys.modules[name]


def _put_within_reach(folder: Path) -> None:
    """Let a plugin import the files beside it: after real packages, before other plugins' files."""
    here = str(folder)
    if here not in sys.path:
        _folders.add(here)
    if here in _folders:
        others = [entry for entry in sys.path if entry in _folders and entry != here]
        sys.path[:] = [*(entry for entry in sys.path if entry not in _folders), here, *others]
    # Two plugins may each have a helper.py.
    for name in {entry.name.removesuffix(".py") for entry in folder.iterdir()} & set(sys.modules):
        module = vars(sys.modules[name])
        home = str(
            Path(next(iter(module.get("__path__", ())), module.get("__file__") or "")).parent
        )
        if home in _folders and home != here:
            for loaded in [key for key in sys.modules if key.partition(".")[0] == name]:
                del sys.modules[loaded]


def gather(path: Path) -> dict[str, bytes]:
    """The file and the Python files beside it that it imports, by their relative paths."""
    found: dict[str, bytes] = {}
    pending = [path]
    while pending:
        file = pending.pop()
        name = file.relative_to(path.parent).as_posix()
        if name in found or not file.is_file():
            continue
        found[name] = file.read_bytes()
        for module in _imports(found[name]) if file.suffix == ".py" else ():
            if module != "arena" and module not in sys.stdlib_module_names:
                pending += [path.parent / f"{module}.py", *(path.parent / module).rglob("*.py")]
    return found


def _imports(code: bytes) -> Iterator[str]:
    try:
        tree = ast.parse(code)
    except (SyntaxError, ValueError):
        return
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            yield node.module.partition(".")[0]


def fingerprint(files: dict[str, bytes]) -> str:
    """A digest of these files' text, whatever their names and line endings."""
    texts = sorted(data.replace(b"\r\n", b"\n") for data in files.values())
    return sha256(b"\0".join(texts)).hexdigest()[:16]


def packed(source: Source) -> Source:
    """The same source, able to load on another machine."""
    return replace(source, parcel=gather(source.path)) if isinstance(source, File) else source


def local_path(file: File) -> Path:
    """Where the file is on this machine, once its parcel (if any) is unpacked."""
    if file.parcel is None:
        return file.path
    key = f"{file.path} {fingerprint(file.parcel)}"
    if key not in _unpacked:
        _unpacked[key] = Path(tempfile.mkdtemp())
        for name, data in file.parcel.items():
            (_unpacked[key] / name).parent.mkdir(parents=True, exist_ok=True)
            (_unpacked[key] / name).write_bytes(data)
    return _unpacked[key] / file.path.name
