"""The warden: a worker that runs none of an entry's code, and watches the child that does.

The child is held by file_rules.py and system_calls.py, and traced. The warden decides the calls
that the filter passes on, and ends everything at a limit.

Limits are not left to the kernel. RLIMIT_NPROC counts all of a user's processes and spares root, so
ptrace counts them. Java, Node and Go do not start in a limited address space, so memory is
measured. Landlock covers signals only from Linux 6.12, so the warden decides those.
"""

import errno
import json
import os
import resource
import select
import signal
import socket
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from typing import NoReturn

from arena.errors import describe
from arena.faults import Fault, FaultKind
from arena.machine import memory_of
from arena.python_process import CONFINED
from arena.sandbox import (
    DISK_MB,
    NO,
    PROCESSES,
    REST,
    THREADS,
    YES,
    Sandbox,
    copy_of,
    file_rules,
    over_memory,
    system_calls,
)
from arena.sandbox.reach import readable
from arena.sandbox.site import sitecustomize
from arena.sandbox.throwaway import Throwaway
from arena.sandbox.tracing import Family

_LOOK_SECONDS = 0.05
_LITTLE_MEMORY = 16 << 20


def prepare() -> None:
    """What the fork server does once for all wardens."""
    readable()
    system_calls.program()
    file_rules.rules_for(Path(), ())
    memory_of([os.getpid()], 0)


def enter(parent: str, given: Sandbox, link: socket.socket, orders: socket.socket) -> None:
    """Become the warden, or tell `orders` why not. It returns only in the confined child."""
    try:
        folder = Throwaway(Path(parent), given)
        rules = file_rules.rules_for(folder.path, given.libraries)
        ours, theirs = socket.socketpair()
        if not (child := os.fork()):
            _confine(folder, given, rules, theirs)
            for each in (ours, theirs, orders):
                each.close()
            return
        theirs.close()
        if not (listeners := socket.recv_fds(ours, 1, 1)[1]):
            os._exit(1)  # the child has said why
        link.close()  # the channel to the referee is the child's
        warden = _Warden(Family(child), listeners[0], folder, given, orders)
        ours.send(b"!")
        warden.serve()
    except Exception as error:
        _end(orders, Fault(FaultKind.CRASH, f"the sandbox failed: {describe(error)}"))


def _confine(
    folder: Throwaway, given: Sandbox, rules: file_rules.Rules, warden: socket.socket
) -> None:
    os.setsid()
    os.chdir(copy_of(given.working_folder))
    tempfile.tempdir, sys.dont_write_bytecode = str(folder.home), True
    os.environ.update(dict.fromkeys(("HOME", "TMPDIR"), str(folder.home)))
    os.environ.update(dict.fromkeys((CONFINED, "PYTHONDONTWRITEBYTECODE"), "1"))
    os.environ["PYTHONPATH"] = str(Path(sitecustomize.__file__).parent)
    with suppress(OSError):  # if the machine runs short, let it be the first to go
        Path("/proc/self/oom_score_adj").write_text("1000")
    for kind, most in ((resource.RLIMIT_CORE, 0), (resource.RLIMIT_FSIZE, DISK_MB + 1 << 20)):
        with suppress(ValueError):  # the user's is lower
            resource.setrlimit(kind, (most, most))
    listener = system_calls.restrict()
    more = file_rules.OF_A_HOST if given.is_host else file_rules.OF_A_PLUGIN
    file_rules.restrict({**rules, **more})
    if given.is_host:
        file_rules.restrict_each_child(rules)
    socket.send_fds(warden, [b"!"], [listener])
    os.close(listener)
    if not warden.recv(1):  # it is not traced
        os._exit(1)


def _end(orders: socket.socket, fault: Fault) -> NoReturn:
    """End the entry, which dies with its tracer, and tell the referee why."""
    with suppress(OSError):
        orders.send(json.dumps(fault).encode())
    os._exit(1)


class _Warden:
    def __init__(
        self,
        family: Family,
        listener: int,
        folder: Throwaway,
        given: Sandbox,
        orders: socket.socket,
    ) -> None:
        self._family = family
        self._listener = listener
        self._folder = folder
        self._given = given
        self._orders = orders
        self._born_with = _peak_memory(os.getpid())
        self._next_look = self._next_survey = time.monotonic() + _LOOK_SECONDS
        # A byte arrives on this pipe whenever one of the entry's processes stops or ends.
        self._wakeup_pipe, write_end = os.pipe2(os.O_NONBLOCK)
        signal.signal(signal.SIGCHLD, lambda *_: None)
        signal.set_wakeup_fd(write_end, warn_on_full_buffer=False)
        self._poll = select.poll()
        for each in (listener, orders.fileno(), self._wakeup_pipe):
            self._poll.register(each, select.POLLIN)

    def serve(self) -> NoReturn:
        while True:
            if self._orders.fileno() in self._attend():
                self._take_order()

    def _take_order(self) -> None:
        order = self._orders.recv(1)
        if not order:  # the referee has gone
            os._exit(0)
        self._look()
        if order == REST:
            self._family.freeze()
            memory = sum(map(_peak_memory, self._family.processes))
            self._orders.send(YES if memory < self._born_with + _LITTLE_MEMORY else NO)
            self._orders.recv(1)
        else:
            self._orders.send(YES)

    def _attend(self) -> set[int]:
        """Wait briefly for something to happen, and see to it. It returns what can be read."""
        ready = dict(self._poll.poll(1000 * _LOOK_SECONDS))
        if self._wakeup_pipe in ready:
            os.read(self._wakeup_pipe, 1 << 16)
        if ready.get(self._listener, 0) & select.POLLIN:
            system_calls.answer(self._listener, self._folder.path, self._may_reach)
        for pid, exit_code in self._family.news():
            if exit_code is None:
                self._count()
            elif pid == self._family.first:
                self._end_likewise(exit_code)
            self._look(if_due=True)
        self._look(if_due=True)
        return set(ready)

    def _end_likewise(self, code: int) -> NoReturn:
        self._look()
        if code < 0:
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
            with suppress(OSError):
                signal.signal(-code, signal.SIG_DFL)
            os.kill(os.getpid(), -code)
        os._exit(code)

    def _may_reach(self, caller: int, target: int) -> bool:
        """Whether to let a call on a process or a group go ahead; if not, it succeeds unmade."""
        family = self._family
        is_shielded = self._given.is_host and caller != family.first
        own = (family.processes | family.threads) - ({family.first} if is_shielded else set())
        if target <= 0:  # a group holds processes of one session, and the child has its own
            group = -target or os.getpgid(caller)
            members = {pid for pid in family.processes if os.getpgid(pid) == group}
            if members and members <= own:
                return True
            raise PermissionError if members or target == -1 else OSError(errno.ESRCH, "No group")
        if target in own or target in family.zombies():
            return target in own
        os.getpgid(target)  # it raises if there is none
        raise PermissionError

    def _count(self) -> None:
        family = self._family
        advice = "Let it start fewer at a time."
        hosts = 1 if self._given.is_host else 0  # that process is arena's
        if len(family.processes) - hosts > PROCESSES:
            message = f"it had over {PROCESSES} processes. {advice}"
            _end(self._orders, Fault(FaultKind.PROCESSES, message))
        if len(family.threads) + len(family.ended) > THREADS and (
            len(family.threads) + len(family.zombies()) > THREADS
        ):
            message = f"it had over {THREADS:,} threads. {advice}"
            _end(self._orders, Fault(FaultKind.PROCESSES, message))

    def _look(self, if_due: bool = False) -> None:
        """End it if it has passed the limit on memory or on disk."""
        if if_due and time.monotonic() < self._next_look:
            return
        self._next_look = time.monotonic() + _LOOK_SECONDS
        began, processes, limit = time.monotonic(), self._family.processes, self._given.memory
        peaks, most = [_peak_memory(each) for each in processes], limit << 20
        # A peak tells of what has been freed since. Their sum only says when to look closer.
        if (
            sum(peaks) > most
            and max(max(peaks) - self._born_with, memory_of(processes, most)) > most
        ):
            _end(self._orders, over_memory(limit))
        if if_due and began < self._next_survey:  # which is slow, if it has many files
            return
        try:
            size = self._folder.size() + _unnamed_files(processes)
        except OSError as error:
            message = f"its use of the disk cannot be measured: {error.strerror}."
            _end(self._orders, Fault(FaultKind.DISK, message))
        if size > DISK_MB << 20:
            message = f"its files took over {DISK_MB:,} MB of disk. Let it write less."
            _end(self._orders, Fault(FaultKind.DISK, message))
        self._next_survey = began + 5 * (time.monotonic() - began)


def _peak_memory(pid: int) -> int:
    with suppress(OSError, IndexError), open(f"/proc/{pid}/status", "rb") as status:
        kilobytes = status.read().split(b"\nVmHWM:")[1].split()[0]
        return int(kilobytes) << 10
    return 0


def _unnamed_files(processes: set[int]) -> int:
    """The bytes in files that are open but deleted, or that never had a name."""
    sizes = {}
    for pid in processes:
        with suppress(OSError), os.scandir(f"/proc/{pid}/fd") as descriptors:
            for each in descriptors:
                with suppress(OSError):
                    if not (found := each.stat()).st_nlink:
                        sizes[found.st_dev, found.st_ino] = 512 * found.st_blocks
    return sum(sizes.values())
