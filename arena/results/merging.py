"""Several results under the same rules, as one."""

import logging
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from msgspec.structs import replace

from arena.challenges.challenge import Challenge
from arena.days.days import Days
from arena.errors import InputError
from arena.game.rules import mode_of
from arena.lists.shipped import digest, digest_in_order
from arena.results.data import EntrantResult, ResultData
from arena.wording import unused_name

log = logging.getLogger(__name__)


class _Row(NamedTuple):
    label: str
    """The name of its file."""
    entrant: EntrantResult


def merge(results: Iterable[tuple[str, ResultData]], latest: bool = False) -> ResultData:
    """One result from several, each with its file's name. A repeated entrant counts once.

    With `latest`, so does each name of one origin: as its newest row. The results are taken one at
    a time, and only the rows that count are kept.
    """
    by_name: dict[str, list[_Row]] = defaultdict(list)
    dropped: list[str] = []
    count = 0
    for count, (label, data) in enumerate(results, 1):
        if count == 1:
            first_label, first, newest = label, replace(data, entrants=()), data
        if differences := rule_differences(first.challenge, data.challenge):
            raise InputError(
                f"{first_label} and {label} have different rules: {'; '.join(differences)}. "
                "Run the entrants under the same rules, or publish two boards."
            )
        # What an older run skipped or never reached may have been mended since.
        newest = max(data, newest, key=lambda each: each.created)
        for entrant in data.entrants:
            dropped += _add(_Row(label, entrant), by_name[entrant.own_name], latest)
    if count == 1 and not latest:
        return newest
    entrants: dict[str, EntrantResult] = {}
    for namesakes in ([row.entrant for row in rows] for rows in by_name.values()):
        for entrant, name in zip(namesakes, _names(namesakes), strict=True):
            free, before = unused_name(name, entrants), entrant.name_before_merging or entrant.name
            entrants[free] = replace(
                entrant, name=free, name_before_merging="" if free == before else before
            )
    if dropped:
        log.warning(f"Left out, as a newer row has its name and origin: {', '.join(dropped)}")
    if latest:
        _warn_of_older_rows(entrants.values(), newest)
    return replace(
        first,
        entrants=tuple(entrants.values()),
        skipped=newest.skipped,
        unplayed=tuple(name for name in newest.unplayed if name not in entrants),
    )


def rule_differences(one: Challenge, other: Challenge) -> list[str]:
    """Each rule that differs, in words."""

    def described(challenge: Challenge) -> dict[str, str]:
        lists = {k: f"{len(v):,} words, {digest(v)}" for k, v in challenge.lists.items()}
        rules = challenge.rules
        if one.days or other.days:
            del lists["secrets"]
            lists |= _described_days(challenge.days)
        return lists | {"mode": mode_of(rules), "max guesses": str(rules.max_guesses)}

    ours, theirs = described(one), described(other)
    return [
        f"{rule} ({ours[rule]} against {theirs[rule]})"
        for rule in ours
        if rule in theirs and ours[rule] != theirs[rule]
    ]


def _warn_of_older_rows(rows: Iterable[EntrantResult], newest: ResultData) -> None:
    """Such an entry may have been renamed, withdrawn, or changed and not yet played."""
    present = {(each.own_name, each.own_origin) for each in newest.entrants}
    if older := [each for each in rows if (each.own_name, each.own_origin) not in present]:
        dated = ", ".join(f"{each.name} ({each.last_entered[:10]})" for each in older)
        log.warning(f"Kept from an earlier result, as the newest has no row for it: {dated}")


def _described_days(days: Days | None) -> dict[str, str]:
    if days is None:
        return {"days": "none"}
    games = digest_in_order(map(" ".join, days.answers.items()))
    return {"days": f"{days.first} to {days.last}, {games}", "earlier answers": days.past_digest}


def _add(row: _Row, namesakes: list[_Row], latest: bool) -> Iterator[str]:
    """Add a row to those of its name. Of two that count once, the newer stays.

    It yields the other's name, unless the newer has all that it had.
    """
    is_repeat = _has_same_origin if latest else _is_same_play
    for place, other in enumerate(namesakes):
        if is_repeat(row.entrant, other.entrant):
            older, newer = sorted((other, row), key=lambda each: each.entrant.last_entered)
            namesakes[place] = newer
            if latest and not _is_same_play(row.entrant, other.entrant):
                yield f"{older.entrant.name} of {older.label} ({older.entrant.last_entered[:10]})"
            return
    namesakes.append(row)


def _has_same_origin(one: EntrantResult, other: EntrantResult) -> bool:
    return one.own_origin == other.own_origin


def _is_same_play(one: EntrantResult, other: EntrantResult) -> bool:
    def comparable(entrant: EntrantResult) -> object:
        rounds = [sorted(each.games, key=lambda game: game.key) for each in entrant.rounds]
        # A confined entry's version also changes with files in its folder that it never uses.
        version = entrant.digest if entrant.sandboxed else _version(entrant)
        return version, entrant.error_kind, rounds

    # Two people who hand in the same code each keep their row.
    is_one_entry = one.name == other.name or _has_same_origin(one, other)
    return is_one_entry and comparable(one) == comparable(other)


def _version(entrant: EntrantResult) -> str:
    """A short digest of the entrant's code and its files; empty if it could not be loaded."""
    if not entrant.digest:
        return ""
    helpers = (each for name, each in entrant.files.items() if name.endswith(".py"))
    more = list(filter(None, [entrant.files_digest, *helpers]))
    return (digest_in_order([entrant.digest, *more]) if more else entrant.digest)[:6]


def _names(namesakes: list[EntrantResult]) -> list[str]:
    """Their name, with whatever differs between them."""
    by_origin: dict[str, list[EntrantResult]] = defaultdict(list)
    for entrant in namesakes:
        by_origin[entrant.own_origin].append(entrant)
    with_origin = len(by_origin) > 1 or any(
        each.name.startswith(f"{each.origin}::") for each in namesakes
    )
    names = []
    for each in namesakes:
        # A built-in keeps its plain name, whoever else takes that name.
        prefix = f"{each.origin}::" if with_origin and not each.is_built_in else ""
        names.append(prefix + each.own_name + _suffix(each, by_origin[each.own_origin]))
    return names


def _suffix(entrant: EntrantResult, rows: list[EntrantResult]) -> str:
    """What tells one of an entry's rows from its others."""

    def varies(feature: Callable[[EntrantResult], object]) -> bool:
        return len(set(map(feature, rows))) > 1

    by_chance = any(each.chance != "none" for each in rows)
    details = {
        f" (seed {entrant.seed})": by_chance and varies(lambda each: each.seed),
        f" ({len(entrant.rounds)} rounds)": by_chance
        and len({len(each.rounds) for each in rows if not each.error}) > 1
        and not entrant.error,
        f" (retries {entrant.limits.retries})": varies(
            lambda each: each.limits.retries * each.game_by_game
        ),
    }
    suffix = "".join(detail for detail, differs in details.items() if differs)
    if varies(_version):
        suffix = f"@{_version(entrant)}".removesuffix("@") + suffix
    elif suffix or len(rows) == 1:
        return suffix
    is_newest = entrant is max(reversed(rows), key=lambda each: each.last_entered)
    return f"{suffix} ({entrant.last_entered[:10]}{', newest' * is_newest})"
