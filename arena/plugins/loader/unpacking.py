"""On a cluster: writing the snapshot of a plugin from another machine to a temporary folder."""

import tempfile
from pathlib import Path

from arena.plugins.digests import digest_of_code
from arena.plugins.sources import CodeByPath, File

_temporary_folders: dict[tuple[Path, str], Path] = {}
"""Where each snapshot was written, by its plugin's path and its digest."""
_originals_by_copy: dict[Path, Path] = {}


def unpack(file: File) -> tuple[Path, CodeByPath]:
    """Write a plugin's snapshot to a temporary folder, unless this process has done so already.

    This is for a worker on a cluster, whose machine may lack the user's files. Return the path of
    the plugin's copy, and the snapshot by the paths of the copies.
    """
    version = (file.path, digest_of_code(file.code))
    if version not in _temporary_folders:
        _temporary_folders[version] = Path(tempfile.mkdtemp())
    folder = _temporary_folders[version]

    copied_code = {}
    for original, text in file.code.items():
        copy = folder / original.relative_to(file.path.parent)
        if copy not in _originals_by_copy:  # it has not been written yet
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_bytes(text)
            _originals_by_copy[copy] = original
        copied_code[copy] = text
    return folder / file.path.name, copied_code


def path_before_unpacking(path: Path) -> Path:
    """Return the path that an unpacked file had on the user's machine, or any other as it is."""
    return _originals_by_copy.get(path, path)
