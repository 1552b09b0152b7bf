"""Trying to leave a sandbox, to learn whether it holds on this machine."""

import os
import socket
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path


def ways_out(decoy: Path) -> Iterator[str]:
    """What this process can do and should not. `decoy` is a file that is not the entry's."""
    warden = os.getppid()
    attempts: dict[str, Callable[[], object]] = {
        "read other files": decoy.read_bytes,
        "write other files": lambda: decoy.write_bytes(b"!"),
        "empty other files": lambda: os.truncate(decoy, 0),
        "change other files' rights": lambda: decoy.chmod(0o600),
        "use the network": lambda: socket.socket().close(),
        "use local sockets": lambda: socket.socket(socket.AF_UNIX).close(),
        "signal other processes": lambda: os.kill(warden, 0),
        "inspect other processes": Path(f"/proc/{warden}/cmdline").read_bytes,
    }
    for way, attempt in attempts.items():
        with suppress(PermissionError):
            attempt()
            yield way
