"""Choosing the kind of pool, and its size."""

from collections.abc import Sequence
from typing import Final, Literal

from arena.machine import usable_cores, usable_memory
from arena.workers.local import LocalWorkers
from arena.workers.pool import Pool
from arena.workers.this_process import ThisProcess
from arena.workers.worker_set import WorkerSet

AUTO: Final = "auto"
Jobs = int | Literal["auto"] | None
"""A number of worker processes; "auto" for what the machine can carry; 0 or None for none."""

_WORKER_BYTES = 300 << 20


def start_local(
    jobs: Jobs, modules: Sequence[str], extra_bytes: int = 0, started: WorkerSet | None = None
) -> Pool:
    """A pool on this machine. Each worker has `modules` imported, and may need `extra_bytes`."""
    if isinstance(jobs, str):
        jobs = max(1, min(usable_cores(), usable_memory() // (_WORKER_BYTES + extra_bytes)))
    return LocalWorkers(jobs, started or WorkerSet(modules)) if jobs else ThisProcess()
