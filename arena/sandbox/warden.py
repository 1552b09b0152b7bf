"""The warden: a worker that runs none of an entry's code, and watches the child that does.

The child is held by file_rules.py and system_calls.py, and traced. The warden decides the calls
that the filter passes on, and ends everything at a limit. It also gives each game a fresh process:

    the child imports the plugin, and stops itself
    the warden kills all the others, puts the files back, and lets it go on
    the child forks the game's process, and stops itself again

So the one process that lasts never runs during a game. The plugin's code may have taken it over,
so the warden checks from outside that it shares nothing through which a game could reach it.

Limits are not left to the kernel. RLIMIT_NPROC counts all of a user's processes and spares root, so
ptrace counts them. Java, Node and Go do not start in a limited address space, so memory is
measured. Landlock covers signals only from Linux 6.12, so the warden decides those.
"""

import errno
import os
import re
import resource
import select
import signal
import socket
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NoReturn

from arena.errors import describe
from arena.machine import memory_of
from arena.python_process import CONFINED
from arena.sandbox import (
    DISK_MB,
    HOLD,
    NEXT_GAME,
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

_LOOK_SECONDS, _PATIENCE, _LITTLE_MEMORY = 0.05, 3, 16 << 20
_SHARED_MEMORY = re.compile(rb"s [0-9a-f]+ \S+ \d+ +(/[^\n]*\(deleted\)|[^/\n ][^\n]*)\n")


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
        warden = _Warden(Family(child), listeners[0], folder, given, link, orders)
        ours.send(b"!")
        warden.serve()
    except Exception as error:
        _end(orders, f"its sandbox failed: {describe(error)}")


def _confine(
    folder: Throwaway, given: Sandbox, rules: file_rules.Rules, warden: socket.socket
) -> None:
    os.setsid()
    # A host's working folder must be one that a reset leaves in place.
    os.chdir(folder.path if given.is_host else copy_of(given.working_folder))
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


def _end(orders: socket.socket, cause: str) -> NoReturn:
    with suppress(OSError):
        orders.send(cause.encode(errors="replace"))
    os._exit(1)


class _Warden:
    def __init__(
        self,
        family: Family,
        listener: int,
        folder: Throwaway,
        given: Sandbox,
        link: socket.socket,
        orders: socket.socket,
    ) -> None:
        self._family, self._listener, self._folder = family, listener, folder
        self._given, self._link, self._orders = given, link, orders
        self._own_files = {os.readlink(f"/proc/self/fd/{n}") for n in (0, 1, link.fileno())}
        self._born_with = _peak_memory(os.getpid())
        self._player = family.first
        self._next_look = self._next_survey = time.monotonic() + _LOOK_SECONDS
        self._poll, self._bell = select.poll(), os.pipe2(os.O_NONBLOCK)
        for each in (listener, orders.fileno(), self._bell[0]):
            self._poll.register(each, select.POLLIN)
        signal.signal(signal.SIGCHLD, lambda *_: None)
        signal.set_wakeup_fd(self._bell[1], warn_on_full_buffer=False)

    def serve(self) -> NoReturn:
        last, soon = b"", 0.0
        while True:
            if self._orders.fileno() in self._attend():
                order = self._orders.recv(1) or os._exit(0)
                # A game that is over within a look's time cannot have taken much.
                self._look(if_due=order == last == NEXT_GAME and time.monotonic() < soon)
                self._orders.send(YES if self._carry_out(order) else NO)
                last, soon = order, time.monotonic() + _LOOK_SECONDS
                if order == REST:
                    self._orders.recv(1)

    def _carry_out(self, order: bytes) -> bool:
        family = self._family
        if order == REST:
            family.freeze()
            return sum(map(_peak_memory, family.processes)) < self._born_with + _LITTLE_MEMORY
        if order == HOLD:
            family.holds_first = self._is_apart()
        return self._next_game() if order == NEXT_GAME else family.holds_first

    def _next_game(self) -> bool:
        family = self._family
        if family.holds_first and not self._wait(lambda: family.is_held):
            return False
        player, self._player = self._player, family.first
        if not self._wait(lambda: not family.kill_others(), player):
            _end(self._orders, "its processes could not be ended.")
        self._folder.reset()
        with suppress(BlockingIOError):
            while self._link.recv(1 << 16, socket.MSG_DONTWAIT):  # what the last game left unread
                pass
        if not family.holds_first:
            return True
        family.release()
        if not self._wait(lambda: family.is_held) or len(family.processes) != 2:
            return False
        [self._player] = family.processes - {family.first}
        return self._is_apart(family.processes)

    def _is_apart(self, processes: set[int] | None = None) -> bool:
        """Whether the child has no thread, and nothing open or mapped that a game could write."""
        family = self._family
        if family.threads or family.processes != (processes or {family.first}):
            return False
        maps = _told_of(family.first, "maps")
        if bytes(self._folder.path) in maps or _SHARED_MEMORY.search(maps):
            return False
        return _open_files(family.first) <= self._own_files

    def _wait(self, is_done: Callable[[], object], doomed: int = 0) -> bool:
        deadline = time.monotonic() + _PATIENCE
        while not (done := is_done()) and time.monotonic() < deadline:
            self._attend(doomed)
        return bool(done)

    def _attend(self, doomed: int = 0) -> set[int]:
        """Wait briefly for something to happen, and see to it. It returns what can be read."""
        ready = dict(self._poll.poll(1000 * _LOOK_SECONDS))
        if self._bell[0] in ready:
            os.read(self._bell[0], 1 << 16)
        if ready.get(self._listener, 0) & select.POLLIN:
            system_calls.answer(self._listener, self._folder.path, self._may_reach)
        family = self._family
        for pid, code in family.news():
            if code is None:
                self._count()
            # A game that ends by itself could tell the child something by its exit code.
            elif pid in (family.first, self._player) or (pid == doomed and code != -signal.SIGKILL):
                self._end_likewise(code)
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
        is_shielded = caller != family.first and (family.holds_first or self._given.is_host)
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
        if len(family.processes) - (family.holds_first or self._given.is_host) > PROCESSES:
            _end(self._orders, f"it had over {PROCESSES} processes. Let it start fewer at a time.")
        if len(family.threads) + len(family.ended) > THREADS and (
            len(family.threads) + len(family.zombies()) > THREADS
        ):
            _end(self._orders, f"it had over {THREADS:,} threads. Let it start fewer at a time.")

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
            size = self._folder.survey().size + _unnamed_files(processes)
        except OSError as error:
            _end(self._orders, f"its use of the disk cannot be measured: {error.strerror}.")
        if size > DISK_MB << 20:
            _end(self._orders, f"its files took over {DISK_MB:,} MB of disk. Let it write less.")
        self._next_survey = began + 5 * (time.monotonic() - began)


def _told_of(pid: int, subject: str) -> bytes:
    with open(f"/proc/{pid}/{subject}", "rb", buffering=0) as file:
        return file.readall()


def _open_files(pid: int) -> set[str]:
    with os.scandir(f"/proc/{pid}/fd") as descriptors:
        return {os.readlink(each) for each in descriptors}


def _peak_memory(pid: int) -> int:
    with suppress(OSError, IndexError):
        return int(_told_of(pid, "status").split(b"\nVmHWM:")[1].split()[0]) << 10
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
