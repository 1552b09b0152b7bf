"""The warden's decisions on the system calls that call_filter.py refers to it.

A filter sees only numbers, so it cannot tell whose process or file a call acts on. The caller
waits while the warden finds out. An entry may signal and adjust its own processes, as it must be
able to end its children. It may also set the mode and times of its own files. Landlock does not
cover those, and would let it set them for any of the user's files.
"""

import ctypes
import errno
import fcntl
import os
import struct
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import pyseccomp as seccomp

from arena.sandbox.libc import libc, raise_on_failure
from arena.sandbox.tracing import ProcessTree

# From linux/seccomp.h; see `man 2 seccomp_unotify`.
_IOCTL_RECEIVE = 0xC0502100
_IOCTL_SEND = 0xC0182101
_NOTIFICATION = struct.Struct("QIIiIQ6Q")  # id, pid, flags, call, arch, address, six arguments
_RESPONSE = struct.Struct("QqiI")  # id, return value, negated errno, flags
_FLAG_CONTINUE = 1  # Linux is to carry out the call itself

_AT_FDCWD = -100  # in place of a folder's descriptor: the working folder
_LONGEST_PATH = 4096
_TIMES_BYTES = struct.calcsize("4l")  # two of struct timespec
_EVERY_PROCESS = -1  # as the target of kill


class _ArgumentPositions(NamedTuple):
    """Which of a call's arguments say what file to change, and how. None means that it has none."""

    descriptor: int | None = None
    path: int | None = None
    mode: int | None = None
    times: int | None = None


FILE_CHANGING_CALLS = {
    "chmod": _ArgumentPositions(path=0, mode=1),
    "fchmod": _ArgumentPositions(descriptor=0, mode=1),
    "fchmodat": _ArgumentPositions(descriptor=0, path=1, mode=2),
    "utimensat": _ArgumentPositions(descriptor=0, path=1, times=2),
}
"""The referred calls that act on a file. Every other acts on the process in its first argument."""


class _Call(NamedTuple):
    """A system call that one of the entry's threads is waiting in."""

    request_id: int
    caller: int
    name: str
    arguments: list[int]

    def int_argument(self, position: int) -> int:
        """The system call's argument at `position`, counted from 0, read as a signed C int.

        All arguments arrive as unsigned 64-bit numbers, in which -1 would be a huge number.
        """
        return ctypes.c_int(self.arguments[position]).value


class ReferredCalls:
    """Receives and decides the system calls that one entry's filter refers to the warden."""

    def __init__(
        self, listener: int, tree: ProcessTree, own_folder: Path, *, root_is_arenas: bool
    ) -> None:
        """Prepare to decide the system calls that an entry's seccomp filter leaves to its warden.

        The calls arrive on the descriptor `listener`. They may act only on the entry's processes,
        which `tree` knows, and on the files in `own_folder`. `root_is_arenas` says that the tree's
        first process runs one of arena's own strategies, which the others may then not touch.
        """
        self.listener = listener
        """The descriptor that is readable while a call is waiting."""
        self._tree = tree
        self._own_folder = own_folder
        self._root_is_arenas = root_is_arenas

    def answer_next(self) -> None:
        """Decide the system call that an entry is waiting in, and let its caller go on.

        The warden itself makes a change to a file's mode or times. A call on a process, such as
        kill, is left to Linux. Either fails with an error code if its target is not the entry's
        own.
        """
        with suppress(FileNotFoundError):  # the caller has been interrupted, and waits no longer
            call = self._receive()
            flags = 0
            error_code = 0
            try:
                if call.name in FILE_CHANGING_CALLS:
                    _change_file_for_caller(call, self._own_folder)
                elif self._should_carry_out(call.caller, target=call.int_argument(0)):
                    flags = _FLAG_CONTINUE  # Linux is to carry out the call as it was made
            except (OSError, ValueError, OverflowError) as refusal:
                # A bare `PermissionError` has no errno, nor has the error for an absurd address.
                error_code = getattr(refusal, "errno", None) or errno.EPERM

            # With neither a flag nor an error, the call returns 0, and Linux does nothing more.
            response = _RESPONSE.pack(call.request_id, 0, -error_code, flags)
            fcntl.ioctl(self.listener, _IOCTL_SEND, response)

    def _receive(self) -> _Call:
        """Read the system call that the entry's seccomp filter holds for the warden to decide."""
        notification = bytearray(_NOTIFICATION.size)
        fcntl.ioctl(self.listener, _IOCTL_RECEIVE, notification)
        # This is a struct seccomp_notif. `caller` is the id of the thread that made the call.
        request_id, caller, _, number, _, _, *arguments = _NOTIFICATION.unpack(notification)
        name = seccomp.resolve_syscall(seccomp.Arch.NATIVE, number).decode()
        return _Call(request_id, caller, name, arguments)

    def _should_carry_out(self, caller: int, target: int) -> bool:
        """Whether Linux should carry out an entry's call, such as kill, on a process or a group.

        `caller` is the thread that made the call, and `target` its pid argument. A target that is
        not the entry's raises the `OSError` with which the call is to fail. False means that the
        call is to succeed without being made, since its target has already ended.
        """
        reachable = self._tree.processes | self._tree.threads
        if self._root_is_arenas and caller != self._tree.root:
            # The first process runs arena's own strategy, such as `program`. The stranger's
            # programs that it has started may not touch it.
            reachable.discard(self._tree.root)

        if target <= 0:  # it names a group of processes
            self._require_reachable_group(caller, target, reachable)
            return True
        if target in reachable:
            return True
        if target in self._tree.zombies():
            return False

        os.getpgid(target)  # raises "No such process" if nobody has this pid
        raise PermissionError

    def _require_reachable_group(self, caller: int, target: int, reachable: set[int]) -> None:
        """Raise an `OSError` unless a process group has members, all of which the entry may touch.

        `reachable` has the pids that the thread `caller` may signal or adjust. As for kill, a
        `target` of 0 is the caller's own group, -1 is every process, and -N is group N.
        """
        group = os.getpgid(caller) if target == 0 else -target
        # A group holds processes of one session only, and the entry has a session of its own. So a
        # group with any of the entry's processes in it has nobody else's.
        members = {pid for pid in self._tree.processes if os.getpgid(pid) == group}

        if members and members <= reachable:
            return
        if members or target == _EVERY_PROCESS:
            raise PermissionError
        raise OSError(errno.ESRCH, "No group")


def _change_file_for_caller(call: _Call, own_folder: Path) -> None:
    """Carry out an entry's chmod or utimensat; raise `PermissionError` outside its `own_folder`.

    The warden makes the change itself, on the very file that it has checked. If it let the call go
    ahead instead, the entry could swap the path or a link between the check and the change.
    """
    positions = FILE_CHANGING_CALLS[call.name]  # which argument is the path, the mode and so on
    descriptor = os.open(_path_in_call(call, positions), os.O_PATH)
    try:
        pinned_file = Path(f"/proc/self/fd/{descriptor}")
        if own_folder not in pinned_file.readlink().parents:
            raise PermissionError

        if positions.mode is not None:
            mode = call.arguments[positions.mode] & 0o777  # without set-user-id and the like
            if pinned_file.is_dir():
                mode |= 0o700  # or the warden could not measure the folder's size
            pinned_file.chmod(mode)

        if positions.times is not None:
            address = call.arguments[positions.times]  # a null pointer stands for the present time
            times = _read_memory(call.caller, address, _TIMES_BYTES) if address else None
            raise_on_failure(libc.utimensat(_AT_FDCWD, bytes(pinned_file), times, 0))
    finally:
        os.close(descriptor)


def _path_in_call(call: _Call, positions: _ArgumentPositions) -> Path:
    """A path by which the warden can open the file that an entry's system call names.

    The call may give a descriptor, a path, or a path from a folder's descriptor, and `positions`
    says which of its arguments those are. /proc leads to the caller's descriptors and its working
    folder.
    """
    descriptor = _AT_FDCWD
    if positions.descriptor is not None:
        descriptor = call.int_argument(positions.descriptor)

    if descriptor == _AT_FDCWD:
        start = Path(f"/proc/{call.caller}/cwd")
    else:
        start = Path(f"/proc/{call.caller}/fd/{descriptor}")

    if positions.path is None or call.arguments[positions.path] == 0:  # no path, or a null one
        return start
    memory = _read_memory(call.caller, call.arguments[positions.path], _LONGEST_PATH)
    name, _, _ = memory.partition(b"\0")
    return start / os.fsdecode(name)  # an absolute name replaces `start`


def _read_memory(pid: int, address: int, size: int) -> bytes:
    """Read `size` bytes of another process's memory, where a system call's argument points.

    Zeros stand in for any bytes past the end of a mapping.
    """
    with open(f"/proc/{pid}/mem", "rb", buffering=0) as memory:
        return os.pread(memory.fileno(), size, address).ljust(size, b"\0")
