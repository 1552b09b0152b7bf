"""Interrupting the main thread once its time is up."""

import _thread
import inspect
import math
import signal
import threading
import time
import traceback
from abc import ABC, abstractmethod
from collections.abc import Callable
from types import FrameType

HAS_SYSTEM_TIMER = hasattr(signal, "setitimer")

_LONGEST_SECONDS = 1e8  # some systems refuse more
_REPEAT_SECONDS = 1  # a strategy may hang again as it cleans up
_LOOK_SECONDS = 0.05
_MOST_DELAYS = 10  # an import may itself be what hangs


class Alarm(ABC):
    """Calls `ring` in the main thread, as the handler of a signal.

    It lets an import finish first: a library such as numpy stays broken if its import is cut short.
    """

    def __init__(self, number: int, ring: Callable[[], object]) -> None:
        self._number, self._ring = number, ring
        self._outer_imports, self._delays = _import_depth(inspect.currentframe()), 0
        self._usual_handler = signal.signal(number, self._handle)

    @abstractmethod
    def set(self, seconds: float) -> None:
        """Ring after this time, which may be infinite, and then every second."""

    def release(self) -> None:
        signal.signal(self._number, self._usual_handler)

    def _handle(self, _: int, frame: FrameType | None) -> None:
        if _import_depth(frame) > self._outer_imports and self._delays < _MOST_DELAYS:
            self._delays += 1
        else:
            self._ring()


def take_alarm(ring: Callable[[], object]) -> Alarm | None:
    """None off the main thread, and if someone else is using the system's timer."""
    if threading.current_thread() is not threading.main_thread():
        return None
    if not HAS_SYSTEM_TIMER:
        return _ThreadAlarm(ring)
    return None if any(signal.getitimer(signal.ITIMER_REAL)) else _SystemAlarm(signal.SIGALRM, ring)


class _SystemAlarm(Alarm):
    def set(self, seconds: float) -> None:
        delay = min(max(seconds, 0) + 0.001, _LONGEST_SECONDS) if seconds < math.inf else 0
        signal.setitimer(signal.ITIMER_REAL, delay, _REPEAT_SECONDS if delay else 0)


class _ThreadAlarm(Alarm):
    """For Windows. It interrupts Python code, but cannot wake a thread that sleeps or waits."""

    def __init__(self, ring: Callable[[], object]) -> None:
        super().__init__(signal.SIGTERM, ring)  # Windows itself never sends that
        self._due, self._rang = math.inf, -math.inf
        self._released = threading.Event()
        self._watcher = threading.Thread(target=self._watch, daemon=True)
        self._watcher.start()

    def set(self, seconds: float) -> None:
        self._due = time.monotonic() + seconds

    def release(self) -> None:
        self._released.set()
        self._watcher.join()
        super().release()

    def _watch(self) -> None:
        while not self._released.wait(_LOOK_SECONDS):
            if (now := time.monotonic()) > max(self._due, self._rang + _REPEAT_SECONDS):
                self._rang = now
                _thread.interrupt_main(signal.SIGTERM)


def _import_depth(frame: FrameType | None) -> int:
    """How many of this frame and its callers belong to Python's import machinery."""
    files = (each.f_code.co_filename for each, _ in traceback.walk_stack(frame))
    return sum(file.startswith("<frozen importlib") for file in files)
