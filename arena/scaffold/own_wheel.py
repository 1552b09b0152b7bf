"""This installation of arena as a wheel, so that a contest carries the version that judges it."""

import io
import zipfile
from base64 import urlsafe_b64encode
from hashlib import sha256
from importlib.metadata import distribution

from arena.installation import PACKAGE, shipped_folder

_TAGS = "Wheel-Version: 1.0\nGenerator: arena\nRoot-Is-Purelib: true\nTag: py3-none-any\n"


def own_wheel() -> tuple[str, bytes]:
    """Its file's name and contents."""
    installed = distribution("wordle-arena")
    stem = f"wordle_arena-{installed.version}"
    folders = {f"arena/{name}": shipped_folder(name) for name in ("strategies", "wordlists")}
    files = {
        f"{name}/{path.relative_to(folder).as_posix()}": path.read_bytes()
        for name, folder in (folders | {"arena": PACKAGE}).items()
        for path in sorted(folder.rglob("*"))
        if path.is_file() and path.parent.name != "__pycache__"
    }
    about = {name: installed.read_text(name) for name in ("entry_points.txt", "licenses/LICENSE")}
    about["METADATA"] = installed.read_text("METADATA") or installed.read_text("PKG-INFO")
    for name, text in (about | {"WHEEL": _TAGS}).items():
        files |= {f"{stem}.dist-info/{name}": text.encode()} if text else {}
    record = f"{stem}.dist-info/RECORD"
    lines = [f"{name},sha256={_digest(data)},{len(data)}\n" for name, data in files.items()]
    files[record] = "".join([*lines, f"{record},,\n"]).encode()
    with zipfile.ZipFile(wheel := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return f"{stem}-py3-none-any.whl", wheel.getvalue()


def _digest(data: bytes) -> str:
    return urlsafe_b64encode(sha256(data).digest()).decode().rstrip("=")
