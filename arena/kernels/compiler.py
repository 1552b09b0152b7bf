"""The decorators that make a function a kernel: a loop that numba compiles.

One that Python calls is marked `@kernel("unit")`, and compiled for its annotations, which come from
game/arrays.py. Name a new unit where it is loaded. Inside a kernel, cast constants to numpy types,
because numba treats a plain constant as a type of its own.
"""

import pickle
from collections.abc import Callable
from functools import partial
from hashlib import sha256
from pathlib import Path
from typing import Annotated, Any, TypeVar, cast, get_args, get_origin

import numba
import numpy as np
from numba.core.caching import CompileResultCacheImpl, FunctionCache
from numba.core.serialize import dumps

from arena.kernels.cache import cache_folder
from arena.kernels.checked_files import DamagedFileError, read_checked, write_checked
from arena.kernels.loading import ArrayTypes, Member, announce_compiling, units
from arena.python_process import is_confined

Function = TypeVar("Function", bound=Callable[..., object])


def kernel(unit: str, inner: bool = False) -> Callable[[Function], Function]:
    """A kernel that is compiled with `unit`, for the types in its annotations.

    An `inner` one is like an `inner_kernel`, but big enough to be worth compiling beside others.
    """

    def decorate(function: Function) -> Function:
        compiled = _jit(function, no_cpython_wrapper=inner)
        units.setdefault(unit, []).append(Member(partial(_compile, compiled), inner))
        return compiled

    return decorate


def inner_kernel(function: Function) -> Function:
    """A kernel for other kernels alone, which compiles faster. Calling it from Python crashes."""
    return _jit(function, no_cpython_wrapper=True)


def lean_kernel(function: Function) -> Function:
    """An inner kernel that makes no arrays, and so can skip the counting of references to them."""
    return _jit(function, no_cpython_wrapper=True, _nrt=False)


def _jit(function: Function, **options: bool) -> Function:
    compiler = numba.njit(nogil=True, error_model="numpy", no_cfunc_wrapper=True, **options)
    compiled = compiler(function)
    compiled._cache = _Cache(function)
    return cast(Function, compiled)


def _compile(function: Any, types: ArrayTypes) -> None:
    """Compile a kernel, or load it, without calling it."""
    if not numba.config.DISABLE_JIT:
        annotations = function.py_func.__annotations__
        kinds = [kind for name, kind in annotations.items() if name != "return"]
        function.compile(tuple(numba.typeof(_example(kind, types)) for kind in kinds))


def _example(kind: Any, types: ArrayTypes) -> object:
    """A value of the type that an annotation stands for; see game/arrays.py."""
    if get_origin(kind) is Annotated:
        dtype, dimensions = kind.__metadata__
        return np.zeros((1,) * dimensions, getattr(types, dtype, dtype))[()]
    if get_origin(kind) is tuple:
        return tuple(_example(part, types) for part in get_args(kind))
    if issubclass(kind, tuple):  # a named one
        return kind(*(_example(field, types) for field in kind.__annotations__.values()))
    return kind()


class _Locator:
    """Where numba keeps a kernel. Its own locators go by the path and time of the source file,
    which change with each install, and overlook a change to the kernels that this one calls."""

    def __init__(self, function: Callable[..., object]) -> None:
        self._py_file = function.__code__.co_filename  # for numba's warnings

    def get_cache_path(self) -> str:
        return str(cache_folder())

    def ensure_cache_path(self) -> None:
        cache_folder().mkdir(parents=True, exist_ok=True)

    def get_source_stamp(self) -> str:
        return cache_folder().name


class _Storage(CompileResultCacheImpl):  # type: ignore[misc]
    def __init__(self, function: Callable[..., object]) -> None:
        self._locator, self._lineno = _Locator(function), function.__code__.co_firstlineno
        self._filename_base = f"{function.__module__}.{function.__name__}"


class _KernelFiles:
    """A kernel's machine code, in one checked file for each signature.

    numba's own files have no checksum, so it would run damaged code and crash the process.
    """

    def __init__(self, kernel_name: str) -> None:
        self._kernel_name = kernel_name

    def load(self, key: object) -> Any:
        """The code saved under `key`. Given None, numba compiles the kernel and saves it again."""
        try:
            return pickle.loads(read_checked(self._path(key)))
        except DamagedFileError:
            if not is_confined():  # there the file cannot be mended
                announce_compiling()
            return None
        except OSError:
            return None

    def save(self, key: object, code: object) -> None:
        write_checked(self._path(key), dumps(code))

    def _path(self, key: object) -> Path:
        # Naming the file for its key spares an index, which processes would race to update.
        digest = sha256(repr(key).encode()).hexdigest()[:16]
        return cache_folder() / f"{self._kernel_name}.{digest}.nbc"


class _Cache(FunctionCache):  # type: ignore[misc]
    _impl_class = _Storage

    def __init__(self, function: Callable[..., object]) -> None:
        super().__init__(function)
        self._cache_file = _KernelFiles(self._impl.filename_base)

    def save_overload(self, *compiled: object) -> None:
        if not is_confined():  # there the cache is read-only
            super().save_overload(*compiled)
