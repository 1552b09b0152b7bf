"""Getting kernels ready on first use: from the cache, or by compiling them on every core.

Each kernel that Python calls names its *unit*: the kernels that are compiled together. A unit has
a lock and a marker in the cache. So the processes that want it, and the helper processes that they
start, share the work and do none of it twice.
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
from arena.kernels.cache import cache_error, cache_folder, is_cache_lasting, tidy_cache
from arena.machine import usable_cores

log = logging.getLogger(__name__)


class ArrayTypes(NamedTuple):
    """The numpy types of a word list's arrays, such as "uint8". Kernels are compiled for each set.

    Each field gives its type to the array of the same name in game/arrays.py.
    """

    letters: str
    codes: str
    labels: str


class UnitMember(NamedTuple):
    """One kernel of a unit."""

    compile_or_load: Callable[[ArrayTypes], None]
    is_inner: bool
    """Whether only kernels call this one. Once compiled they hold its code, so it is not loaded."""


class _CompileJob(NamedTuple):
    """Units that the cache lacks, and what a process needs to know to compile them."""

    types: ArrayTypes
    modules: Sequence[str]
    units: Sequence[str]


_members_by_unit: dict[str, list[UnitMember]] = {}
# The units that are ready to call in this process, each with the types that it is ready for.
_loaded: set[tuple[str, ArrayTypes]] = set()


def add_to_unit(unit: str, member: UnitMember) -> None:
    """Record that a kernel belongs to a unit. `@kernel` does so as its module is imported."""
    _members_by_unit.setdefault(unit, []).append(member)


def load_units(types: ArrayTypes, modules: Sequence[str], *stages: Sequence[str]) -> None:
    """Make units of kernels ready to call, compiling them if need be, off the entrant's clock.

    `types` are the word list's array types, and `modules` names the modules that define the
    kernels. Each of `stages` lists units that are compiled side by side, and that may call the
    kernels of earlier stages.
    """
    if all((unit, types) in _loaded for stage in stages for unit in stage):
        return  # this process has loaded them all already

    with clock.paused(), _without_garbage_collection():
        tidy_cache()
        try:
            for stage in stages:
                _load_stage(types, modules, stage)
        except OSError as error:
            raise cache_error(error) from None


def is_compiled(types: ArrayTypes, *units: str) -> bool:
    """Whether the cache holds all these units of kernels, so that loading them would be quick.

    A unit is compiled separately for each set of array `types`.
    """
    return all(_marker_file(unit, types).exists() for unit in units)


@cache
def announce_compiling() -> None:
    """Tell the user, once in each process, that the run is waiting for kernels to compile."""
    if is_cache_lasting():  # if not, they have been warned that every run compiles
        log.warning("Compiling arena's fast paths. That takes some seconds, this once.")


def _load_stage(types: ArrayTypes, modules: Sequence[str], units: Sequence[str]) -> None:
    """Load units of kernels into this process, after compiling any that the cache lacks.

    They are loaded for the array `types` of one word list, and `modules` names the modules that
    define them. Other processes are started to share the compiling.
    """
    unloaded = [unit for unit in units if (unit, types) not in _loaded]
    missing = [unit for unit in unloaded if not is_compiled(types, unit)]

    # A confined process cannot write the cache. It compiles a missing unit in memory, as it loads.
    if missing and not python_process.is_confined():
        announce_compiling()
        job = _CompileJob(types, modules, missing)
        with _helper_processes(job):
            _compile_into_cache(job, wait=False)  # this process's share of the work
            _compile_into_cache(job, wait=True)  # whatever the others have yet to finish

    for unit in unloaded:
        for member in _members_of(unit, modules):
            if not member.is_inner:  # an inner kernel's code is already part of its callers'
                member.compile_or_load(types)
        _loaded.add((unit, types))


def _members_of(unit: str, modules: Sequence[str]) -> list[UnitMember]:
    """The kernels of a unit, which are known once the modules that define them are imported."""
    # Importing them imports numba, which is slow. Doing so this late lets the processes that share
    # the compiling be started first.
    for module in modules:
        import_module(module)
    return _members_by_unit[unit]


def _compile_into_cache(job: _CompileJob, *, wait: bool) -> None:
    """Compile each of a job's units that the cache still lacks.

    Several processes may share the job, so each unit has a lock, and a marker file once it is done.
    If another process holds the lock, `wait` says whether to wait for it or skip that unit.
    """
    import filelock

    for unit in job.units:
        marker = _marker_file(unit, job.types)
        lock = filelock.FileLock(marker.with_suffix(".lock"), blocking=wait)
        with suppress(filelock.Timeout), lock:
            if marker.exists():
                continue
            for member in _members_of(unit, job.modules):
                member.compile_or_load(job.types)
            marker.touch()


def _marker_file(unit: str, types: ArrayTypes) -> Path:
    """The empty file that says that a unit is in the cache: "costs-uint8-uint8-uint8.done"."""
    return cache_folder() / f"{unit}-{'-'.join(types)}.done"


@contextmanager
def _helper_processes(job: _CompileJob) -> Iterator[None]:
    """During this block, subprocesses compile the job's units too, as far as there are cores.

    The caller takes a share itself, and compiles whatever is still missing, so their failures are
    ignored. They are killed when the block ends.
    """
    helper_count = min(len(job.units), usable_cores()) - 1
    with ExitStack() as stack:
        for _ in range(helper_count):
            with suppress(OSError):
                command = python_process.python_command(__name__)  # it runs this module's `main`
                helper = subprocess.Popen(
                    command.arguments,
                    env=command.environment,
                    bufsize=0,
                    stdin=subprocess.PIPE,
                    stdout=subprocess.DEVNULL,
                    stderr=subprocess.DEVNULL,
                )
                stack.enter_context(helper)
                stack.callback(helper.kill)
                assert helper.stdin
                helper.stdin.write(pickle.dumps(job))
        yield


def main() -> None:
    """Run a subprocess that helps its parent to compile kernels into the cache.

    It reads the job from stdin, and compiles each unit that no other process has taken.
    """
    gc.disable()  # numba makes many lasting objects, and this process is short-lived
    job = pickle.load(sys.stdin.buffer)
    _exit_when_parent_does()
    _compile_into_cache(job, wait=False)
    os._exit(0)  # all is saved, so skip the interpreter's clean-up


def _exit_when_parent_does() -> None:
    """Start a thread that ends this process when its parent's end of stdin is closed.

    So a process that compiles kernels does not outlive a parent that was killed.
    """
    # On Windows, a pending read of stdin can stall the loading of libraries. So the pipe moves to
    # another descriptor.
    stdin = 0
    pipe_from_parent = os.dup(stdin)
    os.dup2(os.open(os.devnull, os.O_RDONLY), stdin)

    def wait_and_exit() -> None:
        """End this process once the parent has gone. The read returns when its pipe closes."""
        os.read(pipe_from_parent, 1)
        os._exit(0)

    threading.Thread(target=wait_and_exit, daemon=True).start()


@contextmanager
def _without_garbage_collection() -> Iterator[None]:
    """Pause the garbage collector, which would visit numba's many lasting objects again and again.

    In a worker, those objects are then set aside from later collections too.
    """
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if python_process.is_worker:  # in the user's own process, that would freeze their objects
            gc.freeze()
        if was_enabled:
            gc.enable()
