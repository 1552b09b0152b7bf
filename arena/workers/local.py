"""Tasks in worker processes on this machine."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

from arena.workers.pool import Pool
from arena.workers.task import Failure, Task
from arena.workers.worker_handle import PickledTask, pickled
from arena.workers.worker_set import WorkerSet


class LocalWorkers(Pool):
    """Runs up to `size` tasks at once, each in a process that only its owner has used."""

    def __init__(self, size: int, processes: WorkerSet) -> None:
        super().__init__()
        processes.most = size
        self._processes = processes
        self._threads = ThreadPoolExecutor(size)

    @property
    def size(self) -> int:
        return self._processes.most

    def submit(self, task: Task) -> Future[Any]:
        return self._threads.submit(self._run, pickled(task))

    def preload(self, set_up: Callable[[], object], at_once: bool = False) -> None:
        self._processes.preload(set_up, at_once)

    def done_so_far(self) -> int:
        return self._processes.done_so_far()

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        self._processes.close()

    def _run(self, task: PickledTask | Failure) -> Any:
        return task if isinstance(task, Failure) else self._processes.run(task)
