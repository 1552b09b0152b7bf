"""Finding entrants, and starting the workers that they play in."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial

from arena.game.rules import Rules
from arena.library.isolated_calls import run_in, run_others_in_workers
from arena.library.worker_options import PLAY_MODULES, WorkerOptions
from arena.plugins.entrant import Entrant
from arena.plugins.resolving import Wanted, resolve, the_one
from arena.plugins.source_code import packed
from arena.workers.choose_pool import AUTO, start_local
from arena.workers.pool import Pool

ProgressCallback = Callable[[int, int, str], object]
"""Told every so often how much is done, out of how much, with a few words on what is going on."""

_MOST_TABLE_BYTES = 512 << 20  # the search's table, and the parts that it cuts from it


@contextmanager
def start_workers(
    wanted: Sequence[Wanted], rules: Rules, workers: WorkerOptions
) -> Iterator[tuple[Pool, list[Entrant]]]:
    """A pool that is ready to play, and the entrants. No worker outlives the block."""
    table_bytes = min(2 * len(rules.answers) * len(rules.guesses), _MOST_TABLE_BYTES)
    # What goes to a cluster is listed in processes too, or one plugin could spoil the next.
    jobs = workers.jobs or (AUTO if workers.scheduler else 0)
    with start_local(jobs, PLAY_MODULES, table_bytes, workers.processes) as local:
        entrants = resolve(wanted, rules, partial(run_in, local, workers.round_timeout))
        if workers.scheduler is None:
            is_likely = sum(bool(each.strategy.seems_to_call) for each in entrants) > 1
            if is_likely or len(entrants) > local.size:
                local.preload(partial(_preload_table, rules), at_once=is_likely)
            yield local, entrants
            return
    from arena.workers.cluster import Cluster

    with Cluster(workers.scheduler, PLAY_MODULES) as cluster:
        cluster.preload(partial(_preload_table, rules))
        yield cluster, [each.with_source(packed(each.strategy.source)) for each in entrants]


def find_one(wanted: Wanted, rules: Rules | None) -> Entrant:
    """One entrant to load in this process, found without running any other's code here."""
    return the_one(resolve([wanted], rules, run_others_in_workers), wanted)


def _preload_table(rules: Rules) -> None:
    from arena.game.table import table_for  # this runs where numpy is loaded already

    table_for(rules).preload()
