"""Running a program on pipes, on Windows, which has no POSIX terminals."""

import subprocess
import threading
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import IO

from .process import CHUNK_BYTES, STDERR, STDOUT, OutputChunk


class WindowsProcess:
    """A `ProgramProcess` on pipes. Each pipe has a thread, as Windows cannot poll one."""

    def __init__(self, command: list[str], environment: dict[str, str], merge_stderr: bool) -> None:
        """Start a program on pipes, with a thread to read each, as Windows cannot poll a pipe.

        With `merge_stderr`, its stderr goes to its stdout.
        """
        self._child = subprocess.Popen(
            command,
            bufsize=0,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT if merge_stderr else subprocess.PIPE,
            env=environment,
        )
        assert self._child.stdin is not None
        self._stdin = self._child.stdin
        self.pid = self._child.pid
        self._chunks: SimpleQueue[OutputChunk] = SimpleQueue()

        pipes = {STDOUT: self._child.stdout}
        if not merge_stderr:
            pipes[STDERR] = self._child.stderr
        self._open_pipes = len(pipes)
        for stream, pipe in pipes.items():
            threading.Thread(target=self._queue_output, args=(stream, pipe), daemon=True).start()

    def read(self, timeout: float) -> list[OutputChunk]:
        """What the program prints within `timeout` seconds. Raises EOFError if no more can come."""
        while self._open_pipes > 0:
            try:
                chunk = self._chunks.get(timeout=timeout)
            except Empty:
                return []
            if chunk.data:
                return [chunk]
            self._open_pipes -= 1  # an empty chunk marks the end of a pipe
        raise EOFError

    def type_line(self, line: str) -> None:
        """Write a line to the program's stdin."""
        with suppress(OSError):  # if it has ended, the next read will show that
            self._stdin.write(f"{line}\n".encode())

    def has_unread_input(self) -> bool:
        """Always False, as we cannot see what is left in the program's stdin."""
        return False

    def exit_code(self) -> int | None:
        """The program's exit code, or None while it runs."""
        return self._child.poll()

    def close(self) -> None:
        """Close the program's stdin, and wait for the program, which has been killed."""
        self._stdin.close()
        self._child.wait()

    def _queue_output(self, stream: int, pipe: IO[bytes]) -> None:
        """In a thread: queue all that comes from one pipe, and then an empty chunk for its end.

        `stream` is STDOUT or STDERR, and tells the reader of the queue which pipe a chunk came
        from.
        """
        with pipe, suppress(OSError):
            while data := pipe.read(CHUNK_BYTES):
                self._chunks.put(OutputChunk(stream, data))
        self._chunks.put(OutputChunk(stream, b""))
