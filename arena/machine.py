"""The cores and memory that this process may use, and the memory that other processes hold.

In a container, Linux's control groups (cgroups) may allow less than the machine has. Workers ask
only for the cores, so psutil is imported late, and they are spared that import.
"""

import math
import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

_CGROUP_ROOT = Path("/sys/fs/cgroup")
# Lists this process's control groups, a line each, such as "3:cpu,cpuacct:/docker/abc".
_CGROUP_MEMBERSHIP = Path("/proc/self/cgroup")


def usable_cores() -> int:
    """How many cores this process can keep busy, given its affinity and any container's quota."""
    if hasattr(os, "sched_getaffinity"):
        cores = len(os.sched_getaffinity(0))
    else:
        cores = os.cpu_count() or 1

    for group in _control_groups("cpu"):
        # Version 2 of cgroups has both numbers in the first file. Version 1 has a file for each.
        numbers = _read_limits(group, "cpu.max", "cpu.cfs_quota_us", "cpu.cfs_period_us")
        if len(numbers) == 2:
            quota, period = numbers
            cores = min(cores, math.ceil(quota / period))
    return cores


def usable_memory() -> int:
    """The bytes of memory that the machine has available, or a container's limit if less."""
    import psutil

    ceilings = [int(psutil.virtual_memory().available)]
    for group in _control_groups("memory"):
        ceilings += _read_limits(group, "memory.max", "memory.limit_in_bytes")
    return min(ceilings)


def memory_of(pids: Iterable[int], limit: int) -> int:
    """The bytes of memory that these processes hold, measured well enough to compare with `limit`.

    The quick measure counts a shared page once for each process that has it. Only if that passes
    `limit` is the slow measure taken, in which such a page counts once in all.
    """
    import psutil

    bytes_held = {}
    for pid in pids:
        with suppress(psutil.Error):  # the process may have ended
            process = psutil.Process(pid)
            bytes_held[process] = process.memory_info().rss

    if sum(bytes_held.values()) > limit:
        for process in bytes_held:
            with suppress(psutil.Error):
                details = process.memory_full_info()
                # Only Linux reports a fair share of shared pages (pss), and swap.
                in_memory = getattr(details, "pss", details.uss)
                bytes_held[process] = in_memory + getattr(details, "swap", 0)
    return sum(bytes_held.values())


def memory_of_tree(pid: int, limit: int) -> int:
    """The bytes of memory that a process and its descendants hold, or 0 if it has ended.

    `limit` is what the caller compares that with. Only a figure above it is measured exactly.
    """
    import psutil

    try:
        descendants = psutil.Process(pid).children(recursive=True)
    except psutil.Error:
        return 0
    return memory_of([pid, *(process.pid for process in descendants)], limit)


def _control_groups(controller: str) -> list[Path]:
    """The folders that may hold a limit on this process's "cpu" or "memory".

    They are the folders of its own control group and of all above, since a limit on any applies.
    Version 2 of cgroups has one tree, whose name is empty. Version 1 has one for each controller.
    """
    own_group_by_tree = {"": Path("/"), controller: Path("/")}
    for line in _read_or_empty(_CGROUP_MEMBERSHIP).splitlines():
        _, trees, own_group = line.split(":", 2)
        for tree in trees.split(","):
            if tree in own_group_by_tree:
                own_group_by_tree[tree] = Path(own_group)

    folders = []
    for tree, path in own_group_by_tree.items():
        for group in (path, *path.parents):
            folders.append(_CGROUP_ROOT / tree / group.relative_to(group.anchor))
    return folders


def _read_limits(group: Path, *file_names: str) -> list[int]:
    """The numbers in these files of a control group, less "max" and -1, which mean no limit."""
    numbers = []
    for name in file_names:
        words = _read_or_empty(group / name).split()
        numbers += [int(word) for word in words if word.isdigit()]
    return numbers


def _read_or_empty(path: Path) -> str:
    """A file's text, or "" if this system has no such file or will not let it be read."""
    try:
        return path.read_text()
    except OSError:
        return ""
