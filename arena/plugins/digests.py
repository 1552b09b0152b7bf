"""Short digests of code and of files. Results store them, so that `--reuse` can see a change."""

from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache
from hashlib import file_digest, sha256
from pathlib import Path
from stat import S_ISREG

_DIGEST_LENGTH = 16


def short_digest(data: bytes) -> str:
    """Return the first hexadecimal digits of the data's SHA-256."""
    return sha256(data).hexdigest()[:_DIGEST_LENGTH]


def digest_of_code(code: Mapping[Path, bytes]) -> str:
    """Return one digest of several files' texts, or "" if there are none.

    The order of the files counts. Their paths and their kind of line ending do not. Results store
    it, so that `--reuse` notices an edit.
    """
    if not code:
        return ""
    texts = [text.replace(b"\r\n", b"\n") for text in code.values()]
    return short_digest(b"\0".join(texts))


def digest_of_files(paths: list[Path]) -> str:
    """Return one digest of the files' bytes, or "" if there are no paths.

    A file may be bigger than memory. One that cannot be read is left out.
    """
    if not paths:
        return ""
    hashes = []
    for path in paths:
        with suppress(OSError), path.open("rb") as file:
            hashes.append(file_digest(file, sha256).digest())
    return short_digest(b"".join(hashes))


def digest_of_file(path: str | Path) -> str:
    """Return the digest of a file as it is now, or "" if no regular file is at the path."""
    with suppress(OSError, ValueError):
        status = Path(path).stat()
        if S_ISREG(status.st_mode):
            # An edit changes these, so an unchanged file is read only once.
            version = (status.st_size, status.st_mtime_ns, status.st_ctime_ns)
            return _cached_digest_of_file(Path(path), version)
    return ""


def digest_of_contents(contents: bytes) -> str:
    """Return what `digest_of_file` would give for a file with these contents.

    So a file's text in a snapshot can be compared with the file on the disk. The hash is taken
    twice because a file's digest is a hash of its hash.
    """
    return short_digest(sha256(contents).digest())


@lru_cache(maxsize=1024)  # a model's weights may be asked about at every checkpoint
def _cached_digest_of_file(path: Path, version: tuple[int, ...]) -> str:
    """Return a file's digest, reading the file only once for each version of it.

    `version` is the file's size and times of change. It serves only as part of the cache's key.
    """
    return digest_of_files([path])
