"""Tasks on a Dask cluster: the client's end, and then what runs on its workers.

There a task has a process of ours beside it, as in a local run. So an entrant that hangs or crashes
never harms the cluster, and Dask redoes only what a lost machine was doing. The client may vanish
at any time, so that end cleans up by itself.
"""

import logging
import pickle
import pkgutil
import sys
import threading
import uuid
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from arena.errors import ArenaError, InputError
from arena.faults import Fault, FaultKind
from arena.installation import VERSION
from arena.workers.dask_connection import DaskConnection, require_connected
from arena.workers.local import LocalPool
from arena.workers.pool import Pool
from arena.workers.task import Task

log = logging.getLogger(__name__)

_FEWEST_TASKS = 16  # an adaptive cluster grows only for the tasks that it can see waiting

VERSIONS = VERSION, f"{sys.version_info.major}.{sys.version_info.minor}"
"""Of arena and of Python."""
_IDLE_SECONDS = 1  # without a task, after which a run's processes are ended


class Cluster(Pool):
    """Hands tasks to a Dask scheduler, for as many workers as it has at the time."""

    def __init__(self, address: str, modules: Sequence[str]) -> None:
        self._run = RemoteRun(uuid.uuid4().hex, VERSIONS, tuple(modules))
        with ExitStack() as stack:
            self._connection = stack.enter_context(DaskConnection(address))
            self._connection.ask(_require_our_versions)
            if not self._connection.worker_threads:
                log.warning("The cluster has no workers yet. Play begins when one joins.")
            self._exit = stack.pop_all()

    @property
    def size(self) -> int:  # type: ignore[override]
        return max(2 * self._connection.worker_threads, _FEWEST_TASKS)  # one waiting behind each

    def preload(self, set_up: Callable[[], object], at_once: bool = False) -> None:
        self._run = replace(self._run, preload=set_up)

    def submit(self, task: Task[Any]) -> Future[None]:
        return self._connection.start(partial(_take_record, self._run, task, pickle.dumps(task)))

    def close(self) -> None:
        self._exit.close()


async def _take_record(run: "RemoteRun", task: Task[Any], pickled: bytes, client: Any) -> None:
    """Run the pickled task on the cluster, and give its record to the original."""
    from distributed import KilledWorker

    require_connected(client)
    try:
        task.record = await client.submit(run_task, run, pickled, pure=False)
    except KilledWorker:
        task.fail(Fault(FaultKind.CRASH, "every Dask worker that took it on was lost."))
    except ArenaError:
        raise
    except Exception:
        await _require_our_versions(client)  # a worker may have joined since
        raise


async def _require_our_versions(client: Any) -> None:
    """Check each worker's arena and Python. What this sends them needs no particular version."""
    require_connected(client)
    ask_workers = partial(client.run, pkgutil.resolve_name, on_error="return")
    arenas = await ask_workers("arena:__version__")
    majors = await ask_workers("sys:version_info.major")
    minors = await ask_workers("sys:version_info.minor")
    for worker in arenas.keys() & majors.keys() & minors.keys():
        theirs = arenas[worker], f"{majors[worker]}.{minors[worker]}"
        if theirs != VERSIONS:
            has = f"arena {theirs[0]}" if isinstance(theirs[0], str) else "no arena"
            raise InputError(
                f"The Dask worker {worker} has {has} on Python {theirs[1]}, and this is arena "
                f"{VERSIONS[0]} on Python {VERSIONS[1]}. Install the same two there."
            )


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
