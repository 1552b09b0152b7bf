"""A worker in a process of its own, seen from outside. worker_main.py is the other end.

Requests go to it as pickles. What comes back is not trusted: it is lines of JSON, each of a bounded
size and of the type that is expected, or else the process is ended.
"""

import pickle
import shutil
import signal
import socket
import tempfile
import time
from collections import deque
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import Any

import msgspec

from arena.clock import Timer
from arena.errors import describe
from arena.faults import Fault, FaultKind
from arena.machine import memory_of_tree
from arena.sandbox import over_memory
from arena.wording import option
from arena.workers.diagnosis import as_reported
from arena.workers.processes import END_SECONDS, Process
from arena.workers.task import ARENA, Item, Owner, Task, Worker, WorkerLostError
from arena.workers.worker_main import CHANNEL_CLOSED, NOTICE_MARK, Notice, use_folder

_LONGEST_LINE, _MOST_BYTES_A_TASK, _MOST_WARNINGS = 4 << 20, 256 << 20, 100
START_SECONDS, _POLL_SECONDS = 60, 0.05
_LONGEST_NAP, _FEW_LINES = 0.004, 100
_FIRST_WINDOWS_FAULT = 0xC0000000

_decoder: Callable[[Any], msgspec.json.Decoder[Any]] = cache(msgspec.json.Decoder)


class UnwantedError(Exception):
    """The run is over, so whatever became of the process is no fault of its owner's."""


class ProcessWorker(Worker):
    """Its process starts when it is first needed, and again after it has been lost."""

    is_confined = False
    is_cheap_to_keep = False
    """It has only listed its source, and can wait for its turn to play at no cost to others."""

    def __init__(
        self,
        start: Callable[[], Process],
        folder: Path,
        warn: Callable[[str], None],
        after_pause: Callable[[], None] = lambda: None,
    ) -> None:
        super().__init__()
        self._start, self._parent_folder, self._warn = start, folder, warn
        self.owner: Owner = ()
        self._step = self._warnings = 0
        self._after_pause = after_pause
        self._process: Process | None
        self._request: tuple[Any, ...] | None
        self._forget()

    def may_take(self, task: Task[Any]) -> bool:
        if task.owner[: len(self.owner)] != self.owner or task.step < self._step:
            return False
        if bool(task.sandbox) != self.is_confined:
            return False
        return bool(self._process and self._process.exit_code() is None)

    def run(self, task: Task[Any], is_wanted: Callable[[], bool]) -> None:
        self.owner, self._step, self._is_wanted = task.owner, task.step, is_wanted
        self._names_flags, self._bytes_received = task.names_flags, 0
        self._memory, self._next_look = task.memory, 0.0
        task.run(self)

    def send(self, *arguments: Any) -> None:
        self._request, self._asked_at = arguments, time.monotonic()

    def receive(self, kind: type[Item], timer: Timer) -> Item:
        try:
            return self._next(kind, timer)
        except BaseException:
            self.close(is_busy=True)
            raise

    def check_limits(self) -> None:
        try:
            self._require_memory()
        except WorkerLostError:
            self.close(is_busy=True)
            raise

    def close(self, is_busy: bool = False) -> None:
        if self._process:
            self._process.kill(is_busy)
            shutil.rmtree(self._folder, ignore_errors=True)
        self._forget()

    def _forget(self) -> None:
        self._process = self._recipe = self._make = self._request = None
        self._unsent, self._lines, self._half_line = b"", deque[bytes](), b""
        self._has_ended = self._is_trickling = self._was_late = False

    def _next(self, kind: type[Item], timer: Timer) -> Item:
        if self._request is not None:
            self._post(timer)
        while True:
            while self._lines:
                line = self._lines.popleft()
                try:
                    if not line.startswith(NOTICE_MARK):
                        return _decoder(kind).decode(line)  # type: ignore[no-any-return]
                    notice = _decoder(Notice).decode(line[1:])
                except (ValueError, RecursionError):
                    raise _crashed("it wrote junk to its channel to arena.") from None
                self._heed(notice, timer)
            # One more look after the deadline, as it may be we who are late.
            if (is_late := timer.seconds_left <= 0) and self._was_late:
                raise WorkerLostError(timer.why_time_is_up)
            self._was_late = is_late
            if self._memory and time.monotonic() > self._next_look:
                self._require_memory()
            self._exchange(min(max(timer.seconds_left, 0.001), _POLL_SECONDS))

    def _post(self, timer: Timer) -> None:
        try:
            request = pickle.dumps((self._make, self._request, self._names_flags))
        except Exception as error:
            raise _crashed(
                f"it cannot be sent to a worker: {describe(error)} Run it with {option('jobs', 0)}."
            ) from None
        self._make = self._request = None
        if not self._process:
            timer.pause()
            # A short name: plugins make sockets there, whose whole path has a limit of 103 bytes.
            self._folder = tempfile.mkdtemp(prefix="", dir=self._parent_folder)
            self._process = self._start()
            self._set_up(self._process.link)
            self._next(bool, Timer(START_SECONDS))
            timer.resume()
        self._unsent += pickle.dumps(request)  # twice, so that one that cannot be loaded is whole

    def _set_up(self, link: socket.socket) -> None:
        self._unsent = pickle.dumps(partial(use_folder, self._folder))

    def _require_memory(self) -> None:
        self._next_look = time.monotonic() + _POLL_SECONDS
        limit = self._memory or 0
        if limit and self._process and memory_of_tree(self._process.pid, limit << 20) > limit << 20:
            raise WorkerLostError(over_memory(limit))

    def _exchange(self, seconds: float) -> None:
        """Send what is waiting, and take in whatever arrives within this time."""
        assert self._process
        if not self._is_wanted():
            raise UnwantedError
        link = self._process.link
        if link.gettimeout() != seconds:
            link.settimeout(seconds)
        if self._is_trickling and not self._unsent:
            # Or each line of a quick stream would wake this thread.
            time.sleep(min((time.monotonic() - self._asked_at) / 10, _LONGEST_NAP))
        try:
            while self._unsent:
                self._unsent = self._unsent[link.send(self._unsent) :]
            data = link.recv(1 << 16)
        except TimeoutError:
            self._is_trickling = False
            # The channel can stay open after a crash, if the process's children hold it too.
            if not self._has_ended:
                self._has_ended = self._process.exit_code() is not None
                return
            data = b""
        except OSError:
            data = b""
        if not data:
            raise WorkerLostError(self._cause_of_death(self._process))
        self._bytes_received += len(data)
        if self.owner != ARENA and (
            len(self._half_line) > _LONGEST_LINE or self._bytes_received > _MOST_BYTES_A_TASK
        ):
            raise _crashed(
                f"it sent arena over {_LONGEST_LINE >> 20} MB at once, or over "
                f"{_MOST_BYTES_A_TASK >> 20} MB in all. If those are its notes, shorten them."
            )
        *lines, self._half_line = (self._half_line + data).split(b"\n")
        self._lines += lines
        self._is_trickling = len(lines) < _FEW_LINES

    def _heed(self, notice: Notice, timer: Timer) -> None:
        match notice.kind:
            case "pause":
                timer.pause()
            case "resume":
                timer.resume()
                self._after_pause()
            case "excuse":
                timer.excuse(notice.seconds)
            case "warn" if self._warnings < _MOST_WARNINGS:
                self._warnings += 1
                self._warn(notice.text)
            case "raise" if notice.fault:
                raise WorkerLostError(as_reported(notice.fault))

    def _cause_of_death(self, process: Process) -> Fault:
        deadline = time.monotonic() + END_SECONDS
        while (code := process.exit_code()) is None and time.monotonic() < deadline:
            time.sleep(0.005)
        if not self._is_wanted():
            raise UnwantedError
        return Fault(FaultKind.CRASH, _how_it_ended(code))


def _how_it_ended(exit_code: int | None) -> str:
    if exit_code is None or exit_code == CHANNEL_CLOSED:
        return "it closed its channel to arena."
    if exit_code >= _FIRST_WINDOWS_FAULT:
        return f"its process crashed with status 0x{exit_code:X}."
    if exit_code >= 0:
        return f"its process exited with code {exit_code}."
    hint = " Did it run out of memory?" if exit_code == -9 else ""
    return f"its process crashed with signal {-exit_code} ({signal.strsignal(-exit_code)}).{hint}"


def _crashed(message: str) -> WorkerLostError:
    return WorkerLostError(Fault(FaultKind.CRASH, message))
