"""`arena export`: one entrant's games, for other programs."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import click

import arena
from arena.cli.command import command, was_given
from arena.cli.documents import PATH, out_option, print_or_write
from arena.option_checks import checked_options
from arena.options import ExportOptions

_EXPORT_FORMATS = ("games", "csv", "tree", "json", "moves")


@command("export", ExportOptions, formats=_EXPORT_FORMATS)
@click.argument("result", type=PATH)
@click.argument("name")
@out_option
def export(result: Path, name: str, output_format: str, out: Path | None, **options: Any) -> None:
    """Write out one entrant's games.

    NAME is the entrant's name on the leaderboard. The csv format holds every round, and the others
    hold the one that --round picks. The moves format is CSV with a line for each move. Without
    --format, an --out that ends in .csv, .tree or .json picks that format.
    """
    if out and not was_given("output_format"):
        extension = out.suffix.lower().removeprefix(".")
        if extension in _EXPORT_FORMATS:
            output_format = extension

    loaded = arena.load(result)
    document = loaded.export(name, output_format, **checked_options(ExportOptions, options))
    print_or_write(document, out, loaded)
