"""What runs on a Dask worker: the task itself, with a process of ours beside it, as in a local run.

So an entrant that hangs or crashes never harms the cluster, and Dask redoes only what a lost
machine was doing. The client may vanish at any time, so this end cleans up by itself.
"""

import pickle
import sys
import threading
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from arena.installation import VERSION
from arena.workers.local import LocalPool

VERSIONS = VERSION, f"{sys.version_info.major}.{sys.version_info.minor}"
"""Of arena and of Python."""

_IDLE_SECONDS = 1  # without a task, after which a run's processes are ended

_lock = threading.Lock()
_pools: dict[str, LocalPool] = {}
_users = Counter[str]()


@dataclass(frozen=True)
class RemoteRun:
    """What a Dask worker must know to start the processes of one run."""

    key: str
    versions: tuple[str, str]
    modules: tuple[str, ...]
    preload: Callable[[], object] | None = None


def run_task(run: RemoteRun, pickled: bytes) -> Any:
    """The task's record."""
    from distributed import Reschedule, get_worker

    if run.versions != VERSIONS:
        raise RuntimeError("The versions differ.")  # the client finds out how
    worker, task = get_worker(), pickle.loads(pickled)
    state = worker.state.tasks[worker.get_current_task()]

    def is_wanted() -> bool:
        """Dask cannot stop a thread. It only marks its task, when the client has gone."""
        return state.state != "cancelled" and worker.status.name not in ("closing", "closed")

    with _pool_of(run, worker.state.nthreads) as pool:
        pool.run(task, is_wanted)
    if not is_wanted():
        raise Reschedule  # if it is wanted after all, it is played again and not called failed
    return task.record


@contextmanager
def _pool_of(run: RemoteRun, size: int) -> Iterator[LocalPool]:
    with _lock:
        if run.key not in _pools:
            _pools[run.key] = LocalPool(run.modules, size)
            _pools[run.key].preload(run.preload)
        _users[run.key] += 1
    try:
        yield _pools[run.key]
    finally:
        leaving = threading.Timer(_IDLE_SECONDS, _leave, [run.key])
        leaving.daemon = True
        leaving.start()


def _leave(key: str) -> None:
    with _lock:
        _users[key] -= 1
        if not _users[key]:
            del _users[key]
            _pools.pop(key).close()
