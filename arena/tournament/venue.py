"""Choosing where a command's work is done."""

from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager

from arena.errors import InputError
from arena.game.rules import Rules
from arena.plugins.entrant import Entrant
from arena.plugins.resolving import Wanted, resolve
from arena.tournament.local import LocalWorkers
from arena.tournament.machine import default_jobs
from arena.tournament.pool import Pool
from arena.tournament.this_process import ThisProcess

DEFAULT_TIMEOUT = 600


@contextmanager
def convene(
    wanted: Sequence[Wanted],
    rules: Rules,
    jobs: int | None = None,
    timeout: float = DEFAULT_TIMEOUT,
    scheduler: str | None = None,
) -> Iterator[tuple[Pool, list[Entrant]]]:
    """A pool that is ready to play, and the entrants. No worker outlives the block."""
    if jobs is not None and jobs < 0:
        raise InputError(f"--jobs must be 0 or more, not {jobs}.")
    if not timeout >= 0:
        raise InputError(f"--timeout must be 0 or more, not {timeout}.")
    local = (
        ThisProcess(timeout) if jobs == 0 else LocalWorkers(jobs or default_jobs(rules), timeout)
    )
    with closing(local):
        entrants = resolve(wanted, rules, local.call_each)
        if scheduler is None:
            local.prepare(rules)
            yield local, entrants
            return
    from arena.tournament.cluster import Cluster

    with closing(Cluster(scheduler, timeout)) as cluster:
        cluster.prepare(rules)
        yield cluster, [cluster.portable(entrant) for entrant in entrants]
