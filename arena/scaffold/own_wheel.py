"""This installation of arena as a wheel, so that a contest carries the version that judges it.

A wheel is a zip archive of the package's files and a ".dist-info" folder that describes them.
"""

import io
import zipfile
from base64 import urlsafe_b64encode
from hashlib import sha256
from importlib.metadata import Distribution, distribution
from typing import NamedTuple

from arena.installation import PACKAGE, shipped_folder

DISTRIBUTION = "wordle-arena"
"""The name under which arena is installed."""

# The text of the file WHEEL, which says that this wheel is pure Python, and suits any system.
_WHEEL_TEXT = "Wheel-Version: 1.0\nGenerator: arena\nRoot-Is-Purelib: true\nTag: py3-none-any\n"


class Wheel(NamedTuple):
    file_name: str
    contents: bytes


def build_own_wheel() -> Wheel:
    """Pack the arena that is running into a wheel that pip can install.

    A new contest's repository holds it, and so carries the very version that judges its entries.
    """
    installed = distribution(DISTRIBUTION)
    name_and_version = f"wordle_arena-{installed.version}"
    info_folder = f"{name_and_version}.dist-info"

    files = _package_files()
    for name, contents in _info_files(installed).items():
        files[f"{info_folder}/{name}"] = contents
    record_path = f"{info_folder}/RECORD"
    files[record_path] = _record_of(files, record_path)

    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for path, contents in files.items():
            archive.writestr(path, contents)
    return Wheel(f"{name_and_version}-py3-none-any.whl", buffer.getvalue())


def _package_files() -> dict[str, bytes]:
    """The contents of arena's code, strategies and word lists, by their paths in a wheel."""
    # In a checkout, the strategies and word lists lie beside the package and not in it.
    folders = {
        "arena/strategies": shipped_folder("strategies"),
        "arena/wordlists": shipped_folder("wordlists"),
        "arena": PACKAGE,
    }
    files = {}
    for place_in_wheel, folder in folders.items():
        for path in sorted(folder.rglob("*")):
            if path.is_file() and path.parent.name != "__pycache__":
                relative_path = path.relative_to(folder).as_posix()
                files[f"{place_in_wheel}/{relative_path}"] = path.read_bytes()
    return files


def _info_files(installed: Distribution) -> dict[str, bytes]:
    """The files of a wheel's ".dist-info" folder, by name, from arena's `installed` metadata.

    Any that the installation lacks is left out. So is RECORD, which is made last.
    """
    texts = {
        "entry_points.txt": installed.read_text("entry_points.txt"),
        "licenses/LICENSE": installed.read_text("licenses/LICENSE"),
        # An ".egg-info" folder, as in a checkout, has the same file under the second name.
        "METADATA": installed.read_text("METADATA") or installed.read_text("PKG-INFO"),
        "WHEEL": _WHEEL_TEXT,
    }
    return {name: text.encode() for name, text in texts.items() if text}


def _record_of(files: dict[str, bytes], record_path: str) -> bytes:
    """The contents of a wheel's RECORD file, which lists `files` for an installer to check.

    As the wheel format demands, a line has a path, an unpadded base64 hash and a size. The last has
    RECORD's own path, `record_path`, alone.
    """
    lines = []
    for path, contents in files.items():
        digest = urlsafe_b64encode(sha256(contents).digest()).decode().rstrip("=")
        lines.append(f"{path},sha256={digest},{len(contents)}\n")
    lines.append(f"{record_path},,\n")
    return "".join(lines).encode()
