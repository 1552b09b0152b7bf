"""`check`: trying an entrant where strategies tend to break."""

from typing import Unpack

from arena.analysis.check import Finding, check_entrant
from arena.errors import CheckError
from arena.game.contest_setup import set_up_without_days
from arena.game.rule_options import RuleOptions
from arena.library.referee_options import (
    PlayKeywords,
    RefereeOptions,
    split_keywords,
)
from arena.library.run_setup import names_of_inputs, start_workers
from arena.library.transcript import transcribing
from arena.library.worker_options import PLAY_MODULES, Jobs, WorkerOptions
from arena.plugins.resolving import Wanted
from arena.workers.local import LocalPool


def check(
    entrant: Wanted,
    *,
    recursive: bool = False,
    jobs: Jobs = None,
    timeout: float | None = None,
    **options: Unpack[PlayKeywords],
) -> None:
    """Try an entrant as `arena check` does, and raise an `ArenaError` that lists its faults."""
    findings = find_faults(
        entrant, *split_keywords(options), WorkerOptions(jobs, timeout), recursive
    )
    if faults := [f"{each.trial}: {each.fault}" for each in findings if each.fault]:
        raise CheckError("\n\n".join(faults))


def find_faults(
    wanted: Wanted,
    options: RuleOptions,
    referee: RefereeOptions,
    workers: WorkerOptions,
    recursive: bool,
) -> list[Finding]:
    contest, limits = set_up_without_days(options, "check"), referee.limits(workers)
    with (
        transcribing(referee.transcript, names_of_inputs([wanted], contest)) as record,
        # A process that hashes strings differently shows up picking from a set.
        LocalPool(PLAY_MODULES, hash_seed=1) as rehashed,
        start_workers([wanted], contest, workers, recursive) as (pool, lineup),
    ):
        return [
            finding
            for entrant in lineup.entrants
            for finding in check_entrant(entrant, contest, limits, record, pool, rehashed)
        ]
