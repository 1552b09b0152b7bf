"""Reading and writing result files, and the folder where runs are saved by default."""

import gzip
import io
import json
import re
import uuid
import zlib
from datetime import UTC, datetime
from pathlib import Path

import msgspec

from arena import limits
from arena.errors import InputError
from arena.files import read_bytes, write_atomically
from arena.results.data import ResultData
from arena.results.decoding import decode_result
from arena.results.file_format import FORMAT, StoredResult, encode_json, result_to_stored
from arena.results.size import BYTES_PER_MB, require_readable_size
from arena.results.verification import verify_result

RUNS_FOLDER = Path("results", "runs")
REPLACED_FOLDER = RUNS_FOLDER / "replaced"

_GZIP_MAGIC = b"\x1f\x8b"
_GZIP_WBITS = 31  # This tells zlib to expect a gzip header.
_GZIP_LEVEL = 6  # The highest takes three times as long, and saves a few bytes in a hundred.
_HEAD_BYTES = 4096  # How much of a file is searched for `_FORMAT_KEY`.

# The first key of every result: "format": "arena-result"
_FORMAT_KEY = re.compile(rf'"format":\s*"{FORMAT}"'.encode())

# What unpacking, decoding or parsing a damaged file may raise.
_DAMAGE_ERRORS = (msgspec.DecodeError, UnicodeError, EOFError, OSError, zlib.error, RecursionError)


def save(data: ResultData, path: Path) -> None:
    """Write a result to a file, whole or not at all."""
    write_atomically(path, file_contents(data, path))


def file_contents(data: ResultData, path: Path) -> bytes:
    """The bytes of a result's file: indented JSON, gzipped if `path` ends in `.gz`.

    Raise InputError if the result is too large for arena to open again.
    """
    compact = encode_json(result_to_stored(data))
    text = msgspec.json.format(compact, indent=1) + b"\n"
    require_readable_size(len(text))
    # With no time in the gzip header, the same result always gives the same bytes.
    return gzip.compress(text, _GZIP_LEVEL, mtime=0) if is_compressed(path) else text


def is_compressed(path: Path) -> bool:
    """Whether a result that is saved under this name is gzipped."""
    return path.suffix.lower() == ".gz"


def load(path: Path) -> ResultData:
    """Read a result file, and verify its games."""
    return verify_result(read(path), path)


def read(path: Path) -> StoredResult:
    """Read a result file and check its shape. The games are not verified; `load` does that too."""
    return parse(read_bytes(path, limits.RESULT_BYTES), path)


def parse(contents: bytes, path: Path) -> StoredResult:
    """Parse the bytes of a result file, gzipped or not, in any encoding that JSON allows.

    Whatever is wrong with them becomes an InputError that names `path`.
    """
    try:
        if contents.startswith(_GZIP_MAGIC):
            contents = _decompress(contents)
        return decode_result(contents.decode(json.detect_encoding(contents)))
    except InputError as error:  # Its message lacks a subject, as in "is not an arena result".
        raise InputError(f"{path} {error}") from None
    except msgspec.ValidationError as error:
        raise InputError(f"{path} is not a sound result: {error}. Get a fresh copy.") from None
    except _DAMAGE_ERRORS as error:
        raise InputError(
            f"{path} is cut off, damaged or no result at all ({error}). Get a fresh copy."
        ) from None


def _decompress(gzipped: bytes) -> bytes:
    """Unpack a gzipped result, but raise InputError as soon as it passes the limit of size.

    A small file may unpack to more than memory holds. The caller puts the file's name before the
    error's message.
    """
    with gzip.open(io.BytesIO(gzipped)) as file:
        unpacked = file.read(limits.RESULT_BYTES + 1)
    if len(unpacked) > limits.RESULT_BYTES:
        limit = limits.RESULT_BYTES // BYTES_PER_MB
        raise InputError(f"unpacks to more than the limit of {limit} MB.")
    return unpacked


def is_result(path: Path) -> bool:
    """Whether a file begins as a result does, whatever its name. Only its start is read.

    Results hold secrets, so a sandbox uses this to hide them from confined entries.
    """
    try:
        with path.open("rb") as file:
            head = file.read(_HEAD_BYTES)
        if head.startswith(_GZIP_MAGIC):
            head = zlib.decompressobj(wbits=_GZIP_WBITS).decompress(head, _HEAD_BYTES)
    except (OSError, zlib.error):
        return False

    # In UTF-16 and UTF-32, zero bytes stand between the letters.
    return _FORMAT_KEY.search(head.replace(b"\0", b"")) is not None


def games_to_be_replaced(path: Path) -> dict[str, int]:
    """How many games each row has in the result that saving to `path` would write over.

    The counts are by entrant's name, and let a run notice that saving would lose games. Raise
    InputError if `path` holds anything but a result, since that must not be replaced.
    """
    if not path.is_file() or path.stat().st_size == 0:
        return {}

    try:
        stored = read(path)
    except InputError:
        raise InputError(
            f"Saving would write over {path}, which is no result. Name a new file, or delete it."
        ) from None

    game_counts = {}
    for row in stored.entrants:
        lines = [line for played in row.rounds for line in played.games]
        game_counts[row.name] = len(lines) - lines.count(None)  # None is an unplayed game.
    return game_counts


def new_run_path() -> Path:
    """A new name under which to save a run, such as `results/runs/20310308-090000-3fa2.json`."""
    time = datetime.now(UTC).strftime("%Y%m%d-%H%M%S")
    random_tag = uuid.uuid4().hex[:4]
    return RUNS_FOLDER / f"{time}-{random_tag}.json"


def new_name_for_replaced(path: Path) -> str:
    """A new name under which to keep the result at `path`, when a run is to write over it."""
    end_of_name = path.name[-100:]  # File systems limit the length of a name.
    return f"{new_run_path().stem}-{end_of_name}"


def saved_runs() -> list[Path]:
    """The results in `results/runs/`, newest first."""
    paths = [*RUNS_FOLDER.glob("*.json"), *RUNS_FOLDER.glob("*.json.gz")]
    return sorted(paths, key=lambda path: (path.stat().st_mtime_ns, path.name), reverse=True)
