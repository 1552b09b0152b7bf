"""Ending a command in good order when it is killed, or when its terminal closes."""

import os
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def interrupt_on_termination() -> Iterator[None]:
    """Unwind the block on SIGTERM or SIGHUP, so that workers end and results are saved; then die.

    It is not for a process that runs plugins, where C code could keep the handler from running.
    """
    received: list[int] = []

    def interrupt(number: int, _frame: object) -> None:
        """Note the signal, to die by it later, and unwind the command as Ctrl-C would."""
        received.append(number)
        if len(received) == 1:  # a closing terminal may send a second
            raise KeyboardInterrupt

    signals = _signals_to_catch()
    for number in signals:
        signal.signal(number, interrupt)
    try:
        yield
    finally:
        for number in signals:
            signal.signal(number, signal.SIG_DFL)
        if received:
            os.kill(os.getpid(), received[0])  # so that our parent sees what ended us


def _signals_to_catch() -> list[signal.Signals]:
    """The termination signals that this system has, less any that are handled or ignored already.

    `nohup`, for one, ignores SIGHUP. Only the main thread may catch any.
    """
    if threading.current_thread() is not threading.main_thread():
        return []
    known = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
    return [number for number in known if signal.getsignal(number) is signal.SIG_DFL]
