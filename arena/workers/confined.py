"""A worker in a sandbox, seen from outside. sandbox/warden.py is the other end."""

import codecs
import json
import logging
import os
import pickle
import select
import socket
import sys
import threading
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from arena.clock import Timer
from arena.faults import Fault, FaultKind
from arena.sandbox import LOOK, NO, OUTPUT_MB, REST, YES, Sandbox
from arena.sandbox.reach import clean_environment
from arena.sandbox.throwaway import remove
from arena.wording import options_as_flags, printable
from arena.workers.channel import START_SECONDS, ProcessWorker
from arena.workers.forking import ForkServer
from arena.workers.processes import Process
from arena.workers.task import Owner, Task, WorkerLostError
from arena.workers.worker_main import Notice

log = logging.getLogger(__name__)

_HOSTS_EXCUSES = 10.0  # seconds in all, for the waits in which a host learns its program's prompts


class KernelsWantedError(Exception):
    """The entry needs arena's kernels. It may neither write their cache nor stop its own clock, so
    its server must load them, and the task must begin again."""


class SandboxServer(ForkServer):
    """The server of confined workers. Even its memory holds none of the user's environment."""

    def __init__(self, arguments: Sequence[str], settings: dict[str, str]) -> None:
        super().__init__([*arguments, __name__], settings, clean_environment())
        self.preload(_prepare)
        self._lock = threading.Lock()
        self.steps_done = 0
        self.output = Counter[Owner]()
        """How many bytes each entrant has printed."""

    def set_up(self, sandbox: Sandbox, steps: int) -> None:
        with self._lock:
            for step in sandbox.set_up[self.steps_done : steps]:
                self.preload(step)
                self.steps_done += 1


class ConfinedWorker(ProcessWorker):
    """Its process is the warden, and its channel leads to the warden's child."""

    is_confined = True

    def __init__(
        self,
        server: Callable[[], SandboxServer],
        folder: Path,
        warn: Callable[[str], None],
        sandbox: Sandbox,
    ) -> None:
        super().__init__(self._fork, folder, warn)
        self._get_server, self._sandbox = server, sandbox
        self._orders: socket.socket | None = None
        self._decoder = codecs.getincrementaldecoder("utf-8")("replace")
        self._excusable = _HOSTS_EXCUSES * sandbox.is_host

    def run(self, task: Task[Any], is_wanted: Callable[[], bool]) -> None:
        if self._orders:
            with suppress(OSError):
                self._orders.send(YES)  # it has been resting
        while True:
            try:
                super().run(task, is_wanted)
                break
            except KernelsWantedError:
                self._server.set_up(self._sandbox, self._steps_done + 1)
        with suppress(WorkerLostError):  # its next task will pass the same limit, and say so
            # Between tasks it must neither think off the clock nor take time from others.
            self.is_cheap_to_keep = self._order(REST) and len(task.owner) == 1

    def check_limits(self) -> None:
        self._order(LOOK)

    def close(self, is_busy: bool = False) -> None:
        if self._process:
            self._process.kill(is_busy=False)  # all that a tracer follows dies with it
            if self._orders:
                self._pass_on_output()
                self._orders.close()
                self._output.close()
            remove(Path(self._folder))
        self._orders = None
        self._forget()

    def _fork(self) -> Process:
        self._server = self._get_server()
        self._server.set_up(self._sandbox, 1)
        self._steps_done = self._server.steps_done
        return self._server.fork()

    def _set_up(self, link: socket.socket) -> None:
        given = replace(self._sandbox, set_up=())
        link.settimeout(START_SECONDS)
        with suppress(OSError, ValueError):  # its silence will tell
            link.sendall(pickle.dumps(partial(_enter, self._folder, given, self._names_flags)))
            ends = socket.recv_fds(link, 1, 2)[1]
            self._orders, self._output = (socket.socket(fileno=each) for each in ends)
            self._output.setblocking(False)

    def _order(self, order: bytes) -> bool:
        """The warden's answer. If it has ended the entry at a limit, that is raised."""
        answer = b""
        if self._orders:
            self._orders.settimeout(START_SECONDS)
            with suppress(OSError):
                self._orders.send(order)
            answer = self._last_word()
        if answer in (YES, NO):
            return answer == YES
        self.close()
        if answer:
            raise WorkerLostError(_wardens_fault(answer))
        return False

    def _last_word(self) -> bytes:
        for _ in range(2):  # a reset comes first, if it ended with an order unread
            with suppress(OSError):
                return self._orders.recv(4096) if self._orders else b""
        return b""

    def _exchange(self, seconds: float) -> None:
        if self._orders and self._process and not self._unsent:
            waiting = select.poll()
            for each in (self._process.link, self._output):
                waiting.register(each, select.POLLIN)
            ready = dict(waiting.poll(1000 * seconds))
            has_printed = self._output.fileno() in ready and self._pass_on_output()
            if has_printed and len(ready) == 1 and self._is_wanted():
                return
            seconds = 0.001
        super()._exchange(seconds)

    def _pass_on_output(self) -> bool:
        """Show what it has printed, as text. It returns whether there was any."""
        data, entrant = b"", self.owner[:2]
        with suppress(OSError):
            data = self._output.recv(1 << 20)
        room = (OUTPUT_MB << 20) - self._server.output[entrant]
        self._server.output[entrant] += len(data)
        if data and room >= 0:
            lines = self._decoder.decode(data[:room]).expandtabs().split("\n")
            with suppress(OSError, ValueError):
                sys.stderr.write("\n".join(map(printable, lines)))
            if len(data) > room:
                log.warning(f"\nThe output of {entrant[-1]} is cut after {OUTPUT_MB} MB.")
        return bool(data)

    def _heed(self, notice: Notice, timer: Timer) -> None:
        match notice.kind:
            case "pause" if self._steps_done < len(self._sandbox.set_up):
                raise KernelsWantedError
            case "excuse":
                timer.excuse(seconds := min(notice.seconds, self._excusable))
                self._excusable -= seconds
            case "warn" | "raise":
                super()._heed(notice, timer)

    def _cause_of_death(self, process: Process) -> Fault:
        cause = super()._cause_of_death(process)
        if self._orders:
            self._orders.setblocking(False)
        last_word = self._last_word()
        return _wardens_fault(last_word) if last_word else cause


def _wardens_fault(answer: bytes) -> Fault:
    kind, message, _ = json.loads(answer)
    return Fault(FaultKind(kind), message)


def _prepare() -> None:
    from arena.sandbox import warden  # it changes the process that imports it

    warden.prepare()


def _enter(folder: str, sandbox: Sandbox, names_flags: bool, link: socket.socket) -> None:
    """In a new worker: hand over a line for orders and one for output, and become the warden."""
    orders, their_orders = socket.socketpair(type=socket.SOCK_SEQPACKET)
    output, their_output = socket.socketpair()
    with their_orders, their_output, output:
        socket.send_fds(link, [b"!"], [their_orders.fileno(), their_output.fileno()])
        for number in (1, 2):
            os.dup2(output.fileno(), number)
    try:
        from arena.sandbox import warden
    except Exception as error:  # libseccomp is missing
        fault = Fault(FaultKind.CRASH, f"the sandbox failed: {error}.")
        orders.send(json.dumps(fault).encode())
        raise
    with options_as_flags(names_flags):
        warden.enter(folder, sandbox, link, orders)
