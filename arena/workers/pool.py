"""What every place that runs tasks has in common."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import replace
from typing import Any, Self, TypeVar

from arena.messages import option
from arena.workers.task import Failure, Task

Label = TypeVar("Label")

TICK_SECONDS = 0.1

ProgressCallback = Callable[[int, int, str], object]
"""Told every so often how much is done, out of how much, with a few words on what is going on."""


class Pool(ABC):
    """Workers that take tasks. None of them outlives the `with` block."""

    def __init__(self) -> None:
        self.tick: Callable[[], object] = lambda: None
        """Called every so often while tasks run."""

    @property
    @abstractmethod
    def size(self) -> int:
        """How many tasks to have under way at once."""

    @abstractmethod
    def submit(self, task: Task) -> Future[Any]: ...

    @abstractmethod
    def close(self) -> None: ...

    def done_so_far(self) -> int:
        """The units of work that the unfinished tasks have noted as done."""
        return 0

    def preload(self, set_up: Callable[[], object], at_once: bool = False) -> None:  # noqa: B027
        """Name arena's own set-up, for a pool that can do it once for all its later workers.

        It is done when a worker has turned out to need it, or else `at_once`.
        """

    def run_all(
        self, supply: Callable[[], tuple[Label, Task] | None]
    ) -> Iterator[tuple[Label, Any]]:
        """Each task's label and its result or `Failure`, as they finish.

        `supply` is asked whenever there is room, so a task can depend on the results so far.
        """
        running: dict[Future[Any], Label] = {}
        while True:
            while len(running) < self.size and (job := supply()):
                running[self.submit(job[1])] = job[0]
            if not running:
                return
            for future in wait(running, TICK_SECONDS, FIRST_COMPLETED).done:
                yield running.pop(future), _with_advice(future.result())
            self.tick()

    def run_each(self, tasks: Iterable[Task]) -> list[Any]:
        """The results of these tasks, in their order."""
        jobs = enumerate(tasks)
        results = dict(self.run_all(lambda: next(jobs, None)))
        return [results[number] for number in sorted(results)]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _with_advice(result: Any) -> Any:
    """Only this thread knows whether its user writes flags or keywords."""
    if isinstance(result, Failure) and result.exceeded:
        advice = f"If it is only slow, raise {option(result.exceeded[0])}."
        return replace(result, cause=f"{result.cause} {advice}")
    return result
