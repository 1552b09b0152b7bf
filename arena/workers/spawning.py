"""Starting each worker as a new Python, on systems where forking is not safe.

It is a plain subprocess. Unlike a multiprocessing pool's, it can start inside a Dask worker, and
needs no `__main__` guard in the user's script.
"""

import os
import pickle
import shutil
import socket
import subprocess
import sys
import threading
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module
from pathlib import Path

from arena.python_process import python_command
from arena.workers.processes import END_SECONDS, Process, kill_descendants, kill_group
from arena.workers.windows_job import put_in_job
from arena.workers.worker_main import redirect_streams, serve


class SpawnedProcess(Process):
    """A worker that is this process's own child. It deletes `folder` if this process is killed."""

    def __init__(self, folder: Path, modules: Sequence[str], settings: dict[str, str]) -> None:
        command, environment = python_command(__name__)
        # Its end stays open here too, or Windows would drop what a crashed worker said last.
        self.link, self._theirs = socket.socketpair()
        self._process = subprocess.Popen(
            [*command, str(self._theirs.fileno()), folder, *modules],
            bufsize=0,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=environment | settings,
            pass_fds=() if sys.platform == "win32" else [self._theirs.fileno()],
            # Ctrl-C is for the parent. Each system ignores the other's way of saying so.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        self._close_job = put_in_job(self._process.pid)
        if sys.platform == "win32":  # where it may be a launcher's child, so it tells its number
            for end in (self.link, self._theirs):
                end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            with suppress(EOFError, OSError, pickle.UnpicklingError):  # its exit code will tell
                pid = pickle.load(self._process.stdout)
                self._process.stdin.write(pickle.dumps(self._theirs.share(pid)))

    def exit_code(self) -> int | None:
        return self._process.poll()

    def kill(self, is_busy: bool) -> None:
        if self._process.poll() is None:
            kill_descendants(self._process.pid)
        kill_group(self._process.pid)
        self._close_job()
        with suppress(OSError, subprocess.TimeoutExpired):
            self._process.kill()
            self._process.wait(END_SECONDS)
        for each in (self.link, self._theirs, self._process.stdin, self._process.stdout):
            each.close()  # type: ignore[union-attr]


def main() -> None:
    """A spawned worker's whole life."""
    number, folder, *modules = sys.argv[1:]
    if sys.platform == "win32":
        os.write(1, pickle.dumps(os.getpid()))
        link = socket.fromshare(pickle.load(sys.stdin.buffer))
    else:
        link = socket.socket(fileno=int(number))
    parent = os.dup(0)
    redirect_streams()
    threading.Thread(target=_end_with_parent, args=(parent, folder), daemon=True).start()
    for module in modules:  # now, or an entrant's clock would run meanwhile
        import_module(module)
    serve(link)


def _end_with_parent(pipe: int, folder: str) -> None:
    os.read(pipe, 1)
    kill_descendants(os.getpid())
    shutil.rmtree(folder, ignore_errors=True)
    os._exit(1)
