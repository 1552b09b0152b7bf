"""Reading an entrant file: TOML that names a strategy, and gives its options.

For example:

    strategy = "program"
    command = "./solver --quiet"
"""

from typing import Any

from arena.errors import InputError
from arena.files import decode_text
from arena.wording import did_you_mean

STRATEGY_KEY = "strategy"
COMMAND_KEY = "command"
"""The option that gives the command line of a program."""


def parse_toml(data: bytes) -> dict[str, Any]:
    """Parse an entrant file's bytes, in any Unicode encoding and with any line endings."""
    import tomllib  # most runs are spared this import

    try:
        text = decode_text(data)
        return tomllib.loads(text.replace("\r\n", "\n").replace("\r", "\n"))
    except InputError as error:  # from `decode_text`, whose message lacks a subject
        raise InputError(f"the file {error}") from None
    except (ValueError, RecursionError) as error:
        raise InputError(
            f"it is not valid TOML: {error}. Text needs straight quotes, and text with a "
            "backslash needs single ones: guess = 'Try (\\w+)'"
        ) from None


def is_another_tools_toml(data: bytes) -> bool:
    """Whether a TOML file is for another tool, as pyproject.toml is.

    An entrant file with a mistake in it does not count, so that it gets a row that names the
    mistake. It is known by the TOML key `strategy`, even misspelt, or by `command`.
    """
    try:
        table = parse_toml(data)
    except InputError:  # it cannot be parsed, so go by whether the word is anywhere in it
        return STRATEGY_KEY.encode() not in data

    if STRATEGY_KEY in table or COMMAND_KEY in table:
        return False
    has_misspelt_strategy_key = bool(did_you_mean(STRATEGY_KEY, table))
    return not has_misspelt_strategy_key


def strategy_named_in(table: dict[str, Any]) -> str:
    """Return the spec that a parsed entrant file gives as its strategy, or raise `InputError`."""
    strategy = table.get(STRATEGY_KEY)
    if not isinstance(strategy, str) or not strategy.strip():
        raise InputError(
            f'it names no strategy. Begin it with a line such as: {STRATEGY_KEY} = "program"'
        )
    return strategy.strip()
