"""Treating SIGTERM and SIGHUP like Ctrl-C, so that workers are ended and results are saved."""

import os
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def interrupt_on_termination() -> Iterator[None]:
    """Unwind the block on either signal, and only then die of it.

    It is not for a process that runs plugins, where C code could keep the handler from running.
    """
    received: list[int] = []
    numbers = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
    is_main = threading.current_thread() is threading.main_thread()
    heeded = [each for each in numbers if is_main and signal.getsignal(each) is signal.SIG_DFL]

    def interrupt(number: int, _: object) -> None:
        received.append(number)
        if len(received) == 1:  # a closing terminal may send a second
            raise KeyboardInterrupt

    for number in heeded:
        signal.signal(number, interrupt)
    try:
        yield
    finally:
        for number in heeded:
            signal.signal(number, signal.SIG_DFL)
        if received:
            os.kill(os.getpid(), received[0])
