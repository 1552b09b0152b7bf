"""The files that an entrant's options name, such as solver.py in command="python solver.py"."""

import os
import re
import shlex
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from arena.files import expand_home
from arena.plugins.sources import EntrantFile, Source
from arena.plugins.sources.entrant_file import COMMAND_KEY
from arena.plugins.strategy_options.opener import OPENER
from arena.plugins.trusted.snapshots import possible_helpers

_IMPLIED_SUFFIXES = (".py", ".js", ".class", ".exe")  # as in `python -m solver` and `java Solver`
# Matches what may stand around a file's name in an option, as in `--words=a.txt,b.txt <c.txt`.
_SEPARATORS = re.compile(r"""[\s"'=,;<]+""")


def files_named_in_options(
    source: Source, typed_options: Mapping[str, str] | None = None
) -> list[Path]:
    """Find the existing files that an entrant's options name, in the order of the options' names.

    They count as the entrant's own, as solver.py does for command="python solver.py". arena cannot
    tell which options are paths, so it tries every word of every value. An entrant file's own
    options count too, and then paths start from its folder.
    """
    options: dict[str, object] = dict(typed_options or {})
    folder = Path()
    if isinstance(source, EntrantFile):
        options = source.options | options
        folder = source.path.parent

    files = []
    for key, value in sorted(options.items()):
        if key == OPENER:  # its words are guesses, even if a file has such a name
            continue
        for name in _possible_file_names(value):
            files += _existing_files(folder / expand_home(name), is_in_command=key == COMMAND_KEY)
    return list(dict.fromkeys(files))


def with_possible_helpers(paths: list[Path]) -> list[Path]:
    """Return the paths, and after them all that the Python scripts among them could import.

    We cannot see what a subprocess imports, so every helper beside its script has to count.
    """
    script_folders = dict.fromkeys(path.parent for path in paths if path.suffix == ".py")
    all_paths = list(paths)
    for folder in script_folders:
        all_paths.extend(possible_helpers(folder))
    return list(dict.fromkeys(all_paths))


def _possible_file_names(value: object) -> Iterator[str]:
    """Yield each part of an option's value that could be a file's name. Some may come twice.

    A text is tried whole, split as a shell would split it, and split at punctuation, as in
    `--words=a.txt,b.txt`.
    """
    if isinstance(value, dict):
        value = list(value.values())

    if isinstance(value, list):
        for item in value:
            yield from _possible_file_names(item)
    elif isinstance(value, str):
        yield value
        with suppress(ValueError):  # its quotes do not match
            yield from shlex.split(value)
        yield from _SEPARATORS.split(value)


def _existing_files(path: Path, is_in_command: bool) -> list[Path]:
    """Return the existing files that one word of an option, taken as `path`, stands for.

    `is_in_command` says that the option is a program's command line. There a word may lack its
    file's suffix, as in `java Solver`.
    """
    # Unlike Path.is_file, os.path.isfile never raises, and a word may be no path at all.
    if os.path.isfile(path):  # noqa: PTH113
        return [path.resolve()]
    if not is_in_command:
        return []
    names = [f"{path}{suffix}" for suffix in _IMPLIED_SUFFIXES]
    return [Path(name).resolve() for name in names if os.path.isfile(name)]  # noqa: PTH113
