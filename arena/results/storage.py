"""Reading and writing result files."""

import gzip
import io
import json
import re
import uuid
import zlib
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

import msgspec

from arena import limits
from arena.errors import InputError
from arena.files import read_bytes, write_atomically
from arena.results.data import ResultData
from arena.results.decoding import from_json
from arena.results.file_format import FORMAT, StoredResult, json_text, to_stored
from arena.results.size import require_readable_size
from arena.results.verification import verified

RUNS = Path("results", "runs")
_GZIP = b"\x1f\x8b"
_SIGNS_OF_DAMAGE = msgspec.DecodeError, UnicodeError, EOFError, OSError, zlib.error, RecursionError


def save(data: ResultData, path: Path) -> None:
    write_atomically(path, file_contents(data, path))


def file_contents(data: ResultData, path: Path) -> bytes:
    """What a file of this name holds for the result."""
    text = msgspec.json.format(json_text(to_stored(data)), indent=1) + b"\n"
    require_readable_size(len(text))
    return gzip.compress(text, mtime=0) if is_compressed(path) else text


def games_to_be_replaced(path: Path) -> dict[str, int]:
    """How many games each row has in the result at `path`. Any other file must not be replaced."""
    if not (path.is_file() and path.stat().st_size):
        return {}
    try:
        rows = read(path).entrants
    except InputError:
        raise InputError(
            f"Saving would write over {path}, which is no result. Name a new file, or delete it."
        ) from None
    return {
        row.name: sum(len(each.games) - each.games.count(None) for each in row.rounds)
        for row in rows
    }


def is_result(path: Path) -> bool:
    """Whether the file begins as a result does, whatever it is called."""
    with suppress(OSError, zlib.error), path.open("rb") as file:
        if (start := file.read(4096)).startswith(_GZIP):
            start = zlib.decompressobj(wbits=31).decompress(start, 4096)
        return bool(re.search(rf'"format":\s*"{FORMAT}"'.encode(), start.replace(b"\0", b"")))
    return False


def is_compressed(path: Path) -> bool:
    return path.suffix.lower() == ".gz"


def load(path: Path) -> ResultData:
    """A stored result, verified."""
    return verified(read(path), path)


def read(path: Path) -> StoredResult:
    """A file whose shape is sound. Whether its games are is for `verified` to say."""
    return parse(read_bytes(path, limits.RESULT_BYTES), path)


def parse(data: bytes, path: Path) -> StoredResult:
    try:
        if data.startswith(_GZIP):
            data = _inflate(data)
        return from_json(data.decode(json.detect_encoding(data)))
    except InputError as error:
        raise InputError(f"{path} {error}") from None
    except msgspec.ValidationError as error:
        raise InputError(f"{path} is not a sound result: {error}. Get a fresh copy.") from None
    except _SIGNS_OF_DAMAGE as error:
        raise InputError(
            f"{path} is cut off, damaged or no result at all ({error}). Get a fresh copy."
        ) from None


def new_run_path() -> Path:
    return RUNS / f"{datetime.now(UTC):%Y%m%d-%H%M%S}-{uuid.uuid4().hex[:4]}.json"


def new_path_for_replaced(path: Path) -> Path:
    return RUNS / "replaced" / f"{new_run_path().stem}-{path.name[-100:]}"


def saved_runs() -> list[Path]:
    """The results in `results/runs/`, newest first."""
    paths = [*RUNS.glob("*.json"), *RUNS.glob("*.json.gz")]
    return sorted(paths, key=lambda path: (path.stat().st_mtime_ns, path.name), reverse=True)


def _inflate(data: bytes) -> bytes:
    with gzip.open(io.BytesIO(data)) as file:
        inflated = file.read(limits.RESULT_BYTES + 1)
    if len(inflated) > limits.RESULT_BYTES:
        raise InputError(f"unpacks to more than the limit of {limits.RESULT_BYTES >> 20} MB.")
    return inflated
