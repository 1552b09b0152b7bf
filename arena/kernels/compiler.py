"""The decorators that make a function a kernel: a loop that numba compiles.

A kernel that Python calls is marked `@kernel("unit")`, and is compiled for its annotations, which
come from game/arrays.py. A new unit must also be named where it is loaded. Inside a kernel, cast
constants to numpy types, because numba treats a plain constant as a type of its own.

The classes here replace private parts of numba's cache, so pyproject.toml bounds numba's version.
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
from arena.kernels.loading import ArrayTypes, UnitMember, add_to_unit, announce_compiling
from arena.python_process import is_confined

Function = TypeVar("Function", bound=Callable[..., object])


def kernel(unit: str, inner: bool = False) -> Callable[[Function], Function]:
    """Make a function a kernel that is compiled with `unit`, for the types in its annotations.

    With `inner`, only other kernels may call it, as with `inner_kernel`. That is for a kernel big
    enough to be worth compiling beside others, ahead of its callers.
    """

    def decorate(function: Function) -> Function:
        """Wrap `function` for numba, and register it to be compiled or loaded with its unit.

        An `inner` kernel is called only by other kernels, so it needs no wrapper for Python.
        """
        dispatcher = _jit(function, no_cpython_wrapper=inner)
        compile_or_load = partial(_compile_or_load, dispatcher)
        add_to_unit(unit, UnitMember(compile_or_load, is_inner=inner))
        return dispatcher

    return decorate


def inner_kernel(function: Function) -> Function:
    """Make a function a kernel that only other kernels call. Calling it from Python crashes.

    It is compiled along with its callers, and faster, since it needs no wrapper for Python.
    """
    return _jit(function, no_cpython_wrapper=True)


def lean_kernel(function: Function) -> Function:
    """Make a function a kernel that only other kernels call, and that creates no arrays.

    Such a kernel is quicker, since it can do without numba's runtime (`_nrt`), which counts
    references to arrays.
    """
    return _jit(function, no_cpython_wrapper=True, _nrt=False)


def _jit(function: Function, **numba_options: bool) -> Function:
    """Wrap a function in a numba dispatcher, which compiles it on demand into arena's cache.

    The kernel releases the GIL, so that another thread can handle Ctrl-C while it runs. It follows
    numpy in not checking for division by zero, and gets no wrapper for calls from C.
    `numba_options` are passed on to `njit`.
    """
    decorate = numba.njit(nogil=True, error_model="numpy", no_cfunc_wrapper=True, **numba_options)
    dispatcher = decorate(function)
    dispatcher._cache = _KernelCache(function)  # in place of `cache=True`, for arena's own files
    return cast(Function, dispatcher)


def _compile_or_load(dispatcher: Any, types: ArrayTypes) -> None:
    """Get a kernel's machine code ready for the types in its annotations, without calling it.

    `dispatcher` is numba's wrapper of the kernel, which loads the code from the cache if it can.
    `types` fills in the array types that depend on the word list.
    """
    if numba.config.DISABLE_JIT:  # then the kernel is a plain Python function
        return

    signature = []
    for name, annotation in dispatcher.py_func.__annotations__.items():
        if name != "return":
            signature.append(numba.typeof(_example_value(annotation, types)))
    dispatcher.compile(tuple(signature))


def _example_value(annotation: Any, types: ArrayTypes) -> object:
    """A value of the type that a kernel's annotation stands for, from which numba infers its own.

    An annotation is an array type of game/arrays.py, a tuple or NamedTuple of such, or a type like
    `int`. `types` fills in the array types that depend on the word list.
    """
    if get_origin(annotation) is Annotated:
        dtype_name, dimensions = annotation.__metadata__
        # The name is numpy's, such as "int32", or a field of `ArrayTypes`, such as "codes".
        dtype = getattr(types, dtype_name, dtype_name)
        array = np.zeros((1,) * dimensions, dtype)
        return array[()]  # with no dimensions this gives a scalar, and otherwise the array

    if get_origin(annotation) is tuple:
        return tuple(_example_value(part, types) for part in get_args(annotation))

    if issubclass(annotation, tuple):  # a NamedTuple
        fields = [_example_value(field, types) for field in annotation.__annotations__.values()]
        return annotation(*fields)

    return annotation()


class _CacheLocator:
    """Tells numba to keep a kernel in the folder of this build. numba calls these methods.

    numba's own locators go by the path and time of the source file. Those change with each install,
    and overlook a change to the other kernels that a kernel calls.
    """

    def __init__(self, function: Callable[..., object]) -> None:
        """Make the object that numba asks where to cache the machine code of `function`."""
        self._py_file = function.__code__.co_filename  # for numba's warnings

    def get_cache_path(self) -> str:
        """Tell numba the folder in which to cache this kernel, which all of arena's share."""
        return str(cache_folder())

    def ensure_cache_path(self) -> None:
        """Make the folder of compiled kernels if need be. numba calls this before it saves."""
        cache_folder().mkdir(parents=True, exist_ok=True)

    def get_source_stamp(self) -> str:
        """Give numba a value that changes whenever cached machine code is stale.

        The folder's name does, since it holds a digest of the sources, libraries and processor.
        """
        return cache_folder().name


class _CacheImplementation(CompileResultCacheImpl):  # type: ignore[misc]
    """numba's way of serialising a kernel, with arena's choice of folder and file name."""

    def __init__(self, function: Callable[..., object]) -> None:
        """Tell numba's serialiser where to cache `function`: in arena's folder, under its name."""
        # The base class would search numba's own locators, so its attributes are set here instead.
        self._locator = _CacheLocator(function)
        self._lineno = function.__code__.co_firstlineno
        self._filename_base = f"{function.__module__}.{function.__name__}"


class _KernelFiles:
    """A kernel's machine code, in one checked file for each signature. numba calls these methods.

    numba's own files have no checksum, so it would run damaged code and crash the process.
    """

    def __init__(self, kernel_name: str) -> None:
        """Make the store through which numba loads and saves one kernel's machine code.

        The names of its files begin with `kernel_name`.
        """
        self._kernel_name = kernel_name

    def load(self, key: object) -> Any:
        """The machine code saved under `key`, or None to have numba compile and save it.

        numba calls this, with a `key` that stands for a signature and a processor. A file that is
        missing, unreadable or damaged gives None. If it is damaged, the user is told why the run
        waits.
        """
        try:
            return pickle.loads(read_checked(self._path(key)))
        except DamagedFileError:
            # The message promises to compile only once, but a sandbox cannot replace the file.
            if not is_confined():
                announce_compiling()
            return None
        except OSError:
            return None

    def save(self, key: object, code: object) -> None:
        """Store a kernel's newly compiled `code`, with a checksum so that damage is noticed.

        numba calls this, with a `key` that stands for a signature and a processor.
        """
        write_checked(self._path(key), dumps(code))

    def _path(self, key: object) -> Path:
        """The file of this kernel's machine code for `key`: numba's signature and processor."""
        # Naming the file for its key spares an index, which processes would race to update.
        digest = sha256(repr(key).encode()).hexdigest()[:16]
        return cache_folder() / f"{self._kernel_name}.{digest}.nbc"


class _KernelCache(FunctionCache):  # type: ignore[misc]
    """numba's cache for one kernel, changed to use arena's folder and checked files."""

    _impl_class = _CacheImplementation

    def __init__(self, function: Callable[..., object]) -> None:
        """Make numba's cache for the kernel `function`, but with files that have checksums.

        numba's own files have none, so it would run damaged machine code and crash.
        """
        super().__init__(function)
        self._cache_file = _KernelFiles(self._impl.filename_base)

    def save_overload(self, *signature_and_code: object) -> None:
        """Store newly compiled code, except in a sandbox, where the cache is read-only.

        numba calls this once it has compiled the kernel for one signature.
        """
        if not is_confined():
            super().save_overload(*signature_and_code)
