"""What arena tries from inside a sandbox, to learn whether it works on this machine."""

import os
import socket
from collections.abc import Callable, Iterator
from pathlib import Path


def ways_out(decoy: Path) -> Iterator[str]:
    """From inside a sandbox, try what it must forbid, and yield a phrase for each thing that works.

    A sandbox that holds yields nothing. `decoy` is a file outside the sandbox, which arena has made
    for these attempts.
    """
    warden = os.getppid()
    attempts: dict[str, Callable[[], object]] = {
        "read other files": decoy.read_bytes,
        "write other files": lambda: decoy.write_bytes(b"!"),
        "empty other files": lambda: os.truncate(decoy, 0),
        "change other files' rights": lambda: decoy.chmod(0o600),
        "use the network": lambda: socket.socket().close(),
        "use local sockets": lambda: socket.socket(socket.AF_UNIX).close(),
        "signal other processes": lambda: os.kill(warden, 0),  # signal 0 only asks for the right
        "inspect other processes": Path(f"/proc/{warden}/cmdline").read_bytes,
    }
    for phrase, attempt in attempts.items():
        try:
            attempt()
        except PermissionError:
            continue
        yield phrase


def unreadable_folders(folders: list[str]) -> Iterator[str]:
    """From inside a sandbox, yield those of these folders that an import could not list."""
    for folder in folders:
        try:
            os.listdir(folder)
        except PermissionError:
            yield folder
