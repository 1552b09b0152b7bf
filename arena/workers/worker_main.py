"""What runs inside a worker's process. process_worker.py is the other end of its channel."""

import gc
import logging
import os
import pickle
import shutil
import signal
import socket
import sys
import tempfile
import threading
from collections.abc import Iterable
from contextlib import suppress
from importlib import import_module
from typing import BinaryIO, NoReturn

from msgspec import json

from arena import clock, python_process
from arena.keys import keyless_excerpt
from arena.wording import options_as_flags
from arena.workers.diagnosis import LONGEST_ESCAPE, fault_of
from arena.workers.processes import kill_descendants, read_launch_arguments
from arena.workers.protocol import (
    CHANNEL_CLOSED,
    LONGEST_EXCUSE,
    LONGEST_WARNING,
    NOTICE_MARK,
    Excuse,
    Handler,
    HandlerFailed,
    Initialiser,
    LoggedWarning,
    Notice,
    Request,
    SetUpBegan,
    SetUpEnded,
)

_STDIN = 0
_STDOUT = 1
_STDERR = 2


def main() -> NoReturn:
    """The whole life of a worker that is a new Python, on a system where forking is not safe."""
    arguments = read_launch_arguments()
    pipe_from_parent = os.dup(_STDIN)

    def exit_with_parent() -> None:
        os.read(pipe_from_parent, 1)  # nothing is written, so this returns when the parent has gone
        clean_up(arguments.folder)
        os._exit(1)

    threading.Thread(target=exit_with_parent, daemon=True).start()
    prepare_process(arguments.modules)
    serve(arguments.connection)


def prepare_process(modules: Iterable[str]) -> None:
    """Give plugins an empty stdin, send their stdout to stderr, and import these modules.

    The command's stdout is for its data. The imports would otherwise be on an entrant's clock.
    """
    os.dup2(os.open(os.devnull, os.O_RDONLY), _STDIN)
    os.dup2(_STDERR, _STDOUT)
    sys.stdout = os.fdopen(
        _STDOUT,
        "w",
        buffering=1,  # by lines
        encoding=sys.stderr.encoding,
        errors=sys.stderr.errors,
        closefd=False,
    )
    for module in modules:
        import_module(module)


def clean_up(folder: str) -> None:
    """After arena's own process has gone: kill our descendants, and delete the pool's folder."""
    kill_descendants(os.getpid())
    shutil.rmtree(folder, ignore_errors=True)


def serve(channel: socket.socket) -> NoReturn:
    """Be a worker on this channel, as protocol.py describes, until it closes or we are killed."""
    python_process.is_worker = True
    python_process.restore_users_pythonpath()
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # so that the search need not listen for Ctrl-C
    channel.set_inheritable(False)
    channel.setblocking(True)  # whatever the default of the program that made the socket

    messages = channel.makefile("rb")
    initialise: Initialiser = pickle.load(messages)
    initialise(channel)

    sender = _Sender(channel)
    log = logging.getLogger("arena")
    log.addHandler(sender)
    log.propagate = False
    clock.listeners.append(sender)
    gc.freeze()  # arena's own objects last, so the collector need not visit them
    gc.enable()

    sender.send(True)  # we are ready
    with suppress(EOFError, OSError):
        _answer_requests(messages, sender)
    os._exit(CHANNEL_CLOSED)


def use_temporary_folder(folder: str, _channel: socket.socket) -> None:
    """A trusted worker's initialiser: keep temporary files where arena will delete them."""
    tempfile.tempdir = folder


def _answer_requests(messages: BinaryIO, sender: "_Sender") -> NoReturn:
    """Pass each request to the handler, and send back each item that it yields, or its fault."""
    handler: Handler | None = None
    while True:
        pickled_request = pickle.load(messages)
        try:
            request: Request = pickle.loads(pickled_request)
            with options_as_flags(request.spells_flags):
                if request.make_handler:
                    handler = request.make_handler()
                assert handler
                for item in handler(request.body):
                    _flush_prints()
                    sender.send(item)
        except BaseException as error:  # Ctrl-C never comes here, so a plugin raised that too
            sender.notify(HandlerFailed(fault_of(error)))


def _flush_prints() -> None:
    """Flush what the plugin has printed, since we may be killed as soon as we have answered."""
    try:
        sys.stderr.flush()
        sys.stdout.flush()
    except Exception:  # a plugin may have closed or replaced the streams
        return


class _Sender(logging.Handler):
    """Writes items to the channel. As a log handler and a clock's listener, it sends notices."""

    def __init__(self, channel: socket.socket) -> None:
        super().__init__(logging.WARNING)
        self._channel = channel
        self._pid = os.getpid()
        self._write_lock = threading.RLock()

    def send(self, item: object, mark: bytes = b"") -> None:
        """Write one line of JSON, after the mark if there is one. If that fails, exit."""
        if os.getpid() != self._pid:  # a plugin has forked, and its child must not answer too
            return
        line = b"%b%b\n" % (mark, json.encode(item))
        try:
            with self._write_lock:
                self._channel.sendall(line)
        except OSError:
            os._exit(CHANNEL_CLOSED)

    def notify(self, notice: Notice) -> None:
        self.send(notice, NOTICE_MARK)

    def emit(self, record: logging.LogRecord) -> None:
        """Pass a warning of arena's on to the user, cut to a length that the protocol allows."""
        text = keyless_excerpt(record.getMessage(), LONGEST_WARNING // LONGEST_ESCAPE)
        self.notify(LoggedWarning(text))

    def pause(self) -> None:
        self.notify(SetUpBegan())

    def resume(self) -> None:
        self.notify(SetUpEnded())

    def excuse(self, seconds: float) -> None:
        self.notify(Excuse(min(float(seconds), LONGEST_EXCUSE)))
