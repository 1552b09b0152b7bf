"""seccomp: the system calls that an entry may make. Any other fails, as if Linux had none such.

Landlock covers opening files. This covers the rest: sockets, other processes, and what a file's
owner may do without opening it. Calls whose target decides are passed to the warden.
"""

import ctypes
import errno
import fcntl
import os
import socket
import struct
import tempfile
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

import pyseccomp as seccomp
from pyseccomp import ALLOW, EQ, ERRNO, MASKED_EQ, NE, NOTIFY, Arg

_HARMLESS = """
    read readv pread64 preadv preadv2 write writev pwrite64 pwritev pwritev2 lseek sendfile splice
    open openat creat close close_range dup dup2 dup3 pipe pipe2 flock fsync fdatasync ftruncate
    truncate fadvise64 readahead copy_file_range stat lstat fstat newfstatat statx statfs fstatfs
    access faccessat faccessat2 readlink readlinkat getdents getdents64 getcwd chdir fchdir umask
    mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2 link linkat symlink symlinkat
    mknod mknodat select pselect6 poll ppoll epoll_create epoll_create1 epoll_ctl epoll_wait
    epoll_pwait epoll_pwait2 eventfd eventfd2 signalfd signalfd4 timerfd_create timerfd_settime
    timerfd_gettime sendto recvfrom sendmsg recvmsg shutdown getsockopt getsockname getpeername
    brk mmap munmap mremap mprotect madvise msync mincore membarrier memfd_create get_mempolicy
    futex set_robust_list set_tid_address rseq arch_prctl fork vfork execve execveat exit exit_group
    wait4 waitid setsid setpgid getpgid getpgrp getsid getpid getppid gettid getuid geteuid getgid
    getegid getresuid getresgid getgroups getrlimit setrlimit getrusage getpriority getcpu getrandom
    sched_yield sched_getaffinity sched_getparam sched_getscheduler sched_get_priority_min
    sched_get_priority_max rt_sigaction rt_sigprocmask rt_sigreturn rt_sigpending rt_sigsuspend
    rt_sigtimedwait sigaltstack pause restart_syscall alarm getitimer setitimer timer_create
    timer_settime timer_gettime timer_getoverrun timer_delete nanosleep clock_nanosleep time times
    clock_gettime clock_getres gettimeofday uname sysinfo
    landlock_create_ruleset landlock_add_rule landlock_restrict_self
"""
# Callers give up on these errors, or go on without, where they would trip over the usual one.
_REFUSED = {
    errno.EPERM: "socket connect bind listen chown fchown lchown fchownat ptrace setsockopt",
    errno.EOPNOTSUPP: """fallocate getxattr lgetxattr fgetxattr listxattr llistxattr flistxattr
        setxattr lsetxattr fsetxattr""",
}
_SIGNALS = ("kill", "tkill", "tgkill", "rt_sigqueueinfo", "rt_tgsigqueueinfo")
_SETTINGS_OF_A_PROCESS = ("prlimit64", "sched_setaffinity")


class _Places(NamedTuple):
    """Which of a call's arguments say what file to change, and how."""

    descriptor: int | None = None
    path: int | None = None
    mode: int | None = None
    times: int | None = None


_SETTINGS_OF_A_FILE = {
    "chmod": _Places(path=0, mode=1),
    "fchmod": _Places(descriptor=0, mode=1),
    "fchmodat": _Places(descriptor=0, path=1, mode=2),
    "utimensat": _Places(descriptor=0, path=1, times=2),
}
# From Linux's headers. Left out: having signals sent to a file's owner, leases, hiding from /proc,
# and adopting orphans.
_FCNTLS = (*range(8), 9, 36, 37, 38, *range(1030, 1035))
_PRCTLS = (1, 2, 3, 15, 16, 21, 23, 38, 39, 41, 42, 0x53564D41)
_TERMINAL_IOCTLS = 0xFF00, 0x5400
_CLONE_VM, _CLONE_VFORK, _CLONE_THREAD, _SIGCHLD = 0x100, 0x4000, 0x10000, 17
_CLONE_BOOKKEEPING = 0x1380000  # thread-local storage, and where to note the child's number
_CLONE_SHARING = 0x450F00  # what threads share
_NO_NEW_PRIVS, _SET_FILTER, _NEW_LISTENER, _CAPABILITIES_V3 = 38, 1, 8, 0x20080522
_RECEIVE, _SEND, _CONTINUE = 0xC0502100, 0xC0182101, 1
_QUESTION, _ANSWER = struct.Struct("QIIiIQ6Q"), struct.Struct("QqiI")
_AT_CWD, _LONGEST_PATH = -100, 4096
_TIMES_BYTES = struct.calcsize("4l")  # two of struct timespec

_libc = ctypes.CDLL(None, use_errno=True)


def restrict() -> int:
    """Filter this process's calls, and drop root's powers. It returns where `answer` listens."""
    code = ctypes.create_string_buffer(program(), len(program()))
    whole = struct.pack("HP", len(code) // 8, ctypes.addressof(code))
    checked(_libc.prctl(_NO_NEW_PRIVS, *map(ctypes.c_ulong, (1, 0, 0, 0))))
    header = ctypes.create_string_buffer(struct.pack("Ii", _CAPABILITIES_V3, 0))
    checked(_libc.capset(header, bytes(24)))
    return checked(_libc.syscall(_number("seccomp"), _SET_FILTER, _NEW_LISTENER, whole))


@cache
def program() -> bytes:
    """The filter, compiled."""
    rules = seccomp.SyscallFilter(ERRNO(errno.ENOSYS))
    for action, name, *conditions in _rules():
        if _number(name) >= 0:  # on this processor
            rules.add_rule(action, name, *conditions)
    with tempfile.TemporaryFile() as file:
        rules.export_bpf(file)
        file.seek(0)
        return file.read()


def answer(listener: int, folder: Path, may_reach: Callable[[int, int], bool]) -> None:
    """Decide the call that is waiting. `may_reach` is given the caller, and a process or group."""
    question = bytearray(_QUESTION.size)
    with suppress(FileNotFoundError):  # the caller has been interrupted
        fcntl.ioctl(listener, _RECEIVE, question)
        key, caller, _, number, _, _, *arguments = _QUESTION.unpack(question)
        name, error, flags = seccomp.resolve_syscall(seccomp.Arch.NATIVE, number).decode(), 0, 0
        try:
            if name in _SETTINGS_OF_A_FILE:
                _set_file(folder, caller, _SETTINGS_OF_A_FILE[name], arguments)
            elif may_reach(caller, ctypes.c_int(arguments[0]).value):
                flags = _CONTINUE
        except (OSError, ValueError, OverflowError) as refusal:
            error = getattr(refusal, "errno", None) or errno.EPERM
        fcntl.ioctl(listener, _SEND, _ANSWER.pack(key, 0, -error, flags))


def checked(result: int) -> int:
    if result < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return result


def _rules() -> Iterator[tuple[int, str, *tuple[Arg, ...]]]:
    yield from ((ALLOW, name) for name in _HARMLESS.split())
    yield from ((ERRNO(n), name) for n, names in _REFUSED.items() for name in names.split())
    yield from ((NOTIFY, name) for name in (*_SIGNALS, *_SETTINGS_OF_A_FILE))
    for name in _SETTINGS_OF_A_PROCESS:
        yield from ((ALLOW, name, Arg(0, EQ, 0)), (NOTIFY, name, Arg(0, NE, 0)))
    yield from ((ALLOW, "fcntl", Arg(1, EQ, each)) for each in _FCNTLS)
    yield from ((ALLOW, "prctl", Arg(0, EQ, each)) for each in _PRCTLS)
    yield ALLOW, "ioctl", Arg(1, MASKED_EQ, *_TERMINAL_IOCTLS)
    yield ALLOW, "setpriority", Arg(0, EQ, os.PRIO_PROCESS), Arg(1, EQ, 0)
    for kind in (socket.SOCK_STREAM, socket.SOCK_SEQPACKET):  # a datagram could be sent elsewhere
        yield ALLOW, "socketpair", Arg(0, EQ, socket.AF_UNIX), Arg(1, MASKED_EQ, 0xF, kind)
    # A thread, or a child as fork or vfork makes it: none that is untraced, or shares in secret.
    for flags, optional in (
        (_CLONE_THREAD, _CLONE_SHARING & ~_CLONE_THREAD),
        (_SIGCHLD, 0),
        (_SIGCHLD | _CLONE_VFORK, _CLONE_VM),
    ):
        mask = 0xFFFFFFFF & ~(optional | _CLONE_BOOKKEEPING)
        yield ALLOW, "clone", Arg(0, MASKED_EQ, mask, flags)


def _number(name: str) -> int:
    return int(seccomp.resolve_syscall(seccomp.Arch.NATIVE, name))


def _set_file(folder: Path, caller: int, places: _Places, arguments: list[int]) -> None:
    """Set a file's mode or times for the caller, who could change the path once it is checked."""
    descriptor = _AT_CWD
    if places.descriptor is not None:
        descriptor = ctypes.c_int(arguments[places.descriptor]).value
    path = Path(f"/proc/{caller}", "cwd" if descriptor == _AT_CWD else f"fd/{descriptor}")
    if places.path is not None and arguments[places.path]:
        name = _read_memory(caller, arguments[places.path], _LONGEST_PATH).partition(b"\0")[0]
        path /= os.fsdecode(name)

    handle = os.open(path, os.O_PATH)
    try:
        found = Path(f"/proc/self/fd/{handle}")
        if folder not in found.readlink().parents:
            raise PermissionError
        if places.mode is not None:
            kept_rights = 0o700 if found.is_dir() else 0  # or its size could not be measured
            found.chmod(arguments[places.mode] & 0o777 | kept_rights)
        if places.times is not None:
            address = arguments[places.times]  # 0 stands for the present time
            times = _read_memory(caller, address, _TIMES_BYTES) if address else None
            checked(_libc.utimensat(_AT_CWD, bytes(found), times, 0))
    finally:
        os.close(handle)


def _read_memory(pid: int, address: int, size: int) -> bytes:
    """So many bytes of a process's memory. Zeros stand in for what lies past its end."""
    with open(f"/proc/{pid}/mem", "rb", buffering=0) as memory:
        return os.pread(memory.fileno(), size, address).ljust(size, b"\0")
