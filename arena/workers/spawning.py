"""Starting each worker as a new Python, on systems where forking is not safe.

It is a plain subprocess. Unlike a multiprocessing pool's, it can start inside a Dask worker, and
needs no `__main__` guard in the user's script.
"""

import os
import shutil
import socket
import subprocess
import sys
import threading
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import Any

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
            stdin=subprocess.PIPE,
            env=environment | settings,
            **self._apart_and_linked(),
        )
        self._close_job = put_in_job(self._process.pid)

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
            self._process.stdin.close()  # type: ignore[union-attr]
        self.link.close()
        self._theirs.close()

    def _apart_and_linked(self) -> dict[str, Any]:
        """How this system gives a process our channel, and keeps Ctrl-C from it."""
        if sys.platform == "win32":
            for end in (self.link, self._theirs):
                end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            self._theirs.set_inheritable(True)
            handles = subprocess.STARTUPINFO(
                lpAttributeList={"handle_list": [self._theirs.fileno()]}
            )
            return {"startupinfo": handles, "creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}
        return {"pass_fds": [self._theirs.fileno()], "start_new_session": True}


def main() -> None:
    """A spawned worker's whole life."""
    link, folder, *modules = sys.argv[1:]
    threading.Thread(target=_end_with_parent, args=(os.dup(0), folder), daemon=True).start()
    redirect_streams()
    for module in modules:  # now, or an entrant's clock would run meanwhile
        import_module(module)
    serve(socket.socket(fileno=int(link)))


def _end_with_parent(pipe: int, folder: str) -> None:
    os.read(pipe, 1)
    kill_descendants(os.getpid())
    shutil.rmtree(folder, ignore_errors=True)
    os._exit(1)
