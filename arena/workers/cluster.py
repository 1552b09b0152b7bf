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
import time
import uuid
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, replace
from typing import Any

from arena.errors import ArenaError, InputError, MachineError, describe
from arena.installation import VERSION
from arena.messages import option
from arena.workers.local import LocalPool
from arena.workers.pool import Pool
from arena.workers.task import Task

log = logging.getLogger(__name__)

_CONNECT_SECONDS = 10
_RECOUNT_SECONDS = 1
_FEWEST_TASKS = 16  # an adaptive cluster grows only for the tasks that it can see waiting
_DASKS_LOGS = ("distributed.client", "distributed.batched", "asyncio", "tornado.application")

VERSIONS = VERSION, f"{sys.version_info.major}.{sys.version_info.minor}"
"""Of arena and of Python."""
_IDLE_SECONDS = 1  # without a task, after which a run's processes are ended


class Cluster(Pool):
    """Hands tasks to a Dask scheduler, for as many workers as it has at the time."""

    def __init__(self, address: str, modules: Sequence[str]) -> None:
        self._address = address
        self._run = RemoteRun(uuid.uuid4().hex, VERSIONS, tuple(modules))
        self._submitted: set[Any] = set()  # Dask cancels a future that nobody holds
        self._threads, self._counted_at = 0, -float("inf")
        with ExitStack() as stack:
            # A client that loses its scheduler logs tracebacks, where our one message says it all.
            for each in map(logging.getLogger, _DASKS_LOGS):
                each.addFilter(drop := lambda _: False)
                stack.callback(each.removeFilter, drop)
            self._client = _connect(address)
            stack.callback(self._disconnect)
            if not self._require_our_versions():
                log.warning("The cluster has no workers yet. Play begins when one joins.")
            self._exit = stack.pop_all()

    @property
    def size(self) -> int:  # type: ignore[override]
        if time.monotonic() > self._counted_at + _RECOUNT_SECONDS:
            with self._asking_the_scheduler():
                self._threads = sum(self._client.nthreads().values())
            self._counted_at = time.monotonic()
        return max(2 * self._threads, _FEWEST_TASKS)  # one waiting behind each

    def preload(self, set_up: Callable[[], object], at_once: bool = False) -> None:
        self._run = replace(self._run, preload=set_up)

    def submit(self, task: Task[Any]) -> Future[None]:
        future = Future[None]()

        def finish(remote: Any) -> None:
            try:
                self._take_record(task, remote)
                future.set_result(None)
            except ArenaError as error:
                future.set_exception(error)
            self._submitted.discard(remote)

        with self._asking_the_scheduler():
            remote = self._client.submit(run_task, self._run, pickle.dumps(task), pure=False)
        self._submitted.add(remote)
        remote.add_done_callback(finish)
        return future

    def close(self) -> None:
        self._exit.close()

    def _take_record(self, task: Task[Any], remote: Any) -> None:
        from distributed import KilledWorker

        try:
            task.record = remote.result()
        except KilledWorker:
            task.fail("every Dask worker that took it on was lost.")
        except ArenaError:
            raise
        except BaseException:
            self._require_our_versions()  # a worker may have joined since
            raise self._lost() from None

    def _require_our_versions(self) -> int:
        """It returns the number of workers. What it sends them needs no particular version."""
        with self._asking_the_scheduler():
            arenas, majors, minors = (
                self._client.run(pkgutil.resolve_name, name, on_error="return")
                for name in (
                    "arena:__version__",
                    "sys:version_info.major",
                    "sys:version_info.minor",
                )
            )
        for worker in arenas.keys() & majors.keys() & minors.keys():
            theirs = arenas[worker], f"{majors[worker]}.{minors[worker]}"
            if theirs != VERSIONS:
                has = f"arena {theirs[0]}" if isinstance(theirs[0], str) else "no arena"
                raise InputError(
                    f"The Dask worker {worker} has {has} on Python {theirs[1]}, and this is arena "
                    f"{VERSIONS[0]} on Python {VERSIONS[1]}. Install the same two there."
                )
        return len(arenas)

    def _disconnect(self) -> None:
        """Leaving cancels this client's tasks, and the Dask workers then end their processes."""
        with suppress(Exception):  # the cluster may be gone
            self._client.close(timeout=2)

    @contextmanager
    def _asking_the_scheduler(self) -> Iterator[None]:
        try:
            if self._client.status != "running":
                raise ConnectionError
            yield
        except Exception:
            raise self._lost() from None

    def _lost(self) -> MachineError:
        return MachineError(
            f"The cluster at {self._address} was lost. See that its scheduler is up, and run again."
        )


def _connect(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise InputError(
            f"{option('scheduler')} needs Dask. Run pip install distributed, or in "
            'arena\'s checkout: pip install ".[cluster]"'
        ) from None
    try:
        return Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(
            f"No Dask scheduler answers at {address}: {describe(error)} Check the address."
        ) from None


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
