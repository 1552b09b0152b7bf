"""Ending processes together with all that they have started."""

import os
import signal
import sys
import time
from contextlib import suppress

import psutil

from arena.workers.child import END_SECONDS


def kill_group(pid: int) -> None:
    """Kill a process group by its leader, even if the leader has ended. Windows has none."""
    if sys.platform != "win32":
        with suppress(OSError):
            os.killpg(pid, signal.SIGKILL)


def kill_descendants(pid: int) -> None:
    """Kill all processes below this one, and wait a bounded time for them to go."""
    deadline = time.monotonic() + END_SECONDS
    while (living := _living_descendants(pid)) and time.monotonic() < deadline:
        for process in living:
            with suppress(psutil.Error):
                process.kill()
        time.sleep(0.002)


def _living_descendants(pid: int) -> list[psutil.Process]:
    living = []
    with suppress(psutil.Error):
        for process in psutil.Process(pid).children(recursive=True):
            with suppress(psutil.Error):
                if process.status() != psutil.STATUS_ZOMBIE:
                    living.append(process)
    return living
