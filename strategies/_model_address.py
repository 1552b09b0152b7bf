"""For `model`: where its server is, and which of the user's keys may go there."""

import os
import re
from base64 import b64encode
from typing import NamedTuple
from urllib.parse import SplitResult, unquote, urlsplit

import arena

OPENAI, USUAL_KEY = "https://api.openai.com/v1", "OPENAI_API_KEY"
ACCOUNT = {"OpenAI-Organization": "OPENAI_ORG_ID", "OpenAI-Project": "OPENAI_PROJECT_ID"}
THIS_MACHINE = re.compile(r"(.+\.)?localhost|127(\.\d+){1,3}|0\.0\.0\.0|::1?")


class Address(NamedTuple):
    """A server, with all that is to be sent to it alone."""

    base: SplitResult
    """It holds no password."""
    headers: dict[str, str]
    secrets: list[str]
    remedy: str
    """What to do if it refuses access."""

    @property
    def endpoint(self) -> str:
        return self.base._replace(path=f"{self.base.path}/chat/completions").geturl()

    @property
    def is_openai(self) -> bool:
        return self.base.hostname == urlsplit(OPENAI).hostname

    @property
    def may_use_proxy(self) -> bool:
        """A proxy cannot reach this machine's servers, and can read whatever is not encrypted."""
        is_readable = self.base.scheme == "http" and (self.headers or self.base.query)
        return not (is_readable or THIS_MACHINE.fullmatch(self.base.hostname or ""))

    def without_secrets(self, text: str) -> str:
        """Servers quote them in their errors, whole or with the middle starred out."""
        for secret in filter(None, self.secrets):
            text = re.sub(rf"(?<!\w){re.escape(secret)}(?!\w)", "***", text)
        return " ".join("***" if "***" in word else word for word in text.split())


def find_address(url: str | None, key_env: str | None) -> Address:
    usual = os.environ.get("OPENAI_BASE_URL") or OPENAI
    base, login = parsed(url or usual)
    is_openais = base == urlsplit(OPENAI)
    is_home = is_openais or base == parsed(usual, or_else=OPENAI)[0]
    variable = key_env or (USUAL_KEY if is_home else "")
    key = os.environ.get(variable, "").strip()
    if not key and (key_env or is_openais):
        raise arena.SetupError(
            f"it needs a key in the environment variable {variable}, which is not set. "
            + ("key_env names that variable." if key_env else "Or give a local server's url.")
        )
    if not (key.isascii() and key.isprintable()):
        raise arena.SetupError(f"{variable} holds a character that no key has. Set it again.")
    headers = {"Authorization": f"Bearer {key}"} if key else {}
    remedy = f"Set {variable} to a key that it takes."
    if not variable:
        remedy = "Put its key in an environment variable, and name that in key_env."
    if is_home and variable == USUAL_KEY:
        headers |= {name: value for name, each in ACCOUNT.items() if (value := os.getenv(each))}
    token = b64encode(login.encode()).decode()
    if login:
        headers["Authorization"], remedy = f"Basic {token}", "Check the password in url."
    return Address(base, headers, [key, token, login.partition(":")[2]], remedy)


def parsed(url: str, or_else: str = "") -> tuple[SplitResult, str]:
    """An address in one spelling, and the "user:password" that stood in it."""
    try:
        parts = urlsplit(url.strip())
        if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
            raise ValueError
    except ValueError:
        if or_else:
            return parsed(or_else)
        raise arena.SetupError(
            "its url must be a whole address, as in http://localhost:11434/v1."
        ) from None
    login = unquote(f"{parts.username}:{parts.password or ''}") if "@" in parts.netloc else ""
    host = parts.netloc.rpartition("@")[2].lower()
    return parts._replace(netloc=host, path=parts.path.rstrip("/"), fragment=""), login
