"""A result as its file holds it. docs/result-format.md describes the format."""

from collections.abc import Callable
from datetime import date
from typing import Annotated, Any

from msgspec import UNSET, Meta, Struct, UnsetType
from msgspec.structs import asdict

from arena.game.contest import Contest
from arena.game.days import Days
from arena.game.games import Game
from arena.game.modes import Mode
from arena.game.rule_options import RuleOptions
from arena.game.rules import make_rules
from arena.limits import RETRIES, ROUNDS, WORDS
from arena.results.data import EntrantResult, Limits, ResultData, Round
from arena.results.file_format_v1 import EntrantHead, ResultHead, RulesV1, Seconds

FORMAT = "arena-result"
FORMAT_VERSION = 2

_LEFT_OUT_IF_EMPTY = (
    "reused",
    "timed_out",
    "files_digest",
    "files",
    "folder",
    "name_before_merging",
)


class StoredDays(Struct, frozen=True):
    dates: list[date]
    answers: list[str]
    past: Annotated[str, Meta(pattern=r"^[0-9a-f]{16}\Z")]


class StoredRules(RulesV1, frozen=True):
    sampled_from: Annotated[int, Meta(ge=0, le=WORDS)] | None = None
    strict: bool = False
    days: StoredDays | None = None


class StoredLimits(Struct, frozen=True):
    rounds: Annotated[int, Meta(ge=1, le=ROUNDS)] | None = None
    retries: Annotated[int, Meta(ge=0, le=RETRIES)] = 0
    forfeit: bool = False
    timeout: Seconds | None = None
    move_timeout: Seconds | None = None
    allow_inconsistent: bool = False


class StoredRound(Struct, frozen=True, omit_defaults=True):
    total: int
    lost: int
    seconds: Seconds
    games: Annotated[list[str | None], Meta(min_length=1, max_length=WORDS)]
    """Each game's `words`, joined by commas; None for one that was not played."""
    forfeits: dict[int, Annotated[str, Meta(min_length=1)]] = {}
    """Causes, by the game's place in `games`."""
    refused: dict[int, Annotated[int, Meta(ge=1)]] = {}
    notes: dict[str, int | float] = {}


class StoredEntrant(EntrantHead, frozen=True, kw_only=True):
    arena: str
    created: str
    reused: str | UnsetType = UNSET
    files_digest: str | UnsetType = UNSET
    files: dict[str, str] | UnsetType = UNSET
    folder: str | UnsetType = UNSET
    name_before_merging: str | UnsetType = UNSET
    unfinished: bool = False
    timed_out: bool | UnsetType = UNSET
    game_by_game: bool = False
    limits: StoredLimits
    rounds: Annotated[list[StoredRound], Meta(max_length=ROUNDS)]


class StoredResult(ResultHead, frozen=True):
    """A whole file, as it was read. What it claims is yet to be verified."""

    rules: StoredRules
    entrants: list[StoredEntrant]
    skipped: dict[str, str] | UnsetType = UNSET
    unplayed: tuple[str, ...] | UnsetType = UNSET


def as_line(game: Game) -> str:
    return ",".join(game.words)


def stored_round(played: Round, contest: Contest) -> StoredRound:
    games = list(map({game.key: game for game in played.games}.get, contest.games))
    return StoredRound(
        total=played.total,
        lost=played.lost,
        seconds=played.seconds,
        games=[as_line(game) if game else None for game in games],
        forfeits={place: game.forfeit for place, game in enumerate(games) if game and game.forfeit},
        refused={place: game.refused for place, game in enumerate(games) if game and game.refused},
        notes=played.notes,
    )


def to_stored(
    data: ResultData, store_round: Callable[[Round, Contest], Any] = stored_round
) -> StoredResult:
    contest = data.contest
    rules = StoredRules(
        words=contest.words_name,
        secrets_name=contest.secrets_name,
        hard=contest.rules.hard,
        max_guesses=contest.rules.max_guesses,
        answers=contest.rules.answers,
        guesses=contest.rules.guesses,
        secrets=contest.secrets,
        sampled_from=contest.sampled_from,
        strict=contest.rules.strict,
        days=_stored_days(contest.days) if contest.days else None,
    )
    entrants = [
        _stored_entrant(each, [store_round(played, contest) for played in each.rounds])
        for each in data.entrants
    ]
    head = FORMAT, FORMAT_VERSION, data.arena_version, data.created, contest.options.as_flags()
    return StoredResult(*head, rules, entrants, data.skipped or UNSET, data.unplayed or UNSET)


def from_stored(stored: StoredResult) -> ResultData:
    contest = contest_of(stored)
    entrants = tuple(_entrant(each, contest) for each in stored.entrants)
    skipped, unplayed = stored.skipped or {}, stored.unplayed or ()
    return ResultData(contest, entrants, stored.arena, stored.created, skipped, unplayed)


def contest_of(stored: StoredResult) -> Contest:
    rules = stored.rules
    return Contest(
        make_rules(
            rules.answers, rules.guesses, Mode.of(rules.hard, rules.strict), rules.max_guesses
        ),
        rules.secrets,
        rules.words,
        rules.secrets_name,
        RuleOptions.from_flags(stored.flags),
        rules.sampled_from,
        _days(rules.days) if rules.days else None,
    )


def _stored_days(days: Days) -> StoredDays:
    dates = list(map(date.fromisoformat, days.answers))
    return StoredDays(dates, list(days.answers.values()), days.past_digest)


def _days(stored: StoredDays) -> Days:
    return Days(dict(zip(map(str, stored.dates), stored.answers, strict=True)), stored.past)


def _stored_entrant(entrant: EntrantResult, rounds: list[Any]) -> StoredEntrant:
    fields: dict[str, Any] = {key: getattr(entrant, key) for key in StoredEntrant.__struct_fields__}
    fields |= {key: fields[key] or UNSET for key in _LEFT_OUT_IF_EMPTY}
    fields |= {"limits": StoredLimits(**vars(entrant.limits)), "rounds": rounds}
    return StoredEntrant(**fields)


def _entrant(stored: StoredEntrant, contest: Contest) -> EntrantResult:
    fields = {key: value for key, value in asdict(stored).items() if value is not UNSET}
    fields["limits"] = Limits(**asdict(stored.limits))
    fields["rounds"] = tuple(_round(each, contest) for each in stored.rounds)
    if stored.option_values is None:
        fields["option_values"] = dict(stored.options)
    return EntrantResult(**fields)


def _round(stored: StoredRound, contest: Contest) -> Round:
    games = {
        place: Game.from_words(line.split(","), contest.rules.max_guesses)
        for place, line in enumerate(stored.games)
        if line is not None
    }
    for place, day in enumerate(contest.days.answers if contest.days else ()):
        if place in games:
            games[place] = games[place]._replace(date=day)
    for place in {*stored.forfeits, *stored.refused}:
        forfeit, refused = stored.forfeits.get(place), stored.refused.get(place, 0)
        games[place] = games[place]._replace(forfeit=forfeit, refused=refused)
    return Round(tuple(games.values()), stored.seconds, stored.notes)
