"""Reading an entrant file: TOML that names a strategy, and gives its options."""

from contextlib import AbstractContextManager, chdir, nullcontext
from typing import Any

from arena.errors import InputError
from arena.files import decode
from arena.plugins.sources import EntrantFile, Source
from arena.sandbox import as_found_here
from arena.wording import did_you_mean

STRATEGY = "strategy"


def read_keys(data: bytes) -> dict[str, Any]:
    import tomllib  # most runs are spared this import

    try:
        text = decode(data)
        return tomllib.loads(text.replace("\r\n", "\n").replace("\r", "\n"))
    except InputError as error:
        raise InputError(f"the file {error}") from None
    except (ValueError, RecursionError) as error:
        raise InputError(
            f"it is not valid TOML: {error}. Text needs straight quotes, and text with a "
            "backslash needs single ones: guess = 'Try (\\w+)'"
        ) from None


def is_about_something_else(data: bytes) -> bool:
    """Whether this is another tool's TOML, such as a pyproject.toml, and no mistaken entrant."""
    try:
        keys = read_keys(data)
    except InputError:
        return STRATEGY.encode() not in data
    return STRATEGY not in keys and "command" not in keys and not did_you_mean(STRATEGY, keys)


def strategy_in(keys: dict[str, Any]) -> str:
    strategy = keys.get(STRATEGY)
    if not isinstance(strategy, str) or not strategy.strip():
        raise InputError(
            f'it names no strategy. Begin it with a line such as: {STRATEGY} = "program"'
        )
    return strategy.strip()


def in_its_folder(source: Source) -> AbstractContextManager[None]:
    """Within this block, paths start from an entrant file's folder, if this machine has it."""
    if isinstance(source, EntrantFile) and (folder := as_found_here(source.path).parent).is_dir():
        return chdir(folder)
    return nullcontext()
