"""What runs on a Dask worker. cluster.py is the other end.

There a task gets a worker from a `LocalPool`, as in a local run. So an entrant that hangs or
crashes never harms the cluster, and Dask redoes only what a lost machine was doing. The client may
vanish at any time, so this end cleans up by itself.
"""

import pickle
import sys
import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from arena.installation import VERSION
from arena.preload import Preload
from arena.workers.local import LocalPool

_IDLE_SECONDS = 1  # without a task, after which a run's pool is closed


class Versions(NamedTuple):
    """What must be the same on both ends, since tasks travel as pickles."""

    arena: str
    python: str


VERSIONS = Versions(VERSION, f"{sys.version_info.major}.{sys.version_info.minor}")


class RemoteRun(NamedTuple):
    """What a Dask worker must know to start the pool for one run."""

    key: str
    """What tells this run from others on the same cluster."""
    versions: Versions
    modules: tuple[str, ...]
    preloads: tuple[Preload, ...] = ()


_lock = threading.Lock()
_pools: dict[str, LocalPool] = {}
"""This Dask worker's pool for each run, by the run's key."""
_borrowers = Counter[str]()
"""For each of those pools, how many tasks are using it or have only just finished."""


def run_task(run: RemoteRun, pickled_task: bytes) -> Any:
    """On a Dask worker: do a task of this run, and return its record, which holds its results.

    The task comes pickled, so that it is loaded only once the versions are known to match.
    """
    from distributed import Reschedule, get_worker

    if run.versions != VERSIONS:
        raise RuntimeError("The versions differ.")  # the client then finds out how
    task = pickle.loads(pickled_task)
    dask_worker = get_worker()
    dask_task = dask_worker.state.tasks[dask_worker.get_current_task()]

    def is_wanted() -> bool:
        """Whether to go on with the task: Dask has not cancelled it, and is not shutting down."""
        # Dask cannot stop a thread. When the client has gone, it only marks the thread's task.
        is_closing = dask_worker.status.name in ("closing", "closed")
        return dask_task.state != "cancelled" and not is_closing

    with _borrowed_pool(run, dask_worker.state.nthreads) as pool:
        pool.run(task, is_wanted)
    if not is_wanted():
        # The record may be incomplete. Should Dask want the task after all, this runs it afresh.
        raise Reschedule
    return task.record


@contextmanager
def _borrowed_pool(run: RemoteRun, size: int) -> Iterator[LocalPool]:
    """Lend a task its run's pool on this Dask worker, or else a new one of `size` workers.

    The run's tasks share the pool. It is given back a little after the block, so that it stays open
    for the next task, and closes by itself when tasks stop coming.
    """
    with _lock:
        if run.key not in _pools:
            _pools[run.key] = LocalPool(run.modules, size)
            _pools[run.key].preload(run.preloads)
        _borrowers[run.key] += 1
    try:
        yield _pools[run.key]
    finally:
        later = threading.Timer(_IDLE_SECONDS, _give_back_pool, [run.key])
        later.daemon = True
        later.start()


def _give_back_pool(key: str) -> None:
    """Note that a task is done with its run's pool, and close the pool if no other is using it.

    `key` is the run's unique id, as several runs may share this Dask worker.
    """
    with _lock:
        _borrowers[key] -= 1
        if _borrowers[key] == 0:
            del _borrowers[key]
            _pools.pop(key).close()
