"""Files that start with a checksum, so that damaged machine code is never run."""

from hashlib import sha256
from pathlib import Path
from uuid import uuid4

_CHECKSUM_SIZE = sha256().digest_size


class DamagedFileError(Exception):
    """A file does not hold what `write_checked` put there."""


def read_checked(path: Path) -> bytes:
    """The content that `write_checked` stored at `path`, or else a `DamagedFileError`.

    The checksum at the start of the file is verified, so that damaged machine code is never run.
    """
    stored = path.read_bytes()
    checksum = stored[:_CHECKSUM_SIZE]
    content = stored[_CHECKSUM_SIZE:]
    if checksum != _checksum(path, content):
        raise DamagedFileError(path)
    return content


def write_checked(path: Path, content: bytes) -> None:
    """Store `content` and its checksum in one step, since other processes may be reading `path`.

    The checksum lets `read_checked` notice damage to a file of compiled kernels.
    """
    # `files.write_atomically` is for the user's files, and would not do here. It blames a failure
    # on the user's choice of path, where the cache needs the `OSError` for a message of its own.
    # And its drafts have other names, while cache.py deletes no folder that holds an unknown file.
    draft = path.with_name(f"{path.name}.tmp.{uuid4().hex[:16]}")
    try:
        draft.write_bytes(_checksum(path, content) + content)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def _checksum(path: Path, content: bytes) -> bytes:
    """A digest of a file's content and name, so that another kernel's file cannot pass for it."""
    return sha256(path.name.encode() + content).digest()
