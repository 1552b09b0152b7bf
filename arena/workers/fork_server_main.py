"""What runs inside the fork server: it forks workers, reports their ends, and cleans up.

forking.py is the other end, and describes the requests.
"""

import ctypes
import gc
import os
import pickle
import signal
import socket
import sys
from contextlib import suppress
from typing import NoReturn

from arena.workers.forking import EXIT_SIGNAL, FORK, STATUS_BYTES
from arena.workers.processes import read_launch_arguments
from arena.workers.worker_main import clean_up, prepare_process, serve

_POLL_SECONDS = 0.02  # how soon the server notices that a worker, or arena, has ended

# From linux/prctl.h.
_SET_PDEATHSIG = 1  # get a signal when the parent dies
_SET_CHILD_SUBREAPER = 36  # inherit the orphans among one's descendants
_prctl = ctypes.CDLL(None).prctl

_status_sockets: dict[int, int] = {}
"""For each worker's pid, the descriptor on which arena waits for its exit code."""


def main() -> NoReturn:
    """The whole life of the fork server. It ends when arena does, however that happens."""
    arguments = read_launch_arguments()
    arenas_pid = os.getppid()
    _set_termination_signals(signal.SIG_IGN)  # the server must outlast arena, to clean up
    # arena sends this signal when it closes the pool.
    signal.signal(EXIT_SIGNAL, _reap_and_exit)
    # Adopt the orphans of dead workers, so that they can still be found and killed.
    _prctl(_SET_CHILD_SUBREAPER, ctypes.c_ulong(1), 0, 0, 0)
    gc.disable()  # all that the server makes is meant to last
    try:
        prepare_process(arguments.modules)
        with suppress(ConnectionError):
            _answer_requests(arguments.connection, arenas_pid)
    finally:
        clean_up(arguments.folder)
    _reap_and_exit()


def _answer_requests(connection: socket.socket, arenas_pid: int) -> None:
    """In the fork server: fork workers and do preloads, until arena hangs up or dies.

    A request is one byte, with file descriptors attached. Between requests, arena is told which
    workers have ended.
    """
    connection.settimeout(_POLL_SECONDS)
    while os.getppid() == arenas_pid:
        _reap()
        try:
            request, descriptors, _, _ = socket.recv_fds(connection, 1, maxfds=2)
        except TimeoutError:
            continue
        if not request:
            return
        if request == FORK:
            _fork_worker(connection, *descriptors)
        else:
            _preload(*descriptors)


def _preload(descriptor: int) -> None:
    """In the fork server: do some set-up, by calling the function that is pickled in this file.

    A failure is ignored: a worker that needs the set-up will try it again, and report the trouble.
    """
    with suppress(Exception), os.fdopen(descriptor, "rb") as file:
        action = pickle.load(file)
        action()


def _fork_worker(connection: socket.socket, channel: int, status: int) -> None:
    """In the fork server: fork a worker, and send arena its pid, or else the errno, negated.

    `channel` is the descriptor on which the worker will talk to arena. `status` is the one for its
    pid, and later its exit code. `connection` is the server's own socket, which the worker closes.
    """
    try:
        pid = os.fork()
    except OSError as error:
        pid = -(error.errno or 1)
    # `_reap` sends the exit code there. The child (pid 0) lists it too, and closes all listed.
    _status_sockets[pid] = status
    if pid == 0:
        connection.close()
        _become_worker(channel)
    os.close(channel)
    _send_status(status, pid)


def _become_worker(channel: int) -> NoReturn:
    """In a new fork of the server: undo the server's settings, and run as a worker until the end.

    `channel` is the descriptor of the socket on which arena sends this worker its requests.
    """
    try:
        os.setsid()  # the worker's own children can then be killed with it
        _prctl(_SET_PDEATHSIG, ctypes.c_ulong(signal.SIGKILL), 0, 0, 0)  # die with the server
        _set_termination_signals(signal.SIG_DFL)
        signal.signal(EXIT_SIGNAL, signal.SIG_DFL)
        for status in _status_sockets.values():  # on these, only the server reports to arena
            os.close(status)
        _reseed_numpy()
        serve(socket.socket(fileno=channel))
    finally:
        os._exit(1)  # a worker must never return into the server's loop


def _reseed_numpy() -> None:
    """Reseed numpy after a fork, or every worker would draw the same "unseeded" numbers."""
    if numpy_random := sys.modules.get("numpy.random"):
        numpy_random.seed()


def _reap() -> None:
    """Collect every child that has ended, and send arena the exit code of each that is a worker."""
    while True:
        try:
            pid, wait_status = os.waitpid(-1, os.WNOHANG)
        except ChildProcessError:
            return
        if pid == 0:  # the other children are still running
            return
        status = _status_sockets.pop(pid, None)
        if status is not None:  # or else it was an orphan that we inherited
            _send_status(status, os.waitstatus_to_exitcode(wait_status))
            os.close(status)


def _reap_and_exit(*_: object) -> NoReturn:
    """End the fork server, leaving no zombies: in a container nobody else may collect them.

    It is also a signal handler, and ignores the arguments that one is given.
    """
    _reap()
    os._exit(0)


def _send_status(status: int, number: int) -> None:
    """Send arena `number`, a worker's pid or exit code, on the descriptor `status`."""
    with suppress(OSError):  # arena has closed that worker already
        os.write(status, number.to_bytes(STATUS_BYTES, signed=True))


def _set_termination_signals(action: signal.Handlers) -> None:
    """Set what Ctrl-C, `kill` and a closing terminal do to this process."""
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, action)
