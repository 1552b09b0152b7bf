"""From a file to its text, whatever saved it."""

import codecs
import re
from pathlib import Path

from arena.errors import InputError
from arena.lists import limits

# UTF-32's little-endian mark starts with UTF-16's, so it is tried first.
_BYTE_ORDER_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8-sig",
}
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_CONTROL = re.compile("[\x00-\x08\x0e-\x1f\x7f\ud800-\udfff]")
_INVISIBLE = re.compile("[\ufeff\u200b\u200e\u200f\u2060]")


def read_bytes(path: Path, limit: int = limits.TEXT_BYTES) -> bytes:
    """The file's contents, or an error that says why they cannot be had."""
    try:
        if path.is_dir():
            raise InputError(f"{path} is a folder. Name a file in it.")
        too_big = path.stat().st_size > limit
        with path.open("rb") as file:
            data = b"" if too_big else file.read(limit + 1)  # a pipe has no size
    except FileNotFoundError:
        raise InputError(f"{path} does not exist. Check the path.") from None
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}. Check the path.") from None
    if too_big or len(data) > limit:
        raise InputError(f"{path} is over the limit of {limit >> 20:,} MB. Use a smaller file.")
    return data


def decode(data: bytes, encoding: str | None = None) -> tuple[str, str | None]:
    """The text, and the encoding's name if that was a guess. Errors follow the file's name."""
    if data.startswith(_WORKBOOKS):
        raise InputError("is a workbook or an archive, not text. Save it as CSV or plain text.")
    guessed = None
    marked = (name for mark, name in _BYTE_ORDER_MARKS.items() if data.startswith(mark))
    encoding = next(marked, encoding)
    if encoding is None:
        guessed = _guess_encoding(data)
        encoding = guessed or "utf-8"
    try:
        text = data.decode(encoding).rstrip("\x1a")  # DOS ends files with Ctrl-Z
    except LookupError:
        raise InputError(f'cannot be read as "{encoding}". Try a name such as cp1252.') from None
    except UnicodeError:
        raise InputError(f"is not text in {encoding}. Save it as UTF-8 text.") from None
    if _CONTROL.search(text):
        raise InputError("is a binary file, not text. Save it as UTF-8 text.")
    return _INVISIBLE.sub("", text), guessed


def _guess_encoding(data: bytes) -> str | None:
    """The likeliest encoding of a file with no mark, or None if it is plainly UTF-8."""
    even, odd = data[::2].count(0), data[1::2].count(0)
    if odd > 10 * even and b"\n\x00" in data:
        return "utf-16-le"
    if even > 10 * odd and b"\x00\n" in data:
        return "utf-16-be"
    try:
        data.decode("utf-8")
    except UnicodeError:
        return "latin-1" if re.search(b"[\x81\x8d\x8f\x90\x9d]", data) else "cp1252"
    return None
