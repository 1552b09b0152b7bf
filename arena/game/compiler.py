"""How kernels are compiled, and where the machine code is kept."""

import os
import sys
from collections.abc import Callable
from functools import cache
from hashlib import sha256
from importlib.util import find_spec
from pathlib import Path
from typing import TypeVar, cast

import platformdirs

from arena.installation import PACKAGE

Function = TypeVar("Function", bound=Callable[..., object])


def kernel(function: Function) -> Function:
    """Compile `function` when it is first called, and keep the result for later runs."""
    return _compile(function)


def lean_kernel(function: Function) -> Function:
    """A kernel that makes no arrays, and so can skip the counting of references to them."""
    return _compile(function, _nrt=False)


def _compile(function: Function, **options: bool) -> Function:
    import numba

    folder = cache_folder()
    usual, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
    try:
        compiler = numba.njit(
            cache=bool(folder), nogil=True, error_model="numpy", no_cfunc_wrapper=True, **options
        )
        return cast(Function, compiler(function))
    finally:
        numba.config.CACHE_DIR = usual


@cache
def cache_folder() -> Path | None:
    """A folder for this build of the kernels, or None if none can be written.

    numba notices a change to a kernel's own file but not to the kernels that it calls, so the
    folder's name depends on all of their sources.
    """
    numba = find_spec("numba")
    sources = [PACKAGE / "game" / "kernels.py", *sorted((PACKAGE / "search").glob("*.py"))]
    sources += [Path(__file__), Path(str(numba and numba.origin))]
    build = [sys.version, *((str(source), source.stat().st_mtime_ns) for source in sources)]
    home = os.environ.get("NUMBA_CACHE_DIR") or platformdirs.user_cache_dir("wordle-arena")
    folder = Path(home, "kernels-" + sha256(repr(build).encode()).hexdigest()[:16])
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError:
        return None
    return folder if os.access(folder, os.W_OK) else None
