"""Seeing whether a program's processes are working or waiting, and what they wait for."""

import sys
from collections.abc import Iterator
from contextlib import suppress
from enum import IntEnum
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import psutil

# On other systems, a process that waits still counts as running.
CAN_SEE_WAITING = sys.platform == "linux"

# A thread's `wchan` file names the function of Linux in which it is waiting: to read a terminal,
# for a sleep to end, or for any event.
READING_FUNCTIONS = (b"wait_woken", b"n_tty_read")
SLEEPING_FUNCTIONS = (b"hrtimer_nanosleep", b"do_nanosleep")
POLLING_FUNCTIONS = (b"ep_poll", b"do_epoll_wait")

# The states, in a thread's `stat` file, of one that is running, waiting for a disk, or stopped by
# a tracer.
BUSY_STATES = b"RDt"

# A wait with a longer timeout is no pause of the program's: Node's own housekeeping sets those.
LONGEST_PAUSE_MS = 5000


class Activity(IntEnum):
    """What a thread or a process is doing. Where several differ, the highest speaks for all."""

    IDLE = 0
    """Perhaps waiting for input, as Node does, and perhaps for anything else."""
    PAUSING = 1
    """Waiting for a timer, after which it may print more."""
    READING = 2
    """Waiting for input from its terminal."""
    WORKING = 3


def activity_of(pid: int) -> Activity:
    """Whether a program is working, reading its terminal, pausing or idle; IDLE except on Linux.

    This shows when it is ready for input. Among a process and its descendants, the first of those
    four that any is doing speaks for all.
    """
    if not CAN_SEE_WAITING:
        return Activity.IDLE
    return max(_process_activities(str(pid)))


def _process_activities(pid: str) -> Iterator[Activity]:
    """Yield what each descendant of a process is doing, and then what the process itself is.

    An activity is idle, pausing, reading or working, in rising order, as Linux's /proc shows it.
    """
    thread_activities = []
    try:
        for thread in Path("/proc", pid, "task").iterdir():
            thread_activities.append(_thread_activity(thread))
            with suppress(FileNotFoundError):  # Linux may be built without this file
                for child in (thread / "children").read_text().split():
                    yield from _process_activities(child)
    except OSError:  # a thread has just ended, so the process is not at rest
        thread_activities.append(Activity.WORKING)

    # A thread that reads speaks for its process, whose other threads may be compiling code or
    # collecting garbage.
    if Activity.READING in thread_activities:
        yield Activity.READING
    else:
        yield max(thread_activities, default=Activity.IDLE)


def _thread_activity(thread: Path) -> Activity:
    """Whether a thread is reading its terminal, pausing, working or idle.

    `thread` is its folder /proc/PID/task/TID, where `wchan` names the Linux function it waits in.
    """
    waiting_in = (thread / "wchan").read_bytes()
    if waiting_in in READING_FUNCTIONS:
        return Activity.READING
    if waiting_in in SLEEPING_FUNCTIONS:
        return Activity.PAUSING
    if waiting_in in POLLING_FUNCTIONS:  # it is in epoll_wait, for input or for a timer
        # The file may be closed to us, or say only "running". The thread's state then decides.
        with suppress(PermissionError, IndexError):
            # The file has the call's number and then its arguments. The fourth is the timeout.
            system_call = (thread / "syscall").read_text().split()
            timeout_ms = int(system_call[4], 16)
            # A long timeout is a runtime's housekeeping, and no pause before more output.
            return Activity.PAUSING if timeout_ms <= LONGEST_PAUSE_MS else Activity.IDLE

    # The state is the letter after the name, as in "4711 (node) S 4710 ...".
    _, _, after_name = (thread / "stat").read_bytes().rpartition(b") ")
    if after_name[:1] in BUSY_STATES:
        return Activity.WORKING

    # A thread that has just gone to sleep, or has just woken, needs another look.
    has_changed = (thread / "wchan").read_bytes() != waiting_in
    return Activity.WORKING if has_changed else Activity.IDLE


def cpu_seconds(pid: int) -> float:
    """The processor time that a process and its descendants have used so far."""
    import psutil

    total = 0.0
    for process in _process_tree(pid):
        with suppress(psutil.Error):  # it may have ended meanwhile
            times = process.cpu_times()
            total += times.user + times.system + times.children_user + times.children_system
    return total


def kill_process_tree(pid: int) -> None:
    """Kill a process and all its descendants."""
    import psutil

    for process in _process_tree(pid):
        with suppress(psutil.Error):  # it may have ended meanwhile
            process.kill()


def _process_tree(pid: int) -> list["psutil.Process"]:
    """A process and all its descendants, or an empty list if the process is gone."""
    import psutil  # late, so that listing the plugins does not wait for it

    try:
        process = psutil.Process(pid)
        return [process, *process.children(recursive=True)]
    except psutil.Error:
        return []
