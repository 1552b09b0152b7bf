"""ptrace: knowing every process of an entry. Each is born stopped, and none outlives the tracer."""

import ctypes
import os
import signal
from collections.abc import Iterator
from contextlib import suppress

from arena.sandbox.system_calls import checked

# From linux/ptrace.h.
_CONTINUE, _EVENT_MESSAGE, _SEIZE, _INTERRUPT, _LISTEN = 7, 0x4201, 0x4206, 0x4207, 0x4208
_FORK, _VFORK, _CLONE, _STOP = 1, 2, 3, 128
_FOLLOW_AND_KILL = 1 << _FORK | 1 << _VFORK | 1 << _CLONE | 1 << 20
_THREADS_TOO = 0x40000000

_ptrace = ctypes.CDLL(None, use_errno=True).ptrace
_ptrace.argtypes = ctypes.c_int, ctypes.c_int, ctypes.c_void_p, ctypes.c_void_p


class Family:
    """A first process and all that descend from it."""

    def __init__(self, first: int) -> None:
        checked(_ptrace(_SEIZE, first, 0, _FOLLOW_AND_KILL))
        self.first, self.processes = first, {first}
        self.threads, self.ended = set[int](), set[int]()
        self._unannounced: dict[int, int] = {}

    def news(self) -> Iterator[tuple[int, int | None]]:
        """Let those that are waiting go on. It yields each birth, and each end with its code."""
        with suppress(ChildProcessError):
            while (waiting := os.waitpid(-1, os.WNOHANG | _THREADS_TOO))[0]:
                yield from self._attend(*waiting)

    def freeze(self) -> None:
        """None of them runs again before the next call of `news`."""
        for pid in self.processes | self.threads:
            _ptrace(_INTERRUPT, pid, 0, 0)

    def zombies(self) -> set[int]:
        """Those that have ended, but still take up a number."""
        self.ended = {pid for pid in self.ended if os.access(f"/proc/{pid}", os.F_OK)}
        return self.ended

    def _attend(self, pid: int, status: int) -> Iterator[tuple[int, int | None]]:
        event, number = status >> 16, os.WSTOPSIG(status)
        if pid not in self.processes and pid not in self.threads:
            self._unannounced[pid] = status  # it stays stopped, for ever if its parent was killed
        elif not os.WIFSTOPPED(status):
            self.ended |= self.processes & {pid}
            self.processes.discard(pid)
            self.threads.discard(pid)
            yield pid, os.waitstatus_to_exitcode(status)
        elif event in (_FORK, _VFORK, _CLONE):
            yield from self._welcome(pid, self.threads if event == _CLONE else self.processes)
        elif event == _STOP:
            _ptrace(_CONTINUE if number == signal.SIGTRAP else _LISTEN, pid, 0, 0)
        else:
            _ptrace(_CONTINUE, pid, 0, number)

    def _welcome(self, parent: int, kind: set[int]) -> Iterator[tuple[int, int | None]]:
        message = ctypes.c_ulong()
        if _ptrace(_EVENT_MESSAGE, parent, 0, ctypes.addressof(message)):
            return  # the parent has been killed since
        kind.add(child := message.value)
        yield child, None  # before either of them runs, so that a limit holds exactly
        _ptrace(_CONTINUE, parent, 0, 0)
        if child in self._unannounced:
            yield from self._attend(child, self._unannounced.pop(child))
