"""The parent's end of one worker: it sends a task, and watches the process until the result."""

import math
import pickle
import queue
import shutil
import signal
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from arena.errors import describe
from arena.messages import option
from arena.workers.process_handle import END_SECONDS, ProcessHandle
from arena.workers.progress import Progress
from arena.workers.task import Failure, Owner, Task, failure, timed_out
from arena.workers.worker_main import REPORT, RESULT, WARNING

_POLL_SECONDS = 0.05
_START_SECONDS = 60  # beyond its limit, for a worker to begin a task
_BROKEN = "broken"
_FIRST_WINDOWS_FAULT = 0xC0000000


class PickledTask(NamedTuple):
    """A task that is unpickled only in its worker, because that can run a plugin's code."""

    owner: Owner
    step: int
    timeout: float
    data: bytes
    listener: Callable[[Any], object] | None = None


def pickled(task: Task) -> PickledTask | Failure:
    import cloudpickle  # only the parent needs it

    try:
        data = cloudpickle.dumps(replace(task, listener=None))
        return PickledTask(task.owner, task.step, task.timeout, data, task.listener)
    except Exception as error:
        remedy = f"Run it with {option('jobs', 0)}."
        return Failure(f"it cannot be sent to a worker: {describe(error)} {remedy}")


class WorkerHandle:
    """One process, with a temporary folder of its own."""

    def __init__(self, start: Callable[[Path], ProcessHandle], folder: Path) -> None:
        folder.mkdir(mode=0o700)
        self._folder = folder
        self.progress = Progress(self._folder)
        self.owner: Owner = ()
        self._step = 0
        self.is_usable = True
        self._process = start(self._folder)
        self._exchange: threading.Thread | None = None

    def may_take(self, task: PickledTask) -> bool:
        return task.owner[: len(self.owner)] == self.owner and task.step >= self._step

    def has_ended(self) -> bool:
        return self._process.exit_code() is not None

    def run(self, task: PickledTask, warn: Callable[[str], None], go_on: Callable[[], bool]) -> Any:
        """The task's result, or a `Failure` if it raises, hangs or takes the process down.

        `go_on` is asked every so often whether the result is still wanted.
        """
        self.owner, self._step, self.is_usable = task.owner, task.step, False
        self.progress.reset()
        self.progress.allow((task.timeout or math.inf) + _START_SECONDS)
        replies = queue.SimpleQueue[tuple[str, Any]]()
        # On a thread, because a pipe can stay open and silent after a crash: the processes that
        # a plugin has started hold it too.
        self._exchange = threading.Thread(target=self._talk, args=(task, replies), daemon=True)
        self._exchange.start()
        while go_on():
            try:
                kind, value = replies.get(timeout=_POLL_SECONDS)
            except queue.Empty:
                if self.progress.is_overdue:
                    return timed_out(task.timeout, self.progress)
                kind = _BROKEN if self.has_ended() else ""
            if kind == RESULT:
                self.is_usable = True
                return value
            if kind == WARNING:
                warn(value)
            elif kind == REPORT and task.listener:
                task.listener(value)
            elif kind == _BROKEN:
                return failure(self._cause_of_death(), self.progress)
        return Failure("the run was stopped.")

    def close(self) -> None:
        self._process.kill(is_busy=not self.is_usable)
        if self._exchange:
            self._exchange.join(_POLL_SECONDS)
        if not (self._exchange and self._exchange.is_alive()):  # or closing would wait for it
            for pipe in (self._process.requests, self._process.replies):
                with suppress(OSError):
                    pipe.close()
        self.progress.close()
        shutil.rmtree(self._folder, ignore_errors=True)

    def _talk(self, task: PickledTask, replies: queue.SimpleQueue[tuple[str, Any]]) -> None:
        try:
            self._process.requests.write(pickle.dumps(task.data))
            self._process.requests.flush()
            kind = WARNING
            while kind != RESULT:
                kind, value = pickle.load(self._process.replies)
                replies.put((kind, value))
        except Exception:
            replies.put((_BROKEN, None))

    def _cause_of_death(self) -> str:
        deadline = time.monotonic() + END_SECONDS
        while (code := self._process.exit_code()) is None:
            if time.monotonic() > deadline:
                return "it closed or spoilt the pipe between its process and arena."
            time.sleep(0.005)
        if code >= _FIRST_WINDOWS_FAULT:
            return f"its process crashed with status 0x{code:X}."
        if code >= 0:
            return f"its process exited with code {code}."
        hint = " Did it run out of memory?" if code == -9 else ""
        return f"its process crashed with signal {-code} ({signal.strsignal(-code)}).{hint}"
