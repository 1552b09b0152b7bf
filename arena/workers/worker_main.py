"""What runs inside a worker's process. channel.py is the other end."""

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
from contextlib import suppress
from importlib import import_module
from typing import Annotated, Any, Literal, NoReturn

from msgspec import Meta, Struct, json

from arena import clock, python_process
from arena.faults import Fault
from arena.keys import quotable
from arena.wording import options_as_flags
from arena.workers.diagnosis import fault_of
from arena.workers.processes import channel_to_parent, kill_descendants

NOTICE_MARK = b"!"
CHANNEL_CLOSED = 121
"""The exit code of a worker that can no longer be heard."""

_LONGEST_TEXT, _LONGEST_EXCUSE = 4096, 1e9


class Notice(Struct, omit_defaults=True):
    """What a worker may say at any time, on a line that begins with `NOTICE_MARK`."""

    kind: Literal["pause", "resume", "excuse", "warn", "raise"]
    text: Annotated[str, Meta(max_length=_LONGEST_TEXT)] = ""
    seconds: Annotated[float, Meta(ge=0, le=_LONGEST_EXCUSE)] = 0
    fault: Fault | None = None
    """What was raised."""


def main() -> NoReturn:
    """The life of a worker that is a new Python, on a system where forking is not safe."""
    link, parent, folder = channel_to_parent(), os.dup(0), sys.argv[2]

    def end_with_parent() -> None:
        os.read(parent, 1)
        clean_up(folder)
        os._exit(1)

    threading.Thread(target=end_with_parent, daemon=True).start()
    prepare()
    serve(link)


def prepare() -> None:
    """Give plugins no input and only stderr, and import what an entrant's clock would run for."""
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = os.fdopen(1, "w", 1, sys.stderr.encoding, sys.stderr.errors, closefd=False)
    for module in sys.argv[3:]:
        import_module(module)


def clean_up(folder: str) -> None:
    """For when the parent has gone."""
    kill_descendants(os.getpid())
    shutil.rmtree(folder, ignore_errors=True)


def serve(link: socket.socket) -> NoReturn:
    """Answer requests until the process is killed."""
    python_process.is_worker = True
    python_process.restore_import_variable()
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # so that the search need not listen for it
    link.set_inheritable(False)
    link.setblocking(True)  # whatever the default of the program that made it
    with suppress(OSError):  # room to run ahead, if the system allows so much
        link.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 1 << 22)
    requests = link.makefile("rb")
    pickle.load(requests)(link)  # it is given a folder, and perhaps confined
    log, sender = logging.getLogger("arena"), _Sender(link)
    log.addHandler(sender)
    log.propagate = False
    clock.listeners.append(sender)
    gc.freeze()  # arena's own objects last, so the collector need not visit them
    gc.enable()
    sender.send(True)
    held: Any = None
    with suppress(EOFError, OSError):
        while True:
            request = pickle.load(requests)
            try:
                make, arguments, names_flags = pickle.loads(request)
                with options_as_flags(names_flags):
                    held = make() if make else held
                    for item in held(*arguments):
                        _flush_streams()
                        sender.send(item)
            except BaseException as error:  # Ctrl-C never comes here, so a plugin raised that too
                sender.notify(Notice("raise", fault=fault_of(error)))
    os._exit(CHANNEL_CLOSED)


def use_folder(folder: str, _: socket.socket) -> None:
    tempfile.tempdir = folder


def _flush_streams() -> None:
    """The process may be killed as soon as it has answered."""
    try:
        sys.stderr.flush()
        sys.stdout.flush()
    except Exception:  # a plugin may have closed or replaced them
        return


class _Sender(logging.Handler):
    """Sends what the worker yields, and arena's warnings and pauses."""

    def __init__(self, link: socket.socket) -> None:
        super().__init__(logging.WARNING)
        self._link = link
        self._pid = os.getpid()
        self._writing = threading.RLock()

    def send(self, item: object, mark: bytes = b"") -> None:
        if os.getpid() == self._pid:  # and not in a process that a plugin has forked
            line = b"%b%b\n" % (mark, json.encode(item))
            try:
                with self._writing:
                    self._link.sendall(line)
            except OSError:
                os._exit(CHANNEL_CLOSED)

    def notify(self, notice: Notice) -> None:
        self.send(notice, NOTICE_MARK)

    def emit(self, record: logging.LogRecord) -> None:
        self.notify(Notice("warn", quotable(record.getMessage(), _LONGEST_TEXT // 6)))

    def pause(self) -> None:
        self.notify(Notice("pause"))

    def resume(self) -> None:
        self.notify(Notice("resume"))

    def excuse(self, seconds: float) -> None:
        self.notify(Notice("excuse", seconds=min(float(seconds), _LONGEST_EXCUSE)))
