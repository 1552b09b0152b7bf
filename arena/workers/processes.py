"""Starting a new Python with a socket to it, and ending a process with all that it has started.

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
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple, Protocol

from arena.python_process import python_command

END_SECONDS = 2
"""The longest wait for a process to end, or to be seen to have ended. A kill can fail."""

# From winnt.h, for a job whose processes die when its handle is closed.
_EXTENDED_LIMIT_INFORMATION = 9
_LIMIT_KILL_ON_JOB_CLOSE = 0x2000
_LIMIT_INFORMATION_BYTES = 144 if sys.maxsize > 1 << 32 else 112
_LIMIT_FLAGS_OFFSET = 16
_PROCESS_SET_QUOTA_AND_TERMINATE = 0x0101


class Process(Protocol):
    """A child process, forked or new, with a socket to it."""

    connection: socket.socket
    pid: int

    def exit_code(self) -> int | None:
        """The exit code, or None while the process runs. It is -N if signal N ended the process."""

    def kill(self, is_busy: bool) -> None:
        """Kill the process and its children, and close the socket.

        `is_busy` says that the process may be starting more children at this moment.
        """


class LaunchSettings(NamedTuple):
    """What each process of one pool is started with."""

    folder: Path
    """The pool's temporary folder, which the process deletes if arena is killed."""
    modules: tuple[str, ...]
    """What the process imports as it starts."""
    variables: Mapping[str, str]
    """Environment variables to set, beside the inherited ones."""
    inherited: Mapping[str, str]


class LaunchArguments(NamedTuple):
    """What a `NewPython` is told on its command line."""

    connection: socket.socket
    folder: str
    modules: list[str]


class NewPython:
    """A `Process` that calls a module's `main`, which begins with `read_launch_arguments`."""

    def __init__(self, module: str, settings: LaunchSettings) -> None:
        """Start a new Python that calls the `main` of `module`, with a socket between it and us.

        Its command line gives it that socket, the pool's folder, and the modules to import.
        """
        command, environment = python_command(module, settings.inherited)
        self.connection, self._childs_socket = socket.socketpair()
        descriptor = self._childs_socket.fileno()
        self._popen = subprocess.Popen(
            [*command, str(descriptor), str(settings.folder), *settings.modules],
            bufsize=0,
            # A worker sees our death as the end of its stdin. On Windows, the two pipes also serve
            # to hand over the socket.
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={**environment, **settings.variables},
            pass_fds=() if sys.platform == "win32" else [descriptor],
            # Keep Ctrl-C from the child: the first option does so on Unix, the second on Windows.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        self.pid = self._popen.pid
        self._close_job = put_in_job(self.pid)  # on Windows, so that its children die with it
        self._hand_over_socket()

    def exit_code(self) -> int | None:
        """The exit code, or None while the process runs. It is -N if signal N ended the process."""
        return self._popen.poll()

    def kill(self, is_busy: bool) -> None:
        """Kill the process with all that it has started, and close its socket and pipes.

        `is_busy`, that it may be starting more children, is ignored: we always search for them.
        """
        if self.exit_code() is None:
            kill_descendants(self.pid)
        kill_group(self.pid)
        self._close_job()  # a job is Windows' counterpart of a process group
        with suppress(OSError, subprocess.TimeoutExpired):
            self._popen.kill()
            self._popen.wait(END_SECONDS)

        self.connection.close()
        self._childs_socket.close()
        for pipe in (self._popen.stdin, self._popen.stdout):
            if pipe:
                pipe.close()

    def _hand_over_socket(self) -> None:
        """Leave the child its end of the socket. On Windows that must be sent, not inherited."""
        if sys.platform != "win32":
            self._childs_socket.close()
            return
        # The child's end stays open here too, or a crash would make Windows drop its last messages.
        for end in (self.connection, self._childs_socket):
            end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        # A socket is shared with one pid. The child sends its own, as we may know only a wrapper's.
        with suppress(EOFError, OSError, pickle.UnpicklingError):  # if it died, its exit code tells
            childs_pid = pickle.load(self._popen.stdout)
            self._popen.stdin.write(pickle.dumps(self._childs_socket.share(childs_pid)))


def read_launch_arguments() -> LaunchArguments:
    """In a worker or fork server that arena has just started: read what it was started with.

    That is the socket to its parent, the pool's temporary folder, and the modules to import.
    """
    descriptor, folder, *modules = sys.argv[1:]
    if sys.platform == "win32":
        # Windows cannot inherit a socket. The parent shares it over stdin, once it has our pid from
        # stdout: the pid that it knows may be only that of a wrapper around Python.
        os.write(1, pickle.dumps(os.getpid()))
        to_parent = socket.fromshare(pickle.load(sys.stdin.buffer))
    else:
        to_parent = socket.socket(fileno=int(descriptor))
    return LaunchArguments(to_parent, folder, modules)


def kill_group(pid: int) -> None:
    """Kill the process group that `pid` leads, even if that has ended. Windows has no groups."""
    if sys.platform != "win32":
        with suppress(OSError):
            os.killpg(pid, signal.SIGKILL)


def kill_descendants(pid: int) -> None:
    """Kill all processes below this one, and wait a bounded time for them to go."""
    deadline = time.monotonic() + END_SECONDS
    # A process may start another just before it dies, so we look until we find none.
    while time.monotonic() < deadline and _kill_living_descendants(pid):
        time.sleep(0.002)


def _kill_living_descendants(pid: int) -> bool:
    """Send a kill to each living process below this one, and say whether there was any."""
    import psutil  # a worker seldom needs it, and starts sooner without

    has_killed = False
    with suppress(psutil.Error):
        for process in psutil.Process(pid).children(recursive=True):
            with suppress(psutil.Error):  # it may have ended meanwhile
                if process.status() != psutil.STATUS_ZOMBIE:
                    process.kill()
                    has_killed = True
    return has_killed


def put_in_job(pid: int) -> Callable[[], object]:
    """Tie a process, and all that it starts from now on, to this one. Call the result to end them.

    Windows' counterpart of a process group is a job, which the system closes when this process
    dies. On other systems, and if Windows refuses, nothing happens.
    """
    if sys.platform != "win32":
        return lambda: None

    kernel32 = ctypes.WinDLL("kernel32")
    kernel32.CreateJobObjectW.restype = ctypes.c_void_p
    kernel32.OpenProcess.restype = ctypes.c_void_p
    job = ctypes.c_void_p(kernel32.CreateJobObjectW(None, None))

    limits = ctypes.create_string_buffer(_LIMIT_INFORMATION_BYTES)
    struct.pack_into("I", limits, _LIMIT_FLAGS_OFFSET, _LIMIT_KILL_ON_JOB_CLOSE)
    kernel32.SetInformationJobObject(job, _EXTENDED_LIMIT_INFORMATION, limits, len(limits))

    process = ctypes.c_void_p(kernel32.OpenProcess(_PROCESS_SET_QUOTA_AND_TERMINATE, False, pid))
    kernel32.AssignProcessToJobObject(job, process)
    kernel32.CloseHandle(process)
    return cache(lambda: kernel32.CloseHandle(job))  # a handle must be closed only once
