"""What every place that runs tasks has in common."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from typing import Any, Self, TypeVar

from arena.workers.task import Task

AnyTask = TypeVar("AnyTask", bound=Task[Any])

TICK_SECONDS = 0.1

ProgressCallback = Callable[[int, int, str], object]
"""Told every so often how much is done, out of how much, with a few words on what is going on."""


class Pool(ABC):
    """Runs tasks, each with a worker. No worker outlives the `with` block."""

    size: int
    """How many tasks to have under way at once."""
    tick: Callable[[], object] = staticmethod(lambda: None)
    """Called every so often while tasks run."""

    @abstractmethod
    def submit(self, task: Task[Any]) -> Future[None]:
        """Once the future is done, so is the task's record."""

    @abstractmethod
    def close(self) -> None:
        """End the tasks that still run."""

    def preload(self, set_up: Callable[[], object], at_once: bool = False) -> None:  # noqa: B027
        """Name arena's own set-up, for a pool that can do it once for all its later workers.

        It is done when a worker has turned out to need it, or else `at_once`.
        """

    def expect_sandbox(self) -> None:  # noqa: B027
        """Get ready for confined tasks, while the caller is still finding out what they are."""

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
