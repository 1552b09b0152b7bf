"""Hearing of each file that this process opens or imports, through Python's audit events."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from typing import Any, Literal

Opening = tuple[Literal["read", "write"], bytes]
"""What a file was opened for, and its whole path."""

MOST_FILES = 20_000

_EVENTS = {"open": 0, "import": 1, "sqlite3.connect": 0, "ctypes.dlopen": 0}
"""With the place of the path among each one's arguments."""

_listeners: list[Callable[[Opening], object]] = []


@contextmanager
def listening(listener: Callable[[Opening], object]) -> Iterator[None]:
    _add_hook()
    _listeners.append(listener)
    try:
        yield
    finally:
        _listeners.remove(listener)


@cache  # a hook cannot be taken off again
def _add_hook() -> None:
    sys.addaudithook(_hear)


def _hear(event: str, arguments: tuple[Any, ...]) -> None:
    if event not in _EVENTS or not _listeners:
        return
    with suppress(TypeError, ValueError, OSError):  # it may be a descriptor, or no path at all
        path = os.fsencode(os.path.abspath(arguments[_EVENTS[event]]))  # noqa: PTH100
        flags = arguments[2] if event == "open" else os.O_RDONLY
        for listener in _listeners:
            if not flags & (os.O_WRONLY | os.O_TRUNC | os.O_EXCL):
                listener(("read", path))
            if flags & (os.O_WRONLY | os.O_RDWR):
                listener(("write", path))
