"""Timing an entrant. Its clock stands still while arena loads or compiles kernels."""

import math
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from time import perf_counter
from typing import Protocol

from arena.faults import Fault, FaultKind
from arena.wording import option


class Timer:
    """The referee's clock, with a limit on the whole and one on each move. 0 is no limit."""

    def __init__(
        self, timeout: float | None = 0, move_timeout: float | None = 0, bank: "Bank | None" = None
    ) -> None:
        self._bank = bank
        self._timeout, self._move_timeout = timeout or math.inf, move_timeout or math.inf
        self._paused_at = self._left_out = 0.0
        self.restart()

    def restart(self) -> None:
        self._began = self._move_began = self._now()

    def renew(self) -> None:
        """Give the move in hand the whole time limit."""
        self._began = self._move_began

    def lap(self) -> float:
        """The seconds of the move that ends now. The next one begins."""
        began, self._move_began = self._move_began, self._now()
        return self._move_began - began if self._move_began > began else 0.0

    def pause(self) -> None:
        self._paused_at = self._paused_at or perf_counter()
        if self._bank:
            self._bank.pause()

    def resume(self) -> None:
        if self._bank:
            self._bank.resume()
        if self._paused_at:
            self._left_out += perf_counter() - self._paused_at
            self._paused_at = 0

    def excuse(self, seconds: float) -> None:
        self._left_out += seconds
        if self._bank:
            self._bank.excuse(seconds)

    @property
    def seconds_left(self) -> float:
        left = math.inf if self._paused_at else min(self._deadlines) - self._now()
        return min(left, self._bank.seconds_left) if self._bank else left

    @property
    def why_time_is_up(self) -> Fault:
        if self._bank and self._bank.seconds_left <= 0:
            return self._bank.why_time_is_up
        whole_deadline, move_deadline = self._deadlines
        if move_deadline < whole_deadline:
            spent = f"{self._move_timeout:g} s on a move"
            limit = option("move_timeout")
        else:
            spent = f"{self._timeout:g} s"
            limit = option("timeout")
        message = f"it timed out after {spent}. If it is only slow, raise {limit}."
        return Fault(FaultKind.TIMEOUT, message)

    @property
    def _deadlines(self) -> tuple[float, float]:
        return self._began + self._timeout, self._move_began + self._move_timeout

    def _now(self) -> float:
        return (self._paused_at or perf_counter()) - self._left_out


class Bank(Timer):
    """The clock of an entrant's budget. It goes on from what was `spent`, and never restarts."""

    def __init__(self, budget: float, spent: float = 0) -> None:
        super().__init__(budget)
        self._began -= spent

    @property
    def spent(self) -> float:
        return self._now() - self._began

    @property
    def why_time_is_up(self) -> Fault:
        spent = f"it used up its budget of {self._timeout:g} s"
        return Fault(FaultKind.BUDGET, f"{spent}. If it is only slow, raise {option('budget')}.")


class Listener(Protocol):
    """A `Timer`, or whatever passes these calls on to one in another process."""

    def pause(self) -> None: ...

    def resume(self) -> None: ...

    def excuse(self, seconds: float) -> None: ...


listeners: list[Listener] = []
"""Those who are timing the code of this process."""

_lock = threading.RLock()
_pauses = 0  # they nest, and a strategy's threads can overlap them


def excuse(seconds: float) -> None:
    """Leave this much time out of the entrant's, and out of every limit."""
    for listener in listeners:
        listener.excuse(seconds)


@contextmanager
def paused() -> Iterator[None]:
    global _pauses
    with _lock:
        _pauses += 1
        for listener in listeners:
            listener.pause()
    try:
        yield
    finally:
        with _lock:
            _pauses -= 1
            for listener in () if _pauses else listeners:
                listener.resume()
