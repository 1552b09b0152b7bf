"""Starting a program from the option `command`."""

import errno
import os
import shlex
import shutil
import sys
from pathlib import Path

import arena

from .process import ProgramProcess

if sys.platform == "win32":
    from .windows import WindowsProcess as NativeProcess
else:
    from .posix import PosixProcess as NativeProcess

# These variables ask a program for output without colours, at once, and in UTF-8.
PLAIN_OUTPUT = {"TERM": "dumb", "NO_COLOR": "1", "PYTHONUNBUFFERED": "1", "PYTHONUTF8": "1"}


def start_program(
    command: str | tuple[str, ...], key_env: tuple[str, ...], merge_stderr: bool
) -> ProgramProcess:
    """Start a program without a shell, and with the user's API keys taken out of its environment.

    `key_env` names the variables that it may have all the same. With `merge_stderr`, what it writes
    to stderr is read as part of its stdout.
    """
    name, *arguments = _split_command(command)
    executable = _find_executable(name)

    keys = {variable: os.environ[variable] for variable in key_env if variable in os.environ}
    environment = arena.keyless_environment() | keys | PLAIN_OUTPUT
    try:
        return NativeProcess([executable, *arguments], environment, merge_stderr)
    except OSError as error:
        raise arena.SetupError(
            f'"{name}" does not start: {error}. For a script, begin command with its interpreter.'
        ) from None


def _split_command(command: str | tuple[str, ...]) -> list[str]:
    """The program's name and its arguments. A string is split as a shell would split it."""
    if isinstance(command, str):
        if sys.platform == "win32":
            # There a backslash parts folders, and escapes nothing.
            command = command.replace("\\", "\\\\")
        try:
            words = shlex.split(command)
        except ValueError as error:
            message = f"command cannot be split into words: {error}. Mend it."
            raise arena.SetupError(message) from None
    else:
        words = list(command)

    if not words:
        raise arena.SetupError("it needs a command. Start from: arena new NAME --program")
    return words


def _find_executable(name: str) -> str:
    """The path of the program that a command begins with: on the PATH, or from this folder."""
    expanded = os.path.expanduser(name)  # noqa: PTH111 (unlike Path's, it keeps a leading ./)
    if path := shutil.which(expanded):
        return path

    # Python 3.11 tries Windows' suffixes, such as .exe, only for a name without its folder.
    folder, file = os.path.split(expanded)
    if path := shutil.which(file, path=folder or os.curdir):
        return path

    # From the cause, arena can tell whether a sandbox has withheld the program.
    raise arena.SetupError(
        f'its command begins with "{name}", which is no program in the folder '
        f"{Path.cwd().name} or on the PATH. Build it, make it executable, or change command, "
        "which runs without a shell."
    ) from FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), expanded)
