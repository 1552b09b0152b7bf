"""Finding entrants, and starting the workers that they play in."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial

from arena import defaults
from arena.errors import InputError
from arena.game.contest import whole
from arena.game.rules import Rules
from arena.library.plugin_calls import run_in, run_others_apart
from arena.messages import option
from arena.plugins.entrant import Entrant
from arena.plugins.resolving import Wanted, resolve, the_one
from arena.plugins.source_code import packed
from arena.workers.pool import Pool
from arena.workers.start import AUTO, Jobs, start_local

Reporter = Callable[[int, int, str], object]
"""Told every so often how much is done, out of how much, with a few words on what is going on."""

PLAY_MODULES = ("arena.plugins.catalogue", "arena.tournament.rounds", "arena.tournament.referee")
"""What every worker needs for a round, and so is imported once for all."""

_MOST_TABLE_BYTES = 512 << 20  # the search's table, and the parts that it cuts from it


@dataclass(frozen=True)
class WorkerOptions:
    """Where entrants play, and for how long."""

    jobs: Jobs = None
    timeout: float | None = None
    """None is the default limit for an entrant, and no limit for arena's own search."""
    scheduler: str | None = None

    def __post_init__(self) -> None:
        if self.jobs not in (None, AUTO):
            whole("jobs", self.jobs, least=0)
        if not (isinstance(self.search_timeout, int | float) and self.search_timeout >= 0):
            raise InputError(f"{option('timeout')} must be 0 or more, not {self.timeout!r}.")

    @property
    def round_timeout(self) -> float:
        return defaults.TIMEOUT if self.timeout is None else self.timeout

    @property
    def search_timeout(self) -> float:
        return 0 if self.timeout is None else self.timeout


@contextmanager
def start_workers(
    wanted: Sequence[Wanted], rules: Rules, workers: WorkerOptions
) -> Iterator[tuple[Pool, list[Entrant]]]:
    """A pool that is ready to play, and the entrants. No worker outlives the block."""
    table_bytes = min(2 * len(rules.answers) * len(rules.guesses), _MOST_TABLE_BYTES)
    # What goes to a cluster is listed in processes too, or one plugin could spoil the next.
    jobs = workers.jobs or (AUTO if workers.scheduler else 0)
    with start_local(jobs, PLAY_MODULES, table_bytes) as local:
        entrants = resolve(wanted, rules, partial(run_in, local, workers.round_timeout))
        if workers.scheduler is None:
            if len(entrants) > local.size:
                local.preload(partial(_preload_table, rules))
            yield local, entrants
            return
    from arena.workers.cluster import Cluster

    with Cluster(workers.scheduler, PLAY_MODULES) as cluster:
        cluster.preload(partial(_preload_table, rules))
        yield cluster, [each.with_source(packed(each.strategy.source)) for each in entrants]


def find_one(wanted: Wanted, rules: Rules | None) -> Entrant:
    """One entrant to load in this process, found without running any other's code here."""
    return the_one(resolve([wanted], rules, run_others_apart), wanted)


def _preload_table(rules: Rules) -> None:
    from arena.game.table import table_for  # this runs where numpy is loaded already

    table_for(rules).preload()
