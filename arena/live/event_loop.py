"""Hiding Playwright's event loop from a strategy, which may want to run one of its own."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def outside_event_loop() -> Iterator[None]:
    """Within this block `asyncio.run` works, and Playwright must not be called.

    Between its calls Playwright's loop is suspended, but it marks it as running, in this same way.
    A thread would do too, but a strategy could then not use signals as it does in a tournament.
    """
    if not (asyncio := sys.modules.get("asyncio")):
        yield
        return
    suspended = asyncio._get_running_loop()
    asyncio._set_running_loop(None)
    try:
        yield
    finally:
        asyncio._set_running_loop(suspended)
