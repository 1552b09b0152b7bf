"""The pool of `--scheduler`: tasks go to a Dask cluster. cluster_main.py is what runs there."""

import logging
import pickle
import pkgutil
import uuid
from collections.abc import Iterable, Sequence
from concurrent.futures import Future
from contextlib import ExitStack
from functools import partial
from typing import Any

from arena.errors import ArenaError, InputError
from arena.faults import Fault, FaultKind
from arena.preload import Preload
from arena.workers.cluster_main import VERSIONS, RemoteRun, Versions, run_task
from arena.workers.dask_connection import DaskConnection, require_connected
from arena.workers.pool import Pool
from arena.workers.task import Task

log = logging.getLogger(__name__)

_TASKS_PER_THREAD = 2  # one runs, and the next is already there
_FEWEST_TASKS = 16


class ClusterPool(Pool):
    """Hands tasks to a Dask scheduler, for as many Dask workers as it has at the time."""

    def __init__(self, address: str, modules: Sequence[str]) -> None:
        """Connect to the Dask scheduler at `address`, and check that its workers' versions match.

        `modules` are imported by each of arena's worker processes there, as it starts.
        """
        self._run = RemoteRun(uuid.uuid4().hex, VERSIONS, tuple(modules))
        with ExitStack() as stack:
            self._connection = stack.enter_context(DaskConnection(address))
            self._connection.ask(_require_our_versions)
            if not self._connection.worker_threads:
                log.warning("The cluster has no workers yet. Play begins when one joins.")
            self._open_connection = stack.pop_all()  # all is well, so it stays open until `close`

    @property
    def size(self) -> int:
        """How many tasks to have under way: more than the cluster's threads, so none is idle.

        There is a minimum, as an adaptive cluster grows only for tasks that it sees waiting.
        """
        return max(_TASKS_PER_THREAD * self._connection.worker_threads, _FEWEST_TASKS)

    def preload(self, preloads: Iterable[Preload]) -> None:
        """Add this set-up to what is sent with each later task, for the cluster's fork servers."""
        self._run = self._run._replace(preloads=(*self._run.preloads, *preloads))

    def submit(self, task: Task[Any]) -> Future[None]:
        """Send a copy of the task to the cluster. Its record is back when the future is done."""
        request = partial(_run_on_cluster, self._run, task, pickle.dumps(task))
        return self._connection.start(request)

    def close(self) -> None:
        """Disconnect from the scheduler, which cancels the tasks that are still running."""
        self._open_connection.close()


async def _run_on_cluster(run: RemoteRun, task: Task[Any], pickled: bytes, client: Any) -> None:
    """Run the `pickled` copy of a task on the cluster, and give its record to the original.

    The record is all that comes of a task. `run` tells a Dask worker how to start a pool for it,
    and `client` is Dask's asynchronous client.
    """
    from distributed import KilledWorker

    require_connected(client)
    try:
        # With `pure=False`, Dask never takes two equal calls for one.
        task.record = await client.submit(run_task, run, pickled, pure=False)
    except KilledWorker:
        task.fail(Fault(FaultKind.CRASH, "every Dask worker that took it on was lost."))
    except ArenaError:
        raise
    except Exception:
        await _require_our_versions(client)  # a worker with other versions may have joined since
        raise


async def _require_our_versions(client: Any) -> None:
    """Raise unless every Dask worker has the same versions of arena and Python as this process.

    Tasks travel as pickles, which other versions may misread. `client` is Dask's.
    """
    require_connected(client)
    # A function of the standard library's, so that even a worker without arena can answer.
    look_up_on_workers = partial(client.run, pkgutil.resolve_name, on_error="return")
    arenas = await look_up_on_workers("arena:__version__")
    majors = await look_up_on_workers("sys:version_info.major")
    minors = await look_up_on_workers("sys:version_info.minor")

    for worker in arenas.keys() & majors.keys() & minors.keys():
        there = Versions(arenas[worker], f"{majors[worker]}.{minors[worker]}")
        if there == VERSIONS:
            continue
        # Where the look-up failed, Dask gives the exception in the version's place.
        arena_there = f"arena {there.arena}" if isinstance(there.arena, str) else "no arena"
        raise InputError(
            f"The Dask worker {worker} has {arena_there} on Python {there.python}, and this is "
            f"arena {VERSIONS.arena} on Python {VERSIONS.python}. Install the same two there."
        )
