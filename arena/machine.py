"""The cores and memory that this process may use, in a container too, and what others hold."""

import math
import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

_CGROUPS = Path("/sys/fs/cgroup")
_MEMBERSHIP = Path("/proc/self/cgroup")


def usable_cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    quotas = (
        _numbers(group, "cpu.max", "cpu.cfs_quota_us", "cpu.cfs_period_us")
        for group in _control_groups("cpu")
    )
    return min([cores or 1, *(math.ceil(each[0] / each[1]) for each in quotas if len(each) == 2)])


def usable_memory() -> int:
    import psutil  # workers ask only for the cores, and are spared this import

    limits = [
        limit
        for group in _control_groups("memory")
        for limit in _numbers(group, "memory.max", "memory.limit_in_bytes")
    ]
    return min([int(psutil.virtual_memory().available), *limits])


def memory_of(pids: Iterable[int], limit: int) -> int:
    """The bytes that these processes hold. Past `limit`, a page that they share counts once."""
    import psutil

    held = {}
    for pid in pids:
        with suppress(psutil.Error):
            process = psutil.Process(pid)
            held[process] = process.memory_info().rss
    for process in held if sum(held.values()) > limit else ():  # this is slow to find out
        with suppress(psutil.Error):
            whole = process.memory_full_info()
            held[process] = getattr(whole, "pss", whole.uss) + getattr(whole, "swap", 0)
    return sum(held.values())


def memory_of_tree(pid: int, limit: int) -> int:
    import psutil

    with suppress(psutil.Error):
        below = psutil.Process(pid).children(recursive=True)
        return memory_of([pid, *(each.pid for each in below)], limit)
    return 0


def _control_groups(controller: str) -> list[Path]:
    """The folders of this process's group and of those above it; a limit on any of them applies.

    Version 2 has one tree, listed with no controller. Version 1 has a tree for each controller.
    """
    own = {"": Path("/"), controller: Path("/")}
    for line in _text(_MEMBERSHIP).splitlines():
        _, controllers, path = line.split(":", 2)
        own |= {name: Path(path) for name in controllers.split(",") if name in own}
    return [
        _CGROUPS / tree / group.relative_to(group.anchor)
        for tree, path in own.items()
        for group in (path, *path.parents)
    ]


def _numbers(group: Path, *files: str) -> list[int]:
    """The positive numbers in these control files. "max" and -1 stand for no limit."""
    return [int(word) for file in files for word in _text(group / file).split() if word.isdigit()]


def _text(path: Path) -> str:
    try:
        return path.read_text()
    except OSError:
        return ""
