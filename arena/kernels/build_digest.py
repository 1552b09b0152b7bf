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
    \n [ \t]*                      # a line break is found much faster than ^
    (?: from [ ]+ (?P<source> [\w.]+ ) [ ]+ )?
    import [ ]+
    (?P<names> \( [^)]* \) | .* )  # in brackets, perhaps over several lines, or else on this one
    """,
    re.VERBOSE,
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
    files = _files_by_module()
    modules = set()
    for module, file in files.items():
        with open(file, "rb") as source:  # noqa: PTH123
            content = source.read()
        if b"compiler" not in content:  # a quick way to rule out most files
            continue

        is_package = file.endswith("__init__.py")
        package = module if is_package else module.rpartition(".")[0]
        imported = _imported_names(content.decode(), package)
        if _COMPILER_MODULE in imported:  # a file that imports the decorators defines kernels
            modules |= {module, *imported}

    modules.discard("arena")  # it only names the public functions
    return [Path(files[module]) for module in sorted(modules) if module in files]


def _files_by_module() -> dict[str, str]:
    """The path of each of arena's source files, by its module's name, such as "arena.search.cost".

    Every process that uses a kernel waits for this, and with pathlib it takes thrice as long.
    """
    files = {}
    for folder, subfolders, names in os.walk(PACKAGE):
        if "__pycache__" in subfolders:
            subfolders.remove("__pycache__")
        package = "arena" + folder.removeprefix(str(PACKAGE)).replace(os.sep, ".")
        for name in names:
            if name.endswith(".py"):
                module = f"{package}.{name.removesuffix('.py')}".removesuffix(".__init__")
                files[module] = f"{folder}{os.sep}{name}"
    return files


def _imported_names(text: str, package: str) -> set[str]:
    """The full name of everything that a source file's text imports, in any way.

    Relative imports start from `package`. `from a import b` gives both "a" and "a.b", since b may
    or may not be a module.
    """
    imported = set()
    for statement in _IMPORT_STATEMENT.finditer(f"\n{text}"):
        names = _DOTTED_NAME.findall(statement["names"])
        if statement["source"]:
            source = resolve_name(statement["source"], package)  # it may be relative
            imported.add(source)
            imported.update(f"{source}.{name}" for name in names)
        else:
            imported.update(names)
    return imported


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
