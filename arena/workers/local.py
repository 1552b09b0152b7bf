"""The workers of one run on one machine. No two owners ever share one."""

import logging
import os
import shutil
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager, suppress
from contextvars import ContextVar
from functools import partial
from pathlib import Path
from typing import Any, Literal, TypeVar

from arena.errors import CannotConfineError, MachineError
from arena.faults import Fault, FaultKind
from arena.installation import SPARE_CACHE
from arena.machine import usable_cores, usable_memory
from arena.sandbox import Sandbox
from arena.sandbox.probe import ways_out
from arena.wording import options_as_flags
from arena.workers.channel import START_SECONDS, ProcessWorker, UnwantedError
from arena.workers.confined import ConfinedWorker, SandboxServer
from arena.workers.forking import ForkServer, ServerLostError
from arena.workers.pool import Pool
from arena.workers.processes import NewPython, Process
from arena.workers.task import Collect, Task
from arena.workers.this_process import ThisProcess

log = logging.getLogger(__name__)

Server = TypeVar("Server", bound=ForkServer)

CAN_FORK = sys.platform == "linux"
_DEPTH, _DEEPEST = "ARENA_DEPTH", 3
_WORKER_BYTES, _MOST_CHEAP_WORKERS = 300 << 20, 64

_started: ContextVar[list["LocalPool"]] = ContextVar("started")


def start_local(jobs: int | Literal["auto"], modules: Sequence[str], extra_bytes: int = 0) -> Pool:
    """A pool on this machine. Each worker has `modules` imported, and may need `extra_bytes`."""
    if isinstance(jobs, str):
        jobs = max(1, min(usable_cores(), usable_memory() // (_WORKER_BYTES + extra_bytes)))
    if not jobs:
        return _HereIfTrusted(modules)
    pool = started.pop() if (started := _started.get([])) else LocalPool(modules)
    pool.size = jobs
    return pool


@contextmanager
def head_start(modules: Sequence[str]) -> Iterator[Pool]:
    """Have the block's first pool get ready while the caller still imports and reads."""
    with LocalPool(modules) as pool:
        token = _started.set([pool])
        try:
            yield pool
        finally:
            _started.reset(token)


class _HereIfTrusted(ThisProcess):
    """A confined task gets a process all the same."""

    _apart: "LocalPool | None" = None

    def __init__(self, modules: Sequence[str]) -> None:
        self._modules = modules

    def submit(self, task: Task[Any]) -> Future[None]:
        if not task.sandbox:
            return super().submit(task)
        self._apart = self._apart or LocalPool(self._modules, is_for_trusted=False)
        return self._apart.submit(task)

    def close(self) -> None:
        if self._apart:
            self._apart.close()
        super().close()


class LocalPool(Pool):
    """Runs each task on a thread, and keeps up to `size` workers for their owners' next tasks."""

    def __init__(
        self, modules: Sequence[str], size: int = 1, hash_seed: int = 0, is_for_trusted: bool = True
    ) -> None:
        """Workers start with `modules` imported. `hash_seed` fixes the order of their sets."""
        self.size, self._threads = size, ThreadPoolExecutor(sys.maxsize)
        self._lock = threading.Condition()
        self._idle: list[ProcessWorker] = []
        self._tasks = 0
        self._is_open = True
        self._warned: set[str] = set()
        self._set_up: Callable[[], object] | None = None
        self._sandbox_server: SandboxServer | None = None
        self._probing, self._probed = threading.Lock(), False
        if (depth := int(os.environ.get(_DEPTH, 0)) + 1) > _DEEPEST:
            raise MachineError(
                "it starts runs within runs without end. In a file that arena imports, put "
                'arena.run under: if __name__ == "__main__":'
            )
        try:
            self._folder = Path(tempfile.mkdtemp(prefix="arena-"))
            self._settings = {"PYTHONHASHSEED": str(hash_seed), _DEPTH: str(depth)}
            self._settings[SPARE_CACHE] = str(self._folder)
            self._arguments = str(self._folder), *modules
            self._server = self._new_server() if CAN_FORK and is_for_trusted else None
        except OSError as error:
            raise _cannot_start(error) from None

    def submit(self, task: Task[Any]) -> Future[None]:
        return self._threads.submit(self.run, task)

    def run(self, task: Task[Any], is_wanted: Callable[[], bool] = lambda: True) -> None:
        """Do the task. It is left half done once the pool is closed, or it is not wanted."""

        def go_on() -> bool:
            return self._is_open and is_wanted()

        with self._lock:
            self._tasks += 1
        try:
            with suppress(UnwantedError), options_as_flags(task.names_flags):
                try:
                    if task.sandbox:
                        self._require_confinement(go_on)
                    self._run_on(self._worker_for(task), task, go_on)
                except ServerLostError:
                    self._run_on_own_server(task, go_on)
        except OSError as error:
            raise _cannot_start(error) from None
        finally:
            with self._lock:
                self._tasks -= 1
                self._lock.notify_all()

    def preload(self, set_up: Callable[[], object] | None, at_once: bool = False) -> None:
        if not at_once:
            self._set_up = set_up
        elif set_up and self._server:
            self._server.preload(set_up)
            with self._lock:
                self._close_idle()  # they would each have to do it

    def expect_sandbox(self) -> None:
        if CAN_FORK:
            self._server_for_sandboxes()

    def close(self) -> None:
        with self._lock:
            was_open, self._is_open = self._is_open, False
        self._threads.shutdown(wait=False)
        for server in (self._server, self._sandbox_server) if was_open else ():
            if server:
                server.close()
        with self._lock:
            self._lock.wait_for(lambda: not self._tasks, timeout=10)  # each closes its own worker
            self._close_idle()
        shutil.rmtree(self._folder, ignore_errors=True)

    def _worker_for(self, task: Task[Any]) -> ProcessWorker:
        with self._lock:
            for worker in sorted(self._idle, key=lambda each: -len(each.owner)):
                with suppress(ServerLostError):
                    if worker.may_take(task):
                        self._idle.remove(worker)
                        return worker
            cheap = [each for each in self._idle if each.is_cheap_to_keep][:_MOST_CHEAP_WORKERS]
            others = [each for each in self._idle if each not in cheap]
            for worker in others[: max(len(others) + self._tasks - self.size, 0)]:
                self._idle.remove(worker)
                worker.close()
        if task.sandbox:
            return ConfinedWorker(
                self._server_for_sandboxes, self._folder, self._warn, task.sandbox
            )
        return ProcessWorker(self._start, self._folder, self._warn, self._preload_now)

    def _server_for_sandboxes(self) -> SandboxServer:
        with self._lock:
            start = partial(SandboxServer, self._arguments, self._settings)
            self._sandbox_server = self._running(self._sandbox_server, start)
            return self._sandbox_server

    def _running(self, server: Server | None, start: Callable[[], Server]) -> Server:
        """That server, or a new one if it is missing or dead. The caller holds the lock."""
        if not self._is_open:
            raise UnwantedError
        if server and server.exit_code() is None:
            return server
        if server:
            server.close()
        return start()

    def _require_confinement(self, go_on: Callable[[], bool]) -> None:
        """Before the first confined task, have arena's own code try to get out."""
        if not CAN_FORK:
            raise CannotConfineError("that takes Linux.")
        with self._probing:
            if self._probed:
                return
            (decoy := self._folder / "decoy").write_bytes(b"?")
            empty = Sandbox({}, self._folder)
            probe = Collect(("probe",), ways_out, decoy, timeout=START_SECONDS, sandbox=empty)
            worker = ConfinedWorker(self._server_for_sandboxes, self._folder, self._warn, empty)
            with closing(worker):
                worker.run(probe, go_on)
            if fault := probe.record.fault:
                raise CannotConfineError(
                    f"{fault} That takes Linux 6.2 or later with Landlock, libseccomp, and the "
                    "right to trace one's own children."
                )
            if ways := probe.record.items:
                raise CannotConfineError(f"a trial one could still {', '.join(ways)}.")
            self._probed = True

    def _run_on(self, worker: ProcessWorker, task: Task[Any], go_on: Callable[[], bool]) -> None:
        try:
            worker.run(task, go_on)
        except BaseException:
            worker.close(is_busy=True)
            raise
        with self._lock:
            self._idle.append(worker)

    def _run_on_own_server(self, task: Task[Any], go_on: Callable[[], bool]) -> None:
        """Go on after the shared server has died. If this one dies too, the task is the cause."""
        if not go_on():
            return
        with ExitStack() as stack:
            if task.sandbox:  # which cannot have killed it
                self._require_confinement(go_on)
                worker = self._worker_for(task)
            else:
                server = stack.enter_context(closing(self._new_server()))
                worker = ProcessWorker(server.fork, self._folder, self._warn)
            try:
                stack.enter_context(closing(worker)).run(task, go_on)
            except ServerLostError:
                message = "the process that starts its workers died, twice."
                task.fail(Fault(FaultKind.CRASH, message))

    def _start(self) -> Process:
        with self._lock:
            if not self._is_open:
                raise UnwantedError
            self._server = self._server and self._running(self._server, self._new_server)
        if self._server:
            return self._server.fork()
        return NewPython("arena.workers.worker_main", self._arguments, self._settings)

    def _warn(self, text: str) -> None:
        """Once, however many workers say the same, and even if they say it together."""
        with self._lock:
            is_new = text not in self._warned
            self._warned.add(text)
        if is_new:
            log.warning(text)

    def _preload_now(self) -> None:
        set_up, self._set_up = self._set_up, None
        if set_up and self._server:
            self._server.preload(partial(_quietly, set_up))

    def _close_idle(self) -> None:
        while self._idle:
            self._idle.pop().close()

    def _new_server(self) -> ForkServer:
        return ForkServer(self._arguments, self._settings)


def _quietly(set_up: Callable[[], object]) -> None:
    """For what a worker has done before, and so has given its warnings."""
    logging.disable()
    try:
        set_up()
    finally:
        logging.disable(logging.NOTSET)


def _cannot_start(error: OSError) -> MachineError:
    return MachineError(
        f"A worker process could not be started: {error.strerror or error}. "
        "Check the room in the temporary folder, and the limits that ulimit shows."
    )
