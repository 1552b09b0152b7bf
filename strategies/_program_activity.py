"""For `program`: seeing whether its processes work, or wait, and for what."""

import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal, get_args

CAN_SEE_WAITING = sys.platform == "linux"  # elsewhere a process that waits still counts as running
# Where Linux keeps a thread that reads a terminal, that sleeps, and that waits for any event.
READING, SLEEPING = (b"wait_woken", b"n_tty_read"), (b"hrtimer_nanosleep", b"do_nanosleep")
POLLING = (b"ep_poll", b"do_epoll_wait")
LONGEST_TIMER_MS = 5000  # Node's own housekeeping sets longer ones

Doing = Literal["working", "reading", "pausing", "idle"]
"""One that is idle may be waiting for input, as Node does, or for anything else."""


def doing(pid: int) -> Doing:
    """What a process and those below it are doing together."""
    return foremost(list(states_from(str(pid))) if CAN_SEE_WAITING else [])


def foremost(states: list[Doing]) -> Doing:
    return min(states, key=get_args(Doing).index, default="idle")


def states_from(pid: str) -> Iterator[Doing]:
    """A thread that reads speaks for its process, whose others may be compiling or collecting."""
    states: list[Doing] = []
    try:
        for thread in Path("/proc", pid, "task").iterdir():
            states.append(state_of(thread))
            with suppress(FileNotFoundError):  # a kernel may lack this file
                for child in (thread / "children").read_text().split():
                    yield from states_from(child)
    except OSError:  # a thread has just ended
        states.append("working")
    yield "reading" if "reading" in states else foremost(states)


def state_of(thread: Path) -> Doing:
    channel = (thread / "wchan").read_bytes()
    if channel in READING or channel in SLEEPING:
        return "reading" if channel in READING else "pausing"
    if channel in POLLING:
        with suppress(PermissionError, IndexError):  # the call's fourth argument is its timeout
            timeout = int((thread / "syscall").read_text().split()[4], 16)
            return "pausing" if timeout <= LONGEST_TIMER_MS else "idle"
    status = (thread / "stat").read_bytes().rpartition(b") ")[2][:1]
    # One that has just gone to sleep, or has just woken, needs another look.
    is_steady = status not in b"RDt" and (thread / "wchan").read_bytes() == channel
    return "idle" if is_steady else "working"


def of_each(pid: int, action: Callable[[Any], Any]) -> list[Any]:
    """Do this to a process and to those below it, of which any may end meanwhile."""
    import psutil  # late, so that listing the plugins does not wait for it

    results = []
    with suppress(psutil.Error):
        process = psutil.Process(pid)
        for each in [process, *process.children(recursive=True)]:
            with suppress(psutil.Error):
                results.append(action(each))
    return results
