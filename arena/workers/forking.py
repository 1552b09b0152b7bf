"""Starting workers on Linux, as copies of a server that has already imported what they need.

The server has no threads, never runs a plugin and is never told a secret, so each copy starts
clean, in a few milliseconds. This is the parent's end; fork_server_main.py is the server's.
"""

import os
import pickle
import signal
import socket
import subprocess
import tempfile
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress

from arena.workers.processes import NewPython, Process, kill_descendants, kill_group

_REAP_SECONDS = 0.2


class ServerLostError(Exception):
    """The fork server has died, and its workers with it."""


class ForkServer(NewPython):
    """The server process, which cleans up after its workers if this process is killed."""

    def __init__(
        self,
        arguments: Sequence[str],
        settings: dict[str, str],
        inherited: Mapping[str, str] = os.environ,
    ) -> None:
        super().__init__("arena.workers.fork_server_main", arguments, settings, inherited)

    def fork(self) -> Process:
        (link, their_link), (news, their_news) = socket.socketpair(), socket.socketpair()
        with their_link, their_news, suppress(OSError):  # the lack of news will tell
            socket.send_fds(self.link, [b"f"], [their_link.fileno(), their_news.fileno()])
        return _ForkedProcess(link, news)

    def preload(self, set_up: Callable[[], object]) -> None:
        """Have the server call this, so that later workers start with it done."""
        with suppress(OSError), tempfile.TemporaryFile() as file:
            pickle.dump(set_up, file)
            file.seek(0)
            socket.send_fds(self.link, [b"p"], [file.fileno()])

    def close(self) -> None:
        if self.exit_code() is None:
            kill_descendants(self.popen.pid)
            with suppress(subprocess.TimeoutExpired):
                self.popen.send_signal(signal.SIGUSR1)  # reap them, and exit
                self.popen.wait(_REAP_SECONDS)
        self.kill(is_busy=True)


class _ForkedProcess:
    """The server sends `news` of it, 8 bytes at a time: its number, and later its exit code."""

    def __init__(self, link: socket.socket, news: socket.socket) -> None:
        self.link, self._news = link, news
        self._code: int | None = None
        news.setblocking(True)
        self.pid = self._next_news()
        if self.pid < 0:
            raise OSError(-self.pid, os.strerror(-self.pid))
        news.setblocking(False)

    def exit_code(self) -> int | None:
        if self._code is None:
            with suppress(BlockingIOError):
                self._code = self._next_news()
        return self._code

    def kill(self, is_busy: bool) -> None:
        with suppress(ServerLostError, OSError):
            if is_busy and self.exit_code() is None:
                # A program on a terminal of its own has left the group. Stopped, the worker cannot
                # start another while we look for it.
                os.kill(self.pid, signal.SIGSTOP)
                kill_descendants(self.pid)
        kill_group(self.pid)
        self.link.close()
        self._news.close()

    def _next_news(self) -> int:
        if not (data := self._news.recv(8)):
            raise ServerLostError
        return int.from_bytes(data, signed=True)
