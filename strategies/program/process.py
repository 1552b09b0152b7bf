"""What a running program offers on every system. posix.py and windows.py implement it."""

from typing import NamedTuple, Protocol

STDOUT = 1
STDERR = 2

# The most that is read from a program at once.
CHUNK_BYTES = 1 << 16


class OutputChunk(NamedTuple):
    """Some bytes that a program wrote."""

    stream: int
    """STDOUT or STDERR."""
    data: bytes


class ProgramProcess(Protocol):
    """A running program, with bytes passing to and from it."""

    pid: int

    def read(self, timeout: float) -> list[OutputChunk]:
        """What the program prints within `timeout` seconds. Raises EOFError if no more can come."""

    def type_line(self, line: str) -> None:
        """Type a line and press Enter. If the program has ended, the next read will show that."""

    def has_unread_input(self) -> bool:
        """Whether the program has yet to read something that was typed; False if we cannot tell."""

    def exit_code(self) -> int | None:
        """The program's exit code, or minus the signal that killed it. None while it runs."""

    def close(self) -> None:
        """Wait for the program, which has been killed, and release its files."""
