"""Keeping the end of what an entrant prints, for its author, in place of showing it."""

import os
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

KEPT_BYTES = 4000
"""How much is kept: enough for a screen or two."""
_LARGEST_FILE_BYTES = 1 << 20


@dataclass(eq=False)
class KeptOutput:
    """The last bytes that an entrant has printed, on stdout and stderr together."""

    data: bytes = b""

    def add(self, printed: bytes) -> None:
        """Take in some more output, and forget whatever is then too far from the end."""
        self.data = (self.data + printed)[-KEPT_BYTES:]

    @property
    def text(self) -> str:
        """The output as text. If its beginning was dropped, so is the rest of that line."""
        text = self.data.decode(errors="replace")
        if len(self.data) < KEPT_BYTES:
            return text
        _, _, whole_lines = text.partition("\n")
        return whole_lines or text


class OutputFile:
    """The file that a trusted worker prints into, if its output is to be kept.

    A confined worker prints into a socket instead: see confined_output.py.
    """

    def __init__(self, path: Path) -> None:
        """Get ready to read what a worker will append to the file at `path`."""
        self.path = path
        self._bytes_read = 0

    def read_new(self) -> bytes:
        """The end of what the worker has printed since the last call."""
        with suppress(OSError), self.path.open("r+b") as file:
            size = file.seek(0, os.SEEK_END)
            file.seek(max(self._bytes_read, size - KEPT_BYTES))
            printed = file.read()
            self._bytes_read = file.tell()
            if size > _LARGEST_FILE_BYTES:  # or endless printing would fill the disk
                self._bytes_read = file.truncate(0)
            return printed
        return b""
