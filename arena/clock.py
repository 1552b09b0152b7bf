"""The clock that entrants are timed by. It stands still while arena loads or compiles kernels."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Protocol


class TimeLimit(Protocol):
    """A limit that must not run while the clock stands still."""

    def suspend(self) -> None: ...

    def resume(self) -> None: ...

    def extend(self, seconds: float) -> None: ...


_lock = threading.RLock()
_limits: list[TimeLimit] = []
_pauses = 0  # they nest, and a strategy's threads can overlap them
_paused_at = _paused_seconds = 0.0


def now() -> float:
    with _lock:
        return (_paused_at if _pauses else time.perf_counter()) - _paused_seconds


def set_back(seconds: float) -> None:
    """Leave this much time out of the clock, and out of every limit."""
    global _paused_seconds
    with _lock:
        _paused_seconds += seconds
        for limit in _limits:
            limit.extend(seconds)


@contextmanager
def pausing_limit(limit: TimeLimit) -> Iterator[None]:
    """Within this block, every pause suspends the limit."""
    with _lock:
        _limits.append(limit)
    try:
        yield
    finally:
        with _lock:
            _limits.remove(limit)


@contextmanager
def paused() -> Iterator[None]:
    global _pauses, _paused_at, _paused_seconds
    with _lock:
        if not _pauses:
            _paused_at = time.perf_counter()
            for limit in _limits:
                limit.suspend()
        _pauses += 1
    try:
        yield
    finally:
        with _lock:
            _pauses -= 1
            if not _pauses:
                _paused_seconds += time.perf_counter() - _paused_at
                for limit in _limits:
                    limit.resume()
