"""Where strategies come from. Nothing here runs a plugin."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from arena.errors import InputError
from arena.installation import shipped_folder
from arena.plugins.hooks import PROJECT, Strategy


@dataclass(frozen=True)
class File:
    """A Python file, or another program's file of games."""

    path: Path
    origin: str = field(compare=False)
    may_be_helper: bool = field(default=False, compare=False)
    """It was found in a folder, where a file without a hook is no mistake."""
    code: dict[Path, bytes] | None = field(default=None, compare=False, repr=False)
    """The file and its helpers, as they were when the run began."""
    is_from_elsewhere: bool = field(default=False, compare=False)
    """Its paths are another machine's, so `code` must be written out before it is loaded."""

    @property
    def key(self) -> str:
        return f"file {self.path}"

    @property
    def is_python(self) -> bool:
        return self.path.suffix.lower() == ".py"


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


@dataclass(frozen=True, eq=False)
class Function:
    """A strategy handed to the library."""

    strategy: Strategy
    origin: str = "python"

    @property
    def key(self) -> str:
        return f"function {id(self.strategy)}"


Source = File | Package | Function
"""Where strategies come from. Its `key` tells it from every other source of a run."""


def installed() -> list[Source]:
    """The files in `strategies/`, then the entry points."""
    from importlib.metadata import entry_points  # slow to import, and workers do not need it

    packages = {
        Package(point.value, point.dist.name if point.dist else point.name, point.name)
        for point in entry_points(group=PROJECT)
    }
    # Named as modules, so that no file in the user's own folder can pass for one of them.
    shipped = [
        File(path.resolve(), f"arena.strategies.{path.stem}", may_be_helper=True)
        for path in _python_files(shipped_folder("strategies"))
    ]
    return [*shipped, *sorted(packages, key=lambda package: (package.origin, package.reference))]


def at_path(typed: str) -> list[File]:
    """The plugin files that a path stands for; none if there is nothing there."""
    path = Path(typed).expanduser()
    try:
        if not path.exists():
            return []
    except OSError:
        return []
    if not path.is_dir():
        return [File(path.resolve(), typed)]
    if files := _python_files(path):
        folder = Path(typed).as_posix()
        return [File(file.resolve(), f"{folder}/{file.name}", may_be_helper=True) for file in files]
    raise InputError(f"The folder {typed} holds no Python file. Write one with: arena new NAME")


def _python_files(folder: Path) -> list[Path]:
    return [
        path
        for path in sorted(folder.glob("*.py"))
        if not path.name.startswith(("_", ".", "test_", "conftest.", "setup."))
    ]
