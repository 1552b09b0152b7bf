"""From a result file's text, of any version, to a `StoredResult` whose parts fit together."""

from msgspec import Struct, json

from arena.errors import InputError
from arena.options import Flags, from_flags
from arena.results.file_format import FORMAT, FORMAT_VERSION, StoredResult
from arena.results.migration import read_version_1, with_current_rows

_LARGEST_SUM = 1e200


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
    stored = read_version_1(text) if header.version == 1 else json.decode(text, type=StoredResult)
    stored = with_current_rows(stored)
    _require_shape(stored)
    return stored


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
