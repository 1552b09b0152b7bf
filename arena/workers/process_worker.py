"""A worker in a process of its own, as its task sees it. worker_main.py is the other end.

A worker that breaks protocol.py, passes a limit or stops answering is ended, and its task is told
why in a `WorkerLostError`.
"""

import pickle
import shutil
import signal
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import astuple

from arena.clock import Timer
from arena.error_text import describe_error
from arena.faults import Fault, FaultKind
from arena.machine import memory_of_tree
from arena.sandbox.resource_limits import memory_fault
from arena.wording import option
from arena.workers.channel import Channel, ChannelClosedError
from arena.workers.diagnosis import checked_fault
from arena.workers.kept_output import OutputFile
from arena.workers.launcher import Launcher, TaskCancelledError
from arena.workers.processes import END_SECONDS, Process
from arena.workers.protocol import (
    CHANNEL_CLOSED,
    NOTICE_MARK,
    Excuse,
    HandlerFailed,
    LoggedWarning,
    Notice,
    Request,
    SetUpBegan,
    SetUpEnded,
)
from arena.workers.task import ARENA, Item, Task, Worker, WorkerLostError
from arena.workers.worker_main import settle_trusted_worker

START_SECONDS = 60
"""How long a new process may take to get ready. Only a broken one comes near it."""
SHORTEST_WAIT_SECONDS = 0.001  # a socket whose timeout is 0 does not wait at all
_POLL_SECONDS = 0.05  # how often a waiting task checks on its worker's life and memory

# Bounds on what an entrant can make arena hold or print.
_LONGEST_LINE_MB = 4
_MOST_MB_A_TASK = 256
_MOST_WARNINGS = 100

_FIRST_WINDOWS_CRASH_CODE = 0xC0000000  # NTSTATUS errors, such as an access violation
_KILLED = -9  # by SIGKILL, which is how Linux ends a process when memory runs out

_decoder_for: Callable[[Any], msgspec.json.Decoder[Any]] = cache(msgspec.json.Decoder)


@dataclass
class LiveProcess:
    """A worker's running process, with all that ends when it does."""

    process: Process
    channel: Channel
    folder: str
    """Its temporary folder."""
    output_file: OutputFile | None = None
    """Where it prints, if it is trusted and its task keeps its output."""
    has_exited: bool = False
    was_late: bool = False
    """Whether its time was already up when we last waited for it."""


class ProcessWorker(Worker):
    """A trusted worker. Its process starts at the first request, and again after it is lost."""

    def __init__(
        self, launcher: Launcher, first_task: Task[Any], warn: Callable[[str], None]
    ) -> None:
        """Make a worker for `first_task`. `launcher` will start its process, at the first request.

        `warn` shows the user a warning that was logged in that process.
        """
        super().__init__()
        self._launcher = launcher
        self._warn = warn
        self._warning_count = 0
        self.task = first_task
        """The task that the worker is doing, or did last."""
        self.is_cheap_to_keep = False
        """Whether the worker can wait for its next task at no cost to others."""
        self._is_wanted: Callable[[], bool] = lambda: True
        self._bytes_received = 0
        """How much the process has sent during this task, which has a limit."""
        self._next_check = 0.0
        """When to look again at the worker's memory and output."""
        self._live: LiveProcess | None = None
        self._unsent_request: Request | None = None

    def may_take(self, task: Task[Any]) -> bool:
        """Whether this idle worker is alive, and may be reused for the task.

        It must have run nobody else's code, and be confined just if the task is. Nor may it have
        been at a later stage: a worker that has played a later day knows the earlier days' answers.
        """
        return (
            self.task.owner.may_become(task.owner)
            and self.task.stage <= task.stage
            and bool(self.task.sandbox) == bool(task.sandbox)
            and self._live is not None
            and self._live.process.exit_code() is None
        )

    def run(self, task: Task[Any], is_wanted: Callable[[], bool]) -> None:
        """Do the task. It ends in a `TaskCancelledError` once `is_wanted` gives False."""
        self.task = task
        self._is_wanted = is_wanted
        self._bytes_received = 0  # the limit on what a worker sends is for each task
        self._next_check = 0.0  # a check is due at once
        task.run(self)
        self._collect_output()

    def send(self, body: object) -> None:
        """Prepare a request for the handler. A new handler's factory goes with it, if one is due.

        It goes out only in `receive`, since sending can fail, and that is where a task expects
        faults. `spells_flags` has the worker's messages name options as the task's do.
        """
        self._unsent_request = Request(body, self._make_handler, self.task.spells_flags)
        self._make_handler = None

    def receive(self, item_type: type[Item], timer: Timer) -> Item:
        """The handler's next item, decoded as `item_type`. It must come before `timer` runs out.

        `send` only stores its request, so that a failure to send it is raised here, like any other
        fault. On any error the process is ended.
        """
        try:
            if self._unsent_request is not None:
                self._queue_request(self._unsent_request, timer)
            return self._next_item(item_type, timer)
        except BaseException:
            # It may be within a request, so the children that it is starting are hunted down too.
            self.close(is_busy=True)
            raise

    def check_limits(self) -> None:
        """Measure the worker's memory now. Past its limit, end it and raise `WorkerLostError`."""
        try:
            self._check_memory()
        except WorkerLostError:
            self.close(is_busy=True)  # also hunt down children that have left its process group
            raise

    def close(self, is_busy: bool = False) -> None:
        """End the process, if there is one, and forget its handler. A later request starts anew.

        `is_busy` says that it may be within a request, and so starting children. Those are then
        hunted down even if they have left its process group.
        """
        if self._live:
            self._collect_output()
            self._end_process(self._live, is_busy)
        self._live = None
        self._handler_recipe = None
        self._make_handler = None
        self._unsent_request = None

    def _queue_request(self, request: Request, timer: Timer) -> None:
        """Pickle the request that `send` has stored, and queue it on the channel to the process.

        If the process must be started first, the entrant's `timer` is paused for that.
        """
        try:
            pickled = pickle.dumps(astuple(request))  # a tuple is quicker to pickle than a class
        except Exception as error:
            raise _lost_by_crash(
                f"it cannot be sent to a worker: {describe_error(error)} "
                f"Run it with {option('jobs', 0)}."
            ) from None
        self._unsent_request = None

        if not self._live:
            timer.pause()
            self._start_process()
            timer.resume()
        assert self._live
        # Pickled twice, so that the worker reads the whole request even if it cannot load it.
        self._live.channel.queue(pickle.dumps(pickled))

    def _start_process(self) -> None:
        """Start the worker's process, and wait until it says that it is ready."""
        # A short name: plugins make sockets there, whose whole path has a limit of 103 bytes.
        folder = tempfile.mkdtemp(prefix="", dir=self._launcher.folder)
        process = self._launcher.start_process()
        self._live = LiveProcess(process, Channel(process.connection), folder)
        self._initialise(self._live)
        self._next_item(bool, Timer(START_SECONDS))  # it sends `true` when it is ready

    def _initialise(self, live: LiveProcess) -> None:
        """Send a new process its first message, which tells it where to work and to print."""
        output_path = None
        if self.task.kept_output:
            output_path = Path(live.folder, "arena-output")
            live.output_file = OutputFile(output_path)
        settle = partial(settle_trusted_worker, live.folder, self.task.working_folder, output_path)
        live.channel.queue(pickle.dumps(settle))

    def _collect_output(self) -> None:
        """If the task keeps the worker's output, add what it has printed since the last call."""
        if self._live and self._live.output_file and self.task.kept_output:
            self.task.kept_output.add(self._live.output_file.read_new())

    def _end_process(self, live: LiveProcess, is_busy: bool) -> None:
        """Kill the worker's process with its children, and delete its temporary folder.

        `is_busy` says that it may be starting more children, which takes a more thorough search.
        """
        live.process.kill(is_busy)
        shutil.rmtree(Path(live.folder), ignore_errors=True)

    def _next_item(self, item_type: type[Item], timer: Timer) -> Item:
        """Wait for the worker's next item, and act on any notices that come before it.

        The item is decoded as `item_type`. It raises `WorkerLostError` if the worker sends anything
        else, dies, or passes a limit such as the `timer`'s.
        """
        live = self._live
        assert live
        while True:
            while not live.channel.lines:
                self._wait_within_limits(live, timer)
            line = live.channel.lines.popleft()
            try:
                if not line.startswith(NOTICE_MARK):
                    item: Item = _decoder_for(item_type).decode(line)
                    return item
                notice = _decoder_for(Notice).decode(line.removeprefix(NOTICE_MARK))
            except (ValueError, RecursionError):
                raise _lost_by_crash("it wrote junk to its channel to arena.") from None
            self._act_on(notice, timer)

    def _wait_within_limits(self, live: LiveProcess, timer: Timer) -> None:
        """Wait briefly for data from the worker. Raise if it has run out of time or memory."""
        seconds_left = timer.seconds_left
        is_late = seconds_left <= 0
        # A late worker gets one more read, as it may be this thread that was held up.
        if is_late and live.was_late:
            raise WorkerLostError(timer.fault)
        live.was_late = is_late

        if time.monotonic() > self._next_check:
            self._next_check = time.monotonic() + _POLL_SECONDS
            self._check_memory()
            self._collect_output()
        self._exchange(live, min(max(seconds_left, SHORTEST_WAIT_SECONDS), _POLL_SECONDS))

    def _check_memory(self) -> None:
        """Raise if the worker's process and its children hold more than the task's limit."""
        limit_mb = self.task.memory_limit
        if not (limit_mb and self._live):
            return
        limit = limit_mb << 20
        # The measure is told the limit, since only a figure above that needs to be exact.
        if memory_of_tree(self._live.process.pid, limit) > limit:
            raise WorkerLostError(memory_fault(limit_mb))

    def _exchange(self, live: LiveProcess, seconds: float) -> None:
        """Send what is queued, and read for up to `seconds`. It raises if the worker has died."""
        if not self._is_wanted():
            raise TaskCancelledError
        try:
            byte_count = live.channel.exchange(seconds)
        except ChannelClosedError:
            raise WorkerLostError(self._cause_of_death(live.process)) from None

        if byte_count:
            self._bytes_received += byte_count
            self._check_amount_sent(live.channel)
        elif live.has_exited:
            # The channel stays open after a crash if the process's children hold it too.
            raise WorkerLostError(self._cause_of_death(live.process))
        else:
            # One more read will follow, for whatever the process wrote just before it exited.
            live.has_exited = live.process.exit_code() is not None

    def _check_amount_sent(self, channel: Channel) -> None:
        """Raise if a plugin's worker has sent too long a line, or too much for one task.

        That bounds what an entrant can make arena hold. A worker that runs only arena's code is
        exempt.
        """
        is_too_much = (
            len(channel.partial_line) > _LONGEST_LINE_MB << 20
            or self._bytes_received > _MOST_MB_A_TASK << 20
        )
        if is_too_much and self.task.owner != ARENA:
            raise _lost_by_crash(
                f"it sent arena over {_LONGEST_LINE_MB} MB at once, or over "
                f"{_MOST_MB_A_TASK} MB in all. If those are its notes, shorten them."
            )

    def _act_on(self, notice: Notice, timer: Timer) -> None:
        """Do what a worker's notice asks for, such as to pause the entrant's `timer` during set-up.

        This worker is trusted, so it is believed about its clock. Warnings beyond a cap are
        dropped.
        """
        match notice:
            case SetUpBegan():
                timer.pause()
            case SetUpEnded():
                timer.resume()
                # Later workers will probably need the same set-up, so the fork server does it too:
                # quietly, since this worker has already given any warnings.
                self._launcher.preload_next(self._launcher.on_demand_preloads_done, quietly=True)
            case Excuse(seconds):  # from `turn.excuse`, which asks for time off the clock
                timer.excuse(seconds)
            case LoggedWarning(text) if self.task.kept_output:
                self.task.kept_output.add(f"{text}\n".encode())
            case LoggedWarning(text) if self._warning_count < _MOST_WARNINGS:
                self._warning_count += 1
                self._warn(text)
            case HandlerFailed(fault):
                raise WorkerLostError(checked_fault(fault))

    def _cause_of_death(self, process: Process) -> Fault:
        """Wait briefly for the exit code of a process gone silent, and say how it ended."""
        deadline = time.monotonic() + END_SECONDS
        while process.exit_code() is None and time.monotonic() < deadline:
            time.sleep(0.005)
        if not self._is_wanted():  # then it was arena that ended the process
            raise TaskCancelledError
        return Fault(FaultKind.CRASH, _describe_exit(process.exit_code()))


def _describe_exit(exit_code: int | None) -> str:
    """How a worker's process ended, for its author. None means that it is still running."""
    if exit_code is None or exit_code == CHANNEL_CLOSED:
        return "it closed its channel to arena."
    if exit_code >= _FIRST_WINDOWS_CRASH_CODE:
        return f"its process crashed with status 0x{exit_code:X}."
    if exit_code >= 0:
        return f"its process exited with code {exit_code}."
    message = f"its process crashed with signal {-exit_code} ({signal.strsignal(-exit_code)})."
    if exit_code == _KILLED:  # SIGKILL, which Linux sends when memory runs out
        return f"{message} Did it run out of memory?"
    return message


def _lost_by_crash(message: str) -> WorkerLostError:
    """The error for a worker that is given up as crashed, with this message as the cause."""
    return WorkerLostError(Fault(FaultKind.CRASH, message))
