"""What runs inside the fork server: it makes workers, tells of their ends, and cleans up."""

import ctypes
import gc
import os
import pickle
import signal
import socket
import sys
from contextlib import suppress
from typing import NoReturn

from arena.workers.processes import channel_to_parent
from arena.workers.worker_main import clean_up, prepare, serve

_POLL_SECONDS = 0.02
# From linux/prctl.h: be killed when the parent dies; inherit the orphans among one's descendants.
_SET_PDEATHSIG, _SET_CHILD_SUBREAPER = 1, 36

_prctl = ctypes.CDLL(None).prctl
_news_of: dict[int, int] = {}
"""For each worker, the descriptor on which to tell of it."""


def main() -> NoReturn:
    connection, parent = channel_to_parent(), os.getppid()
    _on_termination(signal.SIG_IGN)  # it must outlast the parent, to clean up
    signal.signal(signal.SIGUSR1, _reap_and_exit)
    _prctl(_SET_CHILD_SUBREAPER, ctypes.c_ulong(1), 0, 0, 0)
    gc.disable()
    try:
        prepare()
        with suppress(ConnectionError):
            _answer_requests(connection, parent)
    finally:
        clean_up(sys.argv[2])
    _reap_and_exit()


def _reap_and_exit(*_: object) -> NoReturn:
    """Leave no zombies: in a container there may be nobody else to collect them."""
    _reap()
    os._exit(0)


def _answer_requests(connection: socket.socket, parent: int) -> None:
    connection.settimeout(_POLL_SECONDS)
    while os.getppid() == parent:
        _reap()
        with suppress(TimeoutError):
            request, descriptors, *_ = socket.recv_fds(connection, 1, maxfds=2)
            if not request:
                return
            if request == b"f":
                _fork(connection, *descriptors)
            else:  # if it fails, a worker that needs it will do it, and report the trouble
                with suppress(Exception), os.fdopen(descriptors[0], "rb") as file:
                    pickle.load(file)()


def _reap() -> None:
    with suppress(ChildProcessError):
        while (ended := os.waitpid(-1, os.WNOHANG))[0]:
            if news := _news_of.pop(ended[0], None):  # or else it is an orphan
                _tell(news, os.waitstatus_to_exitcode(ended[1]))
                os.close(news)


def _fork(connection: socket.socket, link: int, news: int) -> None:
    try:
        pid = os.fork()
    except OSError as error:
        pid = -(error.errno or 1)
    _news_of[pid] = news
    if not pid:
        connection.close()
        _become_worker(link)
    os.close(link)
    _tell(news, pid)


def _tell(news: int, number: int) -> None:
    with suppress(OSError):  # the parent has done with that worker
        os.write(news, number.to_bytes(8, signed=True))


def _become_worker(link: int) -> NoReturn:
    try:
        os.setsid()  # its own children can then be killed with it
        _prctl(_SET_PDEATHSIG, ctypes.c_ulong(signal.SIGKILL), 0, 0, 0)
        _on_termination(signal.SIG_DFL)
        signal.signal(signal.SIGUSR1, signal.SIG_DFL)
        for news in _news_of.values():
            os.close(news)
        _reseed()
        serve(socket.socket(fileno=link))
    finally:
        os._exit(1)  # it must never return into the server's loop


def _reseed() -> None:
    """After a fork, or every worker would draw the same "unseeded" numbers."""
    if numpy_random := sys.modules.get("numpy.random"):
        numpy_random.seed()


def _on_termination(action: signal.Handlers) -> None:
    for each in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(each, action)
