"""The code behind a source: which files it is, their digest, and a copy to take elsewhere."""

import ast
import inspect
import os
import sys
import tempfile
import warnings
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from hashlib import sha256
from importlib.util import find_spec
from pathlib import Path
from typing import TypeVar

from arena.plugins.introspection import innermost
from arena.plugins.sources import EntrantFile, File, Function, Package, Source

Code = dict[Path, bytes]
"""Files, with their text."""

AnySource = TypeVar("AnySource", bound=Source)

_unpacked: dict[tuple[Path, str], Path] = {}


def code_of(source: Source) -> Code:
    """A file and the helpers that it imports, a package's Python files, or a function's text."""
    if isinstance(source, File):
        return source.code or _with_helpers(source.path)
    if isinstance(source, EntrantFile):
        return {source.path: source.text} | (code_of(source.base) if source.base else {})
    if isinstance(source, Function):
        with suppress(OSError, TypeError):
            return {Path(): inspect.getsource(innermost(source.strategy)).encode()}
        return {}
    return _package_files(source)


def digest(code: Code) -> str:
    """A digest of these files' text, in their order, wherever they lie and however lines end."""
    texts = [data.replace(b"\r\n", b"\n") for data in code.values()]
    return sha256(b"\0".join(texts)).hexdigest()[:16] if texts else ""


def with_code_snapshot(source: AnySource) -> AnySource:
    """The source with a copy of its code, so that an edit during the run changes no game."""
    if isinstance(source, EntrantFile) and source.base:
        return replace(source, base=with_code_snapshot(source.base))
    if isinstance(source, File) and source.is_python:
        with suppress(OSError):  # loading it will say what is wrong
            return replace(source, code=code_of(source))
    return source


def packed(source: AnySource) -> AnySource:
    """The same source, able to load on another machine."""
    if isinstance(source, EntrantFile) and source.base:
        return replace(source, base=packed(source.base))
    if isinstance(source, File):
        return replace(source, code=code_of(source), is_from_elsewhere=True)
    return source


def unpacked(file: File) -> File:
    """The same file on this machine: one that came from elsewhere is written to a new folder."""
    if not (file.is_from_elsewhere and file.code):
        return file
    key = file.path, digest(file.code)
    if key not in _unpacked:
        _unpacked[key] = Path(tempfile.mkdtemp())
        for path, data in file.code.items():
            copy = _unpacked[key] / path.relative_to(file.path.parent)
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_bytes(data)
    return File(_unpacked[key] / file.path.name, file.origin, file.may_be_helper)


def helpers_on_added_paths(file: File) -> list[Path]:
    """What the file seems to import from elsewhere, by adding a folder to `sys.path`.

    The folders tried are the one above its own, and any that a string in its code names.
    """
    code, home = code_of(file), file.path.parent
    nodes = [node for text in code.values() if b"sys.path" in text for node in _nodes(text)]
    if not nodes:
        return []
    strings = {n.value for n in nodes if isinstance(n, ast.Constant) and isinstance(n.value, str)}
    named = (each for text in strings for each in (Path(text), home / text.lstrip("/\\")))
    folders = {home.parent, *(each.resolve() for each in filter(os.path.isdir, named))}
    return sorted(set(_with_helpers(file.path, sorted(folders))).difference(code))


def _with_helpers(path: Path, other_folders: Collection[Path] = ()) -> Code:
    found: Code = {}
    pending = [path]
    while pending:
        file = pending.pop()
        if file in found or not file.is_file():
            continue
        found[file] = file.read_bytes()
        for module in _imports(found[file]) if file.suffix == ".py" else ():
            if module != "arena" and module not in sys.stdlib_module_names:
                for folder in (path.parent, *other_folders):
                    pending += [folder / f"{module}.py", *sorted((folder / module).rglob("*.py"))]
    return found


def _nodes(text: bytes) -> Iterator[ast.AST]:
    with suppress(SyntaxError, ValueError, RecursionError):
        with warnings.catch_warnings(action="ignore"):  # importing it warns, with the file's name
            tree = ast.parse(text)
        yield from ast.walk(tree)


@lru_cache(maxsize=256)  # every run from Python asks again about each built-in strategy
def _imports(text: bytes) -> tuple[str, ...]:
    modules: list[str] = []
    for node in _nodes(text):
        if isinstance(node, ast.Import):
            modules += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            modules.append(node.module)
    return tuple(module.partition(".")[0] for module in modules)


def _package_files(package: Package) -> Code:
    top = package.module.partition(".")[0]
    with suppress(ImportError, OSError, ValueError):
        if top != "arena" and (spec := find_spec(top)):  # finding a top level runs none of it
            folders = spec.submodule_search_locations or ()
            paths = sorted(path for folder in folders for path in Path(folder).rglob("*.py"))
            return {path: path.read_bytes() for path in paths or [Path(str(spec.origin))]}
    return {}
