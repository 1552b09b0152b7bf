"""What runs inside a worker process: it takes pickled tasks from a pipe, and answers on another."""

import gc
import logging
import os
import pickle
import signal
import sys
import tempfile
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import IO, Any, NoReturn

from arena import python_process
from arena.errors import MachineError, describe
from arena.workers.progress import Progress
from arena.workers.task import Failure, attempt, failure

WARNING, REPORT, RESULT = "warning", "report", "result"
"""The kinds of reply. Any number of warnings and reports come before a task's result."""


def serve(receive: Callable[[], bytes], replies: IO[bytes], folder: Path) -> NoReturn:
    """Answer tasks until the process is killed. `folder` is its own, and is deleted after it."""
    python_process.is_worker = True
    python_process.restore_import_variable()
    tempfile.tempdir = str(folder)
    progress = Progress(folder)
    sender = _Sender(replies)
    progress.report = partial(sender.send, REPORT)
    log = logging.getLogger("arena")
    log.addHandler(sender)
    log.propagate = False
    gc.freeze()  # arena's own objects last, so the collector need not visit them
    gc.enable()
    while True:
        result = _answer(receive(), progress)
        for stream in (sys.stdout, sys.stderr):
            with suppress(Exception):  # a plugin may have closed or replaced it
                stream.flush()
        sender.send(RESULT, result)


def redirect_streams() -> None:
    """Send all that plugins print to stderr, give them no input, and leave Ctrl-C to the parent."""
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = os.fdopen(1, "w", 1, sys.stderr.encoding, sys.stderr.errors, closefd=False)
    signal.signal(signal.SIGINT, signal.SIG_IGN)


def _answer(message: bytes, progress: Progress) -> Any:
    try:
        task = pickle.loads(message)
    except Exception as error:
        return Failure(f"a worker could not set it up: {describe(error)} Put it in a plugin file.")
    try:
        return attempt(task, progress)
    except MachineError as error:
        return error
    except KeyboardInterrupt as error:  # a worker ignores Ctrl-C, so the plugin raised this
        return failure(describe(error), progress)


class _Sender(logging.Handler):
    """Sends results to the parent, and arena's warnings too."""

    def __init__(self, replies: IO[bytes]) -> None:
        super().__init__(logging.WARNING)
        self._replies, self._pid, self._writing = replies, os.getpid(), threading.Lock()

    def emit(self, record: logging.LogRecord) -> None:
        self.send(WARNING, record.getMessage())

    def send(self, kind: str, value: object) -> None:
        if os.getpid() == self._pid:  # and not in a process that a plugin has forked
            with self._writing:
                self._replies.write(pickle.dumps((kind, value)))
                self._replies.flush()
