"""Reading and writing result files."""

import gzip
import io
import os
import stat
import uuid
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path

import msgspec

from arena.errors import InputError
from arena.lists import limits
from arena.lists.text import decode, read_bytes
from arena.tournament.record import FORMAT, FORMAT_VERSION, Record

RUNS = Path("results", "runs")
_GZIP = b"\x1f\x8b"


class _Header(msgspec.Struct):
    format: str = ""
    version: int = 0
    leaderboard: object = None


def save(record: Record, path: Path) -> None:
    data = msgspec.json.format(msgspec.json.encode(record), indent=1) + b"\n"
    write_atomically(path, gzip.compress(data, mtime=0) if path.suffix == ".gz" else data)


def load(path: Path) -> Record:
    """A result whose shape is sound. Whether its games are is for `verify` to say."""
    return parse(read_bytes(path, limits.RESULT_BYTES), path)


def parse(data: bytes, path: Path) -> Record:
    try:
        text, _ = decode(_inflate(data) if data.startswith(_GZIP) else data)
        header = msgspec.json.decode(text, type=_Header)
        if header.format != FORMAT and header.leaderboard:
            raise InputError("is a leaderboard, which holds no games. Name the result behind it.")
        if header.format != FORMAT or header.version < 1:
            raise InputError("is not an arena result. Make one with: arena run --save FILE")
        if header.version > FORMAT_VERSION:
            raise InputError(
                f"has format version {header.version}, which is newer than this arena's "
                f"{FORMAT_VERSION}. Upgrade arena."
            )
        record = msgspec.json.decode(text, type=Record)
        _require_shape(record)
    except InputError as error:
        raise InputError(f"{path} {error}") from None
    except msgspec.ValidationError as error:
        raise InputError(f"{path} is not a sound result: {error}. Get a fresh copy.") from None
    except (msgspec.DecodeError, EOFError, OSError, zlib.error, RecursionError) as error:
        raise InputError(
            f"{path} is cut off, damaged or no result at all ({error}). Get a fresh copy."
        ) from None
    return record


def new_run_path() -> Path:
    return RUNS / f"{datetime.now(UTC):%Y%m%d-%H%M%S}-{uuid.uuid4().hex[:4]}.json"


def saved_runs() -> list[Path]:
    """The results in `results/runs/`, newest first."""
    paths = [*RUNS.glob("*.json"), *RUNS.glob("*.json.gz")]
    return sorted(paths, key=lambda path: (path.stat().st_mtime_ns, path.name), reverse=True)


def require_writable(path: Path) -> None:
    """Raise now if `path` could not be written later."""
    with _temporary_beside(path):
        pass


def write_atomically(path: Path, data: bytes) -> None:
    """Readers see the old file or the new one, and never a part."""
    with _temporary_beside(path) as (temporary, target):
        with temporary.open("wb") as file:
            file.write(data)
            file.flush()
            if temporary != target:
                os.fsync(file.fileno())
        if temporary != target:
            if target.exists():
                temporary.chmod(stat.S_IMODE(target.stat().st_mode))
            temporary.replace(target)


@contextmanager
def _temporary_beside(path: Path) -> Iterator[tuple[Path, Path]]:
    """A new file to write, and the real file that it is to replace."""
    try:
        if path.is_dir():
            raise InputError(f"{path} is a folder. Name a file in it.")
        if path.exists() and not path.is_file():  # a device or a pipe must not be replaced
            yield path, path
            return
        target = path.resolve()
        if target.exists() and not os.access(target, os.W_OK):
            raise InputError(f"{path} cannot be written: it is read-only. Name another file.")
        target.parent.mkdir(parents=True, exist_ok=True)
        temporary = target.with_name(f".arena-{uuid.uuid4().hex[:8]}.tmp")
        temporary.touch()
        try:
            yield temporary, target
        finally:
            temporary.unlink(missing_ok=True)
    except OSError as error:
        cause = (
            "a file is in its folder's place"
            if isinstance(error, FileExistsError)
            else error.strerror
        )
        raise InputError(f"{path} cannot be written: {cause}. Name another place.") from None


def _inflate(data: bytes) -> bytes:
    with gzip.open(io.BytesIO(data)) as file:
        inflated = file.read(limits.RESULT_BYTES + 1)
    if len(inflated) > limits.RESULT_BYTES:
        raise InputError(f"unpacks to more than the limit of {limits.RESULT_BYTES >> 20} MB.")
    return inflated


def _require_shape(record: Record) -> None:
    terms = record.rules
    faults = {
        "a word list is out of order or repeats a word": any(
            list(words) != sorted(set(words)) for words in terms.lists.values()
        ),
        "its words differ in length": len(set(map(len, terms.guesses))) > 1,
        "an answer or a secret is not an allowed guess": not set(terms.guesses).issuperset(
            terms.answers + terms.secrets
        ),
        "two entrants have one name": len({each.name for each in record.entrants})
        < len(record.entrants),
        "an entrant has both games and an error, or neither": any(
            bool(each.error) == bool(each.rounds) for each in record.entrants
        ),
    }
    for fault, found in faults.items():
        if found:
            raise InputError(f"is not a sound result: {fault}. Get a fresh copy.")
