"""A copy of a trusted source's code, so that an edit during a run changes no game; digests."""

import inspect
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from hashlib import sha256
from importlib.util import find_spec
from itertools import islice
from pathlib import Path

from arena.errors import InputError
from arena.files import read_bytes
from arena.plugins.sources import Code, EntrantFile, File, Function, Package, Source, base_of
from arena.plugins.traits import innermost
from arena.python_process import installed_folders
from arena.sandbox import as_found_here

_HOOK = re.compile(rb"hookimpl|arena_strateg")
_MOST_HELPERS = 500


def code_of(source: Source) -> Code:
    """A file and those that it may import, a package's Python files, or a function's text."""
    if isinstance(source, File):
        return source.code or texts_of([as_found_here(source.path)])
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


def python_file(source: Source) -> File | None:
    """The plugin file behind this source, if one is."""
    base = base_of(source)
    return base if isinstance(base, File) and base.is_python else None


def with_code(source: Source, more: Code) -> Source:
    """The source, with these files added to its plugin file's copy. Those that it has stay."""
    file = python_file(source)
    return _with_file(source, replace(file, code=more | code_of(file))) if file else source


def packed(source: Source) -> Source:
    """The same source, able to load on another machine."""
    if not isinstance(file := base_of(source), File):
        return source
    return _with_file(source, replace(file, code=code_of(file), is_from_elsewhere=True))


def possible_helpers(folder: Path) -> Code:
    """What a file in this folder could import from it, less the other plugins."""
    code = texts_of(islice(_python_files(folder), _MOST_HELPERS))
    return {path: text for path, text in code.items() if not mentions_a_hook(text)}


def mentions_a_hook(text: bytes) -> bool:
    return bool(_HOOK.search(text.replace(b"\0", b"")))  # UTF-16 has those


def texts_of(paths: Iterable[Path]) -> Code:
    """Those that cannot be read are left out. Importing one will say what is wrong."""
    code = {}
    for path in filter(os.path.isfile, paths):
        with suppress(InputError):
            code[path] = read_bytes(path)
    return code


def _with_file(source: Source, file: File) -> Source:
    return replace(source, base=file) if isinstance(source, EntrantFile) else file


def _python_files(folder: Path) -> Iterator[Path]:
    """Those in the folder, and then those of the packages in it."""
    yield from sorted(folder.glob("*.py"))
    for package in sorted(folder.glob("*/__init__.py")):
        if not str(package).startswith(installed_folders()):
            yield from sorted(package.parent.rglob("*.py"))


def places_of(package: Package) -> list[Path]:
    """The folders of its top level, or its one file. Finding those runs none of it."""
    with suppress(ImportError, OSError, ValueError):
        if spec := find_spec(package.top_level):
            return list(map(Path, spec.submodule_search_locations or [str(spec.origin)]))
    return []


def _package_files(package: Package) -> Code:
    places = [] if package.top_level == "arena" else places_of(package)
    with suppress(OSError):
        paths = sorted(path for folder in places for path in folder.rglob("*.py"))
        return {path: path.read_bytes() for path in paths or places}
    return {}
