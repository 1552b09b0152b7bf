"""`arena versus`: two entrants, word by word."""

from __future__ import annotations

from typing import Any

import click

import arena
from arena.cli import console
from arena.cli.command import ABOUT_ENTRANTS, command
from arena.options import VersusOptions


@command("versus", VersusOptions, epilog=ABOUT_ENTRANTS)
@click.argument("first", metavar="ENTRANT")
@click.argument("second", metavar="ENTRANT")
def versus(first: str, second: str, output_format: str, **flags: Any) -> None:
    """Compare two strategies word by word."""
    from arena.analysis.comparison_summary import summarise_comparison

    with console.progress_bar("games") as progress:
        comparison = arena.versus(first, second, progress=progress, **flags)
    if output_format == "json":
        console.write_json(comparison)
    else:
        console.show_summary(summarise_comparison(comparison))
