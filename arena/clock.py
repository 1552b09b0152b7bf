"""Timing an entrant. Its clocks stand still while arena does slow set-up of its own."""

import math
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from time import perf_counter
from typing import Protocol

from arena.faults import Fault, FaultKind
from arena.wording import option


class Stopwatch:
    """A clock that leaves out pauses, and time that has been excused."""

    def __init__(self) -> None:
        """Start a stopwatch, with no time yet left out for pauses or excuses."""
        self._paused_at: float | None = None
        self._seconds_left_out = 0.0

    def now(self) -> float:
        """The stopwatch's reading in seconds, less all paused and excused time.

        Only the difference of two readings has a meaning.
        """
        moment = perf_counter() if self._paused_at is None else self._paused_at
        return moment - self._seconds_left_out

    def pause(self) -> None:
        """Stop counting time until `resume`. A second pause before then changes nothing."""
        if self._paused_at is None:
            self._paused_at = perf_counter()

    def resume(self) -> None:
        """Count time again, leaving out the pause. If there was no pause, nothing changes."""
        if self._paused_at is not None:
            self._seconds_left_out += perf_counter() - self._paused_at
            self._paused_at = None

    def excuse(self, seconds: float) -> None:
        """Turn the stopwatch back, so that so many seconds do not count against the entrant."""
        self._seconds_left_out += seconds


class Budget(Stopwatch):
    """The time that one entrant may take in a whole run, as `--budget` sets it."""

    def __init__(self, limit: float, already_spent: float = 0) -> None:
        """Start counting an entrant's time against its budget of `limit` seconds for the run.

        `already_spent` is the seconds that its earlier matches took.
        """
        super().__init__()
        self._limit = limit
        self._began = self.now() - already_spent

    @property
    def spent(self) -> float:
        """The seconds that the entrant has taken of its budget, in earlier matches too."""
        return self.now() - self._began

    @property
    def seconds_left(self) -> float:
        """The seconds until the budget is used up. It never runs out during a pause."""
        if self._paused_at is not None:
            return math.inf
        return self._limit - self.spent

    @property
    def is_used_up(self) -> bool:
        """Whether the entrant has taken all the seconds that it may take in the run."""
        return self.seconds_left <= 0

    @property
    def fault(self) -> Fault:
        """The fault of an entrant that has used up this budget."""
        cause = f"it used up its budget of {self._limit:g} s"
        return Fault(FaultKind.BUDGET, f"{cause}. If it is only slow, raise {option('budget')}.")


class Timer(Stopwatch):
    """A countdown to the first of an entrant's time limits. Pauses apply to its budget too."""

    def __init__(
        self,
        timeout: float | None = None,
        move_timeout: float | None = None,
        budget: Budget | None = None,
    ) -> None:
        """Start a countdown to the first of three limits on an entrant's time.

        `timeout` is the seconds for a whole game or round, and `move_timeout` for one move.
        `budget` is for the whole run. A limit of 0 or None is no limit.
        """
        super().__init__()
        self._timeout = timeout or math.inf
        self._move_timeout = move_timeout or math.inf
        self._budget = budget
        self.restart()

    def restart(self) -> None:
        """Give the whole `timeout` and `move_timeout` again. The budget for the run goes on."""
        self._move_began = self.now()
        self._deadline = self._move_began + self._timeout

    def leave_out_since(self, moment: float) -> None:
        """Add the time since `moment`, a reading of `now`, to `timeout`. The budget gains none."""
        self._deadline += self.now() - moment

    def forget_earlier_moves(self) -> None:
        """Count only the current move against `timeout`, which otherwise spans many moves."""
        self._deadline = self._move_began + self._timeout

    def next_move(self) -> float:
        """Start timing a new move, and return the seconds that the last one took."""
        now = self.now()
        seconds = now - self._move_began
        self._move_began = now
        return max(seconds, 0.0)  # `turn.excuse` may have turned the clock back

    def pause(self) -> None:
        """Stop charging the entrant for time, as while arena does set-up or other work of its own.

        The entrant's budget for the whole run, if it has one, is a separate clock. It stops too.
        """
        super().pause()
        if self._budget:
            self._budget.pause()

    def resume(self) -> None:
        """End a pause, on this timer and on the entrant's budget for the run, if it has one."""
        super().resume()
        if self._budget:
            self._budget.resume()

    def excuse(self, seconds: float) -> None:
        """Take so many seconds off the entrant's time: here, and in its budget if it has one."""
        super().excuse(seconds)
        if self._budget:
            self._budget.excuse(seconds)

    @property
    def seconds_left(self) -> float:
        """The seconds until the first limit: on the game or round, on the move, or the budget.

        It is negative once that limit is passed, and infinite during a pause.
        """
        if self._paused_at is not None:
            return math.inf
        move_deadline = self._move_began + self._move_timeout
        left = min(self._deadline, move_deadline) - self.now()
        if self._budget:
            return min(left, self._budget.seconds_left)
        return left

    @property
    def fault(self) -> Fault:
        """The fault of an entrant whose time is up. It names the limit that was passed."""
        if self._budget and self._budget.is_used_up:
            return self._budget.fault
        if self._move_began + self._move_timeout < self._deadline:
            spent = f"{self._move_timeout:g} s on a move"
            limit = option("move_timeout")
        else:
            spent = f"{self._timeout:g} s"
            limit = option("timeout")
        message = f"it timed out after {spent}. If it is only slow, raise {limit}."
        return Fault(FaultKind.TIMEOUT, message)


class Listener(Protocol):
    """A `Timer` in this process, or an object that passes these calls on to one in another."""

    def pause(self) -> None:
        """Stop the entrant's clock, as arena begins slow set-up of its own."""

    def resume(self) -> None:
        """Start the entrant's clock again, as arena's set-up is over."""

    def excuse(self, seconds: float) -> None:
        """Take so many seconds off the entrant's clock."""


listeners: list[Listener] = []
"""Whatever is timing the code of this process.

It is global because the code that pauses or excuses is called by a strategy, which is handed no
timer.
"""

_lock = threading.RLock()
_pauses = 0
"""How many `paused` blocks are open. They nest, and a strategy's threads can overlap them."""


def excuse(seconds: float) -> None:
    """Leave so many seconds out of the running entrant's time, and out of every limit.

    This is the work behind `turn.excuse`. Each listener is a timer, or passes the call on to one.
    """
    for listener in listeners:
        listener.excuse(seconds)


@contextmanager
def paused() -> Iterator[None]:
    """Stop the running entrant's clock, for a block in which arena does slow set-up of its own.

    That set-up is loading or compiling kernels, or building the feedback table. Each listener is a
    timer, or passes the calls on to one. Blocks may overlap, and the clock runs when all have
    ended.
    """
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
            if _pauses == 0:
                for listener in listeners:
                    listener.resume()
