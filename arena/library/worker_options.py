"""Where entrants play, and for how long. It imports little, so that workers can start early."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from numbers import Integral, Real
from typing import Final, Literal

from arena import defaults
from arena.errors import InputError
from arena.machine import usable_cores, usable_memory
from arena.messages import option
from arena.workers.local import LocalPool
from arena.workers.pool import Pool
from arena.workers.this_process import ThisProcess

AUTO: Final = "auto"
Jobs = int | Literal["auto"] | None
"""A number of worker processes; "auto" or None for what the machine can carry; 0 for none."""

PLAY_MODULES = (
    "arena.plugins.catalogue",
    "arena.tournament.seat",
    "arena.tournament.player",
    "arena.plugins.loaded_entrant",
    "importlib.metadata",  # from Python 3.11.9, invalidate_caches() imports it
)
"""What every worker needs for a round, and so is imported before any entrant's clock starts."""

_WORKER_BYTES = 300 << 20


@dataclass(frozen=True)
class WorkerOptions:
    """The options `jobs`, `timeout` and `scheduler`, checked."""

    jobs: Jobs = None
    timeout: float | None = None
    """None is the default limit for an entrant, and no limit for arena's own search."""
    scheduler: str | None = None
    processes: LocalPool | None = None
    """Set by `with_workers_started`."""

    def __post_init__(self) -> None:
        if self.jobs not in (None, AUTO) and not (
            isinstance(self.jobs, Integral) and self.jobs >= 0
        ):
            raise InputError(f'{option("jobs")} must be 0 or more, or "auto", not {self.jobs!r}.')
        if not (isinstance(self.search_timeout, Real) and self.search_timeout >= 0):
            raise InputError(f"{option('timeout')} must be 0 or more, not {self.timeout!r}.")

    @property
    def local_jobs(self) -> int | Literal["auto"]:
        # What goes to a cluster is listed in processes too, or one plugin could spoil the next.
        if self.scheduler and not self.jobs:
            return AUTO
        return defaults.JOBS if self.jobs is None else self.jobs

    @property
    def round_timeout(self) -> float:
        return defaults.TIMEOUT if self.timeout is None else self.timeout

    @property
    def search_timeout(self) -> float:
        return 0 if self.timeout is None else self.timeout


@contextmanager
def with_workers_started(workers: WorkerOptions) -> Iterator[WorkerOptions]:
    """The options for one run, whose workers get ready while the caller imports and reads."""
    if not workers.local_jobs:
        yield workers
        return
    with LocalPool(PLAY_MODULES) as processes:
        yield replace(workers, processes=processes)


def start_local(
    jobs: int | Literal["auto"],
    modules: Sequence[str],
    extra_bytes: int = 0,
    started: LocalPool | None = None,
) -> Pool:
    """A pool on this machine. Each worker has `modules` imported, and may need `extra_bytes`."""
    if isinstance(jobs, str):
        jobs = max(1, min(usable_cores(), usable_memory() // (_WORKER_BYTES + extra_bytes)))
    if not jobs:
        return ThisProcess()
    pool = started or LocalPool(modules)
    pool.size = jobs
    return pool
