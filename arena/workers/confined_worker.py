"""A worker in a sandbox, as its task sees it. confined_main.py is the other end.

The process that arena starts becomes the warden (sandbox/warden.py), and its child runs the entry.
Three sockets lead there: the usual channel to the child, one for orders to the warden, and one that
carries whatever the entry prints.
"""

import pickle
import select
import socket
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from arena.clock import Timer
from arena.faults import Fault
from arena.sandbox.surroundings import surroundings_of
from arena.sandbox.throwaway import remove_folder
from arena.workers.confined_main import become_warden
from arena.workers.confined_output import OutputAllowance, OutputRelay
from arena.workers.launcher import Launcher
from arena.workers.process_worker import (
    SHORTEST_WAIT_SECONDS,
    START_SECONDS,
    LiveProcess,
    ProcessWorker,
)
from arena.workers.processes import Process
from arena.workers.protocol import Excuse, Notice, SetUpBegan, SetUpEnded
from arena.workers.task import Task, WorkerLostError
from arena.workers.warden_link import WardenLink

# The built-in strategy that runs a confined program waits a little to learn the program's prompts,
# and excuses those waits. It is believed for so many seconds in all.
_EXCUSABLE_SECONDS = 10.0


class _NeedsPreloadError(Exception):
    """A confined entry needs set-up of arena's that its fork server has not done yet.

    The entry may neither write the kernel cache nor stop its own clock. So the server does the
    set-up, and the task begins again in a new process.
    """


class ConfinedWorker(ProcessWorker):
    """A worker that is not trusted: not with the user's files, and not about its own clock."""

    def __init__(
        self,
        launcher: Launcher,
        first_task: Task[Any],
        warn: Callable[[str], None],
        output_allowance: OutputAllowance,
    ) -> None:
        """Make a worker that is confined to the sandbox of `first_task`. No process starts yet.

        `launcher` will start it. `warn` shows the user its warnings, and `output_allowance` limits
        how much of its printing is shown.
        """
        super().__init__(launcher, first_task, warn)
        assert first_task.sandbox
        self._sandbox = first_task.sandbox
        self._output_allowance = output_allowance
        # Only arena's own strategy is believed when it asks for time off its clock.
        self._excusable_seconds = _EXCUSABLE_SECONDS if self._sandbox.has_built_in_strategy else 0.0
        self._preloads_inherited = 0
        """How many on-demand preloads the fork server had done when it forked the process."""
        self._warden: WardenLink | None = None
        self._output: OutputRelay | None = None

    def run(self, task: Task[Any], is_wanted: Callable[[], bool]) -> None:
        """Do the task, and then freeze the entry until its next one.

        If the entry needs set-up that it did not inherit, the fork server does that, and the task
        begins again in a new process. The task is abandoned once `is_wanted` gives False.
        """
        if self._warden:
            self._warden.wake()
        while True:
            try:
                super().run(task, is_wanted)
                break
            except _NeedsPreloadError:
                self._launcher.preload_next(self._preloads_inherited)

        # Between tasks an entry must neither think off the clock nor take time from others.
        with suppress(WorkerLostError):  # its next task will pass the same limit, and say so
            takes_little_memory = self._ask_warden(WardenLink.freeze)
            # An owner's purpose names the entrant. Without one, the worker has only listed the
            # entry's strategies. If it is small, the pool keeps it to play, even beyond its size.
            has_only_listed = not task.owner.purpose
            self.is_cheap_to_keep = takes_little_memory and has_only_listed

    def check_limits(self) -> None:
        """Have the warden measure memory and disk now. Past a limit, raise `WorkerLostError`."""
        self._ask_warden(WardenLink.check_limits)

    def _ask_warden(self, order: Callable[[WardenLink], bool | None]) -> bool:
        """Give the warden an order, which is a method of `WardenLink`, and return its yes or no.

        If the warden does not answer, the worker is closed and the result is False. But if that is
        because the warden has ended the entry at a limit, this raises the fault.
        """
        answer = order(self._warden) if self._warden else None
        if answer is not None:
            return answer
        fault = self._warden.fault if self._warden else None
        self.close()
        if fault:
            raise WorkerLostError(fault)
        return False

    def _start_process(self) -> None:
        """Fork the process, and note how many on-demand preloads it inherits from the server.

        If the entry later needs set-up, that count shows whether the server has more to offer.
        """
        # If the last server has died, a new one starts, with none of the on-demand preloads.
        self._launcher.start_server()
        self._preloads_inherited = self._launcher.on_demand_preloads_done
        super()._start_process()

    def _initialise(self, live: LiveProcess) -> None:
        """Tell a new process to become the warden, and take the two sockets that it sends back.

        One socket is for orders to the warden, and the other carries what the entry prints.
        """
        sandbox = replace(self._sandbox, preloads=())  # the fork server has those
        # `spells_flags` says whether messages name options as flags, or as Python keywords.
        initialiser = partial(
            become_warden, live.folder, sandbox, surroundings_of(sandbox), self.task.spells_flags
        )
        connection = live.channel.connection
        connection.settimeout(START_SECONDS)
        # If this fails, the process is found dead at the next read.
        with suppress(OSError, ValueError):
            connection.sendall(pickle.dumps(initialiser))
            _, descriptors, _, _ = socket.recv_fds(connection, 1, maxfds=2)
            orders, output = descriptors
            self._warden = WardenLink(socket.socket(fileno=orders))
            self._output = OutputRelay(socket.socket(fileno=output), self._output_allowance)

    def _collect_output(self) -> None:
        """Pass on whatever the entry has printed that has not been read yet."""
        if self._output:
            self._output.relay(self.task)

    def _end_process(self, live: LiveProcess, is_busy: bool) -> None:
        """Kill the warden and so the entry, show the entry's last prints, and delete its folder.

        `is_busy`, that the process may be starting children, makes no difference here.
        """
        # No need to hunt for its children: all that the warden traces dies with it.
        live.process.kill(is_busy=False)
        if self._warden and self._output:
            self._output.relay(self.task)
            self._output.close()
            self._warden.close()
        self._warden = None
        self._output = None
        remove_folder(Path(live.folder))

    def _exchange(self, live: LiveProcess, seconds: float) -> None:
        """Send what is queued, and read the worker's channel for up to `seconds`.

        This also shows what the entry prints meanwhile, or a full pipe would stall it.
        """
        # Prints are not watched until their socket is set up, nor while a request is unsent.
        if not self._output or live.channel.unsent:
            super()._exchange(live, seconds)
            return

        poller = select.poll()
        poller.register(live.channel.connection, select.POLLIN)
        poller.register(self._output.connection, select.POLLIN)
        ready = {descriptor for descriptor, _ in poller.poll(1000 * seconds)}
        if self._output.connection.fileno() in ready:
            has_printed = self._output.relay(self.task)
            has_only_printed = has_printed and len(ready) == 1
            if has_only_printed and self._is_wanted():  # the channel has nothing to read yet
                return
        # The waiting is done. This reads what has come, and raises if the worker has died or the
        # task is cancelled.
        super()._exchange(live, SHORTEST_WAIT_SECONDS)

    def _act_on(self, notice: Notice, timer: Timer) -> None:
        """Do what a worker's notice asks for, but never let a confined entry pause its `timer`.

        It could forge the notices that say when arena's set-up begins and ends.
        """
        match notice:
            case SetUpBegan() if self._preloads_inherited < self._launcher.on_demand_count:
                # The fork server has more set-up to offer. It does that, off the clock, and the
                # task begins again in a new process.
                raise _NeedsPreloadError
            case SetUpBegan() | SetUpEnded():
                pass  # the clock runs on
            case Excuse(seconds):  # from `turn.excuse`, which asks for time off the clock
                # Only a built-in strategy has any excusable seconds, and only a few in all.
                granted = min(seconds, self._excusable_seconds)
                self._excusable_seconds -= granted
                timer.excuse(granted)
            case _:
                super()._act_on(notice, timer)

    def _cause_of_death(self, process: Process) -> Fault:
        """The limit at which the warden ended the entry, or else how its process ended."""
        crash = super()._cause_of_death(process)
        if self._warden:
            return self._warden.final_fault() or crash
        return crash
