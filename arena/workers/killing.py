"""Ending processes together with all that they have started."""

import os
import signal
import sys
import time
from contextlib import suppress

from arena.workers.process_handle import END_SECONDS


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
