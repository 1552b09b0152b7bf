"""A result as its file holds it. docs/result-format.md describes the format."""

from typing import Annotated, Any

from msgspec import Meta, Struct
from msgspec.structs import asdict

from arena.errors import InputError
from arena.game.contest import Contest
from arena.game.games import Game
from arena.game.rule_options import RuleOptions
from arena.game.rules import make_rules
from arena.lists import limits
from arena.results.data import Chance, EntrantResult, ResultData, Round

FORMAT = "arena-result"
FORMAT_VERSION = 1

_Word = Annotated[str, Meta(max_length=limits.LETTERS, pattern=r"^[^\s,]+\Z")]
_Words = Annotated[tuple[_Word, ...], Meta(min_length=1, max_length=limits.WORDS)]
_Flags = tuple[Annotated[tuple[str, ...], Meta(min_length=1)], ...]


class StoredRules(Struct, frozen=True):
    words: str
    secrets_name: str
    hard: bool
    max_guesses: Annotated[int, Meta(ge=1, le=limits.GUESSES)]
    answers: _Words
    guesses: _Words
    secrets: _Words


class StoredRound(Struct, frozen=True):
    total: int
    lost: int
    seconds: Annotated[float, Meta(ge=0, le=1e9)]
    games: Annotated[list[str], Meta(min_length=1, max_length=limits.WORDS)]
    """Each game's `words`, joined by commas."""


class StoredEntrant(Struct, frozen=True, kw_only=True):
    name: str
    spec: str
    strategy: str
    options: dict[str, str]
    option_values: dict[str, Any] | None = None
    description: str
    origin: str
    digest: str
    seed: int
    chance: Chance
    error: str | None
    rounds: Annotated[list[StoredRound], Meta(max_length=limits.ROUNDS)]


class StoredResult(Struct, frozen=True):
    """A whole file, as it was read. What it claims is yet to be verified."""

    format: str
    version: int
    arena: str
    created: str
    flags: _Flags
    rules: StoredRules
    entrants: list[StoredEntrant]


def to_stored(data: ResultData) -> StoredResult:
    contest = data.contest
    rules = StoredRules(
        words=contest.words_name,
        secrets_name=contest.secrets_name,
        hard=contest.rules.hard,
        max_guesses=contest.rules.max_guesses,
        **contest.lists,
    )
    entrants = list(map(_stored_entrant, data.entrants))
    flags = contest.options.as_flags()
    return StoredResult(
        FORMAT, FORMAT_VERSION, data.arena_version, data.created, flags, rules, entrants
    )


def from_stored(stored: StoredResult) -> ResultData:
    entrants = tuple(_entrant(each, stored.rules.max_guesses) for each in stored.entrants)
    return ResultData(contest_of(stored), entrants, stored.arena, stored.created)


def contest_of(stored: StoredResult) -> Contest:
    rules = stored.rules
    return Contest(
        make_rules(rules.answers, rules.guesses, rules.hard, rules.max_guesses),
        rules.secrets,
        rules.words,
        rules.secrets_name,
        RuleOptions.from_flags(stored.flags),
    )


def require_shape(stored: StoredResult) -> None:
    """Raise, with a message that follows the file's name, unless the parts fit together."""
    rules = stored.rules
    faults = {
        "one of its flags lacks its value": not _are_readable(stored.flags),
        "a word list is out of order or repeats a word": any(
            list(words) != sorted(set(words))
            for words in (rules.answers, rules.guesses, rules.secrets)
        ),
        "its words differ in length": len(set(map(len, rules.guesses))) > 1,
        "an answer or a secret is not an allowed guess": not set(rules.guesses).issuperset(
            rules.answers + rules.secrets
        ),
        "two entrants have one name": len({each.name for each in stored.entrants})
        < len(stored.entrants),
        "an entrant has both games and an error, or neither": any(
            bool(each.error) == bool(each.rounds) for each in stored.entrants
        ),
    }
    for fault, found in faults.items():
        if found:
            raise InputError(f"is not a sound result: {fault}. Get a fresh copy.")


def _are_readable(flags: _Flags) -> bool:
    try:
        RuleOptions.from_flags(flags)
    except ValueError:
        return False
    return True


def _stored_entrant(entrant: EntrantResult) -> StoredEntrant:
    fields: dict[str, Any] = {**vars(entrant), "rounds": list(map(_stored_round, entrant.rounds))}
    return StoredEntrant(**fields)


def _stored_round(played: Round) -> StoredRound:
    lines = [",".join(game.words) for game in played.games]
    return StoredRound(played.total, played.lost, played.seconds, lines)


def _entrant(stored: StoredEntrant, limit: int) -> EntrantResult:
    rounds = tuple(
        Round(tuple(Game.from_words(line.split(","), limit) for line in each.games), each.seconds)
        for each in stored.rounds
    )
    values = dict(stored.options) if stored.option_values is None else stored.option_values
    fields: dict[str, Any] = {**asdict(stored), "rounds": rounds, "option_values": values}
    return EntrantResult(**fields)
