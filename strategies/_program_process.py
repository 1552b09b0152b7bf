"""For `program`: starting one, and passing bytes to and from it.

Libraries are imported late, so that listing the plugins does not wait for them.
"""

import errno
import os
import select
import shlex
import shutil
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import IO, Any

import arena

HAS_TERMINAL = sys.platform != "win32"
STDOUT, STDERR = 1, 2
CHUNK_BYTES, TYPING_SECONDS = 1 << 16, 2
PLAIN_OUTPUT = {"TERM": "dumb", "NO_COLOR": "1", "PYTHONUNBUFFERED": "1", "PYTHONUTF8": "1"}

Chunks = list[tuple[int, bytes]]

if sys.platform != "win32":

    class Process:
        """It runs on a terminal, since most programs hold back what they write to a pipe."""

        def __init__(self, words: list[str], environment: dict[str, str], joins: bool) -> None:
            from ptyprocess import PtyProcess

            def prepare() -> None:
                heed_signals()
                if not joins:
                    os.dup2(theirs, STDERR)
                os.close(theirs)

            self._errors, theirs = os.pipe()
            try:
                self._child = PtyProcess.spawn(
                    words,
                    env=environment,
                    echo=False,
                    preexec_fn=prepare,
                    dimensions=(24, 500),
                    pass_fds=[theirs],
                )
            except BaseException:
                os.close(self._errors)
                raise
            finally:
                os.close(theirs)
            self.pid: int = self._child.pid
            self._has_ended, self._poll = False, select.poll()
            for descriptor in self._child.fd, self._errors:
                self._poll.register(descriptor, select.POLLIN)

        def read(self, seconds: float) -> Chunks:
            """What it prints within this time. It raises EOFError if no more can come."""
            chunks = []
            for descriptor, _ in self._poll.poll(0 if self._has_ended else 1000 * seconds):
                stream, data = STDERR if descriptor == self._errors else STDOUT, b""
                with suppress(OSError):  # that is how a terminal ends
                    data = os.read(descriptor, CHUNK_BYTES)
                if data:
                    chunks.append((stream, data))
                else:
                    self._poll.unregister(descriptor)
                    self._has_ended |= stream == STDOUT
            if self._has_ended and not chunks:
                raise EOFError
            return chunks

        def type(self, line: str) -> None:
            """A program that reads keys, not lines, may take several at once for a paste."""
            import termios

            keys, deadline = f"{line}\r", time.monotonic() + TYPING_SECONDS
            with suppress(OSError, termios.error):  # if it has ended, the next read will show that
                reads_lines = termios.tcgetattr(self._child.fd)[3] & termios.ICANON
                for part in [keys] if reads_lines else keys:
                    os.write(self._child.fd, part.encode())
                    while not reads_lines and self.has_input() and time.monotonic() < deadline:
                        time.sleep(0.0001)

        def has_input(self) -> bool:
            """Whether something was typed that it has yet to read."""
            with suppress(OSError):
                its_side = os.open(ptsname()(self._child.fd), os.O_RDONLY | os.O_NOCTTY)
                (poll := select.poll()).register(its_side, select.POLLIN)
                events = poll.poll(0)
                os.close(its_side)
                return events == [(its_side, select.POLLIN)]
            return False

        def exit_code(self) -> int | None:
            child = self._child
            return None if child.isalive() else -(child.signalstatus or 0) or child.exitstatus

        def close(self) -> None:
            with suppress(OSError):
                os.killpg(self.pid, signal.SIGKILL)  # its orphans
            os.close(self._errors)
            # So that closing waits for it, and does not sleep.
            self._child.flag_eof, self._child.delayafterclose = True, 0
            self._child.close()

    def heed_signals() -> None:
        """A program would inherit those that Python ignores, and `yes | head -1` would not end."""
        for name in "SIGPIPE", "SIGXFSZ", "SIGINT", "SIGQUIT", "SIGHUP":
            signal.signal(getattr(signal, name), signal.SIG_DFL)

    @cache
    def ptsname() -> Callable[[int], bytes]:
        import ctypes  # `os` has this function only from Python 3.13

        function = ctypes.CDLL(None).ptsname
        function.restype = ctypes.c_char_p
        return function

else:

    class Process:
        """Windows has no such terminals, and cannot wait for a pipe but in a thread."""

        def __init__(self, words: list[str], environment: dict[str, str], joins: bool) -> None:
            pipe = subprocess.PIPE
            errors = subprocess.STDOUT if joins else pipe
            child: Any = subprocess.Popen(
                words, bufsize=0, stdin=pipe, stdout=pipe, stderr=errors, env=environment
            )
            self._child, self.pid, self.exit_code = child, child.pid, child.poll
            self._chunks, self._open = SimpleQueue[tuple[int, bytes]](), 1 if joins else 2
            for stream in [(STDOUT, child.stdout), (STDERR, child.stderr)][: self._open]:
                threading.Thread(target=self._drain, args=stream, daemon=True).start()

        def read(self, seconds: float) -> Chunks:
            while self._open:
                try:
                    stream, data = self._chunks.get(timeout=seconds)
                except Empty:
                    return []
                if data:
                    return [(stream, data)]
                self._open -= 1
            raise EOFError

        def type(self, line: str) -> None:
            with suppress(OSError):
                self._child.stdin.write(f"{line}\n".encode())

        def has_input(self) -> bool:
            return False

        def close(self) -> None:
            self._child.stdin.close()
            self._child.wait()

        def _drain(self, stream: int, pipe: IO[bytes]) -> None:
            with pipe, suppress(OSError):
                while data := pipe.read(CHUNK_BYTES):
                    self._chunks.put((stream, data))
            self._chunks.put((stream, b""))


def launch(command: str | tuple[str, ...], key_env: tuple[str, ...], joins: bool) -> Process:
    """It gets no keys but these. If it `joins`, its stderr is its stdout."""
    name, *arguments = split(command)
    typed = os.path.expanduser(name)  # noqa: PTH111 (unlike Path's, it keeps a leading ./)
    folder, file = os.path.split(typed)
    # Python 3.11 tries Windows' suffixes, such as .exe, only for a name without its folder.
    if not (path := shutil.which(typed) or shutil.which(file, path=folder or os.curdir)):
        raise arena.SetupError(
            f'its command begins with "{name}", which is no program in the folder '
            f"{Path.cwd().name} or on the PATH. Build it, make it executable, or change command, "
            "which runs without a shell."
        ) from FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), typed)
    keys = {variable: os.environ[variable] for variable in key_env if variable in os.environ}
    try:
        return Process([path, *arguments], arena.keyless_environment() | keys | PLAIN_OUTPUT, joins)
    except OSError as error:
        raise arena.SetupError(
            f'"{name}" does not start: {error}. For a script, begin command with its interpreter.'
        ) from None


def split(command: str | tuple[str, ...]) -> list[str]:
    if isinstance(command, str) and sys.platform == "win32":
        command = command.replace("\\", "\\\\")  # there it parts folders, and escapes nothing
    try:
        words = shlex.split(command) if isinstance(command, str) else list(command)
    except ValueError as error:
        raise arena.SetupError(f"command cannot be split into words: {error}. Mend it.") from None
    if not words:
        raise arena.SetupError("it needs a command. Start from: arena new NAME --program")
    return words
