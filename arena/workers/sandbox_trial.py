"""Trying out a sandbox before any entry runs: it must hold, and an honest entry must work in it."""

import os
from collections.abc import Callable, Iterator
from contextlib import closing
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from arena.errors import CannotConfineError
from arena.faults import Fault, FaultKind
from arena.files import real_path
from arena.sandbox.description import Sandbox
from arena.sandbox.probe import unreadable_folders, ways_out
from arena.workers.collect import Collect
from arena.workers.process_worker import START_SECONDS, ProcessWorker
from arena.workers.task import Owner, Task

# Packages that any entry may import. json stands for Python's own library.
_NEEDED_PACKAGES = ("json", "arena", "numpy")
# WSL 2 mounts Windows' drives with this file system, on which Landlock's rules allow nothing.
_WINDOWS_DRIVE_TYPE = "9p"


def require_working_sandbox(
    folder: Path, new_worker: Callable[[Task[Any]], ProcessWorker], is_wanted: Callable[[], bool]
) -> None:
    """Raise `CannotConfineError` unless a sandbox can be made that holds, and lets entries import.

    `folder` is a temporary one for the trial, and `new_worker` makes the worker for a task. The
    trial is abandoned once `is_wanted` gives False.
    """
    decoy = folder / "decoy"  # a file outside the sandbox, for the probe to try
    decoy.write_bytes(b"?")
    package_by_folder = {_folder_of(package): package for package in _NEEDED_PACKAGES}

    escaping = _probe_task(ways_out, decoy, folder)
    importing = _probe_task(unreadable_folders, list(package_by_folder), folder)
    with closing(new_worker(escaping)) as worker:
        for task in (escaping, importing):
            worker.run(task, is_wanted)
            if task.record.fault:
                raise CannotConfineError(_why_no_sandbox(task.record.fault))

    if escaping.record.items:  # each names something forbidden that the probe could do
        raise CannotConfineError(f"a trial one could still {', '.join(escaping.record.items)}.")
    if importing.record.items:
        unreadable = importing.record.items[0]
        cause = f"a trial one could not import {package_by_folder[unreadable]} from {unreadable}."
        raise CannotConfineError(f"{cause} {_advice_on_unreadable(unreadable)}")


def _probe_task(
    probe: Callable[[Any], Iterator[str]], argument: object, folder: Path
) -> Collect[str]:
    """A task that calls a probe in a sandbox with no files, and collects what it finds."""
    empty = Sandbox({}, folder)
    return Collect(Owner("probe"), probe, argument, timeout=START_SECONDS, sandbox=empty)


def _why_no_sandbox(fault: Fault) -> str:
    """Why no sandbox can be made, given the fault that ended a probe."""
    if fault.kind is FaultKind.SETUP:  # the warden knows the very cause
        return fault.message
    return (
        f"{fault} That takes Linux 6.2 or later with Landlock, libseccomp, and the right to trace "
        "one's own children."
    )


def _folder_of(package: str) -> str:
    """The folder of an installed package. It is found without being imported."""
    spec = find_spec(package)
    assert spec
    assert spec.origin
    return os.path.dirname(spec.origin)  # noqa: PTH120


def _advice_on_unreadable(folder: str) -> str:
    """Why a sandbox cannot read the folder of a package that entries need, and what to do."""
    import psutil  # a run whose sandbox works is spared this import

    path = real_path(folder)
    for partition in psutil.disk_partitions(all=True):
        if partition.fstype == _WINDOWS_DRIVE_TYPE and path.is_relative_to(partition.mountpoint):
            return (
                f"{partition.mountpoint} is a shared drive, as Windows' are under WSL, and "
                "Landlock cannot grant access there. Install arena in a virtual environment on "
                "Linux's own disk, such as ~/.venv."
            )
    return "Install it in this Python's own environment, on a local disk."
