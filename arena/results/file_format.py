"""A result as its file holds it, in each version. docs/result-format.md describes the format.

The file has the types of data.py, but for two that it spells in less room: the contest as rules and
flags, and each game as a line of words.
"""

from collections.abc import Callable
from contextlib import suppress
from datetime import date
from typing import Annotated, Any, TypeVar

from msgspec import Meta, Struct, json
from msgspec.structs import asdict, replace

from arena import limits
from arena.errors import InputError
from arena.game.contest import SAMPLE, Contest, Days
from arena.game.games import Game
from arena.game.modes import Mode
from arena.game.rules import make_rules
from arena.messages import storable
from arena.options import ROUNDS, Flags, as_flags, from_flags
from arena.results.data import EntrantResult, Limits, ResultData, Round, Seconds

FORMAT = "arena-result"
FORMAT_VERSION = 2

_LARGEST_SUM = 1e200
_Word = Annotated[str, Meta(max_length=limits.LETTERS, pattern=r"^[^\s,]+\Z")]
_Words = Annotated[tuple[_Word, ...], Meta(min_length=1, max_length=limits.WORDS)]

Row = TypeVar("Row", bound=EntrantResult)


class StoredDays(Struct, frozen=True):
    dates: list[date]
    answers: list[str]
    past: Annotated[str, Meta(pattern=r"^[0-9a-f]{16}\Z")]


class StoredRules(Struct, frozen=True):
    words: str
    secrets_name: str
    hard: bool
    max_guesses: Annotated[int, Meta(ge=1, le=limits.GUESSES)]
    answers: _Words
    guesses: _Words
    secrets: _Words
    sampled_from: Annotated[int, Meta(ge=0, le=limits.WORDS)] | None = None
    strict: bool = False
    days: StoredDays | None = None


class StoredRound(Struct, frozen=True, omit_defaults=True):
    total: int
    lost: int
    seconds: Seconds
    games: Annotated[list[str | None], Meta(min_length=1, max_length=limits.WORDS)]
    """Each game's `words`, joined by commas; None for one that was not played."""
    forfeits: dict[int, Annotated[str, Meta(min_length=1)]] = {}
    """Causes, by the game's place in `games`."""
    refused: dict[int, Annotated[int, Meta(ge=1)]] = {}
    notes: dict[str, int | float] = {}


class StoredEntrant(EntrantResult, frozen=True, kw_only=True):
    option_values: dict[str, Any] | None = None  # type: ignore[assignment]
    rounds: Annotated[list[StoredRound], Meta(max_length=limits.ROUNDS)]  # type: ignore[assignment]


class StoredResult(Struct, frozen=True, omit_defaults=True):
    """A whole file, as it was read. What it claims is yet to be verified."""

    format: str
    version: int
    arena: str
    created: str
    flags: tuple[Annotated[tuple[str, ...], Meta(min_length=1)], ...]
    rules: StoredRules
    entrants: list[StoredEntrant]
    skipped: dict[str, str] = {}
    unplayed: list[str] = []


def to_stored(
    data: ResultData, store_round: Callable[[Round, Contest], Any] | None = None
) -> StoredResult:
    contest, store_round = data.contest, store_round or stored_round
    days = None
    if contest.days:
        days = StoredDays(
            dates=list(map(date.fromisoformat, contest.days.answers)),
            answers=list(contest.days.answers.values()),
            past=contest.days.past_digest,
        )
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
        days=days,
    )
    entrants = [
        _as(StoredEntrant, row, rounds=[store_round(each, contest) for each in row.rounds])
        for row in data.entrants
    ]
    head = FORMAT, FORMAT_VERSION, data.arena_version, data.created, as_flags(contest.options)
    return StoredResult(*head, rules, entrants, data.skipped, list(data.unplayed))


def stored_round(played: Round, contest: Contest) -> StoredRound:
    games = list(map({game.key: game for game in played.games}.get, contest.games))
    return StoredRound(
        total=played.total,
        lost=played.lost,
        seconds=played.seconds,
        games=[",".join(game.words) if game else None for game in games],
        forfeits={place: game.forfeit for place, game in enumerate(games) if game and game.forfeit},
        refused={place: game.refused for place, game in enumerate(games) if game and game.refused},
        notes=played.notes,
    )


def from_stored(stored: StoredResult) -> ResultData:
    contest, entrants = contest_of(stored), []
    for row in stored.entrants:
        rounds = tuple(_round(each, contest) for each in row.rounds)
        values = row.options if row.option_values is None else row.option_values
        entrants.append(_as(EntrantResult, row, rounds=rounds, option_values=values))
    rest = stored.arena, stored.created, stored.skipped, tuple(stored.unplayed)
    return ResultData(contest, tuple(entrants), *rest)


def _as(kind: type[Row], row: EntrantResult, **changes: Any) -> Row:
    return kind(**asdict(row) | changes)


def contest_of(stored: StoredResult) -> Contest:
    rules, days = stored.rules, stored.rules.days
    mode = Mode.of(rules.hard, rules.strict)
    return Contest(
        make_rules(rules.answers, rules.guesses, mode, rules.max_guesses),
        rules.secrets,
        rules.words,
        rules.secrets_name,
        from_flags(stored.flags),
        rules.sampled_from,
        Days(dict(zip(map(str, days.dates), days.answers, strict=True)), days.past)
        if days
        else None,
    )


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


def json_text(stored: Struct) -> bytes:
    """It takes any text, such as a file's name that is not Unicode."""
    try:
        return json.encode(stored)
    except UnicodeEncodeError:  # rare, and escaping is slow
        return json.encode(_escaped(stored))


def _escaped(value: object) -> object:
    if isinstance(value, Struct):
        fields = {name: _escaped(each) for name, each in asdict(value).items()}
        return replace(value, **fields)
    if isinstance(value, dict):
        return {_escaped(key): _escaped(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_escaped, value))
    return storable(value) if isinstance(value, str) else value


class _Header(Struct):
    format: str = ""
    version: int = 0
    leaderboard: object = None


def from_json(text: str) -> StoredResult:
    """A file of any version, as the current one. Our own errors follow the file's name."""
    header = json.decode(text, type=_Header)
    if header.format != FORMAT and header.leaderboard:
        raise InputError("is a leaderboard, which holds no games. Name the result behind it.")
    if header.format != FORMAT or header.version < 1:
        raise InputError("is not an arena result. Make one with: arena run --save FILE")
    if header.version > FORMAT_VERSION:
        raise InputError(
            f"has format version {header.version}, which is newer than this arena's "
            f"{FORMAT_VERSION}. Upgrade arena."
        )
    stored = _from_version_1(text) if header.version == 1 else json.decode(text, type=StoredResult)
    _require_shape(stored)
    return stored


class _EntrantV1(StoredEntrant, frozen=True, kw_only=True):
    arena: str = ""
    created: str = ""
    limits: Limits = Limits()


class _ResultV1(StoredResult, frozen=True):
    entrants: list[_EntrantV1]  # type: ignore[assignment]


def _from_version_1(text: str) -> StoredResult:
    """Version 1 stored no row's date or limits, and not what a sample was drawn from."""
    old, entrants = json.decode(text, type=_ResultV1), list[StoredEntrant]()
    for row in old.entrants:
        was_asked = row.chance != "none" and len(row.rounds) not in (0, ROUNDS)
        asked = Limits(rounds=len(row.rounds) if was_asked else None)
        entrants.append(replace(row, arena=old.arena, created=old.created, limits=asked))
    rules = replace(old.rules, sampled_from=_sampled_from(old))
    head = old.format, FORMAT_VERSION, old.arena, old.created, old.flags
    return StoredResult(*head, rules, entrants)


def _sampled_from(old: StoredResult) -> int | None:
    if old.rules.secrets_name == SAMPLE:
        return len(old.rules.answers)
    with suppress(ValueError):  # the check of the file's shape says what is wrong with its flags
        options = from_flags(old.flags)
        if options["secrets"] is not None and options["sample"] == len(old.rules.secrets):
            return 0
    return None


def _require_shape(stored: StoredResult) -> None:
    """Raise unless the parts fit together. No game is replayed."""
    rules = stored.rules
    days = rules.days
    faults = {
        "its mode is strict but not hard": rules.strict and not rules.hard,
        "one of its flags lacks its value": not _are_readable(stored.flags),
        "a word list is out of order or repeats a word": any(
            list(words) != sorted(set(words))
            for words in (rules.answers, rules.guesses, rules.secrets)
        ),
        "its words differ in length": len(set(map(len, rules.guesses))) > 1,
        "an answer or a secret is not an allowed guess": not set(rules.guesses).issuperset(
            rules.answers + rules.secrets
        ),
        "its dates are out of order, or do not match its answers": days
        and (days.dates != sorted(set(days.dates)) or len(days.dates) != len(days.answers)),
        "its secrets are not the answers of its days": days
        and set(days.answers) != set(rules.secrets),
        "a round does not have a place for each day": days
        and any(
            len(played.games) != len(days.dates)
            for each in stored.entrants
            for played in each.rounds
        ),
        "two entrants have one name": len({each.name for each in stored.entrants})
        < len(stored.entrants),
        "an entrant has both games and an error, or neither": any(
            not each.error if each.unfinished else bool(each.error) == bool(each.rounds)
            for each in stored.entrants
        ),
        "a noted number is out of range": any(
            abs(value) > _LARGEST_SUM
            for each in stored.entrants
            for played in each.rounds
            for value in played.notes.values()
        ),
        "a forfeit or a refusal belongs to no game": any(
            not (0 <= place < len(played.games) and played.games[place])
            for each in stored.entrants
            for played in each.rounds
            for place in (*played.forfeits, *played.refused)
        ),
    }
    for fault, found in faults.items():
        if found:
            raise InputError(f"is not a sound result: {fault}. Get a fresh copy.")


def _are_readable(flags: Flags) -> bool:
    try:
        from_flags(flags)
    except ValueError:
        return False
    return True
