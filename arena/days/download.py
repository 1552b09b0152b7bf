"""Fetching the dated answers, and keeping a copy of them in the user's data folder."""

import json
import logging
import ssl
import time
from datetime import date
from http import HTTPStatus
from http.client import HTTPException, HTTPResponse, InvalidURL
from pathlib import Path
from typing import TypedDict
from urllib.error import HTTPError, URLError
from urllib.request import urlopen

from arena import limits
from arena.days.dated_answers import parse_puzzles
from arena.days.puzzles import (
    MOST_DAYS_BEHIND,
    NAME_A_NEWER_LIST,
    Puzzles,
    describe_puzzles,
    read_puzzles,
    stored_puzzles_path,
)
from arena.days.web_address import WebAddress, is_web_address, parse_web_address
from arena.errors import InputError, SiteError
from arena.files import read_bytes, require_writable, write_atomically
from arena.wording import counted

log = logging.getLogger(__name__)

SOURCE = "https://raw.githubusercontent.com/willray73-sys/wordle-words/main/public/used_dated.json"
CREDIT = "willray73-sys/wordle-words, under the MIT licence"

_SILENCE_TIMEOUT_SECONDS = 30  # how long the server may send nothing
_TOTAL_TIMEOUT_SECONDS = 120  # how long the whole body may take
_CHUNK_BYTES = 64 * 1024
# OpenSSL's codes for a certificate whose issuer is unknown, as a proxy's own would be.
_UNKNOWN_ISSUER_CODES = {2, 18, 19, 20, 21}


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
    address = parse_web_address(source) if is_web_address(source) else None
    name = address.name if address else source
    path = stored_puzzles_path()
    require_writable(path)

    try:
        data = _download(address) if address else read_bytes(Path(source))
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
    _warn_if_behind(puzzles, name)
    return {
        "days": len(puzzles),
        "first": str(min(puzzles)),
        "last": str(max(puzzles)),
        "file": str(path),
        "credit": credit,
    }


def _download(address: WebAddress) -> bytes:
    """The contents of a web address."""
    try:
        with urlopen(address.request, timeout=_SILENCE_TIMEOUT_SECONDS) as response:
            return _read_body(response, address.name)
    except InputError:  # it is a ValueError too, and must not be caught below
        raise
    except (OSError, HTTPException, ValueError) as error:
        cause = _cause_and_remedy(error)
        raise SiteError(f"{address.name} could not be fetched: {cause}") from None


def _cause_and_remedy(error: Exception) -> str:
    """Why a download failed and what the user can do, to follow "could not be fetched:"."""
    match error:
        case URLError(reason=ssl.SSLCertVerificationError() as reason):
            cause = _why_not_trusted(reason)
            return f"{cause} Or save the list with a browser, and name it with --from."
        case HTTPError(code=HTTPStatus.UNAUTHORIZED):
            return (
                "the server wants a valid user and password. Give them as in "
                "https://USER:PASSWORD@HOST/PATH."
            )
        case HTTPError():
            cause = f"the server answered with error {error.code}"
        case URLError():
            cause = str(getattr(error.reason, "strerror", None) or error.reason)
        case TimeoutError():
            cause = "the server is too slow"
        case ValueError() | InvalidURL():
            cause = "its address is not valid"
        case _:
            cause = "the transfer was cut off"
    return f"{cause}. Try again, or name another source with --from."


def _why_not_trusted(error: ssl.SSLCertVerificationError) -> str:
    """Why a server's certificate was refused and what would mend that, as whole sentences."""
    cause = f"its certificate is not trusted ({error.verify_message.rstrip('.')})."
    if error.verify_code not in _UNKNOWN_ISSUER_CODES:  # it has expired, or is another host's
        return f"{cause} Check the address and this machine's clock."
    if not _has_root_certificates():
        return (
            "this Python has no root certificates, so it trusts no server. On macOS, run "
            '"Install Certificates.command" in Python\'s folder under Applications. Elsewhere, '
            "install the system's ca-certificates, or set SSL_CERT_FILE to a PEM file of them."
        )
    return (
        f"{cause} Behind a proxy with its own certificate, set SSL_CERT_FILE to a PEM file of that "
        "one."
    )


def _has_root_certificates() -> bool:
    """Whether Python has any certificate by which to trust a server."""
    if ssl.create_default_context().get_ca_certs():
        return True
    # Those in OpenSSL's folder are loaded only when they are needed, so they are not listed above.
    folder = ssl.get_default_verify_paths().capath
    return folder is not None and any(Path(folder).glob("*"))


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


def _warn_if_behind(puzzles: Puzzles, name: str) -> None:
    """Tell the user if the source called `name` ends long before today, so that nobody retries."""
    last_day = max(puzzles)
    days_behind = (date.today() - last_day).days
    if days_behind > MOST_DAYS_BEHIND:
        log.warning(f"{name} ends on {last_day}, {days_behind:,} days ago. {NAME_A_NEWER_LIST}")
