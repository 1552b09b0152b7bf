"""Passing on what confined entries print: as plain text, and only so much of it."""

import codecs
import logging
import socket
import sys
from collections import Counter
from contextlib import suppress
from typing import Any

from arena.sandbox.resource_limits import OUTPUT_LIMIT_MB
from arena.wording import printable_lines
from arena.workers.task import Owner, Task

log = logging.getLogger(__name__)

_READ_BYTES = 1 << 20


class OutputAllowance:
    """How much each entrant may still print. Its workers in one pool share the allowance."""

    def __init__(self) -> None:
        """Begin to count the bytes that each confined entrant prints, against a limit for each."""
        self._printed = Counter[Owner]()

    def spend(self, owner: Owner, byte_count: int) -> int:
        """Count bytes that the owner's entrant has printed, and return its allowance before them.

        The allowance is how many bytes may still be shown. It is negative if the entrant had
        already gone over.
        """
        entrant = owner._replace(round="")  # all its rounds share one allowance
        allowance = (OUTPUT_LIMIT_MB << 20) - self._printed[entrant]
        self._printed[entrant] += byte_count
        return allowance


class OutputRelay:
    """Copies one confined worker's stdout and stderr to our stderr, or gives them to its task."""

    def __init__(self, connection: socket.socket, allowance: OutputAllowance) -> None:
        """Get ready to show what a confined worker prints, which arrives on `connection`.

        `allowance` limits how much of that is shown.
        """
        connection.setblocking(False)
        self.connection = connection
        self._allowance = allowance
        # A read may end in the middle of a character.
        self._decoder = codecs.getincrementaldecoder("utf-8")("replace")

    def relay(self, task: Task[Any]) -> bool:
        """Pass on what the worker has printed since the last call, and say whether there was any.

        Unless its `task` keeps the output, that is shown, and charged to the allowance of the
        task's owner. What goes beyond that is dropped, with one warning.
        """
        try:
            data = self.connection.recv(_READ_BYTES)
        except OSError:  # the socket does not block, so usually there is just nothing to read
            return False
        if task.kept_output:
            task.kept_output.add(data)
            return bool(data)

        owner = task.owner
        # The bytes that were left before this read. If negative, the warning has been given.
        allowance = self._allowance.spend(owner, len(data))
        if data and allowance >= 0:
            self._show(data[:allowance])
            if len(data) > allowance:
                # The purpose names the entrant. A worker that only lists a file has none.
                name = owner.purpose or owner.source
                log.warning(f"\nThe output of {name} is cut after {OUTPUT_LIMIT_MB} MB.")
        return bool(data)

    def close(self) -> None:
        """Close the socket that carries the worker's prints."""
        self.connection.close()

    def _show(self, data: bytes) -> None:
        """Write a stranger's bytes to stderr, with nothing in them that a terminal would obey."""
        text = self._decoder.decode(data).expandtabs()
        with suppress(OSError, ValueError):  # stderr may be closed or full
            sys.stderr.write(printable_lines(text))
