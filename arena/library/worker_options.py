"""Where entrants play, and for how long. It imports little, so that workers can start early."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from numbers import Integral, Real

from arena import defaults
from arena.errors import InputError
from arena.messages import option
from arena.workers.choose_pool import AUTO, Jobs
from arena.workers.worker_set import WorkerSet

PLAY_MODULES = (
    "arena.plugins.catalogue",
    "arena.tournament.tree_round",
    "arena.tournament.game_batch",
    "importlib.metadata",  # from Python 3.11.9, invalidate_caches() imports it
)
"""What every worker needs for a round, and so is imported before any entrant's clock starts."""


@dataclass(frozen=True)
class WorkerOptions:
    """The options `jobs`, `timeout` and `scheduler`, checked."""

    jobs: Jobs = None
    timeout: float | None = None
    """None is the default limit for an entrant, and no limit for arena's own search."""
    scheduler: str | None = None
    processes: WorkerSet | None = None
    """Set by `with_workers_started`."""

    def __post_init__(self) -> None:
        if self.jobs not in (None, AUTO) and not (
            isinstance(self.jobs, Integral) and self.jobs >= 0
        ):
            raise InputError(f'{option("jobs")} must be 0 or more, or "auto", not {self.jobs!r}.')
        if not (isinstance(self.search_timeout, Real) and self.search_timeout >= 0):
            raise InputError(f"{option('timeout')} must be 0 or more, not {self.timeout!r}.")

    @property
    def round_timeout(self) -> float:
        return defaults.TIMEOUT if self.timeout is None else self.timeout

    @property
    def search_timeout(self) -> float:
        return 0 if self.timeout is None else self.timeout


@contextmanager
def with_workers_started(workers: WorkerOptions) -> Iterator[WorkerOptions]:
    """The options for one run, whose workers get ready while the caller imports and reads."""
    if not workers.jobs:
        yield workers
        return
    with closing(WorkerSet(PLAY_MODULES)) as processes:
        yield replace(workers, processes=processes)
