"""Files that start with a checksum, so that damaged machine code is never run."""

from hashlib import sha256
from pathlib import Path
from uuid import uuid4

_CHECKSUM_SIZE = sha256().digest_size


class DamagedFileError(Exception):
    """A file does not hold what `write_checked` put there."""


def read_checked(path: Path) -> bytes:
    """The content that `write_checked` stored at `path`, or else a `DamagedFileError`."""
    stored = path.read_bytes()
    content = stored[_CHECKSUM_SIZE:]
    if stored[:_CHECKSUM_SIZE] != _checksum(path, content):
        raise DamagedFileError(path)
    return content


def write_checked(path: Path, content: bytes) -> None:
    """Store `content` at `path` in one step, since other processes may be reading that file."""
    draft = path.with_name(f"{path.name}.tmp.{uuid4().hex[:16]}")
    try:
        draft.write_bytes(_checksum(path, content) + content)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def _checksum(path: Path, content: bytes) -> bytes:
    # The name is included, or a file that was overwritten with another kernel's would pass.
    return sha256(path.name.encode() + content).digest()
