"""How many workers this machine can really carry."""

import math
import os
from pathlib import Path

import psutil

from arena.game.rules import Rules

_WORKER_BYTES = 300 << 20
_MOST_TABLE_BYTES = 512 << 20  # the search's table, and the parts that it cuts from it
_CGROUP = Path("/sys/fs/cgroup")


def default_jobs(rules: Rules) -> int:
    table = min(2 * len(rules.answers) * len(rules.guesses), _MOST_TABLE_BYTES)
    return max(1, min(cpu_allowance(), free_memory() // (_WORKER_BYTES + table)))


def cpu_allowance(cgroup: Path = _CGROUP) -> int:
    """The cores that this process may use, given its affinity and a container's quota."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    allowances = [cores or 1]
    for folder in _groups(cgroup):
        version_1 = _numbers(folder / "cpu/cpu.cfs_quota_us") + _numbers(
            folder / "cpu/cpu.cfs_period_us"
        )
        for quota in (_numbers(folder / "cpu.max"), version_1):
            if len(quota) == 2:
                allowances.append(math.ceil(quota[0] / quota[1]))
    return min(allowances)


def free_memory(cgroup: Path = _CGROUP) -> int:
    limits = [
        limit
        for folder in _groups(cgroup)
        for name in ("memory.max", "memory/memory.limit_in_bytes")
        for limit in _numbers(folder / name)
    ]
    return min([int(psutil.virtual_memory().available), *limits])


def _groups(root: Path) -> list[Path]:
    """This process's control group and those above it; a limit on any of them applies."""
    own = next((line[3:] for line in _words(Path("/proc/self/cgroup")) if line[:3] == "0::"), "/")
    return [root / part.relative_to(part.anchor) for part in (Path(own), *Path(own).parents)]


def _numbers(path: Path) -> list[int]:
    """The positive numbers in a control file. "max" and -1 stand for no limit."""
    return [int(word) for word in _words(path) if word.isdigit()]


def _words(path: Path) -> list[str]:
    try:
        return path.read_text().split()
    except OSError:
        return []
