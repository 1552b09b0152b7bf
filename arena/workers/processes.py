"""Starting a new Python with a channel to it, and ending a process with all that it has started.

It is a plain subprocess. Unlike a multiprocessing pool's, it can start inside a Dask worker, and
needs no `__main__` guard in the user's script.
"""

import ctypes
import os
import pickle
import signal
import socket
import struct
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import cache
from typing import Protocol

from arena.python_process import python_command

END_SECONDS = 2
"""The longest wait for a process to end, or to be seen to have ended. A kill can fail."""

# From winnt.h.
_EXTENDED_LIMITS, _KILL_ON_CLOSE = 9, 0x2000
_LIMITS_BYTES, _FLAGS_OFFSET = (144 if sys.maxsize > 1 << 32 else 112), 16
_MAY_SET_QUOTA_AND_TERMINATE = 0x0101


class Process(Protocol):
    link: socket.socket
    """Our end of its channel."""
    pid: int

    def exit_code(self) -> int | None:
        """None while it runs, and less than 0 for a signal."""

    def kill(self, is_busy: bool) -> None:
        """Kill it and its children, and close its channel. `is_busy` if it is within a call."""


class NewPython:
    """A `Process` that runs a module's `main`, which gets its channel from `channel_to_parent`."""

    def __init__(
        self,
        module: str,
        arguments: Sequence[str],
        settings: dict[str, str],
        inherited: Mapping[str, str] = os.environ,
    ) -> None:
        command, environment = python_command(module, inherited)
        self.link, self._theirs = socket.socketpair()
        self.popen = subprocess.Popen(
            [*command, str(self._theirs.fileno()), *arguments],
            bufsize=0,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=environment | settings,
            pass_fds=() if sys.platform == "win32" else [self._theirs.fileno()],
            # Ctrl-C is for the parent. Each system ignores the other's way of saying so.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        self.pid, self._close_job = self.popen.pid, put_in_job(self.popen.pid)
        if sys.platform == "win32":
            # Its end stays open here too, or Windows would drop what a crashed worker said last.
            for end in (self.link, self._theirs):
                end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            with suppress(EOFError, OSError, pickle.UnpicklingError):  # its exit code will tell
                shared = self._theirs.share(pickle.load(self.popen.stdout))
                self.popen.stdin.write(pickle.dumps(shared))
        else:
            self._theirs.close()

    def exit_code(self) -> int | None:
        return self.popen.poll()

    def kill(self, is_busy: bool) -> None:
        if self.popen.poll() is None:
            kill_descendants(self.popen.pid)
        kill_group(self.popen.pid)
        self._close_job()
        with suppress(OSError, subprocess.TimeoutExpired):
            self.popen.kill()
            self.popen.wait(END_SECONDS)
        for each in (self.link, self._theirs, self.popen.stdin, self.popen.stdout):
            each.close()  # type: ignore[union-attr]


def channel_to_parent() -> socket.socket:
    if sys.platform == "win32":  # where the parent may know only the number of a launcher
        os.write(1, pickle.dumps(os.getpid()))
        return socket.fromshare(pickle.load(sys.stdin.buffer))
    return socket.socket(fileno=int(sys.argv[1]))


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


def put_in_job(pid: int) -> Callable[[], object]:
    """Tie a process, and all that it starts from now on, to this one. Call the result to end them.

    Windows' counterpart of a process group is a job, which the system closes when this process
    dies. On other systems, and if Windows refuses, nothing happens.
    """
    if sys.platform == "win32":
        kernel = ctypes.WinDLL("kernel32")
        kernel.CreateJobObjectW.restype = kernel.OpenProcess.restype = ctypes.c_void_p
        job = ctypes.c_void_p(kernel.CreateJobObjectW(None, None))
        limits = ctypes.create_string_buffer(_LIMITS_BYTES)
        struct.pack_into("I", limits, _FLAGS_OFFSET, _KILL_ON_CLOSE)
        kernel.SetInformationJobObject(job, _EXTENDED_LIMITS, limits, _LIMITS_BYTES)
        process = ctypes.c_void_p(kernel.OpenProcess(_MAY_SET_QUOTA_AND_TERMINATE, False, pid))
        kernel.AssignProcessToJobObject(job, process)
        kernel.CloseHandle(process)
        return cache(lambda: kernel.CloseHandle(job))  # a handle must be closed only once
    return lambda: None
