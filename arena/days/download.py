"""Fetching the dated answers, and keeping a copy of them in the user's data folder."""

import json
import logging
import ssl
import time
from http.client import HTTPException, HTTPResponse
from pathlib import Path
from typing import TypedDict
from urllib.error import HTTPError, URLError
from urllib.request import Request, urlopen

from arena import limits
from arena.days.dated_answers import parse_puzzles
from arena.days.puzzles import Puzzles, describe_puzzles, read_puzzles, stored_puzzles_path
from arena.errors import InputError, SiteError
from arena.files import read_bytes, require_writable, write_atomically
from arena.installation import VERSION
from arena.wording import counted

log = logging.getLogger(__name__)

SOURCE = "https://raw.githubusercontent.com/willray73-sys/wordle-words/main/public/used_dated.json"
CREDIT = "willray73-sys/wordle-words, under the MIT licence"

_SILENCE_TIMEOUT_SECONDS = 30  # how long the server may send nothing
_TOTAL_TIMEOUT_SECONDS = 120  # how long the whole body may take
_CHUNK_BYTES = 64 * 1024


class StoredPuzzlesSummary(TypedDict):
    """What the stored copy of the dated answers holds, as `arena puzzles` reports it."""

    days: int
    first: str
    """The ISO date of the first day."""
    last: str
    file: str
    credit: str
    """Whom the list comes from: CREDIT, or the user's file or address."""


def fetch_puzzles(source: str | None) -> StoredPuzzlesSummary:
    """Replace arena's stored copy of the real days' answers, and return a summary of the new one.

    `source` is a file or a web address, by default a public list. After any error, the old copy is
    as it was.
    """
    source = source or SOURCE
    is_address = "://" in source
    name = _without_credentials(source) if is_address else source
    path = stored_puzzles_path()
    require_writable(path)

    try:
        data = _download(source, name) if is_address else read_bytes(Path(source))
        puzzles = parse_puzzles(data, name)
        _require_every_stored_day(puzzles, name, path)
    except (InputError, SiteError) as error:
        message = f"{error} The stored copy is unchanged." if path.exists() else str(error)
        raise type(error)(message) from None

    # The credit says whom the list comes from.
    credit = CREDIT if source == SOURCE else name
    answers = {str(day): word for day, word in puzzles.items()}
    stored = {"source": name, "credit": credit, "answers": answers}
    write_atomically(path, json.dumps(stored, indent=1).encode() + b"\n")
    return {
        "days": len(puzzles),
        "first": str(min(puzzles)),
        "last": str(max(puzzles)),
        "file": str(path),
        "credit": credit,
    }


def _download(address: str, name: str) -> bytes:
    """The contents of a web address. Messages call it `name`, which must hold no credentials."""
    if not address.lower().startswith(("http://", "https://")):
        raise InputError(f"{name} is no web address. Begin it with https://, or name a file.")
    try:
        request = Request(address, headers={"User-Agent": f"wordle-arena/{VERSION}"})
        with urlopen(request, timeout=_SILENCE_TIMEOUT_SECONDS) as response:
            return _read_body(response, name)
    except InputError:  # it is a ValueError too, and must not be caught below
        raise
    except (OSError, HTTPException, ValueError) as error:
        raise SiteError(f"{name} could not be fetched: {_cause_and_remedy(error)}") from None


def _cause_and_remedy(error: Exception) -> str:
    """Why a download failed and what the user can do, to follow "could not be fetched:"."""
    match error:
        case URLError(reason=ssl.SSLCertVerificationError() as reason):
            return (
                f"its certificate is not trusted ({reason.verify_message.rstrip('.')}). Behind a "
                "proxy with its own certificate, set SSL_CERT_FILE to a PEM file of that one. Or "
                "save the list with a browser, and name it with --from."
            )
        case HTTPError():
            cause = f"the server answered with error {error.code}"
        case URLError():
            cause = str(getattr(error.reason, "strerror", None) or error.reason)
        case TimeoutError():
            cause = "the server is too slow"
        case ValueError():
            cause = "its address is not valid"
        case _:
            cause = "the transfer was cut off"
    return f"{cause}. Try again, or name another source with --from."


def _read_body(response: HTTPResponse, name: str) -> bytes:
    """Read a response in chunks, since `urlopen` limits neither its size nor the total time.

    `name` is the address as a message shows it. A slow transfer raises TimeoutError, and one that
    is cut off ConnectionError. Those have no message, since the caller writes one by their type.
    """
    body = bytearray()
    deadline = time.monotonic() + _TOTAL_TIMEOUT_SECONDS
    while chunk := response.read1(_CHUNK_BYTES):
        body += chunk
        # `length` counts down as the body is read. It is None if the server gave no size.
        bytes_to_come = response.length or 0
        if len(body) + bytes_to_come > limits.DOWNLOAD_BYTES:
            raise InputError(
                f"{name} is over the limit of {limits.DOWNLOAD_BYTES >> 20} MB, which no history "
                "of puzzles comes near. Check the address."
            )
        if time.monotonic() > deadline:
            raise TimeoutError

    if response.length:  # bytes that were promised, and never came
        raise ConnectionError
    return bytes(body)


def _require_every_stored_day(fetched: Puzzles, name: str, stored_path: Path) -> None:
    """Refuse fetched answers that would lose a day of the stored copy, and warn if they change any.

    `name` is the file or address that they came from, for the messages.
    """
    try:
        stored = read_puzzles(stored_path)
    except InputError:  # a copy that is missing or damaged has nothing to lose
        return

    if missing := sorted(stored.keys() - fetched.keys()):
        raise InputError(
            f"{name} has {describe_puzzles(fetched)}, and lacks "
            f"{counted(len(missing), 'stored day')}, such as {missing[-1]}. "
            f"To take it all the same, first delete {stored_path}."
        )
    if changed := [day for day in stored if stored[day] != fetched[day]]:
        log.warning(
            f"{name} changes {counted(len(changed), 'stored answer')}, the first on {changed[0]}."
        )


def _without_credentials(address: str) -> str:
    """A web address that is safe to print and store: it has no user, password or query."""
    scheme, _, rest = address.partition("://")
    before_query = rest.partition("?")[0]
    user_and_host, slash, path = before_query.partition("/")
    host = user_and_host.rpartition("@")[2]
    return f"{scheme}://{host}{slash}{path}"
