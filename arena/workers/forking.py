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
        """Start a fork server: a new Python that imports what workers need, and then forks them."""
        super().__init__("arena.workers.fork_server_main", settings)

    def fork(self) -> Process:
        """Have the server fork a new worker process. This waits for every earlier preload.

        The worker's requests go over `channel`. The server reports its pid and exit code on
        `status`.
        """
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
        self.kill(is_busy=True)  # it may be forking at this moment


class _ForkedProcess:
    """A `Process` that is the server's child, so only the server can tell us how it ended."""

    def __init__(self, channel: socket.socket, status: socket.socket) -> None:
        """Wait for the pid of a worker that the fork server is forking. Raise if that failed.

        `channel` leads to the worker. On `status` the server sends the pid, or else the errno
        negated, and later the exit code.
        """
        self.connection = channel
        self._status = status
        self._exit_code: int | None = None

        status.setblocking(True)
        self.pid = self._read_status()
        if self.pid < 0:
            raise OSError(-self.pid, os.strerror(-self.pid))
        status.setblocking(False)

    def exit_code(self) -> int | None:
        """The exit code, or None if the fork server has not reported one yet. It never waits."""
        if self._exit_code is None:
            with suppress(BlockingIOError):
                self._exit_code = self._read_status()
        return self._exit_code

    def kill(self, is_busy: bool) -> None:
        """Kill the worker with its process group, and close the sockets.

        `is_busy` says that it may be within a request. Then its descendants outside the group are
        found and killed too.
        """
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
        """The fork server's next report on this process: first its pid, and then its exit code."""
        data = self._status.recv(STATUS_BYTES)
        if not data:
            raise ServerLostError
        return int.from_bytes(data, signed=True)
