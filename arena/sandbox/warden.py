"""The warden: a worker that runs none of an entry's code, and watches the child that does.

`enter` turns a new worker into a warden and its child:

1. The warden copies the entry's files into a throwaway folder, and forks.
2. The child restricts itself with call_filter.py and file_rules.py, sends the warden the filter's
   listener, and waits.
3. The warden starts to trace the child, and only then lets it go on to load the entry.

From then on, the warden decides the system calls that the filter refers to it, takes the orders in
protocol.py, and ends everything at a limit. Signals are among those calls, since Landlock covers
them only from Linux 6.12.
"""

import os
import resource
import select
import signal
import socket
import sys
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import NoReturn

from arena.error_text import describe_error
from arena.errors import CannotConfineError
from arena.faults import Fault, FaultKind
from arena.limits import MEGABYTE
from arena.machine import memory_of
from arena.python_process import CONFINED_VARIABLE
from arena.sandbox import call_filter, file_rules
from arena.sandbox.description import Sandbox
from arena.sandbox.limit_checks import CHECK_INTERVAL_SECONDS, LimitChecker
from arena.sandbox.paths import copy_of
from arena.sandbox.protocol import FREEZE, NO, YES, Verdict, encode_fault
from arena.sandbox.referred_calls import ReferredCalls
from arena.sandbox.resource_limits import DISK_LIMIT_MB
from arena.sandbox.site import sitecustomize  # importing it adapts this process's multiprocessing
from arena.sandbox.surroundings import Surroundings
from arena.sandbox.system_files import system_paths
from arena.sandbox.throwaway import ThrowawayFolder
from arena.sandbox.tracing import ProcessTree, TraceeStarted

_PIPE_CAPACITY = 64 * 1024


def prepare() -> None:
    """Fill caches and finish lazy imports in the fork server, so that wardens inherit them.

    Each call is made only for that effect, so its arguments are dummies and its result is dropped.
    """
    system_paths()
    call_filter.compiled_filter()
    file_rules.rules_for(Path(), ())
    memory_of([os.getpid()], 0)


def enter(
    parent: str,
    sandbox: Sandbox,
    surroundings: Surroundings,
    link: socket.socket,
    orders: socket.socket,
) -> None:
    """Fork a confined child, and stay behind as its warden. The call returns only in the child.

    `sandbox` says what the entry is given, and its throwaway folder is made in the folder `parent`.
    The child keeps `link`, the worker's channel to the referee. The warden keeps `orders`, on which
    the main process asks it to check or freeze the entry. If either process fails to set itself up,
    it sends the fault on `orders` and exits.
    """
    try:
        folder = ThrowawayFolder(Path(parent), sandbox, surroundings)
        further_paths = (*surroundings.runtime_paths, *sandbox.libraries, *sandbox.allowed_paths)
        rules = file_rules.rules_for(folder.path, further_paths)
        to_child, to_warden = socket.socketpair()

        child = os.fork()
        if child == 0:
            _move_into(folder, sandbox)
            os.environ["PATH"] = surroundings.entrys_search_path
            _set_resource_limits()
            _restrict_and_wait_for_warden(sandbox, rules, to_warden)
            _drop_forbidden_import_folders()
            to_child.close()
            to_warden.close()
            orders.close()  # or the entry could speak for its warden
            return

        to_warden.close()
        # On this descriptor come the child's system calls that the warden must decide.
        listener = _receive_listener(to_child)
        link.close()
        warden = _Warden(child, listener, folder, sandbox, orders)
        to_child.send(b"!")  # the child is traced now, so it may go on
        warden.serve()
    except CannotConfineError as error:
        _exit_with_fault(orders, Fault(FaultKind.SETUP, error.cause))
    except Exception as error:
        fault = Fault(FaultKind.CRASH, f"the sandbox failed: {describe_error(error)}")
        _exit_with_fault(orders, fault)


def _move_into(folder: ThrowawayFolder, sandbox: Sandbox) -> None:
    """In the warden's child: leave the user's session and folders for the entry's own.

    `folder` has the entry's home and the copies of its files, among them its working folder.
    """
    # In a session of its own, the entry has neither the user's terminal nor their process groups.
    os.setsid()
    os.chdir(copy_of(sandbox.working_folder))

    # These settings are for this Python, and the variables for the programs that it starts.
    tempfile.tempdir = str(folder.home)
    sys.dont_write_bytecode = True
    os.environ["HOME"] = str(folder.home)
    os.environ["TMPDIR"] = str(folder.home)
    os.environ[CONFINED_VARIABLE] = "1"  # by this, arena's code knows that it is in a sandbox
    os.environ["PYTHONDONTWRITEBYTECODE"] = "1"
    # Each Python then runs sitecustomize.py, which makes multiprocessing work in a sandbox.
    os.environ["PYTHONPATH"] = str(Path(sitecustomize.__file__).parent)


def _set_resource_limits() -> None:
    """In the warden's child: have Linux bound what the entry can do between the warden's checks."""
    with suppress(OSError):  # if the machine runs short of memory, the entry is the first to go
        Path("/proc/self/oom_score_adj").write_text("1000")

    # No core dumps, and no file much past the limit on disk, which the warden is to report.
    largest_file = (DISK_LIMIT_MB + 1) * MEGABYTE
    for kind, limit in ((resource.RLIMIT_CORE, 0), (resource.RLIMIT_FSIZE, largest_file)):
        with suppress(ValueError):  # the user's own limit is lower
            resource.setrlimit(kind, (limit, limit))


def _restrict_and_wait_for_warden(
    sandbox: Sandbox, rules: file_rules.RightsByPath, to_warden: socket.socket
) -> None:
    """In the warden's child: give up system calls and files for good, and wait to be traced.

    `rules` are the entry's rights over paths. On `to_warden`, the child sends the descriptor from
    which the warden reads the system calls that it must decide, and gets a byte back once it is
    traced.
    """
    listener = call_filter.install_filter()
    if sandbox.has_built_in_strategy:
        # This process runs arena's own strategy. Only the programs that it starts are a stranger's.
        # They lack its extra rights, which are to read /proc and to open terminals.
        file_rules.restrict({**rules, **file_rules.EXTRA_FOR_BUILT_IN})
        file_rules.restrict_each_child(rules)
    else:
        file_rules.restrict({**rules, **file_rules.EXTRA_FOR_PLUGIN})  # adds only /proc/self

    socket.send_fds(to_warden, [b"!"], [listener])  # a descriptor needs some byte to go with it
    os.close(listener)  # or the entry could approve its own system calls

    is_traced = bool(to_warden.recv(1))
    if not is_traced:  # the warden has gone, and the entry must not run unwatched
        os._exit(1)


def _drop_forbidden_import_folders() -> None:
    """In the warden's child: take the folders that it may not list off `sys.path`.

    Nothing can be imported from them. But Python 3.15 lists them all to explain a missing module,
    and would then report a `PermissionError` in place of that module's name.
    """
    for folder in list(sys.path):
        try:
            os.scandir(folder).close()
        except PermissionError:
            sys.path.remove(folder)
        except OSError:
            pass  # it is a zip file, or does not exist


def _receive_listener(to_child: socket.socket) -> int:
    """In the warden: receive and return the listener of the child's seccomp filter, or exit.

    That is the descriptor on which the system calls arrive that the warden must decide.
    """
    _, descriptors, _, _ = socket.recv_fds(to_child, bufsize=1, maxfds=1)
    if not descriptors:
        os._exit(1)  # the child could not confine itself, and has reported why
    return descriptors[0]


def _exit_with_fault(orders: socket.socket, fault: Fault) -> NoReturn:
    """Send a fault to the main process on the socket `orders`, and exit at once.

    When a warden exits, the entry that it traces dies too.
    """
    with suppress(OSError):
        orders.send(encode_fault(fault))
    os._exit(1)


def _pipe_for_child_signals() -> int:
    """A descriptor that becomes readable whenever a traced process stops or ends.

    It lets the warden wait for SIGCHLD in the same `poll` as for its sockets.
    """
    read_end, write_end = os.pipe2(os.O_NONBLOCK)
    signal.signal(signal.SIGCHLD, lambda *_: None)  # Python writes only for a signal with a handler
    signal.set_wakeup_fd(write_end, warn_on_full_buffer=False)
    return read_end


class _Warden:
    """The loop that watches one confined entry."""

    def __init__(
        self,
        child: int,
        listener: int,
        folder: ThrowawayFolder,
        sandbox: Sandbox,
        orders: socket.socket,
    ) -> None:
        """Trace `child`, the pid of a confined entry's first process, so as to watch it.

        The system calls that the warden must decide arrive on the descriptor `listener`, and the
        main process's orders on `orders`. `folder` is where the entry may write, and `sandbox` has
        its limit on memory.
        """
        self._tree = ProcessTree(child)
        self._calls = ReferredCalls(
            listener, self._tree, folder.path, root_is_arenas=sandbox.has_built_in_strategy
        )
        self._limits = LimitChecker(sandbox, self._tree, folder)
        self._orders = orders
        self._child_signals = _pipe_for_child_signals()

        self._poll = select.poll()
        for descriptor in (listener, orders.fileno(), self._child_signals):
            self._poll.register(descriptor, select.POLLIN)

    def serve(self) -> NoReturn:
        """Watch the entry until it ends or passes a limit, or the main process goes. Then exit.

        Meanwhile, decide the system calls that its filter refers here, and obey the main process.
        """
        while True:
            ready = dict(self._poll.poll(1000 * CHECK_INTERVAL_SECONDS))

            if self._child_signals in ready:
                # A traced process has stopped or ended. The pipe's bytes only ended the wait.
                os.read(self._child_signals, _PIPE_CAPACITY)
            # The listener also reports a hang-up, once the entry has gone. No call is waiting then.
            if ready.get(self._calls.listener, 0) & select.POLLIN:
                self._calls.answer_next()

            self._follow_processes()
            self._exit_if_fault(self._limits.check_usage_if_due())

            if self._orders.fileno() in ready:
                self._obey_order()

    def _follow_processes(self) -> None:
        """Resume the entry's stopped processes, count new ones, and exit if the first has ended."""
        for event in self._tree.events():
            if isinstance(event, TraceeStarted):
                self._exit_if_fault(self._limits.check_processes())
            elif event.pid == self._tree.root:  # any other event is an end
                self._exit_as_child_did(event.exit_code)
            # An entry that forks without pause would otherwise never be measured.
            self._exit_if_fault(self._limits.check_usage_if_due())

    def _obey_order(self) -> None:
        """Read one order from the main process, check the entry's limits, and answer.

        The order CHECK asks only for that check, and YES says that it passed. FREEZE also freezes
        (stops) the entry's processes between tasks, and the answer says whether they hold so little
        memory that they are cheap to keep for the next.
        """
        order = self._orders.recv(1)
        if not order:  # the main process has gone
            os._exit(0)

        self._exit_if_fault(self._limits.check_usage())
        if order == FREEZE:
            self._tree.freeze()
            self._answer(YES if self._limits.is_entry_small() else NO)
            # Wait for the order WAKE. The entry runs again once `serve` next follows its processes.
            self._orders.recv(1)
        else:
            self._answer(YES)

    def _answer(self, verdict: Verdict) -> None:
        """Send the main process the warden's YES or NO to its last order."""
        self._orders.send(verdict)

    def _exit_if_fault(self, fault: Fault | None) -> None:
        """If a check has found a passed limit, report its fault and exit, which ends the entry."""
        if fault is not None:
            _exit_with_fault(self._orders, fault)

    def _exit_as_child_did(self, exit_code: int) -> NoReturn:
        """Exit with the child's code, or die by its signal, since the pool sees only the warden.

        The child is the entry's first process. An `exit_code` of -N means that signal N killed it.
        """
        self._exit_if_fault(self._limits.check_usage())  # a passed limit is the better explanation

        if exit_code < 0:
            fatal_signal = -exit_code
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # the warden is to dump no core
            with suppress(OSError):  # SIGKILL has no handler to reset
                signal.signal(fatal_signal, signal.SIG_DFL)
            os.kill(os.getpid(), fatal_signal)
        os._exit(exit_code)
