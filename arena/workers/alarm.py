"""Interrupting code in this process when its time is up, as `--jobs 0` has no process to kill."""

import _thread
import inspect
import signal
import sys
import threading
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType
from typing import TypeVar

from arena.clock import Timer

Item = TypeVar("Item")

# Windows has no SIGUSR2, but it never sends SIGTERM itself.
_SIGNAL = getattr(signal, "SIGUSR2", signal.SIGTERM)
_CHECK_SECONDS = 0.02
_REPEAT_SECONDS = 1  # a strategy may hang again as it cleans up
# A library such as numpy stays broken if its import is cut short, so an import may overrun. But it
# may be the import itself that hangs.
_IMPORT_GRACE_SECONDS = 10


class OutOfTime(BaseException):
    """Raised in code that has overrun its timer.

    It is no `Exception`, so that a strategy's own `except Exception` lets it through.
    """

    def __init__(self, timer: Timer) -> None:
        """Carry the `timer` that ran out, so that a run can tell its own from an outer run's."""
        super().__init__(timer)
        self.timer = timer


class Alarm:
    """Raises `OutOfTime` in the main thread, by a signal, when the timed code is late."""

    def __init__(self) -> None:
        """Make an alarm for interrupting late code in this process. It times nothing yet."""
        self._timer: Timer | None = None
        """The timer of the code that is running now, if any is."""

    def next_in_time(self, items: Iterator[Item], timer: Timer) -> Item:
        """`next(items)`, or `OutOfTime` if that takes longer than the timer allows.

        Meanwhile the alarm watches this timer, and if it is armed it interrupts the call.
        """
        try:
            self._timer = timer
            item = next(items)
            self._raise_if_late()  # the alarm may be unarmed, or not have rung yet
            return item
        finally:
            self._timer = None

    @contextmanager
    def armed(self) -> Iterator[None]:
        """Within this block, late code is interrupted, and not just found late when it returns.

        Only the main thread can be interrupted, and on Windows not while it sleeps.
        """
        if threading.current_thread() is not threading.main_thread():
            yield
            return
        outer_import_depth = _import_depth(inspect.currentframe())

        def ring(number: int, frame: FrameType | None) -> None:
            """Handle the watcher's signal: raise `OutOfTime` in the timed code if it is late.

            An import gets extra time, as one that is cut short can leave its library broken.
            """
            is_importing = _import_depth(frame) > outer_import_depth
            self._raise_if_late(_IMPORT_GRACE_SECONDS if is_importing else 0)
            if callable(earlier_handler):  # the signal may be for an outer run's alarm
                earlier_handler(number, frame)

        earlier_handler = signal.signal(_SIGNAL, ring)
        is_disarmed = threading.Event()
        watcher = threading.Thread(target=self._signal_when_late, args=[is_disarmed], daemon=True)
        watcher.start()
        try:
            yield
        finally:
            is_disarmed.set()
            watcher.join()
            signal.signal(_SIGNAL, earlier_handler)

    def _signal_when_late(self, is_disarmed: threading.Event) -> None:
        """On a thread of its own: signal the main thread whenever the timed code is late.

        The signal's handler then interrupts that code. The watch ends when `is_disarmed` is set.
        """
        while not is_disarmed.wait(_CHECK_SECONDS):
            timer = self._timer
            if timer is None or timer.seconds_left >= 0:
                continue
            if sys.platform == "win32":
                _thread.interrupt_main(_SIGNAL)
            else:
                signal.pthread_kill(threading.main_thread().ident or 0, _SIGNAL)
            is_disarmed.wait(_REPEAT_SECONDS)

    def _raise_if_late(self, grace_seconds: float = 0) -> None:
        """Raise `OutOfTime` if the timed code is over `grace_seconds` past its time limit.

        Nothing is raised if no code is being timed, or if its author has it in the debugger.
        """
        if self._timer is None or self._timer.seconds_left >= -grace_seconds:
            return
        is_at_breakpoint = "pdb" in sys.modules and sys.gettrace() is not None
        if not is_at_breakpoint:
            raise OutOfTime(self._timer)


def _import_depth(frame: FrameType | None) -> int:
    """How many of this frame and its callers belong to Python's import machinery.

    A count that has grown shows that an import is under way, which should not be interrupted.
    """
    files = [caller.f_code.co_filename for caller, _ in traceback.walk_stack(frame)]
    return sum(1 for file in files if file.startswith("<frozen importlib"))
