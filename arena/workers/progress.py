"""How far a task has got, and when its time is up."""

import math
import mmap
import pickle
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

_FILE_BYTES = 1 << 15
_DEADLINE, _DONE, _HAS_PAUSED, _NUMBERS = range(4)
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
        else:
            with (folder / "progress").open("a+b") as file:
                if not file.tell():
                    file.truncate(_FILE_BYTES)
                self._memory = mmap.mmap(file.fileno(), _FILE_BYTES)
        self._numbers = memoryview(self._memory)[:_HEAD_BYTES].cast("d")
        self._timeout = self._left = math.inf

    def note(self, position: object, done: int = 0) -> None:
        """Record the position in hand, and how many units of the task are done."""
        data = pickle.dumps(position)
        self._memory[_HEAD_BYTES : _HEAD_BYTES + len(data)] = data
        self._numbers[_DONE] = done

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
        self.note(None)
        self.restart_clock()
        try:
            yield
        finally:
            self.allow(math.inf)

    def suspend(self) -> None:
        self._left = self._numbers[_DEADLINE] - time.monotonic()
        self.allow(math.inf)

    def resume(self) -> None:
        self._numbers[_HAS_PAUSED] = True
        self.allow(self._left)

    def close(self) -> None:
        self._numbers.release()
        self._memory.close()
