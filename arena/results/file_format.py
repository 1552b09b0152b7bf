"""A result as its file holds it, in today's version. docs/result-format.md describes it.

The file has the types of data.py, but for two that it spells in less room: the challenge as rules
and flags, and each game as a line of words.
"""

from collections.abc import Callable
from datetime import date
from typing import Annotated, Any, TypeVar

from msgspec import Meta, Struct, json
from msgspec.structs import asdict, replace

from arena import limits
from arena.challenges.challenge import Challenge
from arena.days.days import Days
from arena.faults import Fault, FaultKind
from arena.game.games import PlayedGame
from arena.game.modes import Mode
from arena.game.rules import make_rules
from arena.options import as_flags, from_flags
from arena.results.data import EntrantResult, ResultData, Round, Seconds
from arena.wording import storable

FORMAT = "arena-result"
FORMAT_VERSION = 2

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
    forfeit_kinds: dict[int, FaultKind] = {}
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
    data: ResultData, store_round: Callable[[Round, Challenge], Any] | None = None
) -> StoredResult:
    challenge, store_round = data.challenge, store_round or stored_round
    days = None
    if challenge.days:
        days = StoredDays(
            dates=list(map(date.fromisoformat, challenge.days.answers)),
            answers=list(challenge.days.answers.values()),
            past=challenge.days.past_digest,
        )
    rules = StoredRules(
        words=challenge.words_name,
        secrets_name=challenge.secrets_name,
        hard=challenge.rules.hard,
        max_guesses=challenge.rules.max_guesses,
        answers=challenge.rules.answers,
        guesses=challenge.rules.guesses,
        secrets=challenge.secrets,
        sampled_from=challenge.sampled_from,
        strict=challenge.rules.strict,
        days=days,
    )
    entrants = [
        _as(StoredEntrant, row, rounds=[store_round(each, challenge) for each in row.rounds])
        for row in data.entrants
    ]
    head = FORMAT, FORMAT_VERSION, data.arena_version, data.created, as_flags(challenge.options)
    return StoredResult(*head, rules, entrants, data.skipped, list(data.unplayed))


def stored_round(played: Round, challenge: Challenge) -> StoredRound:
    games = list(map({game.key: game for game in played.games}.get, challenge.games))
    faults = {place: game.forfeit for place, game in enumerate(games) if game and game.forfeit}
    known = {place: fault for place, fault in faults.items() if fault.kind is not FaultKind.UNKNOWN}
    return StoredRound(
        total=played.total,
        lost=played.lost,
        seconds=played.seconds,
        games=[",".join(game.words) if game else None for game in games],
        forfeits={place: fault.message for place, fault in faults.items()},
        forfeit_kinds={place: fault.kind for place, fault in known.items()},
        refused={place: game.refused for place, game in enumerate(games) if game and game.refused},
        notes=played.notes,
    )


def from_stored(stored: StoredResult) -> ResultData:
    challenge, entrants = challenge_of(stored), []
    for row in stored.entrants:
        rounds = tuple(_round(each, challenge) for each in row.rounds)
        values = row.options if row.option_values is None else row.option_values
        entrants.append(_as(EntrantResult, row, rounds=rounds, option_values=values))
    rest = stored.arena, stored.created, stored.skipped, tuple(stored.unplayed)
    return ResultData(challenge, tuple(entrants), *rest)


def _as(kind: type[Row], row: EntrantResult, **changes: Any) -> Row:
    return kind(**asdict(row) | changes)


def challenge_of(stored: StoredResult) -> Challenge:
    rules, days = stored.rules, stored.rules.days
    mode = Mode.of(rules.hard, rules.strict)
    return Challenge(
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


def _round(stored: StoredRound, challenge: Challenge) -> Round:
    games = {
        place: PlayedGame.from_words(line.split(","), challenge.rules.max_guesses)
        for place, line in enumerate(stored.games)
        if line is not None
    }
    for place, day in enumerate(challenge.days.answers if challenge.days else ()):
        if place in games:
            games[place] = games[place]._replace(date=day)
    for place, message in stored.forfeits.items():
        kind = stored.forfeit_kinds.get(place, FaultKind.UNKNOWN)
        games[place] = games[place]._replace(forfeit=Fault(kind, message))
    for place, count in stored.refused.items():
        games[place] = games[place]._replace(refused=count)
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
    return storable(value) if type(value) is str else value
