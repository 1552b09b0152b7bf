"""A worker's process, however it was started, and ending it with all that it has started."""

import os
import signal
import socket
import sys
import time
from abc import ABC, abstractmethod
from contextlib import suppress

END_SECONDS = 2
"""The longest wait for a process to end, or to be seen to have ended. A kill can fail."""


class Process(ABC):
    link: socket.socket
    """Our end of its channel."""

    @abstractmethod
    def exit_code(self) -> int | None:
        """None while it runs, and less than 0 for a signal."""

    @abstractmethod
    def kill(self, is_busy: bool) -> None:
        """Kill it and its children, and close its channel. `is_busy` if it is within a call."""


def kill_group(pid: int) -> None:
    """Kill a process group by its leader, even if the leader has ended. Windows has none."""
    if sys.platform != "win32":
        with suppress(OSError):
            os.killpg(pid, signal.SIGKILL)


def kill_descendants(pid: int) -> None:
    """Kill all processes below this one, and wait a bounded time for them to go."""
    import psutil  # a worker seldom needs it, and starts sooner without

    deadline, found = time.monotonic() + END_SECONDS, True
    while found and time.monotonic() < deadline:
        found = False
        with suppress(psutil.Error):
            for process in psutil.Process(pid).children(recursive=True):
                with suppress(psutil.Error):
                    if process.status() != psutil.STATUS_ZOMBIE:
                        process.kill()
                        found = True
        time.sleep(0.002 * found)
