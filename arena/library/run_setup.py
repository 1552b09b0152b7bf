"""Finding entrants, and starting the workers that they play in."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial

from arena.errors import InputError
from arena.game.contest import Contest
from arena.game.rules import Rules
from arena.library.isolated_calls import run_in, run_others_in_workers
from arena.library.preloading import preload_kernels, preload_model_client, preload_words
from arena.library.worker_options import PLAY_MODULES, WorkerOptions, start_local
from arena.messages import option
from arena.plugins.entrant import Entrant
from arena.plugins.resolving import Lineup, Wanted, resolve, single_entrant
from arena.plugins.source_code import packed
from arena.plugins.sources import MODEL, built_in_name
from arena.plugins.spec import parse
from arena.report.remarks import on_skipped
from arena.workers.pool import Pool

log = logging.getLogger(__name__)

_MOST_TABLE_BYTES = 512 << 20  # the search's table, and the parts that it cuts from it


@contextmanager
def start_workers(
    wanted: Sequence[Wanted], contest: Contest, workers: WorkerOptions, recursive: bool = False
) -> Iterator[tuple[Pool, Lineup]]:
    """A pool that is ready to play, and the entrants. No worker outlives the block."""
    rules, options = contest.rules, contest.options
    table_bytes = min(2 * len(rules.answers) * len(rules.guesses), _MOST_TABLE_BYTES)
    with start_local(workers.local_jobs, PLAY_MODULES, table_bytes, workers.processes) as local:
        local.preload(partial(preload_words, rules), at_once=True)
        lineup = resolve(wanted, rules, partial(run_in, local, workers.round_timeout), recursive)
        entrants = lineup.entrants
        _tell_what_else_folders_hold(lineup)
        models = [each for each in entrants if built_in_name(each.strategy.source) == MODEL]
        if models and (options.sample, options.secrets, options.days) == (None, None, None):
            raise InputError(
                f"{models[0].name} would play all {len(contest.secrets):,} answers, and a model's "
                f"games cost money. Choose some with {option('sample', 50)} or {option('secrets')}."
            )
        if workers.scheduler is None:
            if models:
                local.preload(preload_model_client, at_once=True)
            is_likely = sum(bool(each.strategy.seems_to_call) for each in entrants) > 1
            if is_likely or len(entrants) > local.size:
                local.preload(partial(preload_kernels, rules), at_once=is_likely)
            yield local, lineup
            return
    from arena.workers.cluster import Cluster

    with Cluster(workers.scheduler, PLAY_MODULES) as cluster:
        cluster.preload(partial(preload_kernels, rules))
        sendable = [each.with_source(packed(each.strategy.source)) for each in entrants]
        yield cluster, lineup._replace(entrants=sendable)


def find_one(wanted: Wanted, rules: Rules | None) -> Entrant:
    """One entrant to load in this process, found without running any other's code here."""
    return single_entrant(resolve([wanted], rules, run_others_in_workers).entrants, wanted)


def names_of_inputs(wanted: Sequence[Wanted], contest: Contest) -> list[str]:
    """The names of what a run reads, any of which may be a file."""
    targets = [parse(each).target for each in wanted if isinstance(each, str)]
    return [*targets, *contest.options.files]


def _tell_what_else_folders_hold(lineup: Lineup) -> None:
    if lineup.helpers:
        log.info(f"Helpers of the entries: {', '.join(lineup.helpers)}")
    for sentence in on_skipped(lineup.skipped):
        log.warning(sentence)
