"""Tasks on a Dask cluster: the client's end. dask_worker.py is what runs on its workers."""

import logging
import time
import uuid
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from typing import Any

from arena.errors import ArenaError, InputError, MachineError, describe
from arena.installation import VERSION
from arena.messages import option
from arena.workers.dask_worker import RemoteRun, installed_version, run_task, wrong_version_message
from arena.workers.pool import Pool
from arena.workers.task import Failure, Task
from arena.workers.worker_handle import pickled

log = logging.getLogger(__name__)

_CONNECT_SECONDS = 10
_RECOUNT_SECONDS = 1
_FEWEST_TASKS = 16  # an adaptive cluster grows only for the tasks that it can see waiting


class Cluster(Pool):
    """Hands tasks to a Dask scheduler, for as many workers as it has at the time."""

    def __init__(self, address: str, modules: Sequence[str]) -> None:
        super().__init__()
        self._address = address
        self._run = RemoteRun(uuid.uuid4().hex, VERSION, tuple(modules))
        self._submitted: set[Any] = set()  # Dask cancels a future that nobody holds
        self._threads, self._counted_at = 0, -float("inf")
        with ExitStack() as stack:
            stack.enter_context(_without_dasks_log())
            self._client = _connect(address)
            stack.callback(self._disconnect)
            self._require_arena_on_workers()
            self._exit = stack.pop_all()

    @property
    def size(self) -> int:
        if time.monotonic() > self._counted_at + _RECOUNT_SECONDS:
            with self._asking_the_scheduler():
                self._threads = sum(self._client.nthreads().values())
            self._counted_at = time.monotonic()
        return max(2 * self._threads, _FEWEST_TASKS)  # one waiting behind each

    def preload(self, set_up: Callable[[], object], at_once: bool = False) -> None:
        self._run = replace(self._run, preload=set_up)

    def submit(self, task: Task) -> Future[Any]:
        from distributed import KilledWorker

        future = Future[Any]()

        def finish(remote: Any) -> None:
            try:
                future.set_result(remote.result())
            except KilledWorker:
                future.set_result(Failure("every Dask worker that took it on was lost."))
            except ArenaError as error:
                future.set_exception(error)
            except BaseException as error:
                future.set_exception(self._lost(error))
            self._submitted.discard(remote)

        if isinstance(sendable := pickled(task), Failure):
            future.set_result(sendable)
            return future
        with self._asking_the_scheduler():
            arguments = sendable.owner, sendable.step, sendable.timeout, sendable.data
            remote = self._client.submit(run_task, self._run, *arguments, pure=False)
        self._submitted.add(remote)
        remote.add_done_callback(finish)
        return future

    def close(self) -> None:
        self._exit.close()

    def _require_arena_on_workers(self) -> None:
        with self._asking_the_scheduler():
            versions = self._client.run(installed_version, on_error="return")
        if not versions:
            log.warning("The cluster has no workers yet. Play begins when one joins.")
        if odd := [worker for worker, version in versions.items() if version != VERSION]:
            raise InputError(wrong_version_message(odd[0], VERSION))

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
        except Exception as error:
            raise self._lost(error) from None

    def _lost(self, error: BaseException) -> MachineError:
        if isinstance(error, ImportError):
            return MachineError(wrong_version_message("that took a task", VERSION))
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


@contextmanager
def _without_dasks_log() -> Iterator[None]:
    """A client that loses its scheduler logs tracebacks, where our one message says it all."""

    def drop(record: logging.LogRecord) -> bool:
        return False

    logs = [logging.getLogger(name) for name in ("distributed.client", "asyncio")]
    logs += [logging.getLogger(name) for name in ("distributed.batched", "tornado.application")]
    for each in logs:
        each.addFilter(drop)
    try:
        yield
    finally:
        for each in logs:
            each.removeFilter(drop)
