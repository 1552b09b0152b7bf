"""Keeping the user's keys and passwords away from programs, and out of any text that arena keeps.

An environment variable is taken to hold a key if its name suggests one, or if an entrant names it
with the option `key_env`.
"""

import os
import re
from collections.abc import Iterable, Mapping

from arena.wording import shortened

KEY_ENV = "key_env"
"""The option with which any strategy names the environment variables that hold its keys."""

# A shorter key is not hidden. A stand-in such as "x", which local servers are given, would match
# inside ordinary words.
_SHORTEST_KEY = 8

# A variable's name that suggests a key, such as OPENAI_API_KEY or HF_TOKEN, but not KEYBOARD; or
# one that tells of an OpenAI account, such as OPENAI_ORG_ID.
_KEY_VARIABLE_NAME = re.compile(
    r"(KEYS?|TOKEN|SECRET|PASSWORD)(?![A-Z])|^OPENAI_(ORG|PROJECT|CUSTOM)", re.IGNORECASE
)

# What stands before the @ of an address: ann:hunter2 in ftp://ann:hunter2@example.com.
_LOGIN_IN_ADDRESS = re.compile(
    r"""
    (?<=://) [^\s/:]{0,300} :             # a user's name and a colon,
    (?! \d+ [/\s] )                       # unless that is a host with its port,
    (?: [^\s"]{0,300} | [^/\n]{0,100} )   # then a password, which may have slashes or else spaces
    (?=@)
    |
    (?: (?<=http://) | (?<=https://) )    # or, in HTTP,
    [^\s/"]{1,300}                        # a user's name alone, which may be a token
    (?=@)
    """,
    re.VERBOSE,
)

# A key in an address's query, such as ?api_key=12345678. Group 1 is all but the key itself.
_KEY_IN_QUERY = re.compile(
    r"""
    ( [?&] (?: [\w-]{0,30} (?:key|token|secret|password|auth|signature) | code | sig ) = )
    [^&\s"']{8,}
    """,
    re.IGNORECASE | re.VERBOSE,
)

# A key in a dict or in JSON, such as "api_key": "12345678". Group 1 is all before the key itself.
_KEY_IN_MAPPING = re.compile(
    r"""((?:key|token|secret|password|authorization)["']: ?["'])[^"'\n$][^"'\n]{7,}""",
    re.IGNORECASE,
)

# The names that entrants have given as `key_env` in this process.
_key_variables: set[str] = set()


def key_variables_in(option_values: Mapping[str, object]) -> list[str]:
    """The environment variables that an entrant's option `key_env` names as holding API keys.

    `option_values` are the entrant's options. That one's value is one name or a list.
    """
    value = option_values.get(KEY_ENV)
    names = value if isinstance(value, list) else [value]
    return [name for name in names if isinstance(name, str)]


def remember_key_variables(names: Iterable[str]) -> None:
    """From now on, treat these environment variables as holding API keys, whatever their names.

    Their values are then hidden in messages, and withheld from the programs that entrants run.
    """
    _key_variables.update(names)


def keyless_environment() -> dict[str, str]:
    """This process's environment without API keys or passwords, for a program to run in.

    A variable is left out if it is taken to hold a key, or if its value is a URL with a login.
    """
    environment = {}
    for name, value in os.environ.items():
        if _is_key_variable(name):
            continue
        # A proxy's login stays, since without its proxy a program would have no network at all.
        if _LOGIN_IN_ADDRESS.search(value) and "PROXY" not in name.upper():
            continue
        environment[name] = value
    return environment


def without_keys(text: str) -> str:
    """The text with its API keys and passwords hidden, so that it can be shown or stored.

    A key from the environment becomes $ITS_VARIABLE, and a login or a key in a URL becomes ***. A
    very short key is left alone, since it would match inside ordinary words.
    """
    if len(text) < _SHORTEST_KEY:
        return text

    replacements = _replacements_for_keys()
    for key in sorted(replacements, key=len, reverse=True):  # one key may be part of a longer one
        if len(key) >= _SHORTEST_KEY:
            text = text.replace(key, replacements[key])

    text = _LOGIN_IN_ADDRESS.sub("***", text)
    text = _KEY_IN_MAPPING.sub(r"\1***", text)
    return _KEY_IN_QUERY.sub(r"\1***", text)


def suggests_a_key(name: str) -> bool:
    """Whether a variable's or a parameter's name suggests an API key, as HF_TOKEN does."""
    return bool(_KEY_VARIABLE_NAME.search(name))


def keyless_excerpt(text: str, most: int) -> str:
    """An entrant's text, fit to be stored: with no API keys, and cut to `most` characters.

    The keys are removed first, since half a key could not be recognised after the cut.
    """
    return shortened(without_keys(text), most)


def _replacements_for_keys() -> dict[str, str]:
    """Every API key that this process knows of, with the text to show in its place."""
    replacements = {}
    for name in sorted(os.environ):
        if _is_key_variable(name):
            key = os.environ[name].strip()
            replacements[key] = f"${name}"

    # A user may have given the key itself where the option `key_env` wants a variable's name.
    for name in _key_variables:  # every value that entrants have given for that option
        if _is_pasted_key(name):
            replacements[name] = "***"
    return replacements


def _is_pasted_key(name: str) -> bool:
    """Whether a value of the option `key_env` looks like an API key, and so must be hidden.

    It should be an environment variable's name, but a user may paste the key itself. A name is
    seldom so long, is usually in capitals, and is usually set.
    """
    is_long = len(name) > 2 * _SHORTEST_KEY
    has_lower_case = name != name.upper()
    return is_long and has_lower_case and name not in os.environ


def _is_key_variable(name: str) -> bool:
    """Whether the environment variable of this name is taken to hold an API key or a password.

    It is if an entrant has said so, or if the name suggests it, as HF_TOKEN does.
    """
    return name in _key_variables or suggests_a_key(name)
