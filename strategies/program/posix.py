"""Running a program on a pseudo-terminal, on Linux and macOS.

ptyprocess and ctypes are imported late, so that listing the plugins does not wait for them.
"""

import os
import select
import signal
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache

from .process import CHUNK_BYTES, STDERR, STDOUT, OutputChunk

assert sys.platform != "win32"  # so that mypy passes over this file there

TERMINAL_ROWS = 24
TERMINAL_COLUMNS = 500
# The longest that one line may take, when each key waits for the program to read the one before.
TYPING_SECONDS = 2
KEY_POLL_SECONDS = 0.0001


class PosixProcess:
    """A `ProgramProcess` on a terminal, since most programs hold back what they write to a pipe."""

    def __init__(self, command: list[str], environment: dict[str, str], merge_stderr: bool) -> None:
        """Start a program on a pseudo-terminal, since most hold back what they write to a pipe.

        Its stderr goes to a pipe of its own, or with `merge_stderr` to the terminal too.
        """
        from ptyprocess import PtyProcess

        self._stderr_pipe, childs_end = os.pipe()

        def prepare_child() -> None:
            """In the child, before the program starts: reset its signals, and redirect its stderr.

            Stderr goes to the pipe that we read, unless it is to stay on the terminal with stdout.
            """
            _restore_default_signals()
            if not merge_stderr:
                os.dup2(childs_end, STDERR)
            os.close(childs_end)

        try:
            self._child = PtyProcess.spawn(
                command,
                env=environment,
                echo=False,
                preexec_fn=prepare_child,
                dimensions=(TERMINAL_ROWS, TERMINAL_COLUMNS),
                pass_fds=[childs_end],
            )
        except BaseException:
            os.close(self._stderr_pipe)
            raise
        finally:
            os.close(childs_end)

        self.pid: int = self._child.pid
        self._has_stdout_ended = False
        self._poller = select.poll()
        self._poller.register(self._child.fd, select.POLLIN)
        self._poller.register(self._stderr_pipe, select.POLLIN)

    def read(self, timeout: float) -> list[OutputChunk]:
        """What the program prints within `timeout` seconds. Raises EOFError if no more can come."""
        # Once stdout has ended, take what is left on stderr, but wait for no more.
        timeout_ms = 0 if self._has_stdout_ended else 1000 * timeout
        chunks = []
        for descriptor, _ in self._poller.poll(timeout_ms):
            stream = STDERR if descriptor == self._stderr_pipe else STDOUT
            try:
                data = os.read(descriptor, CHUNK_BYTES)
            except OSError:  # that is how a terminal ends
                data = b""

            if data:
                chunks.append(OutputChunk(stream, data))
            else:
                self._poller.unregister(descriptor)
                if stream == STDOUT:
                    self._has_stdout_ended = True

        if self._has_stdout_ended and not chunks:
            raise EOFError
        return chunks

    def type_line(self, line: str) -> None:
        """Type a line and press Enter, in the way that the program reads: by line or by key."""
        import termios

        keys = f"{line}\r"
        with suppress(OSError, termios.error):  # if it has ended, the next read will show that
            _, _, _, local_modes, *_ = termios.tcgetattr(self._child.fd)
            reads_whole_lines = local_modes & termios.ICANON
            if reads_whole_lines:
                os.write(self._child.fd, keys.encode())
            else:
                self._type_key_by_key(keys)

    def _type_key_by_key(self, keys: str) -> None:
        """Type each character once the program has read the one before, or once time is up.

        A program that reads key by key may take several at once for pasted text.
        """
        deadline = time.monotonic() + TYPING_SECONDS
        for key in keys:
            os.write(self._child.fd, key.encode())
            while self.has_unread_input() and time.monotonic() < deadline:
                time.sleep(KEY_POLL_SECONDS)

    def has_unread_input(self) -> bool:
        """Whether something was typed that the program has yet to read."""
        try:
            # Typed input waits at the program's end of the terminal, so look there.
            programs_end = os.open(_ptsname()(self._child.fd), os.O_RDONLY | os.O_NOCTTY)
            poller = select.poll()
            poller.register(programs_end, select.POLLIN)
            events = poller.poll(0)
            os.close(programs_end)
        except OSError:
            return False
        return events == [(programs_end, select.POLLIN)]  # readable, and not hung up

    def exit_code(self) -> int | None:
        """The program's exit code, or minus the signal that killed it. None while it runs."""
        if self._child.isalive():
            return None
        signal_number: int | None = self._child.signalstatus
        return -signal_number if signal_number else self._child.exitstatus

    def close(self) -> None:
        """Kill any orphans in the program's group, wait for the program, and close its files."""
        with suppress(OSError):
            os.killpg(self.pid, signal.SIGKILL)
        os.close(self._stderr_pipe)

        # With these two, ptyprocess waits for the child, and does not sleep for a fixed time.
        self._child.flag_eof = True
        self._child.delayafterclose = 0
        self._child.close()


def _restore_default_signals() -> None:
    """In a new child: stop ignoring the signals that Python may be ignoring.

    A program would inherit that, and then a pipeline such as `yes | head -1` would never end.
    """
    for number in (signal.SIGPIPE, signal.SIGXFSZ, signal.SIGINT, signal.SIGQUIT, signal.SIGHUP):
        signal.signal(number, signal.SIG_DFL)


@cache
def _ptsname() -> Callable[[int], bytes]:
    """C's `ptsname`, which gives the path of a terminal's other end. `os` has it only from 3.13."""
    import ctypes

    function = ctypes.CDLL(None).ptsname
    function.restype = ctypes.c_char_p
    return function
