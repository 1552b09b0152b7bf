"""The web address that `arena puzzles` fetches from, which may hold a password or a token."""

import re
from base64 import b64encode
from typing import NamedTuple
from urllib.parse import unquote_to_bytes, urlsplit
from urllib.request import Request

from arena.errors import InputError
from arena.installation import VERSION

# The start of an address that lacks its scheme, and has a password: "ann:secret@example.org".
_USER_AND_PASSWORD = re.compile(r"[^/\\:]+:[^/\\]*@")


class WebAddress(NamedTuple):
    """An address, split into what is sent to the server and what may be shown."""

    request: Request
    name: str
    """The address without its user, password, query or fragment: safe to print and to store."""


def is_web_address(source: str) -> bool:
    """Whether the value of `--from` is meant as a web address, and not as a file's name."""
    return "://" in source or bool(_USER_AND_PASSWORD.match(source))


def parse_web_address(address: str) -> WebAddress:
    """Prepare the request for an address. A user and password in it become basic authentication.

    No error quotes the address, since in a faulty one there is no telling where a password ends.
    """
    try:
        parts = urlsplit(address.strip())
    except ValueError:
        raise InputError("The address in --from is not valid. Check it.") from None
    if parts.scheme not in ("http", "https"):
        raise InputError("--from is no web address. Begin it with https://, or name a file.")

    # In "https://ann:se/cret@host", the slash makes "ann:se" the host and the rest a path.
    if ":" in parts.netloc and "@" in parts.path + parts.query + parts.fragment:
        raise InputError(
            "The address in --from does not show where its password ends. In a password, write / "
            "as %2F, ? as %3F and # as %23. After the host, write @ as %40."
        )

    credentials, _, host = parts.netloc.rpartition("@")
    public = parts._replace(netloc=host, fragment="")
    request = Request(public.geturl(), headers={"User-Agent": f"wordle-arena/{VERSION}"})
    if credentials:
        user, _, password = credentials.partition(":")
        token = b64encode(unquote_to_bytes(f"{user}:{password}")).decode()
        # An ordinary header would follow a redirect, perhaps to another host.
        request.add_unredirected_header("Authorization", f"Basic {token}")
    return WebAddress(request, name=public._replace(query="").geturl())
