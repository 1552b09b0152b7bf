"""Snapshots: copies of a source's code, taken so that an edit during a run changes no game."""

import inspect
import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from pathlib import Path

from arena.errors import InputError
from arena.files import read_bytes
from arena.plugins.hooks import mentions_a_hook
from arena.plugins.sources import (
    CodeByPath,
    EntrantFile,
    File,
    Function,
    Package,
    Source,
    plugin_file_of,
    strategy_source_of,
)
from arena.plugins.traits import unwrap_partial
from arena.python_process import installed_folders
from arena.sandbox.paths import path_in_this_process

_MAX_POSSIBLE_HELPERS = 500
"""The most files that are read from a plugin's folder on the chance that it imports them."""


def code_of(source: Source) -> CodeByPath:
    """Return a source's code by path, without running it, for a digest or a snapshot.

    A file's comes from its snapshot, if it has one. An entrant file has its own text and its
    strategy's code, and a package has all its Python files. A function has its text, if Python can
    find that, under an empty path.
    """
    if isinstance(source, File):
        return source.code or read_code([path_in_this_process(source.path)])
    if isinstance(source, EntrantFile):
        strategy_code = code_of(source.strategy_source) if source.strategy_source else {}
        return {source.path: source.text} | strategy_code
    if isinstance(source, Function):
        try:
            return {Path(): inspect.getsource(unwrap_partial(source.strategy)).encode()}
        except (OSError, TypeError):
            return {}
    return _code_of_package(source)


def with_snapshot(source: Source, helpers: CodeByPath) -> Source:
    """Return a copy of a source, with a snapshot of its plugin file and of these helpers.

    Files that are in the snapshot already keep their text. A source that has no plugin file is
    returned as it is.
    """
    file = plugin_file_of(source)
    if file is None:
        return source
    return _with_file(source, replace(file, code=helpers | code_of(file)))


def portable_source(source: Source) -> Source:
    """Return a copy of a source that carries its code along, to load on a cluster's machines.

    A package must be installed there, and a function is pickled with its code, so those are
    returned as they are.
    """
    file = strategy_source_of(source)
    if not isinstance(file, File):
        return source
    return _with_file(source, replace(file, code=code_of(file), is_from_another_machine=True))


def possible_helpers(folder: Path) -> CodeByPath:
    """Read the Python files that a plugin could import from its folder, less other plugins.

    Which of them it does import is unknown until it runs, so all are read, up to a fixed number.
    """
    code = read_code(islice(_importable_files(folder), _MAX_POSSIBLE_HELPERS))
    return {path: text for path, text in code.items() if not mentions_a_hook(text)}


def read_code(paths: Iterable[Path]) -> CodeByPath:
    """Read files. One that cannot be read is left out, as importing it will say what is wrong."""
    code = {}
    for path in paths:
        if os.path.isfile(path):  # noqa: PTH113 (it never raises)
            with suppress(InputError):
                code[path] = read_bytes(path)
    return code


def _with_file(source: Source, file: File) -> Source:
    """Return a source like this one, but with `file` as the file of its strategy.

    An entrant file is copied, and then names `file`. Any other source is itself that file, so
    `file` replaces it.
    """
    if isinstance(source, EntrantFile):
        return replace(source, strategy_source=file)
    return file


def _importable_files(folder: Path) -> Iterator[Path]:
    """Yield a folder's Python files, and then those of the user's own packages in it."""
    yield from sorted(folder.glob("*.py"))
    for init_file in sorted(folder.glob("*/__init__.py")):
        if not str(init_file).startswith(installed_folders()):
            yield from sorted(init_file.parent.rglob("*.py"))


def _code_of_package(package: Package) -> CodeByPath:
    """Read all the Python files of an installed plugin. arena's own files do not count.

    They are read for a digest or a snapshot. If any cannot be read, the result is empty.
    """
    if package.top_level == "arena":
        return {}

    locations = package.locations()
    try:
        paths = sorted(path for folder in locations for path in folder.rglob("*.py"))
        if not paths:  # the plugin is a single module, and its location is that file
            paths = locations
        return {path: path.read_bytes() for path in paths}
    except OSError:
        return {}
