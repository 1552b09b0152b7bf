"""Starting a program from the option `command`, or a compiler from `build`."""

import errno
import os
import re
import shlex
import shutil
import sys
from contextlib import suppress
from pathlib import Path

import arena

from .process import ProgramProcess

if sys.platform == "win32":
    from .windows import WindowsProcess as NativeProcess
else:
    from .posix import PosixProcess as NativeProcess

# These variables ask a program for output without colours, at once, and in UTF-8.
PLAIN_OUTPUT = {"TERM": "dumb", "NO_COLOR": "1", "PYTHONUNBUFFERED": "1", "PYTHONUTF8": "1"}

# The first line of a script, such as "#!/bin/sh -e". Linux reads no more bytes of it than these.
INTERPRETER_LINE = re.compile(rb"#![ \t]*([^\s\0]+)")
LONGEST_INTERPRETER_LINE = 256


def start_program(
    words: list[str], option: str, variables: dict[str, str], merge_stderr: bool
) -> ProgramProcess:
    """Start a program without a shell, and with the user's API keys taken out of its environment.

    `words` are its name and its arguments, from the option named `option`. It gets the `variables`
    too. With `merge_stderr`, what it writes to stderr is read as part of its stdout.
    """
    name, *arguments = words
    executable = _find_executable(name, option)
    environment = arena.keyless_environment() | variables | PLAIN_OUTPUT
    try:
        return NativeProcess([executable, *arguments], environment, merge_stderr)
    except OSError as error:
        # From the cause, arena can tell whether a sandbox has withheld the program.
        cause = OSError(error.errno, error.strerror, _interpreter_of(executable) or executable)
        raise arena.SetupError(
            f'"{name}" does not start: {error.strerror}. For a script, begin {option} with its '
            "interpreter."
        ) from cause


def split_command(command: str | tuple[str, ...], option: str) -> list[str]:
    """The program's name and its arguments, from the value of the option named `option`.

    A string is split as a shell would split it.
    """
    if isinstance(command, str):
        if sys.platform == "win32":
            # There a backslash parts folders, and escapes nothing.
            command = command.replace("\\", "\\\\")
        try:
            words = shlex.split(command)
        except ValueError as error:
            message = f"{option} cannot be split into words: {error}. Mend it."
            raise arena.SetupError(message) from None
    else:
        words = list(command)

    if not words:
        raise arena.SetupError(f"it needs a {option}. Start from: arena new NAME --program")
    return words


def _find_executable(name: str, option: str) -> str:
    """The path of the program that a command begins with: on the PATH, or from this folder.

    `option` is the name of the option that gave the command.
    """
    expanded = os.path.expanduser(name)  # noqa: PTH111 (unlike Path's, it keeps a leading ./)
    if path := shutil.which(expanded):
        return path

    # Python 3.11 tries Windows' suffixes, such as .exe, only for a name without its folder.
    folder, file = os.path.split(expanded)
    if path := shutil.which(file, path=folder or os.curdir):
        return path

    # From the cause, arena can tell whether a sandbox has withheld the program.
    raise arena.SetupError(
        f'its {option} begins with "{name}", which is no program in the folder '
        f"{Path.cwd().name} or on its PATH. Build it, make it executable, or change {option}, "
        "which runs without a shell."
    ) from FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), expanded)


def _interpreter_of(executable: str) -> str | None:
    """The program that a script names in its first line, after #!. None for any other file."""
    with suppress(OSError), Path(executable).open("rb") as file:
        if match := INTERPRETER_LINE.match(file.readline(LONGEST_INTERPRETER_LINE)):
            return os.fsdecode(match[1])
    return None
