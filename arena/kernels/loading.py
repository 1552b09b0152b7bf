"""Getting kernels ready on first use: from the cache, or by compiling them on every core.

Kernels come in *parts*. A part is a function that compiles some of them for given array types,
which loads them if they are in the cache. Each part has a lock and a marker in the cache, so the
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

from arena import clock
from arena.errors import ArenaError
from arena.installation import python_command
from arena.kernels.cache import cache_error, cache_folder, clear, is_lasting
from arena.machine import usable_cores

log = logging.getLogger(__name__)


class ArrayTypes(NamedTuple):
    """The numpy types that a word list's arrays have. A kernel is compiled for each set."""

    letters: str
    codes: str
    labels: str


Part = Callable[[ArrayTypes], None]

_loaded: set[tuple[Part, ArrayTypes]] = set()


def load(types: ArrayTypes, *parts: Part, last: Part | None = None) -> None:
    """Make these parts ready to call, off the entrant's clock. `last` builds on the others."""
    steps = [[part for part in step if (part, types) not in _loaded] for step in (parts, [last])]
    if not any(map(any, steps)):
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


def is_compiled(types: ArrayTypes, *parts: Part) -> bool:
    return all(_marker(part, types).exists() for part in parts)


def _load_steps(steps: Sequence[Sequence[Part | None]], types: ArrayTypes) -> None:
    for step in steps:
        parts = list(filter(None, step))
        if missing := [part for part in parts if not is_compiled(types, part)]:
            _announce_compiling()
            with _helpers(missing, types):
                _compile(missing, types, wait=False)
                _compile(missing, types, wait=True)
        for part in parts:
            part(types)
            _loaded.add((part, types))


def _compile(parts: Sequence[Part], types: ArrayTypes, wait: bool) -> None:
    """Compile the parts that are still missing. Without `wait`, skip those that others are at."""
    import filelock

    for part in parts:
        marker = _marker(part, types)
        lock = filelock.FileLock(marker.with_suffix(".lock"), blocking=wait)
        with suppress(filelock.Timeout), lock:
            if not marker.exists():
                part(types)
                marker.touch()


@contextmanager
def _helpers(parts: Sequence[Part], types: ArrayTypes) -> Iterator[None]:
    """Processes that compile beside this one. Whatever they fail at is left to this one."""
    with ExitStack() as stack:
        for _ in range(min(len(parts), usable_cores()) - 1):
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
                helper.stdin.write(pickle.dumps((parts, types)))
        yield


def main() -> None:
    """A helper process's whole life. It ends early if the process that started it has gone."""
    gc.disable()
    parts, types = pickle.load(sys.stdin.buffer)
    threading.Thread(target=lambda: (os.read(0, 1), os._exit(0)), daemon=True).start()
    _compile(parts, types, wait=False)
    os._exit(0)


def _marker(part: Part, types: ArrayTypes) -> Path:
    return cache_folder() / f"{part.__name__}-{'-'.join(types)}.done"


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
        if gc.get_freeze_count():  # this is a worker, whose objects are ours to set aside
            gc.freeze()
        if was_enabled:
            gc.enable()
