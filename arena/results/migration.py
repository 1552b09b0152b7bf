"""Bringing what earlier releases stored up to today's format.

Only here may anything be decided by the text of a message, as those releases stored nothing else.
"""

import re
from contextlib import suppress

from msgspec import json
from msgspec.structs import replace

from arena.challenges.challenge import SAMPLE
from arena.faults import FaultKind
from arena.options import ROUNDS, from_flags
from arena.results.data import Limits
from arena.results.file_format import FORMAT_VERSION, StoredEntrant, StoredResult
from arena.wording import unused_name

_RELEASES_BEFORE_0_4 = ("0.1.", "0.2.", "0.3.")
_KINDS_BY_WORDING = {
    r"\) could not be loaded: ": FaultKind.LOADING,
    r": it used up its budget of ": FaultKind.BUDGET,
    r": it timed out after ": FaultKind.TIMEOUT,
    r": it took over [\d,]+ MB of memory": FaultKind.MEMORY,
    r": its files took over [\d,]+ MB of disk": FaultKind.DISK,
    r": it had over [\d,]+ (processes|threads)": FaultKind.PROCESSES,
    r": the run was cut short": FaultKind.INTERRUPTED,
}
_HINT = re.compile(r"See (it|that game) with: arena .*")
_ESCAPED_SURROGATE = re.compile(r"\\ud[89a-f]")


class _EntrantV1(StoredEntrant, frozen=True, kw_only=True):
    arena: str = ""
    created: str = ""
    limits: Limits = Limits()


class _ResultV1(StoredResult, frozen=True):
    entrants: list[_EntrantV1]  # type: ignore[assignment]


def read_version_1(text: str) -> StoredResult:
    """Version 1 stored no row's date or limits, and not what a sample was drawn from."""
    old = json.decode(text, type=_ResultV1)
    entrants: list[StoredEntrant] = []
    for row in old.entrants:
        was_asked = row.chance != "none" and len(row.rounds) not in (0, ROUNDS)
        limits = Limits(rounds=len(row.rounds) if was_asked else None)
        entrants.append(replace(row, arena=old.arena, created=old.created, limits=limits))
    rules = replace(old.rules, sampled_from=_sampled_from(old))
    head = old.format, FORMAT_VERSION, old.arena, old.created, old.flags
    return StoredResult(*head, rules, entrants)


def with_current_rows(stored: StoredResult) -> StoredResult:
    """The result, with what its rows from before release 0.4 lack. A merged one has both kinds."""
    rows: list[StoredEntrant] = []
    names = {row.name for row in stored.entrants}
    seen = set[str]()
    for row in stored.entrants:
        if row.arena.startswith(_RELEASES_BEFORE_0_4):
            row = _with_its_rounds(_with_kind_of_error(row))
            # Names were escaped after they had been told apart, which could make two the same.
            if row.name in seen and _ESCAPED_SURROGATE.search(row.name):
                row = replace(row, name=unused_name(row.name, names | seen))
        seen.add(row.name)
        rows.append(row)
    return replace(stored, entrants=rows)


def _with_kind_of_error(row: StoredEntrant) -> StoredEntrant:
    if not row.error or row.error_kind:
        return row
    kinds = (kind for words, kind in _KINDS_BY_WORDING.items() if re.search(words, row.error))
    kind = next(kinds, FaultKind.UNKNOWN)
    last_line = row.error.rpartition("\n")[2]
    hint = last_line if _HINT.fullmatch(last_line) else ""
    return replace(row, error_kind=kind, error_hint=hint)


def _with_its_rounds(row: StoredEntrant) -> StoredEntrant:
    """A generator that used `turn.rng` played one round by default, which now takes an option."""
    if row.game_by_game and row.chance == "seeded" and row.limits.rounds is None:
        return replace(row, limits=replace(row.limits, rounds=1))
    return row


def _sampled_from(old: StoredResult) -> int | None:
    if old.rules.secrets_name == SAMPLE:
        return len(old.rules.answers)
    with suppress(ValueError):  # the check of the file's shape says what is wrong with its flags
        options = from_flags(old.flags)
        if options["secrets"] is not None and options["sample"] == len(old.rules.secrets):
            return 0
    return None
