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
from pathlib import Path
from typing import BinaryIO, NoReturn, TextIO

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
_SEND_BUFFER_BYTES = 4 << 20  # so that a worker need not wait while its many items are being read


def main() -> NoReturn:
    """The whole life of a worker that is a new Python, on a system where forking is not safe."""
    arguments = read_launch_arguments()
    pipe_from_parent = os.dup(_STDIN)

    def exit_with_parent() -> None:
        """On a thread: wait for arena's process to die, and then clean up after it and exit."""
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
    sys.stdout = _text_stream(_STDOUT, sys.stderr.encoding)
    for module in modules:
        import_module(module)


def clean_up(folder: str) -> None:
    """After arena's own process has gone: kill our descendants, and delete the pool's folder."""
    kill_descendants(os.getpid())
    shutil.rmtree(folder, ignore_errors=True)


def serve(channel: socket.socket) -> NoReturn:
    """Run this process as a worker: answer arena's requests on `channel` until it closes."""
    python_process.is_worker = True
    python_process.restore_users_pythonpath()
    # Ctrl-C is arena's to handle. A Python handler here would make the search run its long kernels
    # on another thread, so as not to hold that handler up.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    channel.set_inheritable(False)  # programs that the entrant starts must not get it
    channel.setblocking(True)  # whatever the default of the program that made the socket
    with suppress(OSError):  # the system may not allow so much
        channel.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, _SEND_BUFFER_BYTES)

    # The first message is a function that gives us a temporary folder, or that confines us.
    messages = channel.makefile("rb")
    initialise: Initialiser = pickle.load(messages)
    initialise(channel)

    # Warnings go to arena, which shows them. So do pauses of the clock, since the timer is there.
    sender = _Sender(channel)
    log = logging.getLogger("arena")
    log.addHandler(sender)
    log.propagate = False
    clock.listeners.append(sender)
    gc.freeze()  # the objects so far are never freed, so the collector need not visit them
    gc.enable()  # a fork server has it off

    sender.send(True)  # we are ready
    with suppress(EOFError, OSError):
        _answer_requests(messages, sender)
    os._exit(CHANNEL_CLOSED)


def settle_trusted_worker(
    temporary_folder: str,
    working_folder: Path | None,
    output_file: Path | None,
    _channel: socket.socket,
) -> None:
    """In a new trusted worker: keep temporary files in a folder that arena will delete.

    If they are given, the worker also moves to `working_folder`, and prints into `output_file`. A
    worker calls its first message with its channel, which is not needed here.
    """
    tempfile.tempdir = temporary_folder
    if working_folder:
        with suppress(OSError):  # a machine of a cluster may lack the folder
            os.chdir(working_folder)
    if output_file:
        with output_file.open("ab") as file:
            os.dup2(file.fileno(), _STDOUT)
            os.dup2(file.fileno(), _STDERR)
        # On Windows, the old streams would still take their descriptors for a console.
        sys.stdout = _text_stream(_STDOUT, "utf-8")
        sys.stderr = _text_stream(_STDERR, "utf-8")


def _text_stream(descriptor: int, encoding: str) -> TextIO:
    """A stream for a plugin to print to, which sends on each line at once and takes any text."""
    return os.fdopen(
        descriptor, "w", buffering=1, encoding=encoding, errors="backslashreplace", closefd=False
    )


def _answer_requests(messages: BinaryIO, sender: "_Sender") -> NoReturn:
    """Pass each request to the handler, and send back each item that it yields, or its fault.

    This is a worker's main loop. It ends by raising, when arena closes the channel.
    """
    handler: Handler | None = None
    while True:
        # A request is pickled twice, so that one that cannot be loaded is still read to its end.
        pickled_request = pickle.load(messages)
        spells_flags = False
        try:
            request = Request(*pickle.loads(pickled_request))
            spells_flags = request.spells_flags
            # Messages name options as the user gave them: as flags, or as Python keywords.
            with options_as_flags(spells_flags):
                if request.make_handler:
                    handler = request.make_handler()
                assert handler
                for item in handler(request.body):
                    _flush_prints()
                    sender.send(item)
        except BaseException as error:  # even a KeyboardInterrupt can only be the plugin's doing
            with options_as_flags(spells_flags):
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
        """Make the worker's one writer on its channel to arena, for items, warnings and notices.

        It notes our pid, so that a child that a plugin forks does not write too.
        """
        super().__init__(logging.WARNING)
        self._channel = channel
        self._pid = os.getpid()
        self._write_lock = threading.RLock()

    def send(self, item: object, mark: bytes = b"") -> None:
        """Send arena an item as one line of JSON. If the channel has closed, exit the process.

        `mark` begins the line. It is `NOTICE_MARK` for a notice, by which arena tells that from an
        item that it asked for.
        """
        if os.getpid() != self._pid:  # a plugin has forked, and its child must not answer too
            return
        line = b"%b%b\n" % (mark, json.encode(item))
        try:
            with self._write_lock:
                self._channel.sendall(line)
        except OSError:
            os._exit(CHANNEL_CLOSED)

    def notify(self, notice: Notice) -> None:
        """Send arena a notice, marked so that it is not taken for an item that was asked for."""
        self.send(notice, NOTICE_MARK)

    def emit(self, record: logging.LogRecord) -> None:
        """Pass a warning of arena's on to the user, cut to a length that the protocol allows."""
        # API keys are taken out. The cut leaves room for every character to grow into an escape.
        text = keyless_excerpt(record.getMessage(), LONGEST_WARNING // LONGEST_ESCAPE)
        self.notify(LoggedWarning(text))

    def pause(self) -> None:
        """Ask arena to stop the entrant's clock, as arena's own set-up begins in this worker."""
        self.notify(SetUpBegan())

    def resume(self) -> None:
        """Tell arena that its set-up in this worker is over, so the entrant's clock may run."""
        self.notify(SetUpEnded())

    def excuse(self, seconds: float) -> None:
        """Ask arena to take so many seconds off the entrant's clock, within the protocol's cap."""
        self.notify(Excuse(min(float(seconds), LONGEST_EXCUSE)))
