"""What every place that runs tasks has in common."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from typing import Any, TypeVar

from arena.errors import ArenaError, PluginError
from arena.game.rules import Rules
from arena.plugins.entrant import Entrant
from arena.search.warm_up import announce_compiling
from arena.tournament.tasks import Failure, Slate, Task

Label = TypeVar("Label")

TICK_SECONDS = 0.1
IMPORT_SECONDS = 60


class Pool(ABC):
    size = 1

    def __init__(self, timeout: float = 0) -> None:
        self.timeout = timeout
        self.tick: Callable[[], object] = lambda: None

    @abstractmethod
    def submit(self, task: Task) -> Future[Any]: ...

    @abstractmethod
    def close(self) -> None: ...

    def prepare(self, rules: Rules) -> None:
        """Compile the kernels once, before several workers each would."""
        announce_compiling(rules)

    def games_under_way(self) -> int:
        """How many games the unfinished tasks have played."""
        return 0

    def portable(self, entrant: Entrant) -> Entrant:
        """The entrant in a form that this pool's workers can load."""
        return entrant

    def drain(self, supply: Callable[[], tuple[Label, Task] | None]) -> Iterator[tuple[Label, Any]]:
        """Each task's label and result, as they finish.

        `supply` is asked whenever there is room, so a task can depend on the results so far.
        """
        running: dict[Future[Any], Label] = {}
        while True:
            while len(running) < self.size and (job := supply()):
                running[self.submit(job[1])] = job[0]
            if not running:
                return
            for future in wait(running, TICK_SECONDS, FIRST_COMPLETED).done:
                yield running.pop(future), future.result()
            self.tick()

    def run(self, task: Task) -> Any:
        """One task's result."""
        jobs = iter([(None, task)])
        [(_, result)] = self.drain(lambda: next(jobs, None))
        return result

    def call_each(
        self, function: Callable[..., Any], calls: Sequence[tuple[Any, ...]]
    ) -> list[Any]:
        """A `Runner`, so that a plugin cannot hang or crash this process while it is imported."""
        limit = min(self.timeout, IMPORT_SECONDS)
        jobs = enumerate(Task(_call, (function, *arguments), timeout=limit) for arguments in calls)
        results = dict(self.drain(lambda: next(jobs, None)))
        ordered = (results[number] for number in range(len(calls)))
        return [PluginError(each.cause) if isinstance(each, Failure) else each for each in ordered]


def _call(slate: Slate, function: Callable[..., Any], *arguments: Any) -> Any:
    try:
        return function(*arguments)
    except ArenaError as error:
        return error
