"""Where strategies come from. Nothing in this package runs a plugin.

This file has the four kinds of source: `File`, `Package`, `Function` and `EntrantFile`. Each has
an `origin`, which is the name that the user knows it by, and a `key`, which tells it from every
other source of a run. The files beside this one read particular kinds, and folders of them.
"""

import os
import re
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from importlib.util import find_spec
from pathlib import Path
from typing import Any, cast

from arena.files import expand_home, real_path
from arena.installation import BUILT_IN_ORIGIN_PREFIX, shipped_folder
from arena.plugins.hooks import PROJECT, AnyStrategy
from arena.plugins.sources.pickling import CarriesFunction, pickle_function, unpickle_function
from arena.plugins.traits import name_of_callable
from arena.sandbox.paths import path_in_this_process

CodeByPath = dict[Path, bytes]
"""The text of some files, by path."""

# Matches whatever ends the module's name in an entry point such as "bots.fast:plugin [extra]".
_END_OF_MODULE_NAME = re.compile(r"[\s:\[]")
_IGNORED_PREFIXES = ("_", ".", "test_", "conftest.", "setup.")


@dataclass(frozen=True)
class File:
    """A Python file, or another program's file of games."""

    path: Path
    origin: str = field(compare=False)
    was_found_in_folder: bool = field(default=False, compare=False)
    """Whether the file was found in a folder, where a file without a hook is no mistake."""
    code: CodeByPath = field(default_factory=dict, compare=False, repr=False)
    """The snapshot: this file and those that it may import, as they were when the run began."""
    is_from_another_machine: bool = field(default=False, compare=False)
    """Whether the paths are another machine's, so that `code` must be written out to be loaded."""
    is_package: bool = field(default=False, compare=False)
    """Whether the file is the __init__.py of a built-in package, such as strategies/model/."""
    person: str = field(default="", compare=False)
    """Whose entry the file is, if `arena contest` plays it."""

    @property
    def module_path(self) -> Path:
        """The path that bears the module's name: a package's folder, or else the file itself."""
        return self.path.parent if self.is_package else self.path

    @property
    def key(self) -> str:
        """A text that tells this source from every other of a run: here, by its file's path.

        It keeps one source's workers, and the record of the files that it opens, apart from
        another's.
        """
        return f"file {self.path}"

    @property
    def is_python(self) -> bool:
        return self.path.suffix.lower() == ".py"

    @property
    def is_toml(self) -> bool:
        return self.path.suffix.lower() == ".toml"


@dataclass(frozen=True)
class Package:
    """An entry point of an installed distribution."""

    reference: str
    """The entry point's value, such as "bots.fast" or "bots.fast:plugin"."""
    origin: str = field(compare=False)
    entry_name: str = field(compare=False)

    @property
    def key(self) -> str:
        """A text that tells this source from every other of a run: "package bots.fast:plugin".

        `reference` is the value of the plugin's entry point. The text keeps one source's workers,
        and the record of the files that it opens, apart from another's.
        """
        return f"package {self.reference}"

    @property
    def module(self) -> str:
        """The module that the entry point is in: "bots.fast" for "bots.fast:plugin"."""
        return _END_OF_MODULE_NAME.split(self.reference)[0]

    @property
    def top_level(self) -> str:
        """The outermost package that the entry point is in: "bots" for "bots.fast:plugin"."""
        return self.module.partition(".")[0]

    def locations(self) -> list[Path]:
        """Find where an installed plugin lies, without importing it.

        That is the folders of its top-level package, or the one file of a plain module. The list is
        empty if it cannot be found.
        """
        with suppress(ImportError, OSError, ValueError):
            if spec := find_spec(self.top_level):
                locations = spec.submodule_search_locations or [str(spec.origin)]
                return [Path(location) for location in locations]
        return []


class Function(CarriesFunction):
    """A strategy that was passed to the library as a Python callable."""

    origin = "python"

    def __init__(self, strategy: AnyStrategy) -> None:
        """Make a source of a callable that the user passed to the library as a strategy.

        `key` tells this source from every other of a run, and stays the same in a worker's copy.
        """
        # A run of names and files is spared this import.
        from arena.plugins.strategy_options.keywords import options_bound_in

        self.strategy = strategy  # this fills the cached property below
        self.name = name_of_callable(strategy)
        self.bound_options = options_bound_in(strategy)
        """What a `functools.partial` has given the function, as text for its row's name."""
        self.key = f"function {id(strategy)}"

    @cached_property
    def strategy(self) -> AnyStrategy:
        """The user's callable. In the process that made this source, `__init__` has set it.

        Only a worker's copy gets here. It unpickles the callable on first use, as that runs the
        user's code.
        """
        return cast(AnyStrategy, unpickle_function(self._pickled))

    @cached_property
    def _pickled(self) -> bytes:
        """The user's callable as bytes. It is pickled once, however many workers it is sent to."""
        return pickle_function(self.strategy)

    def __getstate__(self) -> dict[str, object]:
        """Return what is pickled when this source is sent to a worker.

        The callable goes as bytes, so that merely receiving the source runs none of the user's
        code.
        """
        return self._labels | {"_pickled": self._pickled}

    def state_with_function(self) -> dict[str, object]:
        """Return what is pickled when another function that is sent to a worker uses this one."""
        return self._labels | {"strategy": self.strategy}

    @property
    def _labels(self) -> dict[str, object]:
        """The attributes that name this source, and that every copy of it needs."""
        return {"name": self.name, "bound_options": self.bound_options, "key": self.key}

    def __eq__(self, other: object) -> bool:
        """Whether two sources stand for one callable, even if one is a copy sent to a worker."""
        return isinstance(other, Function) and self.key == other.key

    def __hash__(self) -> int:
        """Hash by the text that identifies the callable, as `__eq__` compares by it."""
        return hash(self.key)


@dataclass(frozen=True)
class EntrantFile:
    """A TOML file that names a strategy of another source, and gives its options."""

    path: Path
    origin: str = field(compare=False)
    text: bytes = field(default=b"", compare=False, repr=False)
    strategy_source: File | Package | None = field(default=None, compare=False)
    """The source of the strategy that the file names. None if there is an `error`."""
    strategy_name: str | None = field(default=None, compare=False)
    """The strategy's name in that source. It may be None if the source has only one."""
    options: dict[str, Any] = field(default_factory=dict, compare=False)
    """The strategy's own options, with the values that TOML gave."""
    opener: str | None = field(default=None, compare=False)
    error: str | None = field(default=None, compare=False)
    """What is wrong with the file, if anything is."""
    person: str = field(default="", compare=False)
    """Whose entry the file is, if `arena contest` plays it."""

    @property
    def key(self) -> str:
        """A text that tells this source from every other of a run: here, by its file's path.

        It equals the key of the `File` that was found at that path, so that the two can be matched.
        """
        return f"file {self.path}"


Source = File | Package | Function | EntrantFile
FileSource = File | EntrantFile
"""The sources that have a `path`."""


def strategy_source_of(source: Source | None) -> Source | None:
    """Return the source that holds a strategy's code.

    For an entrant file, that is the source that it names, or None if the file has an error. Any
    other source is returned as it is.
    """
    if isinstance(source, EntrantFile):
        return source.strategy_source
    return source


def plugin_file_of(source: Source) -> File | None:
    """Return the Python file that a source is, or that it names as an entrant file; else None."""
    strategy_source = strategy_source_of(source)
    if isinstance(strategy_source, File) and strategy_source.is_python:
        return strategy_source
    return None


def person_of(source: Source) -> str:
    """Return the person whose entry a source is, if `arena contest` plays it, and else ""."""
    return source.person if isinstance(source, FileSource) else ""


def with_short_paths(text: str, source: Source) -> str:
    """In a worker: a message or a traceback, with paths from the folder of a contest's entry.

    The whole paths lead to a throwaway copy. They would mean nothing to the entry's author, differ
    from worker to worker, and tell the public where the organiser keeps the contest.
    """
    if not (isinstance(source, FileSource) and source.person):
        return text
    return text.replace(f"{path_in_this_process(source.path.parent)}{os.sep}", "")


def is_built_in(source: Source | None) -> bool:
    """Whether a source is one of the files or packages in arena's own folder of strategies."""
    if not isinstance(source, File):
        return False
    return source.module_path.parent == shipped_folder("strategies").resolve()


def is_games_file(source: Source | None) -> bool:
    """Whether a source is another program's file of games, or an entrant file that names one."""
    strategy_source = strategy_source_of(source)
    return isinstance(strategy_source, File) and not strategy_source.is_python


def installed_sources() -> list[Source]:
    """List the built-in strategies' files, and then the entry points of installed plugins."""
    from importlib.metadata import entry_points  # slow to import, and workers do not need it

    packages = set()
    for entry_point in entry_points(group=PROJECT):
        origin = entry_point.dist.name if entry_point.dist else entry_point.name
        packages.add(Package(entry_point.value, origin, entry_point.name))

    sorted_packages = sorted(packages, key=lambda package: (package.origin, package.reference))
    return [*built_in_files(), *sorted_packages]


def built_in_files() -> list[File]:
    """List the plugins in arena's own folder of strategies. A package is its __init__.py."""
    files = []
    for path in sorted(shipped_folder("strategies").iterdir()):
        is_package = (path / "__init__.py").is_file()
        if has_ignored_name(path) or not (is_package or path.suffix == ".py"):
            continue
        file = path / "__init__.py" if is_package else path
        origin = BUILT_IN_ORIGIN_PREFIX + path.stem
        # As in any folder, a file here may have no hook, and is then a helper.
        files.append(File(file.resolve(), origin, was_found_in_folder=True, is_package=is_package))
    return files


def file_at(typed_path: str) -> File | None:
    """Return a `File` for a path that the user typed, even a folder's; None if nothing is there."""
    path = expand_home(typed_path)
    if not os.path.exists(path):  # noqa: PTH110 (it never raises)
        return None
    origin = typed_path.replace(os.sep, "/")  # a result's commands are run on other systems too
    return File(real_path(path), origin)


def has_ignored_name(path: Path) -> bool:
    """Whether a file's name marks it as hidden, private, a test or a setup script.

    Such a file is passed over when a folder is searched for strategies.
    """
    return path.name.startswith(_IGNORED_PREFIXES)
