"""Running the option `build`, which makes a program from its source."""

import os
import time
from contextlib import suppress
from pathlib import Path
from subprocess import CalledProcessError

import arena

from .activity import kill_process_tree
from .launch import split_command, start_program
from .messages import build_message
from .process import ProgramProcess
from .terminal import ProgramOutput, describe_exit

POLL_SECONDS = 0.02

# A file counts as compiled if so many bytes at its start hold a zero, which no text does.
SNIFFED_BYTES = 1024
# How far back the time of such a file is set. Any span would do that every tool can tell from none.
BACKDATING_SECONDS = 3600


def run_build(command: str | tuple[str, ...], timeout: float) -> None:
    """Run a build command in the working folder, and raise `SetupError` unless it succeeds.

    It is started just as the program is, and so has the same rights in a sandbox. `timeout` is the
    seconds that it may take.
    """
    words = split_command(command, "build")
    variables = {}
    if "ARENA_CONFINED" in os.environ:
        # A confined entry's files all have one time, so that whatever was built before it was
        # handed in would pass for up to date. make can be told otherwise, and other tools shown.
        variables["MAKEFLAGS"] = "-B"
        _backdate_compiled_files()

    output = ProgramOutput()
    process = start_program(words, "build", variables, merge_stderr=True)
    try:
        exit_code = _wait_for_exit(process, output, timeout)
    finally:
        kill_process_tree(process.pid)
        process.close()

    if exit_code is None:
        what_happened = (
            f"did not end within {timeout:g} s. Make it quicker, and have it ask nothing."
        )
        raise arena.SetupError(build_message(what_happened, output.text))
    if exit_code != 0:
        what_happened = f"{describe_exit(exit_code)}. Check its source, and the option build."
        # From the cause, arena can tell whether a sandbox has withheld something.
        cause = CalledProcessError(exit_code, words, output.text)
        raise arena.SetupError(build_message(what_happened, output.text)) from cause


def _wait_for_exit(process: ProgramProcess, output: ProgramOutput, timeout: float) -> int | None:
    """Add what a build prints to `output` until it exits, and return its exit code.

    The result is None if it still runs after `timeout` seconds. The end of its output is not
    awaited, since a server that it has left running may hold that open.
    """
    deadline = time.monotonic() + timeout
    exit_code = None
    while time.monotonic() < deadline:
        exit_code = process.exit_code()
        try:
            chunks = process.read(POLL_SECONDS)
        except EOFError:
            chunks = []
            time.sleep(POLL_SECONDS)
        for chunk in chunks:
            output.add(chunk.data)
        if exit_code is not None and not chunks:
            break
    return exit_code


def _backdate_compiled_files() -> None:
    """Make every compiled file in and below the working folder older than the source beside it."""
    for path in Path().rglob("*"):
        if path.is_symlink() or not path.is_file():
            continue
        with suppress(OSError), path.open("rb") as file:
            if b"\0" in file.read(SNIFFED_BYTES):
                earlier = path.stat().st_mtime - BACKDATING_SECONDS
                os.utime(path, (earlier, earlier))
