"""What every pool has in common, wherever its workers are."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import FIRST_COMPLETED, Future, wait
from typing import Any, Self, TypeVar

from arena.preload import Preload
from arena.workers.task import Task

AnyTask = TypeVar("AnyTask", bound=Task[Any])

TICK_SECONDS = 0.1
"""How often a pool calls `on_tick`: often enough for a progress bar."""

ProgressCallback = Callable[[int, int, str], object]
"""Told every so often how much is done, out of how much, with a few words on what is going on."""


def no_progress(done: int, total: int, remark: str) -> None:
    """Ignore a report of progress. This is the `ProgressCallback` of a caller who gave none."""


class Pool(ABC):
    """Runs tasks, each with a worker. No worker outlives the pool's `with` block."""

    on_tick: Callable[[], object] = staticmethod(lambda: None)
    """Called every so often while tasks run. A caller may replace it, to show progress."""

    @property
    @abstractmethod
    def size(self) -> int:
        """How many tasks to have under way at once."""

    @abstractmethod
    def submit(self, task: Task[Any]) -> Future[None]:
        """Start a task on a worker. Once the future is done, its results are in its `record`."""

    @abstractmethod
    def preload(self, preloads: Iterable[Preload]) -> None:
        """Have this set-up done once for all later workers, if they are forked."""

    @abstractmethod
    def close(self) -> None:
        """End the tasks that still run, and all the workers."""

    def run_as_supplied(
        self,
        next_task: Callable[[], AnyTask | None],
        submitted: Mapping[Future[None], AnyTask] | None = None,
    ) -> Iterator[AnyTask]:
        """Run tasks until `next_task` gives None with none under way, and yield each as it ends.

        `next_task` is called whenever there is room, so a task can depend on the results so far.
        Meanwhile `on_tick` is called every so often, as to show progress. Tasks that were
        `submitted` earlier count among those under way.
        """
        running = dict(submitted or {})
        while True:
            while len(running) < self.size and (task := next_task()):
                running[self.submit(task)] = task
            if not running:
                return
            for future in wait(running, TICK_SECONDS, FIRST_COMPLETED).done:
                future.result()  # raises whatever the task raised
                yield running.pop(future)
            self.on_tick()

    def run_all(
        self, tasks: Iterable[Task[Any]], submitted: Mapping[Future[None], Task[Any]] | None = None
    ) -> None:
        """Run every one of `tasks`, and wait until they and any `submitted` earlier have ended."""
        waiting = iter(tasks)
        for _ in self.run_as_supplied(lambda: next(waiting, None), submitted):
            pass

    def __enter__(self) -> Self:
        """Begin a block, at whose end the pool is closed."""
        return self

    def __exit__(self, *_: object) -> None:
        """End the tasks that still run, and all the workers, however the block ended."""
        self.close()
