"""What the options `sandbox`, `memory` and `allow_read` mean for the entrants of a run or game."""

import os
from pathlib import Path
from typing import cast

from arena.game.rules import Rules
from arena.matches.preloads import confined_preloads
from arena.options import DEFAULT_MEMORY_MB, ConfiningOptions
from arena.plugins.confined.confinement import Confinement
from arena.plugins.confined.trust import sandbox_setting
from arena.results import storage
from arena.sandbox.description import Sandbox

_FILE_OPTIONS = "answers", "guesses", "secrets", "puzzles", "save", "reuse", "transcript", "result"
"""The options that may name a file which no confined entry should get."""


def confinement_of(
    options: ConfiningOptions, rules: Rules | None, by_default: bool | None = None
) -> Confinement:
    """Which entrants are confined, and what their sandboxes start from.

    The option `sandbox` decides who, or else the environment, or else `by_default` (True for
    confining). If all three leave it open, the entries of a folder are confined, and nobody else
    is. Only the option can free a contest's entries.

    No entry is given a result, or a file that the options name, as those may hold secrets.
    `rules` are what the entries will play by, if that is known, and decide what is preloaded.
    """
    values = [options.get(keyword) for keyword in _FILE_OPTIONS]
    private_files = [value for value in values if isinstance(value, str | os.PathLike)]
    # `checked_options` has made a tuple of the one path or the several.
    allowed_names = cast(tuple[str, ...], options.get("allow_read") or ())
    empty_sandbox = Sandbox(
        files={},
        working_folder=Path.cwd(),
        memory=options["memory"] or DEFAULT_MEMORY_MB,
        preloads=confined_preloads(rules) if rules else (),
    )
    return Confinement(
        sandbox_setting(options["sandbox"], by_default),
        empty_sandbox,
        private_files,
        storage.is_result,  # tells which files are results, and so are withheld too
        trusts_contests=options["sandbox"] is False,
        allow_read=allowed_names,
    )
