"""The flag `--out`: printing a document made from a result, or writing it to a file."""

from __future__ import annotations

from pathlib import Path

import click

import arena
from arena.cli import console
from arena.errors import InputError
from arena.files import (
    STDOUT_NAMES,
    is_same_file_as_any,
    read_bytes,
    require_writable,
    write_atomically,
)
from arena.wording import storable

PATH = click.Path(path_type=Path, readable=False)
"""The type of a file's name. click checks nothing, since our own messages say more."""

out_option = click.option(
    "--out", type=PATH, metavar="FILE", help="Write to this file, not to stdout."
)


def print_or_write(
    document: str, out: Path | None, result: arena.Result, for_people: bool = False
) -> None:
    """Print a document that was made from `result`, or write it to the file that `--out` names.

    `result` is needed only to protect its word lists from being written over. `for_people` marks a
    text to be read, whose control characters are escaped even if it is printed to a pipe.
    """
    # A name such as /dev/stdout is not opened, since while a command runs it leads to stderr.
    if out is None or out in STDOUT_NAMES:
        console.write(document, for_people)
        return

    write_file(storable(document).encode(), out, result)


def write_file(contents: bytes, out: Path, result: arena.Result) -> None:
    """Write what was made from `result` to the file that `--out` names, unless that is precious."""
    require_writable(out)
    if out.is_file():
        _require_replaceable(out, result)
    write_atomically(out, contents)
    console.say(f"Wrote {out}")


def _require_replaceable(out: Path, result: arena.Result) -> None:
    """Raise InputError if `--out` names a file that the user would surely not want written over.

    A slip in a file's name must never cost the user their code, a result, a word list or a README.
    """
    from arena.library.result import data_of

    def refusal(kind: str) -> InputError:
        """The error for an `--out` that names a file of this `kind`, such as "a result"."""
        return InputError(f"--out would write over {out}, which is {kind}. Name a new file.")

    if out.suffix.lower() == ".py":
        raise refusal("code")
    if _holds_a_result(out):
        raise refusal("a result")
    if is_same_file_as_any(out, data_of(result).challenge.files):
        raise refusal("a list that this result was played on")
    if _has_table_marker(out):
        raise InputError(f"{out} marks a place for a table. Use: arena leaderboard --update {out}")


def _holds_a_result(path: Path) -> bool:
    """Whether a file can be read as a result, whether or not its games would pass verification.

    Such a file must not be written over by `--out`.
    """
    from arena.results import storage

    try:
        storage.read(path)
    except InputError:
        return False
    return True


def _has_table_marker(path: Path) -> bool:
    """Whether a file has the marker after which `arena leaderboard --update` puts its table.

    Such a file, as a README, has other text that `--out` must not write over.
    """
    from arena.report.markdown import START_MARKER

    try:
        return START_MARKER.encode() in read_bytes(path)
    except InputError:
        return False
