"""Describing an exception to a plugin's author, with their own lines and none of arena's."""

import traceback
from pathlib import Path
from types import TracebackType

from arena.errors import ArenaError, InputError
from arena.installation import PACKAGE, shipped_folder


def describe_error(error: BaseException) -> str:
    """Any exception as a sentence, such as "ZeroDivisionError: division by zero."

    arena's own errors are sentences already, so they go without the name of their type.
    """
    if isinstance(error, ArenaError):
        return str(error)

    text = type(error).__name__
    if str(error):
        text += f": {error}"
    if not text.endswith((".", "?", "!")):
        text += "."
    return text


def describe_for_author(error: BaseException) -> str:
    """Why a plugin failed, as a sentence that names the author's line wherever that helps."""
    if is_self_explanatory(error):
        return str(error)
    if is_from_input(error):
        return f"{describe_with_line(error)} Nobody types to a strategy: its clues are in the turn."
    return describe_with_line(error)


def is_from_input(error: BaseException) -> bool:
    """Whether an exception came from a call of `input`, which gets nothing in a worker."""
    if not isinstance(error, EOFError):
        return False
    frames = traceback.extract_tb(error.__traceback__)
    last_line = frames[-1].line if frames else None
    return "input(" in (last_line or "")


def is_self_explanatory(error: BaseException) -> bool:
    """Whether to show the error without the plugin's file and line.

    That holds for arena's own errors, except `InputError`: there the plugin has misused arena, and
    its author needs to know where.
    """
    return isinstance(error, ArenaError) and not isinstance(error, InputError)


def describe_with_line(error: BaseException) -> str:
    """An exception as a sentence that ends with the last line that ran in the author's file.

    If the exception came from deeper down, as from a library, that place is named too:
    "KeyError: 'x' (mine.py, line 4; raised in json/decoder.py, line 9)."
    """
    if isinstance(error, SyntaxError) and error.filename:
        place = _describe_place(error.filename, error.lineno)
        return f"{type(error).__name__}: {error.msg} ({place})."

    all_frames = traceback.extract_tb(error.__traceback__)
    frames = [frame for frame in all_frames if not _is_arenas_machinery(frame.filename)]
    if not frames:
        return describe_error(error)

    authors_file = frames[0].filename  # the file that arena called into
    authors_frames = [frame for frame in frames if frame.filename == authors_file]
    place = _describe_place(authors_file, authors_frames[-1].lineno)

    raiser = frames[-1]
    if raiser.filename != authors_file:
        is_elsewhere = Path(raiser.filename).parent != Path(authors_file).parent
        raisers_place = _describe_place(raiser.filename, raiser.lineno, with_folder=is_elsewhere)
        place += f"; raised in {raisers_place}"

    sentence = describe_error(error).removesuffix(".")
    return f"{sentence} ({place})."


def authors_traceback(error: BaseException) -> str:
    """An exception's traceback as text, from the first frame in the author's code down.

    If no frame is the author's, the traceback is given whole, unless the error shows its own place.
    """
    start = _first_frame_of_author(error)
    if start is None and not isinstance(error, SyntaxError):
        start = error.__traceback__
    return "".join(traceback.format_exception(type(error), error, start)).rstrip()


def traceback_without_message(error: BaseException) -> str:
    """An exception's traceback from the author's code down, with its type but not its message.

    A message often quotes a word, and so differs from game to game. This text is the same for each
    exception that one mistake causes. It is empty where the author's code has no part.
    """
    start = _first_frame_of_author(error)
    if start is None or is_self_explanatory(error):
        return ""
    frames = "".join(traceback.format_tb(start))
    return f"Traceback (most recent call last):\n{frames}{type(error).__name__}"


def _first_frame_of_author(error: BaseException) -> TracebackType | None:
    """The part of an exception's traceback that begins where arena called the author's code."""
    start = error.__traceback__
    while start and _is_arenas_machinery(start.tb_frame.f_code.co_filename):
        start = start.tb_next
    return start


def _is_arenas_machinery(filename: str) -> bool:
    """Whether a source file is part of arena, or of what arena imports and calls a plugin through.

    The built-in strategies do not count, since they are plugins like any other.
    """
    # Such frames are left out of the tracebacks that a plugin's author is shown.
    path = Path(filename)
    if filename.startswith("<frozen") or path.parent.name in ("pluggy", "importlib"):
        return True
    if path.parts[-3:-1] == ("importlib", "metadata"):  # it loads installed plugins
        return True
    return path.is_relative_to(PACKAGE) and not path.is_relative_to(shipped_folder("strategies"))


def _describe_place(filename: str, line: int | None, *, with_folder: bool = False) -> str:
    """A place in a source file: "decoder.py, line 9", or "json/decoder.py, line 9"."""
    parts_shown = 2 if with_folder else 1
    short_path = Path(*Path(filename).parts[-parts_shown:])
    return f"{short_path.as_posix()}, line {line}"
