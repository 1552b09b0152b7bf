"""The user's keys and passwords, which reach no program and no text that arena keeps."""

import os
import re
from collections.abc import Iterable, Mapping

from arena.wording import shortened

KEY_ENV = "key_env"
"""The option with which any strategy names the variables that hold its keys."""

_SHORTEST = 8  # a stand-in such as "x", which local servers are given, would match inside words
_NAME = re.compile(r"(KEYS?|TOKEN|SECRET|PASSWORD)(?![A-Z])|^OPENAI_(ORG|PROJECT|CUSTOM)", re.I)
# What stands before the @ of an address: a user with a password, or in HTTP perhaps a token.
_LOGIN = re.compile(
    r"(?<=://)[^\s/:]{0,300}:(?!\d+[/\s])(?:[^\s\"]{0,300}|[^/\n]{0,100})(?=@)"
    r"|(?:(?<=http://)|(?<=https://))[^\s/\"]{1,300}(?=@)"
)
_IN_QUERY = re.compile(r"([?&][\w-]{0,30}(?:key|token|secret|password)=)[^&\s\"']{8,}", re.I)

_named: set[str] = set()


def named_in(option_values: Mapping[str, object]) -> list[str]:
    value = option_values.get(KEY_ENV)
    names = value if isinstance(value, list) else [value]
    return [name for name in names if isinstance(name, str)]


def remember(names: Iterable[str]) -> None:
    """These variables hold keys, whatever they are called."""
    _named.update(names)


def keyless_environment() -> dict[str, str]:
    """This process's environment, less the variables that hold keys, for a program to run in."""
    return {
        name: value
        for name, value in os.environ.items()
        # Without its proxy, a program would have no network at all.
        if not (_holds_key(name) or (_LOGIN.search(value) and "PROXY" not in name.upper()))
    }


def without_keys(text: str) -> str:
    """The text with each key as its variable's name, and no password in any address."""
    if len(text) < _SHORTEST:
        return text
    keys = {os.environ[name].strip(): f"${name}" for name in sorted(os.environ) if _holds_key(name)}
    keys |= {name: "***" for name in _named if _is_pasted_key(name)}
    for key in sorted(keys, key=len, reverse=True):
        text = text.replace(key, keys[key]) if len(key) >= _SHORTEST else text
    return _IN_QUERY.sub(r"\1***", _LOGIN.sub("***", text))


def quotable(text: str, most: int) -> str:
    """An entrant's text, to keep. Keys go before it is cut, as half a key could not be found."""
    return shortened(without_keys(text), most)


def _is_pasted_key(name: str) -> bool:
    """Whether a key seems to have been given in place of its variable's name."""
    return name not in os.environ and len(name) > 2 * _SHORTEST and name != name.upper()


def _holds_key(name: str) -> bool:
    return name in _named or bool(_NAME.search(name))
