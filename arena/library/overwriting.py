"""Guards for `--save` and `--out`, so that a slip in a file's name never costs the user a file."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from arena.errors import InputError
from arena.files import is_among, read_bytes, require_writable
from arena.library.result import Result, data_of
from arena.messages import option
from arena.report.markdown import START
from arena.results import storage

STDOUT_NAMES = frozenset(map(Path, ("-", "/dev/stdout", "/dev/fd/1", "/proc/self/fd/1")))

BOARD_SUFFIXES = {".md": "markdown", ".csv": "csv", ".json": "json", ".tex": "latex"}
BOARD_SUFFIXES |= {".html": "html", ".htm": "html", ".txt": "table", "": "table"}
_TABLES = {suffix for suffix, form in BOARD_SUFFIXES.items() if form not in ("json", "table")}


def require_place_for_run(path: Path, inputs: Iterable[str]) -> None:
    """Raise unless `path` can be written, and is neither an input nor meant for a table."""
    if path in STDOUT_NAMES or path.suffix.lower() in _TABLES:
        raise InputError(
            f"{option('save')} stores the games as JSON, and {path} is a place for a table. Save "
            f"to a name such as result.json, then run: arena leaderboard result.json --out {path}"
        )
    require_writable(path)
    if is_among(path, inputs):
        raise InputError(
            f"{option('save')} would write over {path}, which this run reads. Name a new file."
        )


def require_place_for_document(out: Path, result: Result) -> None:
    """Raise unless a table or an export of this result may be written to `out`."""
    require_writable(out)
    if not out.is_file():
        return
    kinds = {
        "code": out.suffix.lower() == ".py",
        "a result": _is_result(out),
        "a list that this result was played on": is_among(
            out, data_of(result).contest.options.files
        ),
    }
    for kind, found in kinds.items():
        if found:
            raise InputError(f"--out would write over {out}, which is {kind}. Name a new file.")
    if _marks_a_place(out):
        raise InputError(f"{out} marks a place for a table. Use: arena leaderboard --update {out}")


def _is_result(path: Path) -> bool:
    with suppress(InputError):
        storage.read(path)
        return True
    return False


def _marks_a_place(path: Path) -> bool:
    with suppress(InputError):
        return START.encode() in read_bytes(path)
    return False
