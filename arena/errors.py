"""Our own errors, each naming its cause and remedy, and how a plugin's are told to its author."""

import traceback
from pathlib import Path

from arena.installation import PACKAGE, shipped_folder
from arena.wording import option


class ArenaError(Exception):
    """The base of every error that arena raises on purpose."""

    exit_code = 1


class InputError(ArenaError, ValueError):
    """An argument or a file cannot be used."""

    exit_code = 2


class CannotConfineError(InputError):
    """This machine cannot confine an entry."""

    def __init__(self, cause: str) -> None:
        super().__init__(cause)
        self.cause, self._remedy = cause, option("sandbox", False)

    def __str__(self) -> str:
        return (
            f"Entries cannot be confined here: {self.cause} If you trust them with all that you "
            f"can read and write, add {self._remedy}."
        )


class PluginError(ArenaError):
    """A plugin cannot be loaded."""


class MoveError(ArenaError):
    """A strategy gave no guess that may be played."""


class Unavailable(ArenaError):  # noqa: N818 (it is no error of the strategy's)
    """Raised by a strategy when something outside it has failed. It stops, and forfeits nothing."""


class SetupError(ArenaError):
    """Raised by a strategy that cannot play as it is set up. It fails at once."""


class CheckError(ArenaError):
    """`arena.check` found a fault in a strategy."""


class VerificationError(ArenaError):
    """Stored games could not have been played as they claim."""


class MachineError(ArenaError):
    """The machine or the cluster cannot do the work. No entrant is at fault, so the run ends."""


class SiteError(ArenaError):
    """The browser or the site could not be used."""

    exit_code = 3


def is_self_explanatory(error: BaseException) -> bool:
    """Whether to show the error without the plugin's file and line.

    An InputError means that the plugin has misused arena, so it keeps them.
    """
    return isinstance(error, ArenaError) and not isinstance(error, InputError)


def describe(error: BaseException) -> str:
    """Any exception as a sentence; those that are not ours keep their type's name."""
    if isinstance(error, ArenaError):
        return str(error)
    text = f"{type(error).__name__}: {error}" if str(error) else type(error).__name__
    return text if text.endswith((".", "?", "!")) else f"{text}."


def cause_of(error: BaseException) -> str:
    """Why an entrant failed, in a sentence for its author."""
    return str(error) if is_self_explanatory(error) else describe_with_line(error)


def describe_with_line(error: BaseException) -> str:
    """The error as a sentence, with the author's last line, and a library's if that raised it."""
    if isinstance(error, SyntaxError) and error.filename:
        return f"{type(error).__name__}: {error.msg} ({_line(error.filename, error.lineno)})."
    frames = [f for f in traceback.extract_tb(error.__traceback__) if not _is_ours(f.filename)]
    if not frames:
        return describe(error)
    authors = [frame for frame in frames if frame.filename == frames[0].filename][-1]
    place = _line(authors.filename, authors.lineno)
    if (last := frames[-1]) is not authors:
        beside = Path(last.filename).parent == Path(authors.filename).parent
        place += f"; raised in {_line(last.filename, last.lineno, parts=1 if beside else 2)}"
    return f"{describe(error).removesuffix('.')} ({place})."


def authors_traceback(error: BaseException) -> str:
    """The traceback from the author's first frame down."""
    frame = error.__traceback__
    while frame and _is_ours(frame.tb_frame.f_code.co_filename):
        frame = frame.tb_next
    lines = traceback.format_exception(type(error), error, frame or error.__traceback__)
    return "".join(lines).rstrip()


def _is_ours(filename: str) -> bool:
    """Whether the file is part of arena, or of what arena calls a plugin through."""
    path = Path(filename)
    if filename.startswith("<frozen") or path.parent.name in ("pluggy", "importlib"):
        return True
    if path.parts[-3:-1] == ("importlib", "metadata"):
        return True
    return path.is_relative_to(PACKAGE) and not path.is_relative_to(shipped_folder("strategies"))


def _line(filename: str, number: int | None, parts: int = 1) -> str:
    return f"{Path(*Path(filename).parts[-parts:]).as_posix()}, line {number}"
