"""The files from which a trusted entrant's program is built, as opposed to those that it makes."""

import os
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from arena.plugins.sources import EntrantFile, Source
from arena.plugins.sources.folders import TOOL_FOLDER_MARKERS

_SOURCE_SUFFIXES = {
    ".adb", ".ads", ".asm", ".c", ".cabal", ".cc", ".cjs", ".clj", ".cmake", ".cpp", ".cr", ".cs",
    ".csproj", ".cxx", ".d", ".dart", ".erl", ".ex", ".f90", ".fs", ".go", ".gradle", ".h", ".hh",
    ".hpp", ".hs", ".inc", ".java", ".jl", ".js", ".kt", ".kts", ".lisp", ".lua", ".mjs", ".mk",
    ".ml", ".nim", ".pas", ".php", ".pl", ".py", ".pyx", ".r", ".rb", ".rs", ".s", ".scala", ".sh",
    ".swift", ".ts", ".zig",
}  # fmt: skip
_BUILD_FILE_NAMES = {
    "cargo.toml", "cmakelists.txt", "gnumakefile", "go.mod", "makefile", "meson.build",
    "package.json", "pom.xml", "tsconfig.json",
}  # fmt: skip
_COMPILED_SUFFIXES = {".class", ".dll", ".exe", ".jar", ".wasm"}
_SNIFFED_BYTES = 1024
_MOST_FOLDERS = 2000  # the entrant's folder could be the user's whole home


def inputs_of_build(source: Source, named_files: list[Path]) -> list[Path]:
    """List the files by which `--reuse` notices a change in a trusted entrant that has a build.

    We cannot see what a compiler reads, so all source code in and below the entrant's folder
    counts. So do the `named_files` of its options, less the compiled ones, which the build makes.
    """
    folder = source.path.parent if isinstance(source, EntrantFile) else Path.cwd()
    sources = [path for files in islice(_files_by_folder(folder), _MOST_FOLDERS) for path in files]
    inputs = [path for path in sources if _is_source_code(path)]
    inputs += [path for path in named_files if not _is_compiled(path)]
    return list(dict.fromkeys(inputs))


def _files_by_folder(top: Path) -> Iterator[list[Path]]:
    """Yield the files of a folder and of each subfolder, in order, less hidden and tools' ones."""
    for folder, subfolders, names in os.walk(top):
        if TOOL_FOLDER_MARKERS.intersection(names):
            subfolders.clear()
            continue
        subfolders[:] = sorted(
            name for name in subfolders if not name.startswith(".") and name != "node_modules"
        )
        yield [Path(folder, name) for name in sorted(names)]


def _is_source_code(path: Path) -> bool:
    """Whether a path is an ordinary file whose name marks it as source code or a build's script."""
    has_such_name = (
        path.suffix.lower() in _SOURCE_SUFFIXES or path.name.lower() in _BUILD_FILE_NAMES
    )
    return has_such_name and os.path.isfile(path)  # noqa: PTH113 (it never raises)


def _is_compiled(path: Path) -> bool:
    """Whether a file is a compiler's output: by its suffix, or as an executable that is no text."""
    if path.suffix.lower() in _COMPILED_SUFFIXES:
        return True
    with suppress(OSError), path.open("rb") as file:
        return os.access(path, os.X_OK) and b"\0" in file.read(_SNIFFED_BYTES)
    return False
