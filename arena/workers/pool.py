"""Where tasks run: on this machine's workers here, and elsewhere in the subclasses' files."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from typing import Any, Self, TypeVar

from arena.workers.task import Task
from arena.workers.worker_set import WorkerSet

AnyTask = TypeVar("AnyTask", bound=Task[Any])

TICK_SECONDS = 0.1

ProgressCallback = Callable[[int, int, str], object]
"""Told every so often how much is done, out of how much, with a few words on what is going on."""


class Pool(ABC):
    """Runs tasks, each with a worker. No worker outlives the `with` block."""

    def __init__(self) -> None:
        self.tick: Callable[[], object] = lambda: None
        """Called every so often while tasks run."""

    @property
    @abstractmethod
    def size(self) -> int:
        """How many tasks to have under way at once."""

    @abstractmethod
    def submit(self, task: Task[Any]) -> Future[None]:
        """Once the future is done, so is the task's record."""

    def close(self) -> None:  # noqa: B027
        """End the tasks that still run."""

    def preload(self, set_up: Callable[[], object], at_once: bool = False) -> None:  # noqa: B027
        """Name arena's own set-up, for a pool that can do it once for all its later workers.

        It is done when a worker has turned out to need it, or else `at_once`.
        """

    def run_all(self, supply: Callable[[], AnyTask | None]) -> Iterator[AnyTask]:
        """Each task, as it ends.

        `supply` is asked whenever there is room, so a task can depend on the records so far.
        """
        running: dict[Future[None], AnyTask] = {}
        while True:
            while len(running) < self.size and (task := supply()):
                running[self.submit(task)] = task
            if not running:
                return
            for future in wait(running, TICK_SECONDS, FIRST_COMPLETED).done:
                future.result()
                yield running.pop(future)
            self.tick()

    def run_each(self, tasks: Iterable[Task[Any]]) -> None:
        waiting = iter(tasks)
        list(self.run_all(lambda: next(waiting, None)))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class LocalPool(Pool):
    """Runs each task on a thread of this process, with its worker in another."""

    def __init__(self, size: int, workers: WorkerSet) -> None:
        super().__init__()
        workers.most = size
        self._workers, self._threads = workers, ThreadPoolExecutor(size)

    @property
    def size(self) -> int:
        return self._workers.most

    def submit(self, task: Task[Any]) -> Future[None]:
        return self._threads.submit(self._workers.run, task)

    def preload(self, set_up: Callable[[], object], at_once: bool = False) -> None:
        self._workers.preload(set_up, at_once)

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        self._workers.close()
