"""What runs on a Dask worker: it hands each task to a process of ours, as a local run does.

So an entrant that hangs or crashes never harms the cluster, and Dask redoes only what a lost
machine was doing. The client may vanish at any time, so this end cleans up by itself.
"""

import threading
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from arena.errors import MachineError
from arena.installation import VERSION
from arena.workers.task import Owner
from arena.workers.worker_handle import PickledTask
from arena.workers.worker_set import WorkerSet

_IDLE_SECONDS = 1  # without a task, after which a run's processes are ended

_lock = threading.Lock()
_processes: dict[str, WorkerSet] = {}
_running = Counter[str]()
_timers: dict[str, threading.Timer] = {}


@dataclass(frozen=True)
class RemoteRun:
    """What a Dask worker must know to start the processes of one run."""

    key: str
    version: str
    modules: tuple[str, ...]
    preload: Callable[[], object] | None = None


def installed_version() -> str:
    return VERSION


def wrong_version_message(worker: str, wanted: str) -> str:
    return f"The Dask worker {worker} lacks arena {wanted}. Install it there."


def run_task(run: RemoteRun, owner: Owner, step: int, timeout: float, data: bytes) -> Any:
    from distributed import get_worker

    worker = get_worker()
    if run.version != VERSION:
        raise MachineError(wrong_version_message(worker.address, run.version))
    state = worker.state.tasks[worker.get_current_task()]

    def is_wanted() -> bool:
        """Dask cannot stop a thread. It only marks its task, when the client has gone."""
        return state.state != "cancelled" and worker.status.name not in ("closing", "closed")

    with _processes_of(run, worker.state.nthreads) as processes:
        result = processes.run(PickledTask(owner, step, timeout, data), is_wanted)
    if not is_wanted():
        from distributed import Reschedule

        raise Reschedule  # if it is wanted after all, it is played again and not called failed
    return result


@contextmanager
def _processes_of(run: RemoteRun, most: int) -> Iterator[WorkerSet]:
    with _lock:
        if timer := _timers.pop(run.key, None):
            timer.cancel()
        if run.key not in _processes:
            _processes[run.key] = new = WorkerSet(run.modules)
            new.most = most
            new.preload(run.preload)
        _running[run.key] += 1
    try:
        yield _processes[run.key]
    finally:
        with _lock:
            _running[run.key] -= 1
            if not _running[run.key]:
                _timers[run.key] = threading.Timer(_IDLE_SECONDS, _close_if_idle, [run.key])
                _timers[run.key].daemon = True
                _timers[run.key].start()


def _close_if_idle(key: str) -> None:
    with _lock:
        if _timers.get(key) is not threading.current_thread():
            return
        del _timers[key], _running[key]
        processes = _processes.pop(key)
    processes.close()
