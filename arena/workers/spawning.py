"""Starting each worker as a new Python, on systems where forking is not safe.

It is a plain subprocess. Unlike a multiprocessing pool's, it can start inside a Dask worker, and
needs no `__main__` guard in the user's script.
"""

import os
import pickle
import queue
import shutil
import subprocess
import sys
import threading
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import IO

from arena.python_process import python_command
from arena.workers.killing import kill_descendants, kill_group
from arena.workers.process_handle import END_SECONDS, ProcessHandle
from arena.workers.windows_job import put_in_job
from arena.workers.worker_main import redirect_streams, serve


class SpawnedProcess(ProcessHandle):
    """A worker that is this process's own child."""

    def __init__(self, folder: Path, modules: Sequence[str], settings: dict[str, str]) -> None:
        command, environment = python_command(__name__)
        self._process = subprocess.Popen(
            [*command, folder, *modules],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=environment | settings,
            # Ctrl-C is for the parent. Each system ignores the other's way of saying so.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        self._close_job = put_in_job(self._process.pid)
        assert self._process.stdin and self._process.stdout
        self.requests, self.replies = self._process.stdin, self._process.stdout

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


def main() -> None:
    """A spawned worker's whole life."""
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    redirect_streams()
    folder, inbox = Path(sys.argv[1]), queue.SimpleQueue[bytes]()
    threading.Thread(target=_listen, args=(requests, inbox, folder), daemon=True).start()
    for module in sys.argv[2:]:  # now, or an entrant's clock would run meanwhile
        import_module(module)
    serve(inbox.get, replies, folder)


def _listen(requests: IO[bytes], inbox: queue.SimpleQueue[bytes], folder: Path) -> None:
    """Pass tasks on, and end the worker when the parent goes, even in the middle of one."""
    with suppress(EOFError, OSError, pickle.UnpicklingError):
        while True:
            inbox.put(pickle.load(requests))
    kill_descendants(os.getpid())
    shutil.rmtree(folder.parent, ignore_errors=True)
    os._exit(1)
