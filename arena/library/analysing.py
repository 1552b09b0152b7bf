"""Learning about a strategy: check, explain, versus, review and openers.

Each public function returns what its command prints as JSON. It is a thin shell around a function
with a typed result, which the command prints from.
"""

import json
from collections.abc import Iterable
from typing import Any, Unpack

from arena import defaults
from arena.analysis.check import Finding, check_entrant
from arena.analysis.explain import Explanation
from arena.analysis.move_review import review_moves
from arena.analysis.openers import OpenerRanking, OpenerSearch
from arena.analysis.review import Review, review_tree
from arena.analysis.versus import Comparison, compare_entrants
from arena.errors import ArenaError, CheckError, InputError
from arena.game.contest import as_secret, order_of_play, set_up, whole
from arena.game.rule_options import RuleKeywords, RuleOptions
from arena.game.turn import RandomSource, opening
from arena.library.referee_options import (
    PlayKeywords,
    RefereeOptions,
    checked_retries,
    split_keywords,
)
from arena.library.run_setup import ProgressCallback, find_one, names_of_inputs, start_workers
from arena.library.running import Tournament
from arena.library.transcript import transcribing
from arena.library.worker_options import PLAY_MODULES, WorkerOptions
from arena.plugins.entrant import Entrant
from arena.plugins.resolving import Wanted, checked_openers, the_one
from arena.plugins.sources import MODEL, built_in_name
from arena.tournament.schedule import Schedule, tally_for
from arena.workers.choose_pool import Jobs
from arena.workers.local import LocalWorkers
from arena.workers.worker_set import WorkerSet


def check(
    entrant: Wanted,
    *,
    jobs: Jobs = None,
    timeout: float | None = None,
    **options: Unpack[PlayKeywords],
) -> None:
    """Try an entrant as `arena check` does, and raise an `ArenaError` that lists its faults."""
    findings = find_faults(entrant, *split_keywords(options), WorkerOptions(jobs, timeout))
    if faults := [f"{each.trial}: {each.fault}" for each in findings if each.fault]:
        raise CheckError("\n\n".join(faults))


def explain(
    entrant: Wanted, word: str, *, round: int = 1, retries: int = 0, **rules: Unpack[RuleKeywords]
) -> dict[str, Any]:
    """One game, move by move, beside best play. It runs here, and the strategy's errors pass."""
    game = begin_explanation(entrant, word, RuleOptions(**rules), round, retries)
    return as_plain(game.as_data())


def versus(
    first: Wanted,
    second: Wanted,
    *,
    top: int = defaults.TOP,
    rounds: int | None = None,
    jobs: Jobs = None,
    timeout: float | None = None,
    progress: ProgressCallback | None = None,
    **options: Unpack[PlayKeywords],
) -> dict[str, Any]:
    """Two entrants word by word: wins, ties, losses, and the `top` words where they differ most."""
    (rules, referee), workers = split_keywords(options), WorkerOptions(jobs, timeout)
    return as_plain(compare_two(first, second, rules, referee, workers, rounds, top, progress))


def review(
    entrant: Wanted,
    *,
    round: int = 1,
    jobs: Jobs = None,
    timeout: float | None = None,
    progress: ProgressCallback | None = None,
    **options: Unpack[PlayKeywords],
) -> dict[str, Any]:
    """Every position in which an entrant gives guesses away against best play."""
    (rules, referee), workers = split_keywords(options), WorkerOptions(jobs, timeout)
    return as_plain(review_round(entrant, rules, referee, workers, round, progress))


def openers(
    entrant: Wanted | None = None,
    *,
    top: int | None = None,
    only: str | Iterable[str] | None = None,
    prove: bool = False,
    round: int = 1,
    jobs: Jobs = None,
    timeout: float | None = None,
    scheduler: str | None = None,
    progress: ProgressCallback | None = None,
    **rules: Unpack[RuleKeywords],
) -> dict[str, Any]:
    """First guesses, ranked by an entrant's score, or else by best play's."""
    options, workers = RuleOptions(**rules), WorkerOptions(jobs, timeout, scheduler)
    return rank_openers(entrant, options, workers, round, top, only, prove, progress).as_data()


def find_faults(
    wanted: Wanted, options: RuleOptions, referee: RefereeOptions, workers: WorkerOptions
) -> list[Finding]:
    contest, limits = set_up(options), referee.limits(workers)
    with (
        transcribing(referee.transcript, names_of_inputs([wanted], contest)) as record,
        # A process that hashes strings differently shows up picking from a set.
        LocalWorkers(1, WorkerSet(PLAY_MODULES, hash_seed=1)) as rehashed,
        start_workers([wanted], contest, workers) as (pool, entrants),
    ):
        return [
            finding
            for entrant in entrants
            for finding in check_entrant(entrant, contest, limits, record, pool, rehashed)
        ]


def begin_explanation(
    wanted: Wanted, word: str, options: RuleOptions, number: int, retries: int
) -> Explanation:
    contest, number, retries = set_up(options), whole("round", number, 1), checked_retries(retries)
    secret = as_secret(word, contest.rules)
    strategy = find_one(wanted, contest.rules).load()
    source = RandomSource(contest.options.seed, number)
    if strategy.yields and secret in contest.secrets:
        source.game = order_of_play(contest, number).index(secret)
    return Explanation(strategy, opening(contest.rules, source), secret, retries)


def compare_two(
    first: Wanted,
    second: Wanted,
    options: RuleOptions,
    referee: RefereeOptions,
    workers: WorkerOptions,
    rounds: int | None,
    top: int,
    progress: ProgressCallback | None,
) -> Comparison:
    top, contest = whole("top", top, 1), set_up(options)
    tournament = Tournament([first, second], contest, workers, referee, rounds)
    one, other = (tournament.finished[e.name] for e in tournament.play(progress, _require_two))
    if errors := [each.error for each in (one, other) if each.error]:
        raise ArenaError("\n".join(errors))
    return compare_entrants(one, other, contest, top)


def review_round(
    wanted: Wanted,
    options: RuleOptions,
    referee: RefereeOptions,
    workers: WorkerOptions,
    number: int,
    progress: ProgressCallback | None,
) -> Review:
    contest, number, limits = set_up(options), whole("round", number, 1), referee.limits(workers)
    with (
        transcribing(referee.transcript, names_of_inputs([wanted], contest)) as record,
        start_workers([wanted], contest, workers) as (pool, entrants),
    ):
        tally = tally_for(the_one(entrants, wanted), contest, limits, record, number)
        schedule, report = Schedule(pool, [tally]), progress or (lambda *_: None)
        pool.tick = lambda: report(*schedule.progress())
        list(schedule.play())
        if error := tally.error():
            raise ArenaError(error)
        pool.tick = lambda: report(pool.done_so_far(), len(contest.secrets), "best play")
        [played] = tally.rounds()
        if tally.is_game_by_game or played.forfeited:
            return review_moves(
                tally.entrant.name, played, contest, number, pool, workers.search_timeout, report
            )
        by_chance = tally.chance([played]) != "none"
        return review_tree(
            tally.entrant.name, played, by_chance, contest, number, pool, workers.search_timeout
        )


def rank_openers(
    wanted: Wanted | None,
    options: RuleOptions,
    workers: WorkerOptions,
    number: int,
    top: int | None,
    only: str | Iterable[str] | None,
    prove: bool,
    progress: ProgressCallback | None,
) -> OpenerRanking:
    contest, number = set_up(options), whole("round", number, 1)
    named = only.split(",") if isinstance(only, str) else list(only or ())
    if only is not None and not named:
        raise InputError("only= holds no word. Name some openers, or leave it out.")
    words = list(dict.fromkeys(checked_openers(named, contest.rules)))
    top = len(words) or defaults.TOP if top is None else whole("top", top, 1)
    with start_workers([wanted] if wanted else [], contest, workers) as (pool, entrants):
        entrant = the_one(entrants, wanted) if wanted else None
        if entrant and built_in_name(entrant.strategy.source) == MODEL:
            raise InputError(
                f"{entrant.name} would play for every opener, and a model's games cost money. "
                f"Run it with a few, each given as {entrant.name}:opener=WORD."
            )
        timeout = workers.round_timeout if entrant else workers.search_timeout
        search = OpenerSearch(contest, entrant, number, top, prove, timeout)
        return search.run(pool, words, progress or (lambda *_: None))


def as_plain(report: object) -> dict[str, Any]:
    """A dataclass as the dicts, lists and numbers that its JSON reads back as."""
    return json.loads(json.dumps(report, default=vars))  # type: ignore[no-any-return]


def _require_two(entrants: list[Entrant]) -> None:
    if len(entrants) != 2:
        names = ", ".join(entrant.spec or entrant.name for entrant in entrants)
        raise InputError(
            f"versus takes two different entrants, but these come to: {names}. Name two."
        )
