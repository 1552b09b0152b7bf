"""A result as its file holds it, in the current version. docs/result-format.md describes the file.

The `Stored...` types mirror those of data.py, and their fields are the file's keys, in order. Two
things are spelt differently, to take less room: the challenge is stored as rules and flags, and
each game as one line of words.
"""

from bisect import bisect_left
from collections.abc import Callable
from typing import Annotated, Any

from msgspec import Meta, Struct, json
from msgspec.structs import asdict, replace

from arena import limits
from arena.challenges.challenge import Challenge
from arena.faults import Fault, FaultKind
from arena.game.game_list import GameList
from arena.game.modes import Mode
from arena.game.rules import make_rules
from arena.option_flags import as_flags, from_flags
from arena.results.data import EntrantResult, ResultData, Round
from arena.results.entrant_limits import Seconds
from arena.results.real_days import StoredDays, days_from_stored, days_to_stored
from arena.wording import storable

FORMAT = "arena-result"
FORMAT_VERSION = 2

# A word, such as "crane", has no white space, and no comma, since commas part the words of a game.
_Word = Annotated[str, Meta(max_length=limits.LETTERS, pattern=r"^[^\s,]+\Z")]
_Words = Annotated[tuple[_Word, ...], Meta(min_length=1, max_length=limits.WORDS)]


class StoredRules(Struct, frozen=True):
    """A challenge as a file holds it, with its word lists in full."""

    words: str
    """The name of the word lists: `nyt`, `classic` or `custom`."""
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
    """One round as a file holds it. The keys of the dicts of games are indexes into `games`."""

    total: int
    lost: int
    seconds: Seconds
    games: Annotated[list[str | None], Meta(min_length=1, max_length=limits.WORDS)]
    """Each game's words, as in "crane,moist,toast". None is a game that was not played."""
    forfeits: dict[int, Annotated[str, Meta(min_length=1)]] = {}
    """The message of each forfeited game."""
    forfeit_kinds: dict[int, FaultKind] = {}
    refused: dict[int, Annotated[int, Meta(ge=1)]] = {}
    notes: dict[str, int | float] = {}


class StoredEntrant(EntrantResult, frozen=True, kw_only=True):
    """One entrant's row as a file holds it. An older file has no `option_values`."""

    option_values: dict[str, Any] | None = None  # type: ignore[assignment]
    rounds: Annotated[list[StoredRound], Meta(max_length=limits.ROUNDS)]  # type: ignore[assignment]


class StoredResult(Struct, frozen=True, omit_defaults=True):
    """A whole result file, as it was read. What the file claims has yet to be verified."""

    format: str
    version: int
    arena: str
    created: str
    flags: tuple[Annotated[tuple[str, ...], Meta(min_length=1)], ...]
    rules: StoredRules
    entrants: list[StoredEntrant]
    skipped: dict[str, str] = {}
    unplayed: list[str] = []


def round_to_stored(played: Round, challenge: Challenge) -> StoredRound:
    """A round as a file holds it, with a place for each of the challenge's games, in its order.

    A game is one line of words, or None if it was not played. Its forfeit and its count of refused
    guesses are stored apart, under the game's index.
    """
    games = played.games
    place_of_key = {key: place for place, key in enumerate(challenge.secret_by_key)}
    places = [place_of_key[key] for key in games.keys]

    lines: list[str | None] = [None] * len(place_of_key)
    for place, line in zip(places, games.lines, strict=True):
        lines[place] = line

    forfeits: dict[int, str] = {}
    forfeit_kinds: dict[int, FaultKind] = {}
    for index, fault in games.forfeits.items():
        forfeits[places[index]] = fault.message
        if fault.kind is not FaultKind.UNKNOWN:  # A missing kind is read back as UNKNOWN.
            forfeit_kinds[places[index]] = fault.kind
    refused = {places[index]: count for index, count in games.refusals.items()}

    return StoredRound(
        total=played.total,
        lost=played.lost,
        seconds=played.seconds,
        games=lines,
        forfeits=forfeits,
        forfeit_kinds=forfeit_kinds,
        refused=refused,
        notes=played.notes,
    )


def result_to_stored(
    data: ResultData, store_round: Callable[[Round, Challenge], Any] = round_to_stored
) -> StoredResult:
    """A result in the form that its file holds.

    `store_round` converts each round. The periodic saves during a run pass one that leaves a
    placeholder, so that they need not encode the same rounds again each time.
    """
    challenge = data.challenge
    entrants = []
    for entrant in data.entrants:
        fields = asdict(entrant)
        fields["rounds"] = [store_round(played, challenge) for played in entrant.rounds]
        entrants.append(StoredEntrant(**fields))

    return StoredResult(
        format=FORMAT,
        version=FORMAT_VERSION,
        arena=data.arena_version,
        created=data.created,
        flags=as_flags(challenge.options),
        rules=_challenge_to_stored(challenge),
        entrants=entrants,
        skipped=data.skipped,
        unplayed=list(data.unplayed),
    )


def _challenge_to_stored(challenge: Challenge) -> StoredRules:
    """The `rules` of a result file: all of the challenge but its options, which are the flags."""
    return StoredRules(
        words=challenge.words_name,
        secrets_name=challenge.secrets_name,
        hard=challenge.rules.hard,
        max_guesses=challenge.rules.max_guesses,
        answers=challenge.rules.answers,
        guesses=challenge.rules.guesses,
        secrets=challenge.secrets,
        sampled_from=challenge.sampled_from,
        strict=challenge.rules.strict,
        days=days_to_stored(challenge.days) if challenge.days else None,
    )


def result_from_stored(stored: StoredResult) -> ResultData:
    """The result that a file describes. Its games are taken on trust; see `verify_result`."""
    challenge = challenge_from_stored(stored)
    entrants = []
    for row in stored.entrants:
        fields = asdict(row)
        fields["rounds"] = tuple(_round_from_stored(played, challenge) for played in row.rounds)
        # An older file has only the options that differ from their defaults, as text.
        if row.option_values is None:
            fields["option_values"] = row.options
        entrants.append(EntrantResult(**fields))

    return ResultData(
        challenge=challenge,
        entrants=tuple(entrants),
        arena_version=stored.arena,
        created=stored.created,
        skipped=stored.skipped,
        unplayed=tuple(stored.unplayed),
    )


def challenge_from_stored(stored: StoredResult) -> Challenge:
    """The challenge that a result file was played on, from the file's rules and flags."""
    rules = stored.rules
    mode = Mode.of(rules.hard, rules.strict)
    return Challenge(
        rules=make_rules(rules.answers, rules.guesses, mode, rules.max_guesses),
        secrets=rules.secrets,
        words_name=rules.words,
        secrets_name=rules.secrets_name,
        options=from_flags(stored.flags),
        sampled_from=rules.sampled_from,
        days=days_from_stored(rules.days) if rules.days else None,
    )


def _round_from_stored(stored: StoredRound, challenge: Challenge) -> Round:
    """The round that a file describes, with each game's date, forfeit and refusals put back.

    The file has a line of words for each game, or None if it was not played. It keeps forfeits and
    refusals apart, under the game's index.
    """
    places = [place for place, line in enumerate(stored.games) if line is not None]
    all_dates = list(challenge.days.answers) if challenge.days else []

    # A list of games has no gaps, so a game's index there counts only the games that were played.
    forfeits = {}
    for place, message in sorted(stored.forfeits.items()):
        kind = stored.forfeit_kinds.get(place, FaultKind.UNKNOWN)
        forfeits[bisect_left(places, place)] = Fault(kind, message)
    refusals = {}
    for place, count in sorted(stored.refused.items()):
        refusals[bisect_left(places, place)] = count

    games = GameList(
        lines=[line for line in stored.games if line is not None],
        max_guesses=challenge.rules.max_guesses,
        dates=[all_dates[place] for place in places] if all_dates else [],
        forfeits=forfeits,
        refusals=refusals,
    )
    return Round(games, stored.seconds, stored.notes)


def encode_json(stored: Struct) -> bytes:
    """A stored result or round as compact JSON, even if it has text that UTF-8 cannot hold.

    A file's name that is not Unicode is such text.
    """
    try:
        return json.encode(stored)
    except UnicodeEncodeError:  # This is rare, and escaping is slow, so it comes second.
        return json.encode(_with_storable_text(stored))


def _with_storable_text(value: object) -> object:
    """A copy of a nested value, in which each string has escapes for what UTF-8 cannot hold."""
    if isinstance(value, Struct):
        fields = {name: _with_storable_text(item) for name, item in asdict(value).items()}
        return replace(value, **fields)
    if isinstance(value, dict):
        return {_with_storable_text(key): _with_storable_text(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_with_storable_text(item) for item in value]
    if type(value) is str:  # A FaultKind is a subclass of str, and stays as it is.
        return storable(value)
    return value
