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
from arena.files import expand_home, real_path, write_atomically
from arena.installation import users_data_folder
from arena.wording import option, storable

log = logging.getLogger(__name__)

_SANDBOX_VARIABLE = "ARENA_SANDBOX"

FolderQuestion = Callable[[str], bool]
"""Asks the user whether the folder of this name holds only their own code."""

# Only the command line knows whether a person is there, and every command that takes an entrant
# would otherwise have to hand this down.
_folder_question: ContextVar[FolderQuestion | None] = ContextVar("question", default=None)


def sandbox_setting(sandbox_option: bool | None, default: bool | None = None) -> bool | None:
    """Return True to confine every entrant, False to confine none, or None to decide by folder.

    The option `sandbox` comes first, then the variable ARENA_SANDBOX, and then `default`.
    """
    variable = os.environ.get(_SANDBOX_VARIABLE, "")
    if variable not in ("", "0", "1"):
        raise InputError(f'{_SANDBOX_VARIABLE} is "{variable}". Set it to 0 or 1, or unset it.')

    if sandbox_option is not None:
        return sandbox_option
    if variable:
        return variable == "1"
    return default


def may_confine(entrant_arguments: Iterable[object], sandbox_option: bool | None) -> bool:
    """Guess quickly whether a run will need a sandbox, which is slow to start.

    The guess lets it be started early. With no setting to decide, it is yes if any argument is a
    folder that the user has not said is their own. `sandbox_option` is None if that option was not
    given.
    """
    setting = sandbox_setting(sandbox_option)
    if setting is not None:
        return setting

    for argument in entrant_arguments:
        if not isinstance(argument, str | os.PathLike):
            continue
        name = os.fspath(argument)
        # The saved answer is true only if the user has said that the folder is their own.
        if os.path.isdir(name) and not _saved_answer(name):  # noqa: PTH112 (it never raises)
            return True
    return False


@contextmanager
def asking_about_folders(question: FolderQuestion) -> Iterator[None]:
    """Within this block, use `question` to ask the user about any folder with no saved answer.

    `question` takes a folder's name, and returns whether it holds only the user's own code, which
    need not be confined.
    """
    token = _folder_question.set(question)
    try:
        yield
    finally:
        _folder_question.reset(token)


def is_own_folder(folder_name: str) -> bool:
    """Whether the user has said, or says when asked now, that a folder holds their own code.

    If they have not said, and nobody is there to ask, the answer is no.
    """
    answer = _saved_answer(folder_name)
    if answer:
        log.info(
            f"{folder_name} is not confined, as you have said that it holds your own code. "
            f"To confine it, add {option('sandbox', True)}."
        )

    ask_user = _folder_question.get()  # the command line sets this if a person is there to ask
    if answer is None and ask_user:
        answer = ask_user(folder_name)
        _save_answer(folder_name, answer)
    return bool(answer)


def _saved_answer(folder_name: str) -> bool | None:
    """Whether the user said that a folder holds their own code. None if they were never asked."""
    return _read_answers().get(_answer_key(folder_name))


def _save_answer(folder_name: str, is_own: bool) -> None:
    """Save for later runs whether a folder holds the user's own code, and tell them where."""
    answers = _read_answers()
    answers[_answer_key(folder_name)] = is_own
    try:
        write_atomically(_answers_path(), json.format(json.encode(answers)) + b"\n")
    except InputError as error:
        log.warning(f"Your answer holds for this run only. {error}")
    else:
        log.info(f"Your answer is kept in {_answers_path()}, where you can change it.")


def _read_answers() -> dict[str, bool]:
    """Read the user's saved answers: for each folder's real path, whether it is their own code."""
    try:
        return json.decode(_answers_path().read_bytes(), type=dict[str, bool])
    except OSError:  # with no answer, a folder is confined
        return {}
    except (DecodeError, UnicodeError) as error:
        raise InputError(
            f"{_answers_path()} is damaged ({error}). Mend it, or delete it to be asked again."
        ) from None


def _answers_path() -> Path:
    """Return the file that keeps the user's answers on which folders hold their own code."""
    return users_data_folder() / "own-folders.json"


def _answer_key(folder_name: str) -> str:
    """Return the name under which the user's answer on trusting a folder is saved.

    It is the real path, so that the answer is found however the folder was typed.
    """
    return storable(str(real_path(expand_home(folder_name))))
