"""Writing what a command makes, without a slip in a file's name costing the user that file."""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from arena.cli import console
from arena.errors import InputError


def require_place_for_result(path: Path, inputs: Iterable[str]) -> None:
    """Raise unless `path` can be written, and is neither an input nor a file of another kind."""
    from arena.tournament.storage import require_writable

    require_writable(path)
    if not path.is_file():
        return
    # Unlike Path's methods these never raise, and an input may be a name that is no path at all.
    if any(map(path.samefile, filter(os.path.isfile, map(os.path.expanduser, inputs)))):
        raise InputError(f"--save would write over {path}, which this run reads. Name a new file.")
    if path.stat().st_size and path.suffix not in (".json", ".gz") and not _is_result(path):
        raise InputError(f"--save would write over {path}, which is no result. Name a new file.")


def deliver(document: str, out: Path | None, for_people: bool = False) -> None:
    """Print the document, or write it to a file."""
    from arena.tournament.storage import require_writable, write_atomically

    if out is None:
        console.write(document, for_people)
        return
    require_writable(out)
    if out.is_file():
        _require_replaceable(out)
    write_atomically(out, document.encode())
    console.say(f"Wrote {out}")


def _require_replaceable(out: Path) -> None:
    if out.suffix == ".py" or _is_result(out):
        kind = "code" if out.suffix == ".py" else "a result"
        raise InputError(f"--out would write over {out}, which is {kind}. Name a new file.")
    if _marks_a_place(out):
        raise InputError(f"{out} marks a place for a table. Use: arena leaderboard --update {out}")


def _is_result(path: Path) -> bool:
    from arena.tournament.storage import load

    with suppress(InputError):
        load(path)
        return True
    return False


def _marks_a_place(path: Path) -> bool:
    from arena.lists.text import read_bytes
    from arena.report.markdown import START

    with suppress(InputError):
        return START.encode() in read_bytes(path)
    return False
