"""Where a model's server is, and which of the user's keys may be sent there."""

import os
import re
from base64 import b64encode
from typing import NamedTuple
from urllib.parse import SplitResult, unquote, urlsplit

import arena

OPENAI_URL = "https://api.openai.com/v1"
OPENAI_KEY_VARIABLE = "OPENAI_API_KEY"

# The headers that name an OpenAI account, and the environment variable that holds each.
OPENAI_ACCOUNT_HEADERS = {
    "OpenAI-Organization": "OPENAI_ORG_ID",
    "OpenAI-Project": "OPENAI_PROJECT_ID",
}

# A host name of this machine, such as localhost, models.localhost, 127.0.0.1, 0.0.0.0 or ::1.
LOCAL_HOST = re.compile(r"(.+\.)?localhost|127(\.\d+){1,3}|0\.0\.0\.0|::1?")


class ServerAddress(NamedTuple):
    """A model server's URL, with the credentials that may be sent to that server alone."""

    base_url: SplitResult
    """Such as https://api.openai.com/v1. It never holds a password."""
    headers: dict[str, str]
    """The headers that carry the credentials."""
    credentials: list[str]
    """The keys and passwords that must never be shown. Some may be empty."""
    access_advice: str
    """What to tell the user if the server refuses access."""

    @property
    def chat_url(self) -> str:
        """The URL to which conversations are posted."""
        return self.base_url._replace(path=f"{self.base_url.path}/chat/completions").geturl()

    @property
    def is_openai(self) -> bool:
        """Whether the server is OpenAI's own, and not another that follows its protocol."""
        return self.base_url.hostname == urlsplit(OPENAI_URL).hostname

    @property
    def may_use_proxy(self) -> bool:
        """Whether requests to this server may go through the proxy that the environment names."""
        if LOCAL_HOST.fullmatch(self.base_url.hostname or ""):
            return False  # a proxy cannot reach this machine's servers

        # A proxy can read whatever is not encrypted, and a header or the query may hold a key.
        may_carry_key = bool(self.headers or self.base_url.query)
        return not (may_carry_key and self.base_url.scheme == "http")

    def hide_credentials(self, text: str) -> str:
        """The text on one line, with *** for each credential, as servers quote them in errors."""
        for credential in self.credentials:
            if credential:
                # The credential as a word of its own, and not as a part of a longer one.
                text = re.sub(rf"(?<!\w){re.escape(credential)}(?!\w)", "***", text)

        # Some servers star out only the middle of a key, as in sk-ab***yz.
        return " ".join("***" if "***" in word else word for word in text.split())


def find_address(url: str | None, key_env: str | None) -> ServerAddress:
    """The model server's address and the credentials to send there, from the user's options.

    `key_env` names the environment variable with the API key. Without `url`, the server is the one
    in OPENAI_BASE_URL, or else OpenAI. The user's OpenAI key and account go unasked only to that
    default server and to OpenAI itself.
    """
    default_url = os.environ.get("OPENAI_BASE_URL") or OPENAI_URL
    parts = _split_url(url or default_url)
    if parts is None:
        raise arena.SetupError("its url must be a whole address, as in http://localhost:11434/v1.")
    base_url = _normalise(parts)

    is_openai = base_url == urlsplit(OPENAI_URL)
    default_parts = _split_url(default_url)
    is_default = default_parts is not None and base_url == _normalise(default_parts)
    may_have_openai_key = is_openai or is_default

    if key_env:
        key_variable = key_env
    elif may_have_openai_key:
        key_variable = OPENAI_KEY_VARIABLE
    else:
        key_variable = ""

    key = _read_key(key_variable)
    if not key and (key_env or is_openai):  # any other server, such as a local one, may need none
        advice = "key_env names that variable." if key_env else "Or give a local server's url."
        raise arena.SetupError(
            f"it needs a key in the environment variable {key_variable}, which is not set. {advice}"
        )

    headers = {"Authorization": f"Bearer {key}"} if key else {}
    if may_have_openai_key and key_variable == OPENAI_KEY_VARIABLE:
        headers |= _openai_account_headers()

    if key_variable:
        access_advice = f"Set {key_variable} to a key that it takes."
    else:
        access_advice = "Put its key in an environment variable, and name that in key_env."
    address = ServerAddress(base_url, headers, credentials=[key], access_advice=access_advice)
    return _with_login(address, parts)


def _split_url(url: str) -> SplitResult | None:
    """The parts of a URL, or None unless it is an HTTP or HTTPS address with a host."""
    try:
        parts = urlsplit(url.strip())
        is_valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:  # reading `port` raises this too, if it is no valid number
        return None
    return parts if is_valid else None


def _normalise(url: SplitResult) -> SplitResult:
    """The URL in a spelling that can be compared: no login, fragment or final slash."""
    _, _, host = url.netloc.rpartition("@")
    return url._replace(netloc=host.lower(), path=url.path.rstrip("/"), fragment="")


def _read_key(variable: str) -> str:
    """The API key in this environment variable, or "" if the variable is not set."""
    key = os.environ.get(variable, "").strip()
    if not (key.isascii() and key.isprintable()):
        raise arena.SetupError(f"{variable} holds a character that no key has. Set it again.")
    return key


def _openai_account_headers() -> dict[str, str]:
    """The headers for the user's OpenAI organisation and project, where those are set."""
    headers = {}
    for header, variable in OPENAI_ACCOUNT_HEADERS.items():
        if value := os.getenv(variable):
            headers[header] = value
    return headers


def _with_login(address: ServerAddress, url: SplitResult) -> ServerAddress:
    """The server's address, set to use the user:password@ in `url` in place of an API key.

    `url` is the address as the user gave it. If it has no login, nothing changes. The password and
    its encoded form join the credentials that are hidden in messages.
    """
    if "@" not in url.netloc:
        return address

    login = unquote(f"{url.username}:{url.password or ''}")
    _, _, password = login.partition(":")
    token = b64encode(login.encode()).decode()
    return address._replace(
        headers=address.headers | {"Authorization": f"Basic {token}"},
        credentials=[*address.credentials, token, password],
        access_advice="Check the password in url.",
    )
