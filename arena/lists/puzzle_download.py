"""Fetching the dated answers, and keeping them in the user's data folder."""

import json
import logging
import ssl
import time
from contextlib import suppress
from http.client import HTTPException, HTTPResponse
from pathlib import Path
from urllib.error import HTTPError, URLError
from urllib.request import Request, urlopen

from arena import limits
from arena.errors import InputError, SiteError
from arena.files import read_bytes, require_writable, write_atomically
from arena.installation import VERSION
from arena.lists.dated_answers import Puzzles, described, parse_puzzles, read_puzzles, stored_path
from arena.wording import counted

log = logging.getLogger(__name__)

SOURCE = "https://raw.githubusercontent.com/willray73-sys/wordle-words/main/public/used_dated.json"
CREDIT = "willray73-sys/wordle-words, under the MIT licence"

_SILENT_SECONDS, _TOTAL_SECONDS = 30, 120
_CHUNK_BYTES = 1 << 16


def fetch_puzzles(source: str | None) -> dict[str, object]:
    """Replace the stored copy from a file or an address, and say what it now holds."""
    source, path = source or SOURCE, stored_path()
    is_address = "://" in source
    name = _without_credentials(source) if is_address else source
    require_writable(path)
    try:
        data = _download(source, name) if is_address else read_bytes(Path(source))
        puzzles = parse_puzzles(data, name)
        _require_no_loss(puzzles, name, path)
    except (InputError, SiteError) as error:
        raise type(error)(f"{error}{' The stored copy is unchanged.' * path.exists()}") from None
    credit = CREDIT if source == SOURCE else name
    answers = {str(day): word for day, word in puzzles.items()}
    stored = {"source": name, "credit": credit, "answers": answers}
    write_atomically(path, json.dumps(stored, indent=1).encode() + b"\n")
    first, last = str(min(puzzles)), str(max(puzzles))
    return {"days": len(puzzles), "first": first, "last": last, "file": str(path), "credit": credit}


def _download(address: str, name: str) -> bytes:
    if not address.lower().startswith(("http://", "https://")):
        raise InputError(f"{name} is no web address. Begin it with https://, or name a file.")
    try:
        request = Request(address, headers={"User-Agent": f"wordle-arena/{VERSION}"})
        with urlopen(request, timeout=_SILENT_SECONDS) as response:
            return _whole_body(response, name)
    except InputError:
        raise
    except (OSError, HTTPException, ValueError) as error:
        raise SiteError(f"{name} could not be fetched: {_cause_and_remedy(error)}") from None


def _cause_and_remedy(error: Exception) -> str:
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


def _whole_body(response: HTTPResponse, name: str) -> bytes:
    """Read in pieces, since `urlopen` bounds neither the size nor the whole time."""
    body, deadline = bytearray(), time.monotonic() + _TOTAL_SECONDS
    while chunk := response.read1(_CHUNK_BYTES):
        body += chunk
        if len(body) + (response.length or 0) > limits.DOWNLOAD_BYTES:
            raise InputError(
                f"{name} is over the limit of {limits.DOWNLOAD_BYTES >> 20} MB, which no history "
                "of puzzles comes near. Check the address."
            )
        if time.monotonic() > deadline:
            raise TimeoutError
    if response.length:  # bytes that were promised, and never came
        raise ConnectionError
    return bytes(body)


def _require_no_loss(new: Puzzles, name: str, path: Path) -> None:
    old: Puzzles = {}
    with suppress(InputError):  # one that is missing or damaged has nothing to lose
        old = read_puzzles(path)
    if missing := sorted(old.keys() - new.keys()):
        raise InputError(
            f"{name} has {described(new)}, and lacks {counted(len(missing), 'stored day')}, such "
            f"as {missing[-1]}. To take it all the same, first delete {path}."
        )
    if changed := [day for day in old if old[day] != new[day]]:
        log.warning(
            f"{name} changes {counted(len(changed), 'stored answer')}, the first on {changed[0]}."
        )


def _without_credentials(address: str) -> str:
    scheme, _, rest = address.partition("://")
    host, slash, path = rest.partition("?")[0].partition("/")
    return f"{scheme}://{host.rpartition('@')[2]}{slash}{path}"
