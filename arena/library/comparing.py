"""`versus`, `review` and `openers`: a strategy beside another, or beside best play.

Each public function is followed by one with a typed result, which its command prints from.
"""

from collections.abc import Iterable
from typing import Any, Unpack

from arena import defaults
from arena.analysis.move_review import review_moves
from arena.analysis.openers import OpenerRanking, OpenerSearch
from arena.analysis.review import Review, review_tree
from arena.analysis.versus import Comparison, compare_entrants
from arena.errors import ArenaError, InputError
from arena.game.contest_setup import set_up, set_up_without_days
from arena.game.rule_options import RuleKeywords, RuleOptions
from arena.game.whole_numbers import checked_int
from arena.library.plain_data import as_plain
from arena.library.referee_options import (
    PlayKeywords,
    RefereeOptions,
    split_keywords,
)
from arena.library.run_setup import names_of_inputs, start_workers
from arena.library.running import Tournament
from arena.library.transcript import transcribing
from arena.library.worker_options import Jobs, WorkerOptions
from arena.plugins.entrant import Entrant
from arena.plugins.openers import checked_openers
from arena.plugins.resolving import Wanted, single_entrant
from arena.plugins.sources import MODEL, built_in_name
from arena.tournament.schedule import Schedule
from arena.tournament.tally import Tally
from arena.workers.pool import ProgressCallback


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
    top, contest = checked_int("top", top, 1), set_up(options)
    tournament = Tournament([first, second], contest, workers, referee, rounds)
    one, other = (tournament.rows[e.name] for e in tournament.play(progress, _require_two))
    if errors := [each.error for each in (one, other) if each.error]:
        raise ArenaError("\n".join(errors))
    return compare_entrants(one, other, contest, top)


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


def review_round(
    wanted: Wanted,
    options: RuleOptions,
    referee: RefereeOptions,
    workers: WorkerOptions,
    number: int,
    progress: ProgressCallback | None,
) -> Review:
    contest = set_up_without_days(options, "review")
    number, limits = checked_int("round", number, 1), referee.limits(workers)
    with (
        transcribing(referee.transcript, names_of_inputs([wanted], contest)) as record,
        start_workers([wanted], contest, workers) as (pool, lineup),
    ):
        tally = Tally(single_entrant(lineup.entrants, wanted), contest, limits, record, number)
        schedule, report = Schedule(pool, [tally]), progress or (lambda *_: None)
        pool.tick = lambda: report(*schedule.progress())
        schedule.play()
        if error := tally.error():
            raise ArenaError(error)
        [played], name, timeout = tally.rounds(), tally.entrant.name, workers.search_timeout
        if tally.is_game_by_game or played.forfeited:
            return review_moves(name, played, contest, number, pool, timeout, report)
        by_chance = tally.chance != "none"
        return review_tree(name, played, by_chance, contest, number, pool, timeout, report)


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
    contest, number = set_up_without_days(options, "openers"), checked_int("round", number, 1)
    named = only.split(",") if isinstance(only, str) else list(only or ())
    if only is not None and not named:
        raise InputError("only= holds no word. Name some openers, or leave it out.")
    words = list(dict.fromkeys(checked_openers(named, contest.rules)))
    top = len(words) or defaults.TOP if top is None else checked_int("top", top, 1)
    with start_workers([wanted] if wanted else [], contest, workers) as (pool, lineup):
        entrant = single_entrant(lineup.entrants, wanted) if wanted else None
        if entrant and built_in_name(entrant.strategy.source) == MODEL:
            raise InputError(
                f"{entrant.name} would play for every opener, and a model's games cost money. "
                f"Run it with a few, each given as {entrant.name}:opener=WORD."
            )
        timeout = workers.round_timeout if entrant else workers.search_timeout
        search = OpenerSearch(contest, entrant, number, top, prove, timeout)
        return search.run(pool, words, progress or (lambda *_: None))


def _require_two(entrants: list[Entrant]) -> None:
    if len(entrants) != 2:
        names = ", ".join(entrant.spec or entrant.name for entrant in entrants)
        raise InputError(
            f"versus takes two different entrants, but these come to: {names}. Name two."
        )
