"""Parsing a result file's text, of any version, into a `StoredResult` whose parts fit together."""

from collections.abc import Iterator

from msgspec import Struct, json

from arena.errors import InputError
from arena.option_flags import Flags, from_flags
from arena.results.file_format import (
    FORMAT,
    FORMAT_VERSION,
    StoredEntrant,
    StoredResult,
    StoredRound,
)
from arena.results.migration import migrate_old_rows, read_version_1
from arena.results.real_days import flaws_in_days

# `Turn.note` bounds each number, so no honest sum is this large. Sums of such sums cannot overflow.
_LARGEST_NOTE = 1e200


class _Header(Struct):
    """The keys that tell what kind of JSON file this is, before the rest is parsed."""

    format: str = ""
    version: int = 0
    leaderboard: object = None
    """A board's JSON has this key, and is easily mistaken for a result."""


def decode_result(text: str) -> StoredResult:
    """Parse a result file of any version into the current version. No game is replayed.

    The message of an InputError from here lacks its subject: the caller puts the file's name first.
    """
    header = json.decode(text, type=_Header)
    if header.format != FORMAT and header.leaderboard:  # A board's JSON has this key.
        raise InputError("is a leaderboard, which holds no games. Name the result behind it.")
    if header.format != FORMAT or header.version < 1:
        raise InputError("is not an arena result. Make one with: arena run --save FILE")
    if header.version > FORMAT_VERSION:
        raise InputError(
            f"has format version {header.version}, which is newer than this arena's "
            f"{FORMAT_VERSION}. Upgrade arena."
        )

    stored = read_version_1(text) if header.version == 1 else json.decode(text, type=StoredResult)
    stored = migrate_old_rows(stored)

    if flaw := next(_flaws_in_result(stored), None):
        raise InputError(f"is not a sound result: {flaw}. Get a fresh copy.")
    return stored


def _flaws_in_result(stored: StoredResult) -> Iterator[str]:
    """Yield each way in which a file's parts do not fit together, though each has its type.

    Each is a phrase for an error message. These checks come before any game is replayed.
    """
    rules = stored.rules
    rounds = [played for entrant in stored.entrants for played in entrant.rounds]

    if rules.strict and not rules.hard:
        yield "its mode is strict but not hard"
    if not _flags_have_their_values(stored.flags):
        yield "one of its flags lacks its value"

    word_lists = (rules.answers, rules.guesses, rules.secrets)
    if any(list(words) != sorted(set(words)) for words in word_lists):
        yield "a word list is out of order or repeats a word"
    if len({len(word) for word in rules.guesses}) > 1:
        yield "its words differ in length"
    if not set(rules.guesses).issuperset(rules.answers + rules.secrets):
        yield "an answer or a secret is not an allowed guess"
    if rules.days:
        round_lengths = [len(played.games) for played in rounds]
        yield from flaws_in_days(rules.days, rules.secrets, round_lengths)

    if len({entrant.name for entrant in stored.entrants}) < len(stored.entrants):
        yield "two entrants have one name"
    if not all(_has_one_outcome(entrant) for entrant in stored.entrants):
        # An unfinished entrant passes with both, as it keeps its games.
        yield "an entrant has both games and an error, or neither"
    if any(abs(value) > _LARGEST_NOTE for played in rounds for value in played.notes.values()):
        yield "a noted number is out of range"
    if not all(_faults_belong_to_games(played) for played in rounds):
        yield "a forfeit or a refusal belongs to no game"


def _flags_have_their_values(flags: Flags) -> bool:
    """Whether each command-line flag in a result file has a good value, if it needs one."""
    try:
        from_flags(flags)
    except ValueError:
        return False
    return True


def _has_one_outcome(entrant: StoredEntrant) -> bool:
    """Whether a stored row has either games or an error. Only an unfinished row may have both."""
    if entrant.unfinished:
        return bool(entrant.error)
    return bool(entrant.error) != bool(entrant.rounds)


def _faults_belong_to_games(played: StoredRound) -> bool:
    """Whether each forfeit and refusal of a stored round has the index of a played game.

    Both are stored in dicts by index into `played.games`, where None is a game that was not played.
    """
    indexes = [*played.forfeits, *played.refused]
    return all(0 <= index < len(played.games) and played.games[index] for index in indexes)
