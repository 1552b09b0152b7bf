"""Before play: starting the pool, and finding the entrants that the user has named."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from arena.challenges.challenge import Challenge
from arena.errors import InputError
from arena.game.rules import Rules
from arena.matches import WORKER_MODULES
from arena.matches.preloads import entrant_preloads, kernel_preload, word_preload
from arena.options import DEFAULT_TIMEOUT, WorkerOptions
from arena.plugins.catalogue import Catalogue, Recall
from arena.plugins.confined.confinement import portable_sandbox
from arena.plugins.confined.trust import may_confine
from arena.plugins.entrant import Entrant
from arena.plugins.folder_leftovers import helpers_and_skipped
from arena.plugins.selection import EntrantArgument, Selection, select_entrants
from arena.plugins.spec import parse_spec
from arena.plugins.trusted.snapshots import portable_source
from arena.report.remarks import MOST_FILES_NAMED, describe_skipped
from arena.results.entrant_limits import Limits
from arena.tournament.confinement import confinement_of
from arena.tournament.move_waits import with_move_wait
from arena.tournament.scorecard import Scorecard
from arena.wording import option, some_of
from arena.workers.jobs import Jobs, start_pool
from arena.workers.pool import Pool

log = logging.getLogger(__name__)

DEFAULT_JOBS: Jobs = "auto"

# Memory for one worker's feedback table, and the parts that the search cuts from it.
_BYTES_PER_WORD_PAIR = 2
_MOST_TABLE_BYTES = 512 << 20


@contextmanager
def pool_and_selection(
    wanted: Sequence[EntrantArgument],
    challenge: Challenge,
    options: WorkerOptions,
    recall: Recall | None = None,
) -> Iterator[tuple[Pool, Selection]]:
    """A pool that is ready to play, and the entrants that `wanted` names.

    The entrants are always found on this machine, in workers, since that runs their plugins. With
    the option `scheduler`, the pool that plays is then a Dask cluster. No worker outlives the
    block. `recall` gives the entrants that are known without running them.
    """
    rules = challenge.rules
    scheduler = options.get("scheduler")
    jobs = _local_jobs(options)
    confinement = confinement_of(options, rules)
    with start_pool(
        jobs,
        WORKER_MODULES,
        extra_bytes=_table_bytes(rules),
        expects_confined=may_confine(wanted, options["sandbox"]),
    ) as local_pool:
        local_pool.preload([word_preload(rules)])
        timeout = DEFAULT_TIMEOUT if options["timeout"] is None else options["timeout"]
        catalogue = Catalogue(local_pool, confinement, timeout, recall)
        selection = select_entrants(wanted, rules, catalogue, bool(options.get("recursive")))
        _require_choice_of_paid_games(selection.entrants, challenge)
        move_timeout = Limits.of(options).move_timeout
        entrants = [with_move_wait(entrant, move_timeout) for entrant in selection.entrants]
        selection = selection._replace(entrants=entrants)
        if scheduler is None:
            local_pool.preload(entrant_preloads(selection.entrants, rules, local_pool.size))
            yield local_pool, selection
            return

    from arena.workers.cluster import ClusterPool  # other runs are spared asyncio's import

    with ClusterPool(str(scheduler), WORKER_MODULES) as cluster:
        cluster.preload([kernel_preload(rules, on_demand=True)])
        entrants = [_packed_for_cluster(entrant) for entrant in selection.entrants]
        yield cluster, selection._replace(entrants=entrants)


def input_names(wanted: Sequence[EntrantArgument], challenge: Challenge) -> list[str]:
    """The names of all that a run reads: the targets of the `wanted` specs, and the word lists.

    Any of them may be a file, which the run's result or transcript must not replace.
    """
    targets = [parse_spec(spec).target for spec in wanted if isinstance(spec, str)]
    return [*targets, *challenge.files]


def unentered_files(
    selection: Selection, scorecards: Iterable[Scorecard]
) -> tuple[list[str], dict[str, str]]:
    """What the entered folders hold besides entrants: helpers, and skipped files with the reason.

    The `scorecards` tell which files the entrants have opened, and so are helpers. A plugin may
    import one as late as its last move, so the answer can change during play.
    """
    opened = (path for card in scorecards for path in card.files.read)
    return helpers_and_skipped(selection.folders, selection.entrants, opened)


def log_unentered_files(selection: Selection, scorecards: Iterable[Scorecard]) -> None:
    """After play: tell the user which files of the entered folders were helpers, or skipped."""
    helpers, skipped = unentered_files(selection, scorecards)
    if helpers:
        log.info(f"Helpers of the entries: {some_of(helpers, MOST_FILES_NAMED)}")
    for sentence in describe_skipped(skipped):
        log.warning(sentence)


def _local_jobs(options: WorkerOptions) -> Jobs:
    """How many workers to run on this machine: a number, "auto", or 0 to use this process."""
    jobs = DEFAULT_JOBS if options["jobs"] is None else options["jobs"]
    if options.get("scheduler"):
        # A cluster plays, but the plugins' strategies are listed here. That is never done in this
        # process, where one plugin could spoil the next.
        return jobs or "auto"
    if options["memory"] and options["jobs"] == 0:
        raise InputError(f"{option('memory')} needs workers. Leave out {option('jobs', 0)}.")
    return jobs


def _table_bytes(rules: Rules) -> int:
    """About how much memory a worker needs for the feedback table of these word lists.

    The table has a cell for each answer and guess. The figure helps decide how many workers fit.
    """
    word_pairs = len(rules.answers) * len(rules.guesses)
    return min(_BYTES_PER_WORD_PAIR * word_pairs, _MOST_TABLE_BYTES)


def _packed_for_cluster(entrant: Entrant) -> Entrant:
    """The entrant with the contents of its files, which another machine may not have."""
    return replace(
        entrant, source=portable_source(entrant.source), sandbox=portable_sandbox(entrant.sandbox)
    )


def _require_choice_of_paid_games(entrants: list[Entrant], challenge: Challenge) -> None:
    """Raise if an entrant whose games cost money would play every answer, just by default.

    The user must choose the games with one of the options, so that no large bill is a surprise.
    """
    paid = [entrant for entrant in entrants if entrant.traits.costs_money]
    choices = [challenge.options.get(keyword) for keyword in ("sample", "secrets", "days")]
    if paid and all(choice is None for choice in choices):
        raise InputError(
            f"{paid[0].name} would play all {len(challenge.secrets):,} answers, and its games cost "
            f"money. Choose some with {option('sample', 50)} or {option('secrets')}."
        )
