"""What runs inside the fork server: it makes workers, notes their ends, and cleans up."""

import ctypes
import gc
import os
import pickle
import select
import shutil
import signal
import socket
import sys
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import NoReturn

from arena.workers.forking import EXIT_FILE, receive_request
from arena.workers.killing import kill_descendants
from arena.workers.worker_main import redirect_streams, serve

_POLL_MILLISECONDS = 20
# From linux/prctl.h: be killed when the parent dies; inherit the orphans among one's descendants.
_SET_PDEATHSIG, _SET_CHILD_SUBREAPER = 1, 36


def main() -> None:
    link, parent, folder, *modules = sys.argv[1:]
    redirect_streams()
    _on_termination(signal.SIG_IGN)  # it must outlast the parent, to clean up
    signal.signal(signal.SIGUSR1, _reap_and_exit)
    _prctl(_SET_CHILD_SUBREAPER, 1)
    gc.disable()
    try:
        for module in modules:
            import_module(module)
        with suppress(EOFError, ConnectionError):
            _answer_requests(socket.socket(fileno=int(link)), int(parent))
    finally:
        kill_descendants(os.getpid())
        shutil.rmtree(folder, ignore_errors=True)
    _reap_and_exit()


def _reap_and_exit(*_: object) -> NoReturn:
    """Leave no zombies: in a container there may be nobody else to collect them."""
    _note_exits({})
    os._exit(0)


def _answer_requests(connection: socket.socket, parent: int) -> None:
    folders: dict[int, Path] = {}
    poller = select.poll()
    poller.register(connection, select.POLLIN)
    while os.getppid() == parent:
        _note_exits(folders)
        if not poller.poll(_POLL_MILLISECONDS):
            continue
        value, links = receive_request(connection)
        if links:
            pid = _fork(connection, links[0], value)
            if isinstance(pid, int):
                folders[pid] = value
            connection.sendall(pickle.dumps(pid))
        else:
            with suppress(Exception):  # a worker that needs it will do it, and report any trouble
                value()


def _note_exits(folders: dict[int, Path]) -> None:
    with suppress(ChildProcessError):
        while (ended := os.waitpid(-1, os.WNOHANG))[0]:
            pid, status = ended
            with suppress(KeyError, OSError):  # an orphan, or a worker whose folder is gone
                (folders.pop(pid) / EXIT_FILE).write_text(str(os.waitstatus_to_exitcode(status)))


def _fork(connection: socket.socket, link: int, folder: Path) -> int | OSError:
    try:
        if pid := os.fork():
            return pid
        connection.close()
        _become_worker(link, folder)
    except OSError as error:
        return error
    finally:
        os.close(link)


def _become_worker(link: int, folder: Path) -> NoReturn:
    try:
        os.setsid()  # its own children can then be killed with it
        _prctl(_SET_PDEATHSIG, signal.SIGKILL)
        _on_termination(signal.SIG_DFL)
        signal.signal(signal.SIGUSR1, signal.SIG_DFL)
        os.set_inheritable(link, False)
        if numpy_random := sys.modules.get("numpy.random"):
            numpy_random.seed()  # or all workers would draw the same "unseeded" numbers
        requests, replies = os.fdopen(link, "rb"), os.fdopen(os.dup(link), "wb")
        serve(lambda: pickle.load(requests), replies, folder)
    finally:
        os._exit(1)  # it must never return into the server's loop


def _on_termination(action: signal.Handlers) -> None:
    for each in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(each, action)


def _prctl(setting: int, value: int) -> None:
    ctypes.CDLL(None).prctl(setting, ctypes.c_ulong(value), 0, 0, 0)
