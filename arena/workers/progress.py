"""How far a task has got, and when its time is up."""

import io
import math
import mmap
import pickle
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

_FILE_BYTES = 1 << 15
_DEADLINE, _DONE, _HAS_PAUSED, _MOVE_LIMIT, _NUMBERS = range(5)
_HEAD_BYTES = 8 * _NUMBERS


class OutOfTime(BaseException):
    """Not an Exception, so that a strategy's own `except Exception` lets it through."""


class Progress:
    """A task notes here what it is at, so that a failure can be put down to a position.

    It is kept in plain memory. Mapped from a file, that outlasts a crash of the worker, and the
    parent can watch it without any message being sent.
    """

    def __init__(self, folder: Path | None = None) -> None:
        if folder is None:
            self._memory = mmap.mmap(-1, _FILE_BYTES)
            self._kept: IO[bytes] = io.BytesIO()
        else:
            self._kept = (folder / "kept").open("a+b", buffering=0)
            with (folder / "progress").open("a+b") as file:
                if not file.tell():
                    file.truncate(_FILE_BYTES)
                self._memory = mmap.mmap(file.fileno(), _FILE_BYTES)
        self._numbers = memoryview(self._memory)[:_HEAD_BYTES].cast("d")
        self._timeout = self._left = math.inf
        self._after_move = 0.0
        self.report: Callable[[Any], object] = lambda _: None
        """Sends a value to the task's listener."""

    def note(self, position: object, done: int = 0) -> None:
        """Record the position in hand, and how many units of the task are done."""
        data = pickle.dumps(position)
        self._memory[_HEAD_BYTES : _HEAD_BYTES + len(data)] = data
        self._numbers[_DONE] = done

    def keep(self, item: object) -> None:
        """Save a finished piece of the task, so that it is not lost if the task fails."""
        self._kept.write(pickle.dumps(item))

    @property
    def kept(self) -> tuple[Any, ...]:
        self._kept.seek(0)
        items, stream = [], io.BytesIO(self._kept.read())
        with suppress(EOFError, pickle.UnpicklingError):  # the last may be half written
            while True:
                items.append(pickle.load(stream))
        return tuple(items)

    def reset(self) -> None:
        """Forget the last task."""
        self.note(None)
        self._numbers[_MOVE_LIMIT] = 0
        self._kept.seek(0)
        self._kept.truncate()

    @property
    def position(self) -> Any:
        try:
            return pickle.loads(self._memory[_HEAD_BYTES:])
        except Exception:  # nothing is written yet, or only half
            return None

    @property
    def done(self) -> int:
        return int(self._numbers[_DONE])

    @property
    def has_paused(self) -> bool:
        """Whether the clock has been stopped for arena's own set-up, and started again."""
        return bool(self._numbers[_HAS_PAUSED])

    @property
    def is_overdue(self) -> bool:
        return time.monotonic() > self._numbers[_DEADLINE]

    @property
    def move_limit(self) -> float:
        """The seconds allowed for the move in hand, if that limit is the nearer one; else 0."""
        return self._numbers[_MOVE_LIMIT]

    def require_time(self) -> None:
        if self.is_overdue and not ("pdb" in sys.modules and sys.gettrace()):  # at a breakpoint
            raise OutOfTime

    def begin_move(self, seconds: float) -> None:
        """Hold the work until `end_move` to this limit too."""
        self._after_move = self._seconds_left - seconds
        if self._after_move > 0:
            self._numbers[_MOVE_LIMIT] = seconds
            self.allow(seconds)

    def end_move(self) -> None:
        # The parent looks only now and then, and must never find the task a move further on.
        self.require_time()
        if self.move_limit:
            self.allow(self._seconds_left + self._after_move)
            self._numbers[_MOVE_LIMIT] = 0

    def allow(self, seconds: float) -> None:
        """Set the deadline this far from now."""
        self._numbers[_DEADLINE] = time.monotonic() + seconds

    def restart_clock(self) -> None:
        """Give the next piece of a task the whole time limit."""
        self.allow(self._timeout)

    @contextmanager
    def timing(self, timeout: float) -> Iterator[None]:
        """Hold one task to its limit, where 0 is none."""
        self._timeout = self._left = timeout or math.inf
        self.reset()
        self.restart_clock()
        try:
            yield
        finally:
            self.allow(math.inf)

    def suspend(self) -> None:
        self._left = self._seconds_left
        self.allow(math.inf)

    def resume(self) -> None:
        self._numbers[_HAS_PAUSED] = True
        self.allow(self._left)

    def extend(self, seconds: float) -> None:
        self._left += seconds
        self.allow(self._seconds_left + seconds)

    def close(self) -> None:
        self._numbers.release()
        self._memory.close()
        self._kept.close()

    @property
    def _seconds_left(self) -> float:
        return self._numbers[_DEADLINE] - time.monotonic()
