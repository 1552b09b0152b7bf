"""Whose code the user trusts: by an option, by the environment, or by their answer about a folder.

The answers lie in the user's data folder, where no entry can write, and which no download brings.
"""

import logging
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

from msgspec import DecodeError, json

from arena.errors import InputError
from arena.files import expanded, real_path, write_atomically
from arena.installation import users_data_folder
from arena.wording import option, storable

log = logging.getLogger(__name__)

_SETTING = "ARENA_SANDBOX"

Question = Callable[[str], bool]
"""Asks the user whether the folder of this name holds only their own code."""

# Only the command line knows whether a person is there, and every command that takes an entrant
# would otherwise have to hand this down.
_question: ContextVar[Question | None] = ContextVar("question", default=None)


def wish_to_confine(sandbox: bool | None, usually: bool | None = None) -> bool | None:
    """Whether to confine everyone or nobody, by the option, the environment, or else `usually`.

    None leaves it to each folder.
    """
    setting = os.environ.get(_SETTING, "")
    if setting not in ("", "0", "1"):
        raise InputError(f'{_SETTING} is "{setting}". Set it to 0 or 1, or unset it.')
    if sandbox is not None:
        return sandbox
    return {"0": False, "1": True}.get(setting, usually)


def may_confine(entrants: Iterable[object], sandbox: bool | None) -> bool:
    """A quick guess at whether a run will need a sandbox, which is slow to start."""
    wish = wish_to_confine(sandbox)
    if wish is not None:
        return wish
    names = (os.fspath(each) for each in entrants if isinstance(each, str | os.PathLike))
    folders = filter(os.path.isdir, names)
    return any(not _answers().get(_key(folder)) for folder in folders)


@contextmanager
def asking_with(question: Question) -> Iterator[None]:
    """Within this block, a folder that has no answer yet is asked about."""
    token = _question.set(question)
    try:
        yield
    finally:
        _question.reset(token)


def is_own_folder(name: str) -> bool:
    """Whether the user has said, or now says, that this folder holds their own code."""
    answer = _answers().get(_key(name))
    if answer:
        log.info(
            f"{name} is not confined, as you have said that it holds your own code. "
            f"To confine it, add {option('sandbox', True)}."
        )
    question = _question.get()
    if answer is None and question:
        answer = question(name)
        _remember(name, answer)
    return bool(answer)


def _remember(name: str, answer: bool) -> None:
    answers = _answers() | {_key(name): answer}
    try:
        write_atomically(_answers_path(), json.format(json.encode(answers)) + b"\n")
    except InputError as error:
        log.warning(f"Your answer holds for this run only. {error}")
    else:
        log.info(f"Your answer is kept in {_answers_path()}, where you can change it.")


def _answers() -> dict[str, bool]:
    try:
        return json.decode(_answers_path().read_bytes(), type=dict[str, bool])
    except OSError:  # with no answer, a folder is confined
        return {}
    except (DecodeError, UnicodeError) as error:
        raise InputError(
            f"{_answers_path()} is damaged ({error}). Mend it, or delete it to be asked again."
        ) from None


def _answers_path() -> Path:
    return users_data_folder() / "own-folders.json"


def _key(name: str) -> str:
    return storable(str(real_path(expanded(name))))
