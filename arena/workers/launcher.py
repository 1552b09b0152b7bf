"""Starting the processes of a pool's workers, with arena's slow set-up already done.

On Linux a process is forked from a server, and inherits whatever that has preloaded. Elsewhere
forking is not safe, so each is a new Python that does its own set-up.
"""

import logging
import threading
from collections.abc import Callable
from functools import partial
from pathlib import Path

from arena.preload import Preload
from arena.workers.forking import ForkServer
from arena.workers.processes import LaunchSettings, NewPython, Process


class TaskCancelledError(Exception):
    """The run is over, so whatever became of a task's worker is no fault of its owner's."""


class Launcher:
    """Starts processes for one kind of worker: a pool has one for trusted and one for confined."""

    def __init__(self, settings: LaunchSettings, forks: bool) -> None:
        """Make a launcher of worker processes, all with these settings. Nothing starts yet.

        With `forks`, they are forked from a server, and inherit its preloads. Else each is a new
        Python.
        """
        self._settings = settings
        self._forks = forks
        self._lock = threading.RLock()
        self._server: ForkServer | None = None
        self._is_closed = False
        self._at_start: list[Preload] = []
        """The preloads that a server does as soon as it runs."""
        self._on_demand: list[Preload] = []
        """The preloads that it does in this order, one each time that a worker needs set-up."""
        self.on_demand_preloads_done = 0
        """How many of the on-demand preloads the server has been given."""

    @property
    def folder(self) -> Path:
        """The pool's temporary folder, in which each worker gets one of its own."""
        return self._settings.folder

    @property
    def on_demand_count(self) -> int:
        """How many preloads, done or not, are of the kind that waits for a worker's need."""
        return len(self._on_demand)

    def with_own_server(self) -> "Launcher":
        """A launcher like this one, but with a server that nobody shares, and no preloads.

        It is for trying a task again after a shared fork server has died, where it can harm no
        other.
        """
        return Launcher(self._settings, self._forks)

    def start_server(self) -> None:
        """Start the fork server now, so that it gets ready while the caller does other things."""
        if self._forks:
            self._running_server()

    def start_process(self) -> Process:
        """Start a process for a worker: forked from the server, or else as a new Python.

        It raises `TaskCancelledError` if the launcher has been closed.
        """
        if self._forks:
            return self._running_server().fork()  # that call raises if the launcher is closed
        if self._is_closed:
            raise TaskCancelledError
        return NewPython("arena.workers.worker_main", self._settings)

    def add_preload(self, preload: Preload) -> None:
        """Have the fork server do this set-up: now if it is running, and whenever a new one starts.

        An on-demand preload is only queued, until a worker has needed set-up that it did not
        inherit.
        """
        with self._lock:
            if preload.on_demand:
                self._on_demand.append(preload)
                return
            self._at_start.append(preload)
            if self._server:
                self._server.preload(preload.action)

    def preload_next(self, inherited: int, quietly: bool = False) -> None:
        """Have the fork server do its next on-demand preload, as a worker has needed more set-up.

        `inherited` is how many of those the worker had. If the server has been given more since,
        for another worker, or none is left, nothing happens. With `quietly`, the server logs no
        warnings while it does the preload.
        """
        with self._lock:
            is_next = inherited == self.on_demand_preloads_done < len(self._on_demand)
            if not (self._server and is_next):
                return
            action = self._on_demand[inherited].action
            self._server.preload(partial(_without_logging, action) if quietly else action)
            self.on_demand_preloads_done += 1

    def close(self) -> None:
        """End the server, with every worker that it has forked."""
        with self._lock:
            self._is_closed = True
            server = self._server
            self._server = None
        if server:
            server.close()

    def _running_server(self) -> ForkServer:
        """The fork server, which is started if there is none yet, or if the last has died."""
        with self._lock:
            if self._is_closed:
                raise TaskCancelledError
            if self._server and self._server.exit_code() is None:
                return self._server
            if self._server:
                self._server.close()
            self._server = ForkServer(self._settings)
            self.on_demand_preloads_done = 0  # a new server has done none of the on-demand preloads
            for preload in self._at_start:
                self._server.preload(preload.action)
            return self._server


def _without_logging(action: Callable[[], object]) -> None:
    """In the fork server: do a preload's `action`, and drop whatever it logs.

    A worker has done the same set-up, and has already given the same warnings.
    """
    logging.disable()
    try:
        action()
    finally:
        logging.disable(logging.NOTSET)
