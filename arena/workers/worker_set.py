"""The worker processes of one run on one machine. No two owners ever share one."""

import logging
import shutil
import sys
import tempfile
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Any

from arena.errors import MachineError
from arena.installation import SPARE_CACHE
from arena.workers.forking import ForkServer, ServerLostError
from arena.workers.process_handle import ProcessHandle
from arena.workers.spawning import SpawnedProcess
from arena.workers.task import Failure
from arena.workers.worker_handle import PickledTask, WorkerHandle

log = logging.getLogger(__name__)

CAN_FORK = sys.platform == "linux"


class WorkerSet:
    """Starts a worker for each owner, and keeps up to `most` for their owners' next tasks.

    Any thread may hand it a task.
    """

    def __init__(self, modules: Sequence[str], hash_seed: int = 0) -> None:
        """Workers start with `modules` imported. `hash_seed` fixes the order of their sets."""
        self.most = 1
        self._modules = modules
        self._lock = threading.Condition()
        self._idle: list[WorkerHandle] = []
        self._busy: set[WorkerHandle] = set()
        self._tasks = 0
        self._numbers = count()
        self._is_open = True
        self._warnings: set[str] = set()
        self._set_up: Callable[[], object] | None = None
        try:
            self._folder = Path(tempfile.mkdtemp(prefix="arena-"))
            self._settings = {"PYTHONHASHSEED": str(hash_seed), SPARE_CACHE: str(self._folder)}
            self._server = self._new_server() if CAN_FORK else None
        except OSError as error:
            raise _cannot_start(error) from None

    def run(self, task: PickledTask, is_wanted: Callable[[], bool] = lambda: True) -> Any:
        """The task's result, or its `Failure`."""
        with self._lock:
            self._tasks += 1
        try:
            with suppress(ServerLostError):
                return self._run_on(self._worker_for(task), task, is_wanted)
            return self._run_on_own_server(task, is_wanted)
        except OSError as error:
            raise _cannot_start(error) from None
        finally:
            with self._lock:
                self._tasks -= 1
                self._lock.notify_all()

    def preload(self, set_up: Callable[[], object] | None, at_once: bool = False) -> None:
        """See `Pool.preload`."""
        self._set_up = set_up
        if set_up and at_once and self._server:
            self._server.preload(set_up)
            with self._lock:
                self._close_idle()  # they would each have to do it

    def done_so_far(self) -> int:
        with self._lock:
            return sum(worker.progress.done for worker in self._busy)

    def close(self) -> None:
        with self._lock:
            was_open, self._is_open = self._is_open, False
        if self._server and was_open:
            self._server.close()
        with self._lock:
            self._lock.wait_for(lambda: not self._tasks, timeout=10)  # each closes its own worker
            self._close_idle()
        shutil.rmtree(self._folder, ignore_errors=True)

    def _worker_for(self, task: PickledTask) -> WorkerHandle:
        with self._lock:
            if not self._is_open:
                raise ServerLostError
            if self._server and not self._server.is_alive:
                self._close_idle()
                self._server.close()
                self._server = self._new_server()
            for worker in sorted(self._idle, key=lambda each: -len(each.owner)):
                if worker.may_take(task) and not worker.has_ended():
                    self._idle.remove(worker)
                    return worker
            while self._idle and len(self._idle) + self._tasks > self.most:
                self._idle.pop(0).close()
        return WorkerHandle(self._server.fork if self._server else self._spawn, self._new_folder())

    def _run_on(
        self, worker: WorkerHandle, task: PickledTask, is_wanted: Callable[[], bool]
    ) -> Any:
        def go_on() -> bool:
            if worker.progress.has_paused and self._server and (set_up := self._set_up):
                self._set_up = None
                self._server.preload(set_up)
            return self._is_open and is_wanted()

        with self._lock:
            self._busy.add(worker)
        try:
            result = worker.run(task, self._warn, go_on)
            go_on()
        finally:
            with self._lock:
                self._busy.remove(worker)
                if worker.is_usable:
                    self._idle.append(worker)
            if not worker.is_usable:
                worker.close()
        if isinstance(result, MachineError):
            raise result
        return result

    def _run_on_own_server(self, task: PickledTask, is_wanted: Callable[[], bool]) -> Any:
        """Try again, after the shared server has died. If this one dies, the task is the cause."""
        if not self._is_open:
            return Failure("the run was stopped.")
        server = self._new_server()
        try:
            worker = WorkerHandle(server.fork, self._new_folder())
            try:
                return worker.run(task, self._warn, lambda: self._is_open and is_wanted())
            finally:
                worker.close()
        except ServerLostError:
            return Failure("the process that starts its workers died, twice.")
        finally:
            server.close()

    def _close_idle(self) -> None:
        while self._idle:
            self._idle.pop().close()

    def _new_folder(self) -> Path:
        # A short name: plugins make sockets there, whose whole path has a limit of 103 bytes.
        return self._folder / f"{next(self._numbers):x}"

    def _new_server(self) -> ForkServer:
        return ForkServer(self._folder, self._modules, self._settings)

    def _spawn(self, folder: Path) -> ProcessHandle:
        return SpawnedProcess(folder, self._modules, self._settings)

    def _warn(self, message: str) -> None:
        """Pass a worker's warning on, unless another worker has given the same."""
        if message not in self._warnings:
            self._warnings.add(message)
            log.warning(message)


def _cannot_start(error: OSError) -> MachineError:
    return MachineError(
        f"A worker process could not be started: {error.strerror or error}. "
        "Check the room in the temporary folder, and the limits that ulimit shows."
    )
