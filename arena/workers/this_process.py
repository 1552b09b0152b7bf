"""Tasks in the calling process, where breakpoints work and nothing is kept apart."""

import math
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from typing import Any

from arena.workers.alarm import Alarm, take_alarm
from arena.workers.pool import TICK_SECONDS, Pool
from arena.workers.progress import Progress
from arena.workers.task import Task, attempt


class ThisProcess(Pool):
    """Runs each task on the spot. A crash takes everything down."""

    def __init__(self) -> None:
        super().__init__()
        self._progress = _SelfTimedProgress(lambda: self.tick())

    @property
    def size(self) -> int:
        return 1

    def submit(self, task: Task) -> Future[Any]:
        future = Future[Any]()
        self._progress.report = task.listener or (lambda _: None)
        future.set_result(attempt(task, self._progress))
        self._progress.note(None)
        return future

    def done_so_far(self) -> int:
        return self._progress.done

    def close(self) -> None:
        self._progress.close()


class _SelfTimedProgress(Progress):
    """No parent watches this task. An alarm ends it, or where there is none, its next note."""

    def __init__(self, tick: Callable[[], object]) -> None:
        super().__init__()
        self._tick, self._next_tick = tick, 0.0
        self._alarm: Alarm | None = None

    def note(self, position: object, done: int = 0) -> None:
        if position is not None:
            self.require_time()
        super().note(position, done)
        if time.monotonic() > self._next_tick:
            self._next_tick = time.monotonic() + TICK_SECONDS
            self._tick()

    def allow(self, seconds: float) -> None:
        super().allow(seconds)
        if seconds < math.inf and not self._alarm:
            self._alarm = take_alarm(self.require_time)
        if self._alarm:
            self._alarm.set(seconds)

    @contextmanager
    def timing(self, timeout: float) -> Iterator[None]:
        try:
            with super().timing(timeout):
                yield
        finally:
            if self._alarm:
                self._alarm.release()
                self._alarm = None
