"""Starting workers on Linux, as copies of a server that has already imported what they need.

The server has no threads, never runs a plugin and is never told a secret, so each copy starts
clean, in a few milliseconds. This is arena's end; fork_server_main.py is the server's.
"""

import os
import pickle
import signal
import socket
import subprocess
import tempfile
from collections.abc import Callable
from contextlib import suppress

from arena.workers.processes import (
    LaunchSettings,
    NewPython,
    Process,
    kill_descendants,
    kill_group,
)

# A request to the server is one byte, with file descriptors attached.
FORK = b"f"
"""Fork a worker. Attached are the worker's end of its channel, and a socket for its status."""
PRELOAD = b"p"
"""Call a function. Attached is a file that holds it, pickled."""

STATUS_BYTES = 8
"""The size of a number on a status socket. The server sends two: the pid, and then the exit code.

If it could not fork, it sends only the errno, negated.
"""
EXIT_SIGNAL = getattr(signal, "SIGUSR1", signal.SIGTERM)
"""Tells the server to reap its workers and exit. Windows lacks it, but has no server either."""

_REAP_SECONDS = 0.2


class ServerLostError(Exception):
    """The fork server has died, and its workers with it."""


class ForkServer(NewPython):
    """The server's process, which also cleans up after its workers if arena is killed."""

    def __init__(self, settings: LaunchSettings) -> None:
        super().__init__("arena.workers.fork_server_main", settings)

    def fork(self) -> Process:
        """A new worker process. This waits until the server has done every earlier preload."""
        channel, workers_channel = socket.socketpair()
        status, servers_status = socket.socketpair()
        # If the server has died, that shows as the end of the status socket.
        with workers_channel, servers_status, suppress(OSError):
            attached = [workers_channel.fileno(), servers_status.fileno()]
            socket.send_fds(self.connection, [FORK], attached)
        return _ForkedProcess(channel, status)

    def preload(self, action: Callable[[], object]) -> None:
        """Have the server call `action`, so that later workers start with it done."""
        # In a file, so that we need not wait for a busy server to read a large pickle.
        with suppress(OSError), tempfile.TemporaryFile() as file:
            pickle.dump(action, file)
            file.seek(0)
            socket.send_fds(self.connection, [PRELOAD], [file.fileno()])

    def close(self) -> None:
        """Kill the server's workers, give it a moment to reap them, and kill it too."""
        if self.exit_code() is None:
            kill_descendants(self.pid)
            with suppress(subprocess.TimeoutExpired):
                self._popen.send_signal(EXIT_SIGNAL)
                self._popen.wait(_REAP_SECONDS)
        self.kill(is_busy=True)


class _ForkedProcess:
    """A `Process` that is the server's child, so only the server can tell us how it ended."""

    def __init__(self, channel: socket.socket, status: socket.socket) -> None:
        self.connection = channel
        self._status = status
        self._exit_code: int | None = None

        status.setblocking(True)
        self.pid = self._read_status()
        if self.pid < 0:
            raise OSError(-self.pid, os.strerror(-self.pid))
        status.setblocking(False)

    def exit_code(self) -> int | None:
        if self._exit_code is None:
            with suppress(BlockingIOError):
                self._exit_code = self._read_status()
        return self._exit_code

    def kill(self, is_busy: bool) -> None:
        with suppress(ServerLostError, OSError):
            if is_busy and self.exit_code() is None:
                # A program on a terminal of its own has left the group. Stopped, the worker cannot
                # start another while we look for it.
                os.kill(self.pid, signal.SIGSTOP)
                kill_descendants(self.pid)
        kill_group(self.pid)
        self.connection.close()
        self._status.close()

    def _read_status(self) -> int:
        """The next number that the server has sent about this process."""
        data = self._status.recv(STATUS_BYTES)
        if not data:
            raise ServerLostError
        return int.from_bytes(data, signed=True)
