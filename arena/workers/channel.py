"""arena's end of the socket to a worker's process: bytes go out, and whole lines come in."""

import socket
import time
from collections import deque

_READ_BYTES = 1 << 16
# A worker that answers a batch writes a line every few microseconds. These say when, and for how
# long, we nap before reading, to save thread switches.
_FEW_LINES = 100
_NAP_SHARE = 0.1
_LONGEST_NAP_SECONDS = 0.004


class ChannelClosedError(Exception):
    """The other end of a channel has been closed."""


class Channel:
    """A socket with a queue of bytes to send, and one of the lines that have been received."""

    def __init__(self, connection: socket.socket) -> None:
        """Wrap the socket to a worker, with buffers for bytes to send and for lines received."""
        self.connection = connection
        self.lines = deque[bytes]()
        """The whole lines that have arrived. The caller takes them from the left."""
        self.partial_line = b""
        """What has arrived since the last newline."""
        self.unsent = b""
        self._queued_at = 0.0
        """When the last request was queued."""
        self._is_trickling = False
        """Whether the last read brought only a few lines, so that the next should wait a little."""

    def queue(self, data: bytes) -> None:
        """Add a request's bytes to those that the next `exchange` sends to the worker."""
        self.unsent += data
        # `exchange` naps between reads, for a share of the time since this moment.
        self._queued_at = time.monotonic()

    def exchange(self, seconds: float) -> int:
        """Send what is queued, wait up to `seconds` for data, and return how many bytes came.

        Each whole line is added to `lines`. It raises `ChannelClosedError` if the worker has gone.
        """
        if self.connection.gettimeout() != seconds:  # setting it is a system call
            self.connection.settimeout(seconds)
        # The last read brought few lines. Waking for each would take longer than the worker's
        # answers do, so let some gather, for a small share of the request's time so far.
        if self._is_trickling and not self.unsent:
            waited = time.monotonic() - self._queued_at
            time.sleep(min(_NAP_SHARE * waited, _LONGEST_NAP_SECONDS))

        try:
            while self.unsent:
                sent = self.connection.send(self.unsent)
                self.unsent = self.unsent[sent:]
            data = self.connection.recv(_READ_BYTES)
        except TimeoutError:
            self._is_trickling = False
            return 0
        except OSError:
            raise ChannelClosedError from None
        if not data:
            raise ChannelClosedError

        *lines, self.partial_line = (self.partial_line + data).split(b"\n")
        self.lines += lines
        self._is_trickling = len(lines) < _FEW_LINES
        return len(data)
