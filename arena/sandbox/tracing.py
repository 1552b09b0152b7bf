"""ptrace: knowing every process and thread of an entry.

Each is born stopped, so the warden can count it before it runs, and none outlives the warden.
"""

import ctypes
import os
import signal
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from arena.sandbox.libc import libc, raise_on_failure

# Requests, events and options from linux/ptrace.h; see `man 2 ptrace`.
_PTRACE_CONT = 7
_PTRACE_GETEVENTMSG = 0x4201
_PTRACE_SEIZE = 0x4206
_PTRACE_INTERRUPT = 0x4207
_PTRACE_LISTEN = 0x4208

_EVENT_FORK = 1
_EVENT_VFORK = 2
_EVENT_CLONE = 3  # always a new thread, as call_filter.py allows no other kind of clone
_EVENT_STOP = 128

_TRACE_DESCENDANTS = (1 << _EVENT_FORK) | (1 << _EVENT_VFORK) | (1 << _EVENT_CLONE)
_KILL_WHEN_TRACER_EXITS = 1 << 20

_WAIT_FOR_THREADS_TOO = 0x40000000  # __WALL, from linux/wait.h

# ptrace(request, pid, address, data)
_ptrace = libc.ptrace
_ptrace.argtypes = (ctypes.c_int, ctypes.c_int, ctypes.c_void_p, ctypes.c_void_p)


class TraceeStarted(NamedTuple):
    """A new process or thread exists. Neither it nor its parent has been let run yet."""

    pid: int


class TraceeEnded(NamedTuple):
    """A process or a thread has ended."""

    pid: int
    exit_code: int
    """As in `subprocess`, -N means that signal N killed it."""


TraceEvent = TraceeStarted | TraceeEnded


class ProcessTree:
    """A process and all that descend from it, traced by this process.

    A traced process stops whenever it forks or gets a signal, and waits for a call of `events`.
    """

    def __init__(self, root: int) -> None:
        """Start to trace the process with pid `root`, and every process and thread that it makes.

        That is how a warden knows which processes are its entry's. They all die when the warden
        does.
        """
        options = _TRACE_DESCENDANTS | _KILL_WHEN_TRACER_EXITS
        raise_on_failure(_ptrace(_PTRACE_SEIZE, root, 0, options))

        self.root = root
        self.processes = {root}
        self.threads: set[int] = set()
        """All threads but the first of each process."""
        self.possible_zombies: set[int] = set()
        """Processes that have ended. `zombies` drops those that have been reaped since."""
        # The wait statuses of children that reported before their parents had told of them.
        self._early_statuses: dict[int, int] = {}

    def events(self) -> Iterator[TraceEvent]:
        """Let stopped processes go on, and yield each start and end since the last call.

        A traced process or thread stops whenever it forks or gets a signal, and waits for this. The
        call itself does not block.
        """
        with suppress(ChildProcessError):  # no process is left
            while True:
                pid, status = os.waitpid(-1, os.WNOHANG | _WAIT_FOR_THREADS_TOO)
                if pid == 0:  # no more have anything to report
                    return
                yield from self._handle_status(pid, status)

    def freeze(self) -> None:
        """Stop all the traced processes and threads, so that an idle entry cannot go on working.

        None runs again before the next call of `events`.
        """
        for pid in self.processes | self.threads:
            _ptrace(_PTRACE_INTERRUPT, pid, 0, 0)

    def zombies(self) -> set[int]:
        """The processes that have ended, but keep their pids until their parents reap them.

        Any that have been reaped since the last call, and so have left /proc, are forgotten.
        """
        self.possible_zombies = {
            pid for pid in self.possible_zombies if os.access(f"/proc/{pid}", os.F_OK)
        }
        return self.possible_zombies

    def _handle_status(self, pid: int, status: int) -> Iterator[TraceEvent]:
        """Act on a traced process's or thread's `waitpid` status, and yield any start or end.

        If ptrace has stopped it, it is let go on as it would have without being traced.
        """
        event = status >> 16  # the ptrace event that stopped it, or 0
        stop_signal = os.WSTOPSIG(status)

        if pid not in self.processes and pid not in self.threads:
            # A new child has reported before its parent's fork did. It stays stopped until that
            # report comes, and for ever if the parent was killed.
            self._early_statuses[pid] = status
        elif not os.WIFSTOPPED(status):
            self._forget(pid)
            yield TraceeEnded(pid, os.waitstatus_to_exitcode(status))
        elif event in (_EVENT_FORK, _EVENT_VFORK, _EVENT_CLONE):
            yield from self._add_child_of(pid, is_thread=event == _EVENT_CLONE)
        elif event == _EVENT_STOP and stop_signal == signal.SIGTRAP:
            _ptrace(_PTRACE_CONT, pid, 0, 0)  # it is new, or `freeze` had stopped it
        elif event == _EVENT_STOP:
            _ptrace(_PTRACE_LISTEN, pid, 0, 0)  # stopped as by SIGSTOP, so it waits for SIGCONT
        else:
            _ptrace(_PTRACE_CONT, pid, 0, stop_signal)  # deliver the signal that it was sent

    def _forget(self, pid: int) -> None:
        """Stop counting a process or a thread that has ended.

        A process may keep its pid until its parent reaps it, so it is noted as a possible zombie.
        """
        if pid in self.processes:
            self.possible_zombies.add(pid)
        self.processes.discard(pid)
        self.threads.discard(pid)

    def _add_child_of(self, parent: int, *, is_thread: bool) -> Iterator[TraceEvent]:
        """Record the process or thread that `parent` has just made, yield it, and let both run.

        `parent` is the pid of a traced process that ptrace has stopped in its fork or clone.
        """
        child_pid = ctypes.c_ulong()
        if _ptrace(_PTRACE_GETEVENTMSG, parent, 0, ctypes.addressof(child_pid)) != 0:
            return  # the parent has been killed since

        child = child_pid.value
        if is_thread:
            self.threads.add(child)
        else:
            self.processes.add(child)
        yield TraceeStarted(child)  # before either of them runs, so that a limit holds exactly

        _ptrace(_PTRACE_CONT, parent, 0, 0)
        # The child may have reported its first stop already, and been left waiting until now.
        if child in self._early_statuses:
            yield from self._handle_status(child, self._early_statuses.pop(child))
