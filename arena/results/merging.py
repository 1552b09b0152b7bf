"""Merging several results that were played under the same rules into one."""

import logging
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from msgspec.structs import replace

from arena.challenges.challenge import Challenge
from arena.errors import InputError
from arena.game.game_list import GameList
from arena.game.rules import mode_of
from arena.lists.shipped import digest
from arena.results.data import EntrantResult, ResultData
from arena.results.merged_names import code_version, date_entered, with_distinct_names
from arena.results.real_days import describe_days

log = logging.getLogger(__name__)


def merge_results(results: Iterable[tuple[str, ResultData]], latest: bool = False) -> ResultData:
    """Merge one or more results, each paired with its file's name, into one.

    A row that is repeated counts once. With `latest`, only the newest row of each name and origin
    is kept. The results are taken one at a time, so only the rows that count stay in memory. Raise
    InputError if their rules differ.
    """
    remaining = iter(results)
    first_file, newest = next(remaining)
    # The merged result is built on the first. Leaving its rows out lets dropped ones be freed.
    first = replace(newest, entrants=())
    rows = _MergedRows(latest)
    rows.add_result(first_file, newest)

    is_only_result = True
    for file_name, data in remaining:
        is_only_result = False
        if differences := rule_differences(first.challenge, data.challenge):
            raise InputError(
                f"{first_file} and {file_name} have different rules: {'; '.join(differences)}. "
                "Run the entrants under the same rules, or publish two boards."
            )
        if data.created >= newest.created:
            newest = data
        rows.add_result(file_name, data)

    if is_only_result and not latest:
        return newest  # There is nothing to merge or to drop, so its rows keep their names.

    entrants = with_distinct_names(rows.namesakes())
    if rows.dropped:
        log.warning(f"Left out, as a newer row has its name and origin: {', '.join(rows.dropped)}")
    if latest:
        _warn_of_rows_missing_from(newest, entrants)

    # `skipped` has the files that gave no entrant, and `unplayed` the entrants that a stopped run
    # never reached. They come from the newest result alone, as older troubles may be mended.
    names = {entrant.name for entrant in entrants}
    unplayed = tuple(name for name in newest.unplayed if name not in names)
    return replace(first, entrants=tuple(entrants), skipped=newest.skipped, unplayed=unplayed)


class _FileRow(NamedTuple):
    """An entrant's row, with the name of the result file that it came from."""

    file_name: str
    entrant: EntrantResult


class _MergedRows:
    """The rows that a merge has kept so far. Of two rows that count as one, it keeps the newer."""

    def __init__(self, latest: bool) -> None:
        """Start an empty collection of the rows that a merge of results keeps.

        With `latest`, only the newest row of each name and origin is kept. Without it, a row gives
        way only to a repeat of itself.
        """
        self._latest = latest
        self._rows_by_name: dict[str, list[_FileRow]] = defaultdict(list)
        self.dropped: list[str] = []
        """A description of each row that gave way to a newer row with other code or games."""

    def add_result(self, file_name: str, data: ResultData) -> None:
        """Take a result's rows into the merge. `file_name` is for the warning on a dropped row."""
        for entrant in data.entrants:
            self._add_row(_FileRow(file_name, entrant))

    def namesakes(self) -> list[list[EntrantResult]]:
        """The rows that the merge kept, grouped by name, so that each group can be told apart."""
        return [[row.entrant for row in rows] for rows in self._rows_by_name.values()]

    def _add_row(self, row: _FileRow) -> None:
        """Keep a row for the merged result. Of two rows that count as one, only the newer stays.

        Rows of one name count as one if they are repeats or, with `--latest`, if they merely have
        the same origin. A row that gives way and was no repeat is listed in `dropped`, for a
        warning.
        """
        counts_as_one = _have_same_origin if self._latest else _are_same_play
        namesakes = self._rows_by_name[row.entrant.own_name]

        for index, kept in enumerate(namesakes):
            if not counts_as_one(row.entrant, kept.entrant):
                continue
            older, newer = sorted([kept, row], key=lambda rival: rival.entrant.last_entered)
            namesakes[index] = newer
            if self._latest and not _are_same_play(row.entrant, kept.entrant):
                date = date_entered(older.entrant)
                self.dropped.append(f"{older.entrant.name} of {older.file_name} ({date})")
            return

        namesakes.append(row)


def _have_same_origin(one: EntrantResult, other: EntrantResult) -> bool:
    """Whether two rows' strategies came from the same file or package, however it was spelt."""
    return one.own_origin == other.own_origin


def _are_same_play(one: EntrantResult, other: EntrantResult) -> bool:
    """Whether two rows are repeats of each other, so that a merge needs only one of them.

    They must share their name or their origin, and have the same code, games and kind of failure.
    """
    if one.name != other.name and not _have_same_origin(one, other):
        return False  # Two people who hand in the same code each keep their row.
    return (
        _code_identity(one) == _code_identity(other)
        and one.error_kind == other.error_kind
        and _sorted_games(one) == _sorted_games(other)
    )


def _code_identity(entrant: EntrantResult) -> str:
    """A digest that is equal for two rows if their entrants ran the same code.

    For a trusted entrant it covers the strategy and the files that it used. For a confined one it
    covers the strategy's code alone.
    """
    if entrant.sandboxed:
        # `code_version` would also change with files in the entry's folder that it never uses.
        return entrant.digest
    return code_version(entrant)


def _sorted_games(entrant: EntrantResult) -> list[GameList]:
    """The games of each of an entrant's rounds, sorted by secret or date.

    Two rows can then be compared, whatever order their games were played in.
    """
    return [played.games.in_order() for played in entrant.rounds]


def _warn_of_rows_missing_from(newest: ResultData, merged: Iterable[EntrantResult]) -> None:
    """Warn of each of the `merged` rows whose entrant is not in the newest of the merged results.

    The user asked for the latest rows, yet these are old. Such an entrant may have been renamed,
    withdrawn, or changed and not yet played.
    """
    in_newest = {(entrant.own_name, entrant.own_origin) for entrant in newest.entrants}
    missing = [
        f"{entrant.name} ({date_entered(entrant)})"
        for entrant in merged
        if (entrant.own_name, entrant.own_origin) not in in_newest
    ]
    if missing:
        log.warning(
            f"Kept from an earlier result, as the newest has no row for it: {', '.join(missing)}"
        )


def rule_differences(one: Challenge, other: Challenge) -> list[str]:
    """Each rule in which two challenges differ, in words: `mode (normal against hard)`.

    Results can be merged or reused only if the list is empty.
    """
    by_days = bool(one.days or other.days)
    first_rules = _describe_rules(one, by_days)
    second_rules = _describe_rules(other, by_days)
    return [
        f"{rule} ({first_rules[rule]} against {second_rules[rule]})"
        for rule in first_rules
        # The second lacks a rule if only the first is of real days. "days" then differs anyway.
        if rule in second_rules and first_rules[rule] != second_rules[rule]
    ]


def _describe_rules(challenge: Challenge, by_days: bool) -> dict[str, str]:
    """A text for each of a challenge's rules, by its name, as in `{"mode": "hard"}`.

    Two challenges are compared by these texts. `by_days` says that either of them is of real days;
    the days are then described in place of the list of secrets.
    """
    descriptions = {
        list_name: f"{len(words):,} words, {digest(words)}"
        for list_name, words in challenge.lists.items()  # "answers", "guesses" and "secrets"
    }
    if by_days:
        del descriptions["secrets"]
        descriptions |= describe_days(challenge.days)
    descriptions["mode"] = mode_of(challenge.rules)
    descriptions["max guesses"] = str(challenge.rules.max_guesses)
    return descriptions
