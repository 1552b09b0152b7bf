"""Learning about a strategy or a game: check, explain, versus, review, openers and grade.

Each public function returns what its command prints as JSON. It is a thin shell around a function
with a typed result, which the command prints from.
"""

import datetime
import json
import re
from collections.abc import Iterable
from dataclasses import replace
from typing import Any, Unpack

from arena import defaults
from arena.analysis.check import Finding, check_entrant
from arena.analysis.explain import Explanation
from arena.analysis.grade import Grade, grade_game
from arena.analysis.move_review import review_moves
from arena.analysis.openers import OpenerRanking, OpenerSearch
from arena.analysis.review import Review, review_tree
from arena.analysis.versus import Comparison, compare_entrants
from arena.errors import ArenaError, CheckError, InputError
from arena.game.contest import as_secret, numbered_games, set_up, set_up_without_days, whole
from arena.game.day_options import as_date
from arena.game.rule_options import RuleKeywords, RuleOptions
from arena.game.rules import Rules, allowed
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
from arena.lists.spelling import as_listed
from arena.messages import option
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


def explain(
    entrant: Wanted,
    word: str | None = None,
    *,
    date: datetime.date | str | None = None,
    round: int = 1,
    retries: int = 0,
    **rules: Unpack[RuleKeywords],
) -> dict[str, Any]:
    """The game for a word or a date, move by move. It runs here, and the strategy's errors pass."""
    game = begin_explanation(entrant, word, date, RuleOptions(**rules), round, retries)
    return as_plain(game.as_data())


def grade(
    game: str | Iterable[str] | None = None, /, **rules: Unpack[RuleKeywords]
) -> dict[str, Any]:
    """A person's guesses, with the secret last: the cost and the luck of each."""
    if game is None:  # beside a game, words= names the list, as everywhere
        game = rules.pop("words", None) or ()
    return as_plain(grade_words(game, RuleOptions(**rules))[0])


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
    wanted: Wanted,
    options: RuleOptions,
    referee: RefereeOptions,
    workers: WorkerOptions,
    recursive: bool = False,
) -> list[Finding]:
    contest, limits = set_up_without_days(options, "check"), referee.limits(workers)
    with (
        transcribing(referee.transcript, names_of_inputs([wanted], contest)) as record,
        # A process that hashes strings differently shows up picking from a set.
        LocalWorkers(1, WorkerSet(PLAY_MODULES, hash_seed=1)) as rehashed,
        start_workers([wanted], contest, workers, recursive) as (pool, lineup),
    ):
        return [
            finding
            for entrant in lineup.entrants
            for finding in check_entrant(entrant, contest, limits, record, pool, rehashed)
        ]


def begin_explanation(
    wanted: Wanted,
    word: str | None,
    day: datetime.date | str | None,
    options: RuleOptions,
    number: int,
    retries: int,
) -> Explanation:
    if bool(word) == bool(day) or options.days is not None or (word and options.puzzles):
        raise InputError(
            f"Name one game: a word, or a real day with {option('date', '2024-01-31')}."
        )
    key = str(as_date(day, "date")) if day else None
    contest = set_up(replace(options, days=key))
    number, retries = whole("round", number, 1), checked_retries(retries)
    secret = contest.games[key] if key else as_secret(str(word), contest.rules)
    strategy = find_one(wanted, contest.rules).load()
    source = RandomSource(contest.options.seed, number)
    if strategy.yields:
        source.game = numbered_games(contest, number).get(key or secret)
    past = contest.days.past_of(key) if contest.days and key else None
    return Explanation(strategy, opening(contest.rules, source, past), secret, key, retries)


def grade_words(typed: str | Iterable[str], options: RuleOptions) -> tuple[Grade, Rules]:
    rules = set_up_without_days(options, "grade").rules
    text = typed if isinstance(typed, str) else " ".join(map(str, typed))
    words = tuple(as_listed(word, allowed(rules)) for word in re.findall(r"[^\s,]+", text))
    if not words:
        raise InputError("There is no game to grade. Give its guesses, with the secret last.")
    for word in words:
        if len(word) != rules.length:
            raise InputError(f'"{word}" does not have {rules.length} letters. Check its spelling.')
        # Where only answers may be guessed, adding the secret to them allows it.
        if word not in allowed(rules) and (word != words[-1] or rules.answers != rules.guesses):
            raise InputError(
                f'"{word}" is not an allowed guess. Check its spelling, or allow it with '
                f"{option('guesses')}."
            )
    return grade_game(words, rules), rules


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
    one, other = (tournament.rows[e.name] for e in tournament.play(progress, _require_two))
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
    contest = set_up_without_days(options, "review")
    number, limits = whole("round", number, 1), referee.limits(workers)
    with (
        transcribing(referee.transcript, names_of_inputs([wanted], contest)) as record,
        start_workers([wanted], contest, workers) as (pool, lineup),
    ):
        tally = tally_for(the_one(lineup.entrants, wanted), contest, limits, record, number)
        schedule, report = Schedule(pool, [tally]), progress or (lambda *_: None)
        pool.tick = lambda: report(*schedule.progress())
        schedule.play()
        if error := tally.error():
            raise ArenaError(error)
        pool.tick = lambda: report(pool.done_so_far(), len(contest.secrets), "best play")
        [played] = tally.rounds()
        if tally.is_game_by_game or played.forfeited:
            return review_moves(
                tally.entrant.name, played, contest, number, pool, workers.search_timeout, report
            )
        by_chance = tally.chance != "none"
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
    contest, number = set_up_without_days(options, "openers"), whole("round", number, 1)
    named = only.split(",") if isinstance(only, str) else list(only or ())
    if only is not None and not named:
        raise InputError("only= holds no word. Name some openers, or leave it out.")
    words = list(dict.fromkeys(checked_openers(named, contest.rules)))
    top = len(words) or defaults.TOP if top is None else whole("top", top, 1)
    with start_workers([wanted] if wanted else [], contest, workers) as (pool, lineup):
        entrant = the_one(lineup.entrants, wanted) if wanted else None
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
