"""Bringing what earlier releases stored up to the current format.

Only here may anything be decided by the text of a message, as those releases stored nothing else.
"""

import re

from msgspec import json
from msgspec.structs import replace

from arena.challenges.challenge import SAMPLE
from arena.faults import FaultKind
from arena.option_flags import from_flags
from arena.options import DEFAULT_ROUNDS
from arena.results.entrant_limits import Limits
from arena.results.file_format import FORMAT_VERSION, StoredEntrant, StoredResult
from arena.wording import unused_name

_RELEASES_BEFORE_0_4 = ("0.1.", "0.2.", "0.3.")

# How those releases worded each kind of fault. `[\d,]+` is a number such as 2,048.
_FAULT_KIND_BY_WORDING = {
    r"\) could not be loaded: ": FaultKind.LOADING,
    r": it used up its budget of ": FaultKind.BUDGET,
    r": it timed out after ": FaultKind.TIMEOUT,
    r": it took over [\d,]+ MB of memory": FaultKind.MEMORY,
    r": its files took over [\d,]+ MB of disk": FaultKind.DISK,
    r": it had over [\d,]+ (processes|threads)": FaultKind.PROCESSES,
    r": the run was cut short": FaultKind.INTERRUPTED,
}

# An error's last line, such as "See that game with: arena explain mine.py argue".
_HINT = re.compile(r"See (it|that game) with: arena .*")

# The start of a surrogate that was stored as its escape, such as the six characters \ud800.
_ESCAPED_SURROGATE = re.compile(r"\\ud[89a-f]")


class _EntrantV1(StoredEntrant, frozen=True, kw_only=True):
    """A row of format version 1, with stand-ins for the fields that version 2 requires."""

    arena: str = ""
    created: str = ""
    limits: Limits = Limits()


class _ResultV1(StoredResult, frozen=True):
    """A whole file of format version 1."""

    entrants: list[_EntrantV1]  # type: ignore[assignment]


def read_version_1(text: str) -> StoredResult:
    """Parse a result file of format version 1, and work out the fields that it lacks.

    Version 1 stored no row's release, date or limits, and not what a sample was drawn from.
    """
    old = json.decode(text, type=_ResultV1)

    entrants: list[StoredEntrant] = []
    for row in old.entrants:
        # A random entrant played DEFAULT_ROUNDS, unless it failed or the user chose another number.
        user_chose_rounds = row.chance != "none" and len(row.rounds) not in (0, DEFAULT_ROUNDS)
        limits = Limits(rounds=len(row.rounds) if user_chose_rounds else None)
        entrants.append(replace(row, arena=old.arena, created=old.created, limits=limits))

    return StoredResult(
        format=old.format,
        version=FORMAT_VERSION,
        arena=old.arena,
        created=old.created,
        flags=old.flags,
        rules=replace(old.rules, sampled_from=_infer_sampled_from(old)),
        entrants=entrants,
    )


def _infer_sampled_from(old: StoredResult) -> int | None:
    """How many words the secrets of a version 1 file were sampled from.

    That version did not store the number. It is 0 if the size of the sampled list is unknown, and
    None if the secrets are no sample.
    """
    if old.rules.secrets_name == SAMPLE:
        return len(old.rules.answers)

    try:
        options = from_flags(old.flags)
    except ValueError:
        return None  # The check of the file's shape comes next, and reports the bad flags.

    if options["secrets"] is not None and options["sample"] == len(old.rules.secrets):
        return 0  # `--sample` drew from the list in `--secrets`, which the file does not hold.
    return None


def migrate_old_rows(stored: StoredResult) -> StoredResult:
    """The result, with each row that was played before release 0.4 brought up to date.

    Such a row gets the kind of its error, its number of rounds, and a name that no other row has.
    This goes row by row, because a merged result may have both old rows and new ones.
    """
    stored_names = {row.name for row in stored.entrants}
    names_so_far: set[str] = set()
    rows = []

    for row in stored.entrants:
        if row.arena.startswith(_RELEASES_BEFORE_0_4):
            row = _with_error_kind(row)
            row = _with_explicit_rounds(row)
            # Those releases escaped what UTF-8 cannot hold only after making the names unique,
            # so two rows could be stored under one name.
            if row.name in names_so_far and _ESCAPED_SURROGATE.search(row.name):
                row = replace(row, name=unused_name(row.name, stored_names | names_so_far))
        names_so_far.add(row.name)
        rows.append(row)

    return replace(stored, entrants=rows)


def _with_error_kind(row: StoredEntrant) -> StoredEntrant:
    """A row from before release 0.4, with its error's kind and hint read from the error's wording.

    Those releases stored only the message. The hint is its last line, if that offers a command.
    """
    if not row.error or row.error_kind:
        return row

    error_kind = FaultKind.UNKNOWN
    for wording, kind in _FAULT_KIND_BY_WORDING.items():
        if re.search(wording, row.error):
            error_kind = kind
            break

    last_line = row.error.split("\n")[-1]
    hint = last_line if _HINT.fullmatch(last_line) else ""
    return replace(row, error_kind=error_kind, error_hint=hint)


def _with_explicit_rounds(row: StoredEntrant) -> StoredEntrant:
    """An old row, with `--rounds 1` among its limits if that was its default then and is not now.

    Before release 0.4, a generator that used `turn.rng` (so its `chance` is "seeded") played one
    round by default. Verification would now expect more of such a row, unless its limits say one.
    """
    if row.game_by_game and row.chance == "seeded" and row.limits.rounds is None:
        return replace(row, limits=replace(row.limits, rounds=1))
    return row
