"""The clock that entrants are timed by. It stands still while arena loads or compiles kernels."""

import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager

Listener = Callable[[], AbstractContextManager[None]]

_listeners: list[Listener] = []
_paused_seconds = 0.0


def now() -> float:
    return time.perf_counter() - _paused_seconds


@contextmanager
def listening(listener: Listener) -> Iterator[None]:
    """Within this block, `listener` is entered for as long as each pause lasts."""
    _listeners.append(listener)
    try:
        yield
    finally:
        _listeners.remove(listener)


@contextmanager
def paused() -> Iterator[None]:
    global _paused_seconds
    reading = now()
    try:
        with ExitStack() as stack:
            for listener in _listeners:
                stack.enter_context(listener())
            yield
    finally:
        _paused_seconds = time.perf_counter() - reading
