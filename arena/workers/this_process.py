"""A worker that is a direct call, where breakpoints work and nothing is kept apart."""

import _thread
import inspect
import signal
import sys
import threading
import time
import traceback
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from types import FrameType
from typing import Any

from arena import clock
from arena.clock import Timer
from arena.workers.diagnosis import fault_of
from arena.workers.pool import TICK_SECONDS, Pool
from arena.workers.task import Item, Task, Worker, WorkerLostError

_ALARM = getattr(signal, "SIGUSR2", signal.SIGTERM)  # Windows itself never sends the second
_LOOK_SECONDS, _REPEAT_SECONDS = 0.02, 1  # a strategy may hang again as it cleans up
_LONGEST_IMPORT = 10  # seconds past the limit, as an import may itself be what hangs


class _OutOfTime(BaseException):
    """Not an Exception, so that a strategy's own `except Exception` lets it through."""


class ThisProcess(Pool, Worker):
    """Runs each task on the spot, and is its worker too. A crash takes everything down."""

    size = 1
    _timer: Timer | None = None
    _next_tick = 0.0

    def submit(self, task: Task[Any]) -> Future[None]:
        with self._alarm():
            task.run(self)
        future = Future[None]()
        future.set_result(None)
        return future

    def close(self) -> None:
        vars(self).clear()  # a game that was cut short is then closed

    def send(self, *arguments: Any) -> None:
        self._items = self._call(arguments)

    def receive(self, kind: type[Item], timer: Timer) -> Item:
        if time.monotonic() > self._next_tick:
            self._next_tick = time.monotonic() + TICK_SECONDS
            timer.pause()
            self.tick()
            timer.resume()
        clock.listeners.append(timer)
        try:
            try:
                self._timer = timer
                item: Item = next(self._items)
                self._require_time()
            finally:
                self._timer = None
            return item
        except BaseException as error:
            is_late = isinstance(error, _OutOfTime)
            # In a run within a run, the time that is up may be the outer one's.
            if isinstance(error, KeyboardInterrupt) or (is_late and error.args[0] is not timer):
                raise
            self._recipe = None
            raise WorkerLostError(timer.why_time_is_up if is_late else fault_of(error)) from None
        finally:
            clock.listeners.remove(timer)

    def _call(self, arguments: tuple[Any, ...]) -> Iterator[Any]:
        if make := self._make:
            self._make, self._held = None, make()
        yield from self._held(*arguments)

    def _require_time(self, grace: float = 0) -> None:
        is_late = self._timer and self._timer.seconds_left < -grace
        if is_late and not ("pdb" in sys.modules and sys.gettrace()):  # at a breakpoint
            raise _OutOfTime(self._timer)

    @contextmanager
    def _alarm(self) -> Iterator[None]:
        """Interrupt a call that is late. Only the main thread can be, and on Windows not asleep."""
        if threading.current_thread() is not threading.main_thread():
            yield
            return
        is_over, outer_imports = threading.Event(), _import_depth(inspect.currentframe())

        def ring(number: int, frame: FrameType | None) -> None:
            # A library such as numpy stays broken if its import is cut short.
            self._require_time(_LONGEST_IMPORT * (_import_depth(frame) > outer_imports))
            if callable(usual):
                usual(number, frame)

        def watch() -> None:
            while not is_over.wait(_LOOK_SECONDS):
                if (timer := self._timer) and timer.seconds_left < 0:
                    if sys.platform == "win32":
                        _thread.interrupt_main(_ALARM)
                    else:
                        signal.pthread_kill(threading.main_thread().ident or 0, _ALARM)
                    is_over.wait(_REPEAT_SECONDS)

        usual, watcher = signal.signal(_ALARM, ring), threading.Thread(target=watch, daemon=True)
        watcher.start()
        try:
            yield
        finally:
            is_over.set()
            watcher.join()
            signal.signal(_ALARM, usual)


def _import_depth(frame: FrameType | None) -> int:
    """How many of this frame and its callers belong to Python's import machinery."""
    files = (each.f_code.co_filename for each, _ in traceback.walk_stack(frame))
    return sum(file.startswith("<frozen importlib") for file in files)
