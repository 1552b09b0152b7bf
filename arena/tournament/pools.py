"""Where tasks run: in this process, or in worker processes on this machine."""

from __future__ import annotations

import signal
import sys
import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from typing import Any, TypeVar

from arena.errors import ArenaError, PluginError
from arena.game.feedback import History
from arena.game.rules import Rules
from arena.plugins.entrant import Entrant
from arena.search.warm_up import announce_compiling, warm_up
from arena.tournament.tasks import Failure, OutOfTime, Slate, Task, attempt
from arena.tournament.worker import Worker

Label = TypeVar("Label")

_TICK_SECONDS = 0.1
_IMPORT_SECONDS = 60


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
            for future in wait(running, _TICK_SECONDS, FIRST_COMPLETED).done:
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
        limit = min(self.timeout, _IMPORT_SECONDS)
        jobs = enumerate(Task(_call, (function, *arguments), timeout=limit) for arguments in calls)
        results = dict(self.drain(lambda: next(jobs, None)))
        ordered = (results[number] for number in range(len(calls)))
        return [PluginError(each.cause) if isinstance(each, Failure) else each for each in ordered]


def _call(slate: Slate, function: Callable[..., Any], *arguments: Any) -> Any:
    try:
        return function(*arguments)
    except ArenaError as error:
        return error


class ThisProcess(Pool, Slate):
    """Runs each task on the spot, so that breakpoints work. A crash takes everything down."""

    def __init__(self, timeout: float = 0) -> None:
        Pool.__init__(self, timeout)
        Slate.__init__(self)
        self._next_tick = 0.0

    def submit(self, task: Task) -> Future[Any]:
        if task.rules:
            warm_up(task.rules)
        future = Future[Any]()
        with _alarm(task.timeout):
            future.set_result(attempt(task, self))
        Slate.write(self, (), None, 0)
        return future

    def write(self, history: History, secret: str | None, games_done: int) -> None:
        super().write(history, secret, games_done)
        if time.monotonic() > self._next_tick:
            self._next_tick = time.monotonic() + _TICK_SECONDS
            self.tick()

    def games_under_way(self) -> int:
        return self.read().games_done

    def close(self) -> None:
        pass


@contextmanager
def _alarm(seconds: float) -> Iterator[None]:
    """Raise OutOfTime after so long, where the system has a timer that nobody else is using."""
    on_main_thread = threading.current_thread() is threading.main_thread()
    if not (seconds and on_main_thread and hasattr(signal, "setitimer")) or any(
        signal.getitimer(signal.ITIMER_REAL)
    ):
        yield
        return

    def ring(*_: object) -> None:
        if "pdb" not in sys.modules or sys.gettrace() is None:  # an author may be at a breakpoint
            raise OutOfTime

    usual = signal.signal(signal.SIGALRM, ring)
    signal.setitimer(signal.ITIMER_REAL, min(seconds, 1e8))
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, usual)


class Crew:
    """Worker processes, started when needed and reused. Any thread may hand it a task."""

    def __init__(self, hash_seed: int = 0) -> None:
        self._hash_seed = hash_seed
        self._lock = threading.Lock()
        self._idle: list[Worker] = []
        self._busy: set[Worker] = set()
        self._dismissed = False

    def run(self, task: Task) -> Any:
        with self._lock:
            if self._dismissed:
                return Failure("the run was stopped.")
            worker = self._idle.pop() if self._idle else Worker(self._hash_seed)
            self._busy.add(worker)
        try:
            return worker.run(task)
        finally:
            with self._lock:
                self._busy.remove(worker)
                if worker.alive:
                    self._idle.append(worker)
                else:
                    worker.close()

    def games_under_way(self) -> int:
        with self._lock:
            return sum(worker.slate.read().games_done for worker in self._busy)

    def retire_idle(self) -> None:
        with self._lock:
            while self._idle:
                self._idle.pop().close()

    def dismiss(self) -> None:
        with self._lock:
            self._dismissed = True
            for worker in self._busy:
                worker.kill()
        self.retire_idle()


class LocalWorkers(Pool):
    def __init__(self, size: int, timeout: float = 0, hash_seed: int = 0) -> None:
        super().__init__(timeout)
        self.size = size
        self._crew = Crew(hash_seed)
        self._threads = ThreadPoolExecutor(size)

    def submit(self, task: Task) -> Future[Any]:
        return self._threads.submit(self._crew.run, task)

    def prepare(self, rules: Rules) -> None:
        if announce_compiling(rules):
            self.run(Task(lambda slate: None, rules=rules))
            self._crew.retire_idle()  # the compiler's memory is never given back

    def games_under_way(self) -> int:
        return self._crew.games_under_way()

    def close(self) -> None:
        self._crew.dismiss()
        self._threads.shutdown(cancel_futures=True)
