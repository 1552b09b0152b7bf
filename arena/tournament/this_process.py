"""Tasks in the calling process."""

from __future__ import annotations

import signal
import sys
import threading
import time
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from typing import Any

from arena.game.feedback import History
from arena.search.warm_up import warm_up
from arena.tournament.pool import TICK_SECONDS, Pool
from arena.tournament.tasks import OutOfTime, Slate, Task, attempt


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
            self._next_tick = time.monotonic() + TICK_SECONDS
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
