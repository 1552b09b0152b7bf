"""The usual pool: workers in processes on this machine, each kept for its owner's next task."""

import logging
import os
import shutil
import sys
import tempfile
import threading
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from arena.errors import CannotConfineError, MachineError
from arena.faults import Fault, FaultKind
from arena.installation import SPARE_CACHE_VARIABLE
from arena.preload import Preload
from arena.sandbox.description import Sandbox
from arena.sandbox.environment import clean_environment
from arena.wording import options_as_flags
from arena.workers import confined_main
from arena.workers.confined_output import OutputAllowance
from arena.workers.confined_worker import ConfinedWorker
from arena.workers.forking import ServerLostError
from arena.workers.launcher import Launcher, TaskCancelledError
from arena.workers.pool import Pool
from arena.workers.process_worker import ProcessWorker
from arena.workers.processes import LaunchSettings
from arena.workers.sandbox_trial import require_working_sandbox
from arena.workers.task import Task

log = logging.getLogger(__name__)

CAN_FORK = sys.platform == "linux"

# A plugin may start a run of its own, but only so many may be nested.
_DEPTH_VARIABLE = "ARENA_DEPTH"
_DEEPEST_NESTING = 3

_MOST_CHEAP_WORKERS = 64  # each holds a few file descriptors, and a process may often open 1,024
_CLOSE_SECONDS = 10  # for running tasks to notice that the pool has closed


class LocalPool(Pool):
    """Runs each task on a thread of its own, with a worker in another process."""

    def __init__(self, modules: Sequence[str], size: int = 1, hash_seed: int = 0) -> None:
        """Make a pool for `size` tasks at once, with workers on this machine. None starts yet.

        Workers start with `modules` imported. `hash_seed` fixes the order of their sets. Trusted
        and confined workers each have a launcher, and so a fork server, of their own.
        """
        self._size = size
        self._threads = ThreadPoolExecutor(sys.maxsize)  # whoever submits keeps within `size`
        self._lock = threading.Condition()
        self._is_open = True
        self._running_task_count = 0
        self._idle_workers: list[ProcessWorker] = []
        self._warnings_given: set[str] = set()
        self._output_allowance = OutputAllowance()
        self._sandbox_test_lock = threading.Lock()
        self._is_sandbox_tested = False
        self._has_confined_preloads = False

        trusted = _launch_settings(modules, hash_seed)
        # Not even the memory of the confined workers' server may hold the user's environment.
        confined = trusted._replace(
            modules=(*modules, confined_main.__name__), inherited=clean_environment()
        )
        self._folder = trusted.folder
        self._trusted_launcher = Launcher(trusted, forks=CAN_FORK)
        self._confined_launcher = Launcher(confined, forks=CAN_FORK)
        self._confined_launcher.add_preload(Preload(confined_main.prepare_wardens))

    @property
    def size(self) -> int:
        """How many tasks to have under way at once."""
        return self._size

    def resize(self, size: int) -> None:
        """Set how many tasks to have under way at once. A pool may start before that is known."""
        self._size = size

    def start_servers(self, confined_too: bool = False) -> None:
        """Have the fork servers get ready now, and not only when the first task comes.

        That is the server of the trusted workers, and with `confined_too` that of the confined
        ones.
        """
        try:
            self._trusted_launcher.start_server()
            if confined_too:
                self._confined_launcher.start_server()
        except OSError as error:
            raise _cannot_start(error) from None

    def preload(self, preloads: Iterable[Preload]) -> None:
        """Give this set-up to the trusted workers' fork server, for them to inherit."""
        for preload in preloads:
            self._trusted_launcher.add_preload(preload)
            if CAN_FORK and not preload.on_demand:
                # Idle workers lack this set-up, and each would have to do it. New ones inherit it.
                self._close_idle_workers()

    def submit(self, task: Task[Any]) -> Future[None]:
        """Start the task on a thread of its own. The future is done when the task is."""
        return self._threads.submit(self.run, task)

    def run(self, task: Task[Any], is_wanted: Callable[[], bool] = lambda: True) -> None:
        """Do the task with a worker, and wait for it on this thread. Its results are in its record.

        It is quietly abandoned once `is_wanted` gives False, or the pool closes. If the fork server
        dies, which may be another entrant's doing, the task gets a second try.
        """

        def should_go_on() -> bool:
            """Whether to go on with the task: the pool is open, and the caller still wants it."""
            return self._is_open and is_wanted()

        with self._lock:
            self._running_task_count += 1
        try:
            # Messages on this thread name options as the task's maker does: as flags or keywords.
            with suppress(TaskCancelledError), options_as_flags(task.spells_flags):
                try:
                    self._run_and_keep_worker(task, should_go_on)
                except ServerLostError:
                    self._run_after_server_loss(task, should_go_on)
        except OSError as error:
            raise _cannot_start(error) from None
        finally:
            with self._lock:
                self._running_task_count -= 1
                self._lock.notify_all()

    def close(self) -> None:
        """End the fork servers, the workers and their tasks, and delete the pool's folder."""
        with self._lock:
            self._is_open = False
        self._threads.shutdown(wait=False)
        self._trusted_launcher.close()
        self._confined_launcher.close()
        with self._lock:
            # Each running task closes its own worker.
            self._lock.wait_for(lambda: self._running_task_count == 0, _CLOSE_SECONDS)
        self._close_idle_workers()
        shutil.rmtree(self._folder, ignore_errors=True)

    def _run_and_keep_worker(self, task: Task[Any], should_go_on: Callable[[], bool]) -> None:
        """Do the task with an idle or a new worker, and keep that for its owner's next task.

        The task is abandoned once `should_go_on` gives False.
        """
        if task.sandbox:
            self._preload_for_sandbox_once(task.sandbox)
            self._test_sandbox_once(should_go_on)
        worker = self._take_idle_worker(task) or self._new_worker(task)
        try:
            worker.run(task, should_go_on)
        except BaseException:
            worker.close(is_busy=True)  # it may be within a request, so it cannot be reused
            raise
        with self._lock:
            self._idle_workers.append(worker)

    def _run_after_server_loss(self, task: Task[Any], should_go_on: Callable[[], bool]) -> None:
        """Try a task once more after its fork server has died, and fail it if that happens again.

        Any trusted entrant may have killed the server. So each gets a server of its own, and only
        the guilty one loses it again. A confined entry cannot reach its server, so it uses the
        usual one. The task is abandoned once `should_go_on` gives False.
        """
        if not should_go_on():
            return
        with closing(self._trusted_launcher.with_own_server()) as own_launcher:
            if task.sandbox:
                self._test_sandbox_once(should_go_on)
                worker = self._new_worker(task)
            else:
                worker = ProcessWorker(own_launcher, task, self._warn_once)
            try:
                with closing(worker):
                    worker.run(task, should_go_on)
            except ServerLostError:
                message = "the process that starts its workers died, twice."
                task.fail(Fault(FaultKind.CRASH, message))

    def _take_idle_worker(self, task: Task[Any]) -> ProcessWorker | None:
        """Take an idle worker that may be reused for the task.

        If there is none, this makes room for a new one, and returns None.
        """
        with self._lock:
            # A worker that is already tied to an entrant or a round has the most set-up done.
            by_fit = sorted(self._idle_workers, key=lambda idle: -idle.task.owner.specificity)
            for worker in by_fit:
                with suppress(ServerLostError):  # that worker has died with its fork server
                    if worker.may_take(task):
                        self._idle_workers.remove(worker)
                        return worker
            self._close_surplus_workers()
        return None

    def _close_surplus_workers(self) -> None:
        """Close the longest idle workers, until the idle and the busy ones fit the pool's size.

        Workers that are cheap to keep, being frozen and small, do not count. But each holds file
        descriptors, so only so many are exempt. The caller holds the lock.
        """
        cheap = [worker for worker in self._idle_workers if worker.is_cheap_to_keep]
        exempt = cheap[:_MOST_CHEAP_WORKERS]
        counted = [worker for worker in self._idle_workers if worker not in exempt]
        surplus = len(counted) + self._running_task_count - self._size
        for worker in counted[: max(surplus, 0)]:
            self._idle_workers.remove(worker)
            worker.close()

    def _close_idle_workers(self) -> None:
        """End every worker that is being kept for a later task."""
        with self._lock:
            while self._idle_workers:
                self._idle_workers.pop().close()

    def _new_worker(self, task: Task[Any]) -> ProcessWorker:
        """A worker for this task: confined if the task has a sandbox, and else trusted."""
        if task.sandbox:
            return ConfinedWorker(
                self._confined_launcher, task, self._warn_once, self._output_allowance
            )
        return ProcessWorker(self._trusted_launcher, task, self._warn_once)

    def _preload_for_sandbox_once(self, sandbox: Sandbox) -> None:
        """Give the confined workers' fork server the set-up that a sandbox brings with it.

        All the sandboxes of a run bring the same, so only the first one's is taken.
        """
        with self._lock:
            if self._has_confined_preloads:
                return
            self._has_confined_preloads = bool(sandbox.preloads)
            for preload in sandbox.preloads:
                self._confined_launcher.add_preload(preload)

    def _test_sandbox_once(self, should_go_on: Callable[[], bool]) -> None:
        """Before the first confined task, have arena's own code try out a sandbox.

        It raises `CannotConfineError` if none can be made, or if it lets too much or too little
        through. The test is abandoned once `should_go_on` gives False.
        """
        if not CAN_FORK:
            raise CannotConfineError("that takes Linux.")
        with self._sandbox_test_lock:
            if self._is_sandbox_tested:
                return
            require_working_sandbox(self._folder, self._new_worker, should_go_on)
            self._is_sandbox_tested = True

    def _warn_once(self, text: str) -> None:
        """Log a worker's warning, unless another worker has already given the same."""
        with self._lock:
            is_new = text not in self._warnings_given
            self._warnings_given.add(text)
        if is_new:
            log.warning(text)


def _launch_settings(modules: Sequence[str], hash_seed: int) -> LaunchSettings:
    """How a new pool starts trusted workers. This also makes the pool's temporary folder.

    They import `modules`, and `hash_seed` fixes the order of their sets.
    """
    # Workers inherit this count of runs within runs. A plugin that starts a run as it is imported
    # would otherwise never stop.
    depth = int(os.environ.get(_DEPTH_VARIABLE, 0)) + 1
    if depth > _DEEPEST_NESTING:
        raise MachineError(
            "it starts runs within runs without end. In a file that arena imports, put "
            'arena.run under: if __name__ == "__main__":'
        )
    try:
        folder = Path(tempfile.mkdtemp(prefix="arena-"))
    except OSError as error:
        raise _cannot_start(error) from None
    variables = {
        "PYTHONHASHSEED": str(hash_seed),
        _DEPTH_VARIABLE: str(depth),
        SPARE_CACHE_VARIABLE: str(folder),  # for kernels, if no usual cache can be written
    }
    return LaunchSettings(folder, tuple(modules), variables, os.environ)


def _cannot_start(error: OSError) -> MachineError:
    """The error to show the user when the system refuses what a worker needs in order to start."""
    return MachineError(
        f"A worker process could not be started: {error.strerror or error}. "
        "Check the room in the temporary folder, and the limits that ulimit shows."
    )
