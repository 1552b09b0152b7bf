"""Naming the rows of a merged result, so that rows which had one name can be told apart.

A name gains only what differs between its namesakes. With every part, it looks like this:

    entries/bob.py::mine@3fa2c1 (seed 1) (5 rounds) (retries 2) (2031-03-08, newest)
"""

from collections import defaultdict
from collections.abc import Iterable

from msgspec.structs import replace

from arena.lists.shipped import digest_in_order
from arena.results.data import EntrantResult
from arena.wording import unused_name

_VERSION_DIGITS = 6


def with_distinct_names(groups: Iterable[list[EntrantResult]]) -> list[EntrantResult]:
    """The rows of these groups of namesakes, renamed so that no two have the same name.

    Each group holds the rows of merged results that had one name. A renamed row remembers its first
    name, so that a merged result can be merged again.
    """
    renamed: dict[str, EntrantResult] = {}
    for namesakes in groups:
        for entrant, telling_name in zip(namesakes, _telling_names(namesakes), strict=True):
            name = unused_name(telling_name, renamed)
            original_name = entrant.name_before_merging or entrant.name
            name_before_merging = "" if name == original_name else original_name
            renamed[name] = replace(entrant, name=name, name_before_merging=name_before_merging)
    return list(renamed.values())


def _telling_names(namesakes: list[EntrantResult]) -> list[str]:
    """For each of some rows that share a name: that name, with what tells the row from the rest.

    The origin goes in front if the rows' origins differ, or if a name had it already. Rows of one
    origin get a suffix, as in `bob.py::mine (seed 1)`. A row's `own_name` is its name without such
    additions, and its `own_origin` is its origin in a standard spelling.
    """
    rows_by_origin: dict[str, list[EntrantResult]] = defaultdict(list)
    for entrant in namesakes:
        rows_by_origin[entrant.own_origin].append(entrant)

    had_origin = any(entrant.name.startswith(f"{entrant.origin}::") for entrant in namesakes)
    needs_origin = had_origin or len(rows_by_origin) > 1

    names = []
    for entrant in namesakes:
        name = entrant.own_name + _suffix(entrant, rows_by_origin[entrant.own_origin])
        # A built-in keeps its plain name, whoever else takes that name.
        if needs_origin and not entrant.is_built_in:
            name = f"{entrant.origin}::{name}"
        names.append(name)
    return names


def _suffix(entrant: EntrantResult, rows: list[EntrantResult]) -> str:
    """The end of a name that tells `entrant` from the other `rows` of the same name and origin.

    `rows` come from merged results, and include `entrant`. Settings such as the seed are enough if
    the code is the same. Otherwise the suffix has the date, and a digest of the code if that
    differs: `@3fa2c1 (seed 1) (2031-03-08, newest)`.
    """
    if len(rows) == 1:
        return ""

    settings = _differing_settings(entrant, rows)
    has_code_changed = len({code_version(row) for row in rows}) > 1
    if settings and not has_code_changed:
        return settings

    version = ""
    if has_code_changed and code_version(entrant):  # Code that could not load has no digest.
        version = f"@{code_version(entrant)}"

    # `last_entered` is when a run last played or reused the row. On a tie, the last row wins.
    newest = max(reversed(rows), key=lambda row: row.last_entered)
    date = date_entered(entrant)
    if entrant is newest:
        date += ", newest"
    return f"{version}{settings} ({date})"


def _differing_settings(entrant: EntrantResult, rows: list[EntrantResult]) -> str:
    """The settings of `entrant` that affect play and differ among `rows`, as in ` (seed 1)`.

    The text goes after the entrant's name in a merged result, to tell it from the other `rows` of
    that name. It is empty if no setting differs.
    """
    settings = ""

    # The seed and the number of rounds matter only to a random entrant.
    if any(row.chance != "none" for row in rows):
        seeds = {row.seed for row in rows}
        if len(seeds) > 1:
            settings += f" (seed {entrant.seed})"

        # A row with an error ended early, so its rounds do not show how many were asked for.
        round_counts = {len(row.rounds) for row in rows if not row.error}
        if len(round_counts) > 1 and not entrant.error:
            settings += f" ({len(entrant.rounds)} rounds)"

    # Only an entrant that plays game by game is given its retries.
    retries = {row.limits.retries if row.game_by_game else 0 for row in rows}
    if len(retries) > 1:
        settings += f" (retries {entrant.limits.retries})"
    return settings


def code_version(entrant: EntrantResult) -> str:
    """A short digest of an entrant's code and files. It is empty if the code could not load.

    A merge tells versions of one entrant apart by it, as in `mine@3fa2c1`. It covers the strategy's
    code, the Python helpers that it used, and `files_digest`: the files that its options name, or a
    confined entry's whole folder.
    """
    if not entrant.digest:
        return ""

    helper_digests = [digest for name, digest in entrant.files.items() if name.endswith(".py")]
    file_digests = [digest for digest in [entrant.files_digest, *helper_digests] if digest]
    if not file_digests:
        return entrant.digest[:_VERSION_DIGITS]
    return digest_in_order([entrant.digest, *file_digests])[:_VERSION_DIGITS]


def date_entered(entrant: EntrantResult) -> str:
    """The day on which a run last played or reused this row, such as `2031-03-08`."""
    return entrant.last_entered[: len("YYYY-MM-DD")]
