"""What runs in a confined worker's process before its entry does. See confined_worker.py."""

import os
import socket
from importlib import import_module

from arena.faults import Fault, FaultKind
from arena.sandbox.description import Sandbox
from arena.sandbox.protocol import encode_fault
from arena.sandbox.surroundings import Surroundings
from arena.wording import options_as_flags

_STDOUT = 1
_STDERR = 2


def prepare_wardens() -> None:
    """In the fork server of confined workers: do once what every warden would otherwise do."""
    from arena.sandbox import warden  # importing it changes the process, so the command must not

    warden.prepare()
    # The trial of a sandbox must be able to run even where it cannot read arena's files.
    import_module("arena.workers.sandbox_trial")


def become_warden(
    folder: str,
    sandbox: Sandbox,
    surroundings: Surroundings,
    spells_flags: bool,
    channel: socket.socket,
) -> None:
    """Turn this new worker into a warden. Only the warden's confined child returns from here.

    First it sends arena two sockets over `channel`: one for orders to the warden, and one for the
    entry's prints. The entry's copy of its files is made in `folder`. `spells_flags` says whether
    the warden's messages name options as flags, or else as Python keywords.
    """
    orders, arenas_orders = socket.socketpair(type=socket.SOCK_SEQPACKET)
    output, arenas_output = socket.socketpair()
    with arenas_orders, arenas_output, output:
        # Descriptors must travel with some data. The byte itself means nothing.
        socket.send_fds(channel, [b"!"], [arenas_orders.fileno(), arenas_output.fileno()])
        os.dup2(output.fileno(), _STDOUT)
        os.dup2(output.fileno(), _STDERR)

    try:
        from arena.sandbox import warden
    except Exception as error:  # libseccomp is missing
        fault = Fault(FaultKind.CRASH, f"the sandbox failed: {error}.")
        orders.send(encode_fault(fault))
        raise
    with options_as_flags(spells_flags):
        warden.enter(folder, sandbox, surroundings, channel, orders)
