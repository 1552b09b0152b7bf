"""Getting kernels ready on first use: from the cache, or by compiling them on every core.

Each kernel that Python calls names its *unit*: the kernels that are compiled together. A unit has
a lock and a marker in the cache, so the processes that want it, and the helpers that they start,
share the work and do none of it twice.
"""

import gc
import logging
import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from arena import clock, python_process
from arena.kernels.cache import cache_error, cache_folder, is_lasting, tidy
from arena.machine import usable_cores
from arena.python_process import python_command

log = logging.getLogger(__name__)


class ArrayTypes(NamedTuple):
    """The numpy types that a word list's arrays have. A kernel is compiled for each set."""

    letters: str
    codes: str
    labels: str


class Member(NamedTuple):
    """One kernel of a unit."""

    compile_or_load: Callable[[ArrayTypes], None]
    is_inner: bool
    """If so, its callers hold its code once they are compiled, and it need not be loaded."""


units: dict[str, list[Member]] = {}
"""Kernels enter as their modules are imported."""

_loaded: set[tuple[str, ArrayTypes]] = set()


def load(types: ArrayTypes, modules: Sequence[str], *steps: Sequence[str]) -> None:
    """Make some units of these modules ready to call, off the entrant's clock.

    The units of one step are compiled side by side, and may build on those of earlier steps.
    """
    if all((unit, types) in _loaded for step in steps for unit in step):
        return
    with clock.paused(), _without_garbage_collection():
        tidy()
        try:
            _load_steps(types, modules, steps)
        except OSError as error:
            raise cache_error(error) from None


def is_compiled(types: ArrayTypes, *names: str) -> bool:
    return all(_marker(unit, types).exists() for unit in names)


def _load_steps(types: ArrayTypes, modules: Sequence[str], steps: Sequence[Sequence[str]]) -> None:
    for step in steps:
        wanted = [unit for unit in step if (unit, types) not in _loaded]
        missing = [unit for unit in wanted if not is_compiled(types, unit)]
        if missing and not python_process.is_confined():  # there they are compiled in memory
            announce_compiling()
            with _helpers(types, modules, missing):
                _compile(types, modules, missing, wait=False)
                _compile(types, modules, missing, wait=True)
        for unit in wanted:
            _load_unit(types, modules, unit, inner_too=False)
            _loaded.add((unit, types))


def _load_unit(types: ArrayTypes, modules: Sequence[str], unit: str, inner_too: bool) -> None:
    for module in modules:  # only now, so that the helpers need not wait for numba's import
        import_module(module)
    for member in units[unit]:
        if inner_too or not member.is_inner:
            member.compile_or_load(types)


def _compile(types: ArrayTypes, modules: Sequence[str], names: Sequence[str], wait: bool) -> None:
    """Compile the units that are still missing. Without `wait`, skip those that others are at."""
    import filelock

    for unit in names:
        marker = _marker(unit, types)
        lock = filelock.FileLock(marker.with_suffix(".lock"), blocking=wait)
        with suppress(filelock.Timeout), lock:
            if not marker.exists():
                _load_unit(types, modules, unit, inner_too=True)
                marker.touch()


@contextmanager
def _helpers(types: ArrayTypes, modules: Sequence[str], names: Sequence[str]) -> Iterator[None]:
    """Processes that compile beside this one. Whatever they fail at is left to this one."""
    with ExitStack() as stack:
        for _ in range(min(len(names), usable_cores()) - 1):
            with suppress(OSError):
                command, environment = python_command(__name__)
                helper = subprocess.Popen(
                    command,
                    env=environment,
                    bufsize=0,
                    stdin=subprocess.PIPE,
                    stdout=subprocess.DEVNULL,
                    stderr=subprocess.DEVNULL,
                )
                stack.enter_context(helper)
                stack.callback(helper.kill)
                assert helper.stdin
                helper.stdin.write(pickle.dumps((types, modules, names)))
        yield


def main() -> None:
    """A helper process's whole life. It ends early if the process that started it has gone."""
    gc.disable()
    types, modules, names = pickle.load(sys.stdin.buffer)
    parent = os.dup(0)  # on Windows, a pending read of stdin can stall the loading of libraries
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    threading.Thread(target=lambda: (os.read(parent, 1), os._exit(0)), daemon=True).start()
    _compile(types, modules, names, wait=False)
    os._exit(0)


def _marker(unit: str, types: ArrayTypes) -> Path:
    return cache_folder() / f"{unit}-{'-'.join(types)}.done"


@cache
def announce_compiling() -> None:
    """Tell the user why the run is waiting, once in each process."""
    if is_lasting():
        log.warning("Compiling arena's fast paths. That takes some seconds, this once.")


@contextmanager
def _without_garbage_collection() -> Iterator[None]:
    """numba makes a great many lasting objects, which the collector would visit again and again."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if python_process.is_worker:  # a user's own objects are not ours to set aside
            gc.freeze()
        if was_enabled:
            gc.enable()
