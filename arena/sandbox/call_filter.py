"""seccomp: the system calls that an entry may make.

Landlock covers opening files. This filter covers the rest: sockets, other processes, and what a
file's owner may do without opening it. A call meets one of four fates:

- It is allowed, perhaps only with certain arguments.
- It is referred to the warden, if its target decides; see referred_calls.py.
- It is refused with an error that its callers expect.
- If no rule covers it, it fails as if Linux had no such call. So does any that Linux gains later.
"""

import ctypes
import errno
import os
import socket
import struct
import tempfile
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import pyseccomp as seccomp
from pyseccomp import ALLOW, EQ, ERRNO, MASKED_EQ, NE, NOTIFY, Arg

from arena.errors import CannotConfineError
from arena.sandbox.libc import libc, raise_on_failure
from arena.sandbox.referred_calls import FILE_CHANGING_CALLS

# The calls that are allowed with any arguments, grouped by why they are harmless.
_ALWAYS_ALLOWED = (
    # These use descriptors that the entry already has.
    "read readv pread64 preadv preadv2 write writev pwrite64 pwritev pwritev2 lseek",
    "sendfile splice",
    # These open and change files, where Landlock decides, or handle descriptors.
    "open openat creat close close_range dup dup2 dup3 pipe pipe2 flock fsync fdatasync ftruncate",
    "truncate fadvise64 readahead copy_file_range",
    # These tell whether a path exists, and its size and times, as docs/confinement.md admits. They
    # read no file's contents, and list only a folder that Landlock has let the entry open.
    "stat lstat fstat newfstatat statx statfs fstatfs access faccessat faccessat2",
    "readlink readlinkat getdents getdents64 getcwd chdir fchdir umask",
    # These make, move and delete names, where Landlock decides.
    "mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2 link linkat symlink symlinkat",
    "mknod mknodat",
    # These wait for the entry's own descriptors, signals and timers.
    "select pselect6 poll ppoll epoll_create epoll_create1 epoll_ctl epoll_wait epoll_pwait",
    "epoll_pwait2 eventfd eventfd2 signalfd signalfd4 timerfd_create timerfd_settime",
    "timerfd_gettime",
    # These use sockets, but an entry can have only connected pairs, which lead nowhere else.
    "sendto recvfrom sendmsg recvmsg shutdown getsockopt getsockname getpeername",
    # These manage the caller's memory, which the warden measures, and its threads.
    "brk mmap munmap mremap mprotect madvise msync mincore membarrier memfd_create get_mempolicy",
    "futex set_robust_list set_tid_address rseq arch_prctl",
    # These start and end processes. A new one is traced, and inherits every restriction.
    "fork vfork execve execveat exit exit_group wait4 waitid setsid setpgid",
    # These only ask questions, but for setrlimit and sched_yield, which affect the caller alone.
    "getpgid getpgrp getsid getpid getppid gettid getuid geteuid getgid getegid getresuid",
    "getresgid getgroups getrlimit setrlimit getrusage getpriority getcpu getrandom sched_yield",
    "sched_getaffinity sched_getparam sched_getscheduler sched_get_priority_min",
    "sched_get_priority_max",
    # These change user and group, as make does before each command. Without root's capabilities, a
    # process can only choose among the ids that it has already.
    "setuid setgid setreuid setregid setresuid setresgid",
    # These receive signals, and send none to another process.
    "rt_sigaction rt_sigprocmask rt_sigreturn rt_sigpending rt_sigsuspend rt_sigtimedwait",
    "sigaltstack pause restart_syscall alarm getitimer setitimer timer_create timer_settime",
    "timer_gettime timer_getoverrun timer_delete",
    # These sleep, read clocks, and describe the machine.
    "nanosleep clock_nanosleep time times clock_gettime clock_getres gettimeofday uname sysinfo",
    # These can only take rights away. The filter comes first, so file_rules.py needs them.
    "landlock_create_ruleset landlock_add_rule landlock_restrict_self",
)

# Callers give up cleanly on these errors, or do without, where they would trip over ENOSYS.
_REFUSED_BY_ERROR = {
    errno.EPERM: "socket connect bind listen chown fchown lchown fchownat ptrace setsockopt",
    errno.EOPNOTSUPP: (
        "fallocate getxattr lgetxattr fgetxattr listxattr llistxattr flistxattr "
        "setxattr lsetxattr fsetxattr"
    ),
}

# The first argument of each of these calls is the process that it acts on.
_SIGNALLING_CALLS = ("kill", "tkill", "tgkill", "rt_sigqueueinfo", "rt_tgsigqueueinfo")
_PROCESS_CHANGING_CALLS = ("prlimit64", "sched_setaffinity")

# From linux/fcntl.h. Left out are leases, and having signals sent to a descriptor's owner, which
# could be any process.
_ALLOWED_FCNTL_COMMANDS = {
    "F_DUPFD": 0,
    "F_GETFD": 1,
    "F_SETFD": 2,
    "F_GETFL": 3,
    "F_SETFL": 4,
    "F_GETLK": 5,
    "F_SETLK": 6,
    "F_SETLKW": 7,
    "F_GETOWN": 9,
    "F_OFD_GETLK": 36,
    "F_OFD_SETLK": 37,
    "F_OFD_SETLKW": 38,
    "F_DUPFD_CLOEXEC": 1030,
    "F_SETPIPE_SZ": 1031,
    "F_GETPIPE_SZ": 1032,
    "F_ADD_SEALS": 1033,
    "F_GET_SEALS": 1034,
}

# From linux/prctl.h. Left out are adopting orphans, and hiding from /proc, where the warden looks.
_PR_SET_NO_NEW_PRIVS = 38
_ALLOWED_PRCTL_OPTIONS = {
    "PR_SET_PDEATHSIG": 1,
    "PR_GET_PDEATHSIG": 2,
    "PR_GET_DUMPABLE": 3,
    "PR_SET_NAME": 15,
    "PR_GET_NAME": 16,
    "PR_GET_SECCOMP": 21,
    "PR_CAPBSET_READ": 23,
    "PR_SET_NO_NEW_PRIVS": _PR_SET_NO_NEW_PRIVS,
    "PR_GET_NO_NEW_PRIVS": 39,
    "PR_SET_THP_DISABLE": 41,
    "PR_GET_THP_DISABLE": 42,
    "PR_SET_VMA": 0x53564D41,
}

# The second byte of an ioctl request is its family. That of terminals is "T".
_IOCTL_FAMILY_MASK = 0xFF00
_TERMINAL_IOCTLS = 0x5400

# The bits of a socket's type that are not flags such as SOCK_CLOEXEC.
_SOCKET_TYPE_MASK = 0xF

# The flags of clone, from linux/sched.h. Their lowest byte is the signal for the child's end.
_ALL_CLONE_FLAGS = 0xFFFFFFFF
_SIGCHLD = 17
_CLONE_VM = 0x100
_CLONE_FS = 0x200
_CLONE_FILES = 0x400
_CLONE_SIGHAND = 0x800
_CLONE_VFORK = 0x4000
_CLONE_THREAD = 0x10000
_CLONE_SYSVSEM = 0x40000
_CLONE_SETTLS = 0x80000
_CLONE_PARENT_SETTID = 0x100000
_CLONE_CHILD_CLEARTID = 0x200000
_CLONE_DETACHED = 0x400000
_CLONE_CHILD_SETTID = 0x1000000

# From linux/seccomp.h, linux/filter.h and linux/capability.h.
_SECCOMP_SET_MODE_FILTER = 1
_SECCOMP_FILTER_FLAG_NEW_LISTENER = 8
_BPF_INSTRUCTION_BYTES = 8
_CAPABILITY_VERSION_3 = 0x20080522
_CAPABILITY_SETS_BYTES = 24


class _CallRule(NamedTuple):
    """What the filter does with a system call whose arguments meet all the conditions."""

    action: int
    call: str
    conditions: tuple[Arg, ...] = ()


def install_filter() -> int:
    """Filter the system calls of this process and its children for good, and drop root's powers.

    It returns the seccomp listener: the descriptor on which the warden receives the calls that the
    filter leaves to it, such as kill.
    """
    code = compiled_filter()
    code_buffer = ctypes.create_string_buffer(code, len(code))
    instructions = len(code) // _BPF_INSTRUCTION_BYTES
    program = struct.pack("HP", instructions, ctypes.addressof(code_buffer))  # struct sock_fprog

    _give_up_privileges()
    listener = libc.syscall(
        _call_number("seccomp"),
        _SECCOMP_SET_MODE_FILTER,
        _SECCOMP_FILTER_FLAG_NEW_LISTENER,
        program,
    )
    if listener < 0 and ctypes.get_errno() == errno.EBUSY:  # a process can have only one listener
        raise CannotConfineError(
            "another program already supervises arena's system calls, and Linux allows only one. "
            "WSL 2 does that with mirrored networking: set networkingMode=nat in .wslconfig, and "
            "run wsl --shutdown. Some containers and sandboxes do it too: run arena outside them."
        )
    return raise_on_failure(listener)


@cache
def compiled_filter() -> bytes:
    """Compile a confined entry's seccomp filter to the BPF code that Linux runs at each call.

    A system call that no rule covers fails with ENOSYS, as if Linux had no such call.
    """
    call_filter = seccomp.SyscallFilter(ERRNO(errno.ENOSYS))
    for rule in _rules():
        exists_on_this_processor = _call_number(rule.call) >= 0
        if exists_on_this_processor:
            call_filter.add_rule(rule.action, rule.call, *rule.conditions)

    with tempfile.TemporaryFile() as file:  # libseccomp exports only to a file
        call_filter.export_bpf(file)
        file.seek(0)
        return file.read()


def _give_up_privileges() -> None:
    """Drop all of root's capabilities, and make sure that running a program brings none back."""
    # prctl takes the setting's new value, and then three arguments that must be zero.
    switch_on = [ctypes.c_ulong(argument) for argument in (1, 0, 0, 0)]
    raise_on_failure(libc.prctl(_PR_SET_NO_NEW_PRIVS, *switch_on))

    this_process = 0
    header = ctypes.create_string_buffer(struct.pack("Ii", _CAPABILITY_VERSION_3, this_process))
    no_capabilities = bytes(_CAPABILITY_SETS_BYTES)
    raise_on_failure(libc.capset(header, no_capabilities))


def _rules() -> Iterator[_CallRule]:
    """Yield every rule of a confined entry's seccomp filter: what to allow, refuse or refer.

    A referred system call waits for the warden's decision. In the tables, each string has the names
    of several calls.
    """
    for calls in _ALWAYS_ALLOWED:
        for call in calls.split():
            yield _CallRule(ALLOW, call)

    for error_code, calls in _REFUSED_BY_ERROR.items():
        for call in calls.split():
            yield _CallRule(ERRNO(error_code), call)

    yield from _rules_that_refer_to_the_warden()
    yield from _rules_for_harmless_arguments()
    yield from _rules_for_clone()


def _rules_that_refer_to_the_warden() -> Iterator[_CallRule]:
    """Yield the seccomp rules for calls that are harmless only on the entry's own process or file.

    A filter cannot tell whose the target is, so `NOTIFY` holds the call for the warden to decide.
    """
    for call in (*_SIGNALLING_CALLS, *FILE_CHANGING_CALLS):
        yield _CallRule(NOTIFY, call)

    caller_itself = 0  # as the pid in the first argument; that needs no decision
    for call in _PROCESS_CHANGING_CALLS:
        yield _CallRule(ALLOW, call, (Arg(0, EQ, caller_itself),))
        yield _CallRule(NOTIFY, call, (Arg(0, NE, caller_itself),))


def _rules_for_harmless_arguments() -> Iterator[_CallRule]:
    """Yield the seccomp rules for calls that do many things, of which an entry may do only some.

    Each `Arg` is a condition on one of the call's arguments, counted from 0.
    """
    for command in _ALLOWED_FCNTL_COMMANDS.values():
        yield _CallRule(ALLOW, "fcntl", (Arg(1, EQ, command),))
    for prctl_option in _ALLOWED_PRCTL_OPTIONS.values():
        yield _CallRule(ALLOW, "prctl", (Arg(0, EQ, prctl_option),))

    is_for_a_terminal = Arg(1, MASKED_EQ, _IOCTL_FAMILY_MASK, _TERMINAL_IOCTLS)
    yield _CallRule(ALLOW, "ioctl", (is_for_a_terminal,))

    # A process may change its own priority, which it names by the pid 0.
    is_for_a_process = Arg(0, EQ, os.PRIO_PROCESS)
    is_for_the_caller = Arg(1, EQ, 0)
    yield _CallRule(ALLOW, "setpriority", (is_for_a_process, is_for_the_caller))

    # No pair of datagram sockets, since a datagram could be sent to another address.
    is_local = Arg(0, EQ, socket.AF_UNIX)
    for socket_type in (socket.SOCK_STREAM, socket.SOCK_SEQPACKET):
        has_that_type = Arg(1, MASKED_EQ, _SOCKET_TYPE_MASK, socket_type)
        yield _CallRule(ALLOW, "socketpair", (is_local, has_that_type))


def _rules_for_clone() -> Iterator[_CallRule]:
    """Yield the seccomp rules that let `clone` make a thread, or a child as fork or vfork would.

    Other flags could make a child that is not traced, or that shares things unknown to the warden.
    """
    shared_by_threads = _CLONE_VM | _CLONE_FS | _CLONE_FILES | _CLONE_SIGHAND | _CLONE_SYSVSEM
    yield _allow_clone(required=_CLONE_THREAD, optional=shared_by_threads | _CLONE_DETACHED)
    yield _allow_clone(required=_SIGCHLD)  # fork
    yield _allow_clone(required=_SIGCHLD | _CLONE_VFORK, optional=_CLONE_VM)  # vfork


def _allow_clone(required: int, optional: int = 0) -> _CallRule:
    """A seccomp rule that allows `clone` with all the `required` flags, and any `optional` ones.

    Both are masks of CLONE_ bits. A call with any other flag does not match the rule.
    """
    # Always harmless: setting up thread-local storage, and saying where to note the child's id.
    bookkeeping = _CLONE_SETTLS | _CLONE_PARENT_SETTID | _CLONE_CHILD_SETTID | _CLONE_CHILD_CLEARTID
    checked_flags = _ALL_CLONE_FLAGS & ~(optional | bookkeeping)
    return _CallRule(ALLOW, "clone", (Arg(0, MASKED_EQ, checked_flags, required),))


def _call_number(name: str) -> int:
    """A system call's number on this kind of processor. It is negative if there is no such call."""
    return int(seccomp.resolve_syscall(seccomp.Arch.NATIVE, name))
