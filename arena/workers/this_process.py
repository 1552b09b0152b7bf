"""Tasks in the calling process, where breakpoints work and nothing is kept apart."""

import math
import signal
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from typing import Any

from arena.workers.pool import TICK_SECONDS, Pool
from arena.workers.progress import Progress
from arena.workers.task import Task, attempt

_LONGEST_ALARM = 1e8  # seconds; some systems refuse more
_REPEAT_SECONDS = 1  # a strategy may hang again as it cleans up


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
        self._has_alarm = False

    def note(self, position: object, done: int = 0) -> None:
        if position is not None:
            self.require_time()
        super().note(position, done)
        if time.monotonic() > self._next_tick:
            self._next_tick = time.monotonic() + TICK_SECONDS
            self._tick()

    def allow(self, seconds: float) -> None:
        super().allow(seconds)
        if seconds < math.inf and not self._has_alarm and _is_alarm_free():
            self._usual_handler = signal.signal(signal.SIGALRM, lambda *_: self.require_time())
            self._has_alarm = True
        if self._has_alarm:
            delay = min(max(seconds, 0) + 0.001, _LONGEST_ALARM) if seconds < math.inf else 0
            signal.setitimer(signal.ITIMER_REAL, delay, _REPEAT_SECONDS if delay else 0)

    @contextmanager
    def timing(self, timeout: float) -> Iterator[None]:
        try:
            with super().timing(timeout):
                yield
        finally:
            if self._has_alarm:
                signal.signal(signal.SIGALRM, self._usual_handler)
                self._has_alarm = False


def _is_alarm_free() -> bool:
    """Whether the system has a timer that this thread may set, and that nobody else is using."""
    return (
        hasattr(signal, "setitimer")
        and threading.current_thread() is threading.main_thread()
        and not any(signal.getitimer(signal.ITIMER_REAL))
    )
