"""Naming a build of the kernels for all that its machine code depends on.

So an edit to any kernel leads to a new build. No path and no file's time is part of the name, so a
reinstall of the same version compiles nothing.
"""

import os
import re
import sys
from hashlib import sha256
from importlib.util import find_spec, resolve_name
from pathlib import Path

from arena.installation import PACKAGE

# With "NUMBA_" before them, the environment variables that change what numba compiles.
_NUMBA_SETTINGS = ("CPU_NAME", "CPU_FEATURES", "ENABLE_AVX", "OPT", "BOUNDSCHECK", "DISABLE_JIT")

# A file that imports this module is taken to define kernels.
_COMPILER_MODULE = "arena.kernels.compiler"

# An import statement, such as "import a.b" or "from ..a import (b, c)". This is far quicker than
# parsing the file, which matters because every process that uses a kernel must name the build.
_IMPORT_STATEMENT = re.compile(
    r"""
    ^ [ \t]*
    (?: from [ ]+ (?P<source> [\w.]+ ) [ ]+ )?
    import [ ]+
    (?P<names> \( [^)]* \) | .* )  # in brackets, perhaps over several lines, or else on this one
    """,
    re.MULTILINE | re.VERBOSE,
)
# A name, perhaps with dots in it, such as "arena.search".
_DOTTED_NAME = re.compile(r"\w[\w.]*")


def build_digest() -> str:
    """16 hex digits that change whenever the kernels' machine code could.

    They name the folder in which compiled kernels are cached, so that stale code is never loaded.
    They cover the libraries' versions and the processor too, since one home folder may serve
    several installations and several kinds of machine.
    """
    import llvmlite
    import numpy

    toolchain = [sys.version, llvmlite.__version__, numpy.__version__, _describe_processor()]
    settings = [os.environ.get(f"NUMBA_{name}") for name in _NUMBA_SETTINGS]

    digest = sha256(repr([*toolchain, *settings]).encode())
    for file in (_numba_version_file(), *_kernel_sources()):
        digest.update(file.read_bytes())
    return digest.hexdigest()[:16]


def _numba_version_file() -> Path:
    """The file that states numba's version, which is hashed into the name of the kernels' cache.

    Importing numba to ask for its version takes a third of a second.
    """
    spec = find_spec("numba")
    package_file = spec.origin if spec else None
    return Path(str(package_file)).with_name("_version.py")


def _kernel_sources() -> list[Path]:
    """The files that define kernels, wherever they lie, and arena's modules that those import.

    An edit to any of them must lead to new machine code. numba compiles an imported constant or
    type into that code, so its file counts too.
    """
    sources = set()
    for file in PACKAGE.rglob("*.py"):
        text = file.read_text(encoding="utf-8")
        if "compiler" not in text:  # a quick way to rule out most files
            continue

        imported = _imported_names(text, file)
        if _COMPILER_MODULE in imported:  # a file that imports the decorators defines kernels
            sources.add(file)
            for name in imported:
                sources.update(_files_of_module(name))
    return sorted(sources)


def _imported_names(text: str, file: Path) -> set[str]:
    """The full name of everything that one of arena's source files imports, in any way.

    `text` is the content of `file`. `from a import b` gives both "a" and "a.b", since b may or may
    not be a module.
    """
    package = ".".join(["arena", *file.parent.relative_to(PACKAGE).parts])

    imported = set()
    for statement in _IMPORT_STATEMENT.finditer(text):
        names = _DOTTED_NAME.findall(statement["names"])
        if statement["source"]:
            source = resolve_name(statement["source"], package)  # it may be relative
            imported.add(source)
            imported.update(f"{source}.{name}" for name in names)
        else:
            imported.update(names)
    return imported


def _files_of_module(name: str) -> list[Path]:
    """The source file of a module or package such as "arena.search", as a list of one.

    The list is empty for a name outside arena, for "arena" itself, and for a name that is no
    module, such as that of an imported function.
    """
    top_package, *parts = name.split(".")
    if top_package != "arena" or not parts:
        return []

    place = PACKAGE.joinpath(*parts)
    return [file for file in (place.with_suffix(".py"), place / "__init__.py") if file.is_file()]


def _describe_processor() -> str:
    """This machine's kind of processor and its features, as LLVM names them.

    Compiled kernels may use those features, so each kind of processor needs its own cache.
    """
    from llvmlite import binding

    name = str(binding.get_host_cpu_name())
    try:
        features = binding.get_host_cpu_features().flatten()
    except RuntimeError:  # LLVM cannot list every processor's features
        return name
    return f"{name} {features}"
