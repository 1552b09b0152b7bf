"""The files that an entrant's options name, such as a program's script or a model's prompt."""

import os
import re
import shlex
from collections.abc import Iterator, Mapping
from contextlib import suppress
from hashlib import file_digest, sha256
from pathlib import Path

from arena.plugins.options import OPENER
from arena.plugins.source_code import code_of, helpers_on_added_paths
from arena.plugins.sources import EntrantFile, File, Source

_COMMAND = "command"
_IMPLIED_SUFFIXES = (".py", ".js", ".class", ".exe")  # as in `python -m solver` and `java Solver`


def named_files(source: Source, typed: Mapping[str, str] | None = None) -> list[Path]:
    """Those that exist, in the order of their options, and the helpers of any in Python."""
    options: dict[str, object] = dict(typed or {})
    folder = Path()
    if isinstance(source, EntrantFile):
        options, folder = source.options | options, source.path.parent
    found: list[Path] = []
    for key, value in sorted(options.items()):
        for word in _words(value) if key != OPENER else ():
            for path in _files_called(folder / os.path.expanduser(word), key == _COMMAND):  # noqa: PTH111 (it never raises)
                found.append(path)
                if (script := File(path, word)).is_python:
                    with suppress(OSError):
                        found += [*sorted(code_of(script)), *helpers_on_added_paths(script)]
    return list(dict.fromkeys(found))


def files_digest(paths: list[Path]) -> str:
    """A digest of these files' bytes, which may be more than memory holds. Empty for no file."""
    whole = sha256()
    for path in paths:
        with suppress(OSError), path.open("rb") as file:
            whole.update(file_digest(file, sha256).digest())
    return whole.hexdigest()[:16] if paths else ""


def _words(value: object) -> Iterator[str]:
    """Each part of a value that could be a file's name."""
    if isinstance(value, list | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _words(item)
    elif isinstance(value, str):
        yield value
        with suppress(ValueError):
            yield from shlex.split(value)
        yield from re.split(r"""[\s"'=,;<]+""", value)


def _files_called(path: Path, is_in_command: bool) -> list[Path]:
    names = [str(path)]
    if is_in_command and not os.path.isfile(path):  # noqa: PTH113 (a word may be no path at all)
        names = [f"{path}{suffix}" for suffix in _IMPLIED_SUFFIXES]
    return [Path(name).resolve() for name in filter(os.path.isfile, names)]
