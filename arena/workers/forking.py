"""Starting workers on Linux, as copies of a server that has already imported what they need.

The server has no threads and never runs a plugin, so each copy starts clean, in a few milliseconds.
This is the parent's end; fork_server_main.py is the server's.
"""

import os
import pickle
import signal
import socket
import subprocess
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from arena.python_process import python_command
from arena.workers.killing import kill_descendants, kill_group
from arena.workers.process_handle import END_SECONDS, ProcessHandle

EXIT_FILE = "exit-code"
"""The server writes this in a worker's folder when that worker has ended."""
_LENGTH_BYTES = 8
_REAP_SECONDS = 0.2


class ServerLostError(Exception):
    """The fork server has died, and its workers with it."""


class ForkServer:
    """The server process, which cleans up `folder` and its workers if this process is killed."""

    def __init__(self, folder: Path, modules: Sequence[str], settings: dict[str, str]) -> None:
        command, environment = python_command("arena.workers.fork_server_main")
        ours, theirs = socket.socketpair()
        with theirs:
            self._process = subprocess.Popen(
                [*command, str(theirs.fileno()), str(os.getpid()), folder, *modules],
                pass_fds=[theirs.fileno()],
                stdout=subprocess.DEVNULL,
                env=environment | settings,
                start_new_session=True,
            )
        self._link, self._replies = ours, ours.makefile("rb")
        self._lock = threading.Lock()

    @property
    def is_alive(self) -> bool:
        return self._process.poll() is None

    def fork(self, folder: Path) -> ProcessHandle:
        ours, theirs = socket.socketpair()
        with self._lock, ours, theirs:
            try:
                _send_request(self._link, folder, theirs.fileno())
                pid = pickle.load(self._replies)
            except (EOFError, OSError):
                with suppress(subprocess.TimeoutExpired):
                    self._process.wait(END_SECONDS)
                raise ServerLostError from None
            if isinstance(pid, OSError):
                raise pid
            return _ForkedProcess(self, pid, ours, folder)

    def preload(self, set_up: Callable[[], object]) -> None:
        """Have the server call this, so that later workers start with it done."""
        with self._lock, suppress(OSError):
            _send_request(self._link, set_up)

    def close(self) -> None:
        if self.is_alive:
            kill_descendants(self._process.pid)
            with suppress(OSError, subprocess.TimeoutExpired):
                self._process.send_signal(signal.SIGUSR1)  # reap them, and exit
                self._process.wait(_REAP_SECONDS)
        with suppress(OSError, subprocess.TimeoutExpired):
            self._process.kill()
            self._process.wait(END_SECONDS)
        if self._lock.acquire(timeout=END_SECONDS):
            self._replies.close()
            self._link.close()
            self._lock.release()


def _send_request(link: socket.socket, value: object, *descriptors: int) -> None:
    """Send a new worker's folder with its end of a socket, or else a function to call."""
    data = pickle.dumps(value)
    socket.send_fds(link, [len(data).to_bytes(_LENGTH_BYTES)], descriptors)
    link.sendall(data)


def receive_request(link: socket.socket) -> tuple[Any, list[int]]:
    """The value and the descriptors of one request. It raises EOFError if the parent has gone."""
    length, descriptors, *_ = socket.recv_fds(link, _LENGTH_BYTES, maxfds=1)
    data, wanted = b"", int.from_bytes(length)
    while len(data) < wanted and (more := link.recv(wanted - len(data))):
        data += more
    return pickle.loads(data), descriptors


class _ForkedProcess(ProcessHandle):
    def __init__(self, server: ForkServer, pid: int, link: socket.socket, folder: Path) -> None:
        self._server, self._pid, self._folder = server, pid, folder
        self.requests = os.fdopen(os.dup(link.fileno()), "wb")
        self.replies = os.fdopen(os.dup(link.fileno()), "rb")

    def exit_code(self) -> int | None:
        with suppress(OSError, ValueError):
            return int((self._folder / EXIT_FILE).read_text())
        if not self._server.is_alive:
            raise ServerLostError
        return None

    def kill(self, is_busy: bool) -> None:
        if is_busy and self._server.is_alive and not (self._folder / EXIT_FILE).exists():
            # A program on a terminal of its own has left the group. Stopped, the worker cannot
            # start another while we look for it.
            with suppress(OSError):
                os.kill(self._pid, signal.SIGSTOP)
            kill_descendants(self._pid)
        kill_group(self._pid)
