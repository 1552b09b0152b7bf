"""Finding the entrants of a run, and starting the workers that they play in."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from runpy import run_path
from typing import Literal

from arena.errors import InputError
from arena.game.challenge import Challenge
from arena.installation import shipped_folder
from arena.library.sandboxing import confinement_of
from arena.options import TIMEOUT, WorkerOptions
from arena.plugins.catalogue import Catalogue
from arena.plugins.confining import packed_sandbox
from arena.plugins.entrant import Entrant, parse
from arena.plugins.folders import helpers_and_skipped
from arena.plugins.resolving import Lineup, Wanted, resolve
from arena.plugins.snapshots import packed
from arena.plugins.sources import base_of, is_built_in
from arena.plugins.trust import may_confine
from arena.report.remarks import on_skipped
from arena.tournament import PLAY_MODULES, seat
from arena.tournament.tally import Tally
from arena.wording import option
from arena.workers.local import start_local
from arena.workers.pool import Pool

log = logging.getLogger(__name__)

USUAL_JOBS: int | Literal["auto"] = "auto"
_MOST_TABLE_BYTES = 512 << 20  # the search's table, and the parts that it cuts from it


@contextmanager
def start_workers(
    wanted: Sequence[Wanted], challenge: Challenge, options: WorkerOptions
) -> Iterator[tuple[Pool, Lineup]]:
    """A pool that is ready to play, and the entrants. No worker outlives the block."""
    rules, scheduler = challenge.rules, options.get("scheduler")
    jobs = USUAL_JOBS if options["jobs"] is None else options["jobs"]
    # What goes to a cluster is listed in processes too, or one plugin could spoil the next.
    if scheduler:
        jobs = jobs or "auto"
    if options["memory"] and options["jobs"] == 0 and not scheduler:
        raise InputError(f"{option('memory')} needs workers. Leave out {option('jobs', 0)}.")
    confinement = confinement_of(options, rules)
    table_bytes = min(2 * len(rules.answers) * len(rules.guesses), _MOST_TABLE_BYTES)
    with start_local(jobs, PLAY_MODULES, table_bytes) as local:
        local.preload(partial(seat.preload_words, rules), at_once=True)
        if may_confine(wanted, options["sandbox"]):
            local.expect_sandbox()
        timeout = TIMEOUT if options["timeout"] is None else options["timeout"]
        catalogue = Catalogue(local, confinement, timeout)
        lineup = resolve(wanted, rules, catalogue, bool(options.get("recursive")))
        _require_choice_of_paid_games(lineup.entrants, challenge)
        if scheduler is None:
            _preload(local, lineup.entrants, challenge)
            yield local, lineup
            return
    from arena.workers.cluster import Cluster

    with Cluster(str(scheduler), PLAY_MODULES) as cluster:
        cluster.preload(partial(seat.preload_kernels, rules))
        yield cluster, lineup._replace(entrants=list(map(_sendable, lineup.entrants)))


def names_of_inputs(wanted: Sequence[Wanted], challenge: Challenge) -> list[str]:
    """The names of what a run reads, any of which may be a file."""
    targets = [parse(each).target for each in wanted if isinstance(each, str)]
    return [*targets, *challenge.files]


def left_in_folders(lineup: Lineup, tallies: Iterable[Tally]) -> tuple[list[str], dict[str, str]]:
    """The helpers, and what was skipped. A plugin may import a helper as late as its last move."""
    opened = (path for each in tallies for path in each.files.read)
    return helpers_and_skipped(lineup.folders, lineup.entrants, opened)


def tell_of_folders(lineup: Lineup, tallies: Iterable[Tally]) -> None:
    helpers, skipped = left_in_folders(lineup, tallies)
    if helpers:
        log.info(f"Helpers of the entries: {', '.join(helpers)}")
    for sentence in on_skipped(skipped):
        log.warning(sentence)


def _sendable(entrant: Entrant) -> Entrant:
    return replace(entrant, source=packed(entrant.source), sandbox=packed_sandbox(entrant.sandbox))


def _require_choice_of_paid_games(entrants: list[Entrant], challenge: Challenge) -> None:
    paid = [each for each in entrants if each.traits.costs_money]
    if paid and all(challenge.options.get(key) is None for key in ("sample", "secrets", "days")):
        raise InputError(
            f"{paid[0].name} would play all {len(challenge.secrets):,} answers, and its games cost "
            f"money. Choose some with {option('sample', 50)} or {option('secrets')}."
        )


def _preload(pool: Pool, entrants: list[Entrant], challenge: Challenge) -> None:
    """Have the pool do once what several workers would each do."""
    entrants = [each for each in entrants if not each.sandbox]
    built_in = [each for each in entrants if is_built_in(base_of(each.source))]
    for script in {each.traits.warm_up for each in built_in} - {""}:
        pool.preload(partial(run_path, str(shipped_folder("strategies") / script)), at_once=True)
    is_likely = len(entrants) > 1 and any(each.traits.slow for each in built_in)  # it searches
    if is_likely or len(entrants) > pool.size:
        pool.preload(partial(seat.preload_kernels, challenge.rules), at_once=is_likely)
