"""The decorators that make a function a kernel."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

from arena.kernels.cache import cache_folder

Function = TypeVar("Function", bound=Callable[..., object])


def kernel(function: Function) -> Function:
    """Compile `function` when it is first called, and keep the result for later runs."""
    return _compile(function)


def inner_kernel(function: Function) -> Function:
    """A kernel for other kernels alone, which compiles faster. Calling it from Python crashes."""
    return _compile(function, no_cpython_wrapper=True)


def lean_kernel(function: Function) -> Function:
    """An inner kernel that makes no arrays, and so can skip the counting of references to them."""
    return _compile(function, no_cpython_wrapper=True, _nrt=False)


def compile_for(function: Any, *arguments: object) -> None:
    """Compile a kernel for the types of these arguments, or load it, without calling it."""
    if not numba.config.DISABLE_JIT:
        function.compile(tuple(map(numba.typeof, arguments)))


def _compile(function: Function, **options: bool) -> Function:
    usual, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(cache_folder())
    try:
        compiler = numba.njit(
            cache=True, nogil=True, error_model="numpy", no_cfunc_wrapper=True, **options
        )
        return cast(Function, compiler(function))
    finally:
        numba.config.CACHE_DIR = usual
