"""Giving orders to the warden of a confined worker. sandbox/protocol.py describes them."""

import socket
from contextlib import suppress

from arena.faults import Fault
from arena.sandbox.protocol import CHECK, FREEZE, NO, WAKE, YES, Order, decode_fault
from arena.workers.process_worker import START_SECONDS

_LONGEST_ANSWER = 4096


class WardenLink:
    """arena's end of the socket to one warden."""

    def __init__(self, connection: socket.socket) -> None:
        """Wrap the socket on which a confined worker's warden takes orders and answers them."""
        self._socket = connection
        self.fault: Fault | None = None
        """Why the warden ended the entry, once it has said so."""

    def check_limits(self) -> bool | None:
        """Have the warden measure the entry's memory and disk now. True means that all is well.

        None means that the warden gave no answer. If it ended at a limit, `fault` says which.
        """
        return self._order(CHECK)

    def freeze(self) -> bool | None:
        """Have the warden check the limits, and then suspend the entry's processes until `wake`.

        That keeps an entry from thinking between tasks, off the clock. True means that it holds
        little memory, so that its idle worker is cheap to keep. None means that the warden gave no
        answer; if it ended at a limit, `fault` says which.
        """
        return self._order(FREEZE)

    def wake(self) -> None:
        """Let a frozen entry run again. The warden does not answer this."""
        with suppress(OSError):
            self._socket.send(WAKE)

    def final_fault(self) -> Fault | None:
        """After the warden's process has ended: the fault that it reported, if any."""
        self._socket.setblocking(False)
        self._read_answer()
        return self.fault

    def close(self) -> None:
        """Close the socket. A warden that still runs then exits, and the entry dies with it."""
        self._socket.close()

    def _order(self, order: Order) -> bool | None:
        """Send the warden an order, and wait for its yes or no. None means that none came."""
        self._socket.settimeout(START_SECONDS)  # only a broken warden takes so long
        with suppress(OSError):  # a warden that has ended may still have left its fault to read
            self._socket.send(order)
        return self._read_answer()

    def _read_answer(self) -> bool | None:
        """The warden's next yes or no, or None if it has ended or stays silent.

        Any other message is the fault for which it ended the entry, and is kept in `fault`.
        """
        answer = self._receive()
        if answer in (YES, NO):
            return answer == YES
        if answer:
            self.fault = decode_fault(answer)
        return None

    def _receive(self) -> bytes:
        """The warden's next message, or no bytes if none is to be had."""
        # If the warden ended with an order unread, the first read fails with a reset.
        for _ in range(2):
            with suppress(OSError):
                return self._socket.recv(_LONGEST_ANSWER)
        return b""
