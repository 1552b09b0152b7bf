"""Getting kernels ready on first use: from the cache, or by compiling them on every core.

Kernels come in *units*. A unit is a function that compiles some of them for given array types,
which loads them if they are in the cache. Each unit has a lock and a marker in the cache, so the
processes that want it, and the helpers that they start, share the work and do none of it twice.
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
from pathlib import Path
from typing import NamedTuple

from arena import clock, python_process
from arena.errors import ArenaError
from arena.kernels.cache import cache_error, cache_folder, clear, is_lasting
from arena.machine import usable_cores
from arena.python_process import python_command

log = logging.getLogger(__name__)


class ArrayTypes(NamedTuple):
    """The numpy types that a word list's arrays have. A kernel is compiled for each set."""

    letters: str
    codes: str
    labels: str


Unit = Callable[[ArrayTypes], None]

_loaded: set[tuple[Unit, ArrayTypes]] = set()


def load(types: ArrayTypes, *units: Unit, last: Unit | None = None) -> None:
    """Make these units ready to call, off the entrant's clock. `last` builds on the others."""
    steps = [units, (last,)] if last else [units]
    if all((unit, types) in _loaded for step in steps for unit in step):
        return
    with clock.paused(), _without_garbage_collection():
        try:
            _load_steps(steps, types)
        except ArenaError:
            raise
        except Exception:  # a file in the cache is damaged
            clear()
            try:
                _load_steps(steps, types)
            except OSError as error:
                raise cache_error(error) from None


def is_compiled(types: ArrayTypes, *units: Unit) -> bool:
    return all(_marker(unit, types).exists() for unit in units)


def _load_steps(steps: Sequence[Sequence[Unit]], types: ArrayTypes) -> None:
    for step in steps:
        units = [unit for unit in step if (unit, types) not in _loaded]
        if missing := [unit for unit in units if not is_compiled(types, unit)]:
            _announce_compiling()
            with _helpers(missing, types):
                _compile(missing, types, wait=False)
                _compile(missing, types, wait=True)
        for unit in units:
            unit(types)
            _loaded.add((unit, types))


def _compile(units: Sequence[Unit], types: ArrayTypes, wait: bool) -> None:
    """Compile the units that are still missing. Without `wait`, skip those that others are at."""
    import filelock

    for unit in units:
        marker = _marker(unit, types)
        lock = filelock.FileLock(marker.with_suffix(".lock"), blocking=wait)
        with suppress(filelock.Timeout), lock:
            if not marker.exists():
                unit(types)
                marker.touch()


@contextmanager
def _helpers(units: Sequence[Unit], types: ArrayTypes) -> Iterator[None]:
    """Processes that compile beside this one. Whatever they fail at is left to this one."""
    with ExitStack() as stack:
        for _ in range(min(len(units), usable_cores()) - 1):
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
                helper.stdin.write(pickle.dumps((units, types)))
        yield


def main() -> None:
    """A helper process's whole life. It ends early if the process that started it has gone."""
    gc.disable()
    units, types = pickle.load(sys.stdin.buffer)
    parent = os.dup(0)  # on Windows, a pending read of stdin can stall the loading of libraries
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    threading.Thread(target=lambda: (os.read(parent, 1), os._exit(0)), daemon=True).start()
    _compile(units, types, wait=False)
    os._exit(0)


def _marker(unit: Unit, types: ArrayTypes) -> Path:
    return cache_folder() / f"{unit.__name__}-{'-'.join(types)}.done"


@cache
def _announce_compiling() -> None:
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
