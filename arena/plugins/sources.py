"""Where strategies come from. Nothing here runs a plugin."""

import os
import re
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, cast

from arena.files import expanded, real_path
from arena.installation import BUILT_IN_ORIGIN, shipped_folder
from arena.plugins.hooks import PROJECT, AnyStrategy
from arena.plugins.pickling import pickled, unpickled
from arena.plugins.traits import name_of

Code = dict[Path, bytes]
"""Files, with their text."""


@dataclass(frozen=True)
class File:
    """A Python file, or another program's file of games."""

    path: Path
    origin: str = field(compare=False)
    may_be_helper: bool = field(default=False, compare=False)
    """It was found in a folder, where a file without a hook is no mistake."""
    code: Code = field(default_factory=dict, compare=False, repr=False)
    """The file and those that it may import, as they were when the run began."""
    is_from_elsewhere: bool = field(default=False, compare=False)
    """Its paths are another machine's, so `code` must be written out before it is loaded."""

    @property
    def key(self) -> str:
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
    origin: str = field(compare=False)
    entry_name: str = field(compare=False)

    @property
    def key(self) -> str:
        return f"package {self.reference}"

    @property
    def module(self) -> str:
        return re.split(r"[\s:\[]", self.reference)[0]

    @property
    def top_level(self) -> str:
        return self.module.partition(".")[0]


class Function:
    """A strategy handed to the library. In another process, it is unpickled only when asked for."""

    origin = "python"

    def __init__(self, strategy: AnyStrategy) -> None:
        self.strategy, self.name, self.key = strategy, name_of(strategy), f"function {id(strategy)}"

    @cached_property
    def strategy(self) -> AnyStrategy:
        return cast(AnyStrategy, unpickled(self._pickled))

    @cached_property
    def _pickled(self) -> bytes:
        return pickled(self.strategy)

    def __getstate__(self) -> dict[str, object]:
        return {"name": self.name, "key": self.key, "_pickled": self._pickled}

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Function) and self.key == other.key

    def __hash__(self) -> int:
        return hash(self.key)


@dataclass(frozen=True)
class EntrantFile:
    """A TOML file that names a strategy of another source, and gives its options."""

    path: Path
    origin: str = field(compare=False)
    text: bytes = field(default=b"", compare=False, repr=False)
    base: File | Package | None = field(default=None, compare=False)
    """Where its strategy comes from, unless there is a `problem`."""
    strategy: str | None = field(default=None, compare=False)
    """Its name there, unless it is the only one."""
    options: dict[str, Any] = field(default_factory=dict, compare=False)
    opener: str | None = field(default=None, compare=False)
    problem: str | None = field(default=None, compare=False)

    @property
    def key(self) -> str:
        return f"file {self.path}"


Source = File | Package | Function | EntrantFile
"""Where strategies come from. Its `key` tells it from every other source of a run."""


def base_of(source: Source | None) -> Source | None:
    """Where the strategy itself is: the source, or the one that an entrant file names."""
    return source.base if isinstance(source, EntrantFile) else source


def is_built_in(source: Source | None) -> bool:
    return isinstance(source, File) and source.path.parent == shipped_folder("strategies").resolve()


def is_games_file(source: Source | None) -> bool:
    source = base_of(source)
    return isinstance(source, File) and not source.is_python


def installed() -> list[Source]:
    """The files in `strategies/`, then the entry points."""
    from importlib.metadata import entry_points  # slow to import, and workers do not need it

    packages = {
        Package(point.value, point.dist.name if point.dist else point.name, point.name)
        for point in entry_points(group=PROJECT)
    }
    return [*built_in(), *sorted(packages, key=lambda each: (each.origin, each.reference))]


def built_in() -> list[File]:
    return [
        File(path.resolve(), BUILT_IN_ORIGIN + path.stem, may_be_helper=True)
        for path in sorted(shipped_folder("strategies").glob("*.py"))
        if not is_passed_over(path)
    ]


def file_at(typed: str) -> File | None:
    """What lies at this path, if anything does. It may be a folder."""
    path = expanded(typed)
    origin = typed.replace(os.sep, "/")  # a result's commands are run on other systems too
    return File(real_path(path), origin) if os.path.exists(path) else None  # noqa: PTH110


def is_passed_over(path: Path) -> bool:
    """Whether a file's name says that it is not to be entered with its folder."""
    return path.name.startswith(("_", ".", "test_", "conftest.", "setup."))
