"""`arena puzzles`: fetching the real game's dated answers."""

from __future__ import annotations

import click

from arena.cli import console
from arena.cli.command import command
from arena.wording import printable


@command("puzzles")
@click.option(
    "--from",
    "source",
    metavar="FILE|URL",
    help="Any list of dated answers.  [default: willray73-sys/wordle-words, on GitHub]",
)
def puzzles(source: str | None, output_format: str) -> None:
    """Fetch the real game's dated answers.

    They are kept in your data folder, for --days, play and assist.
    """
    # `source` is the value of --from.
    from arena.days.download import fetch_puzzles

    stored = fetch_puzzles(source)
    if output_format == "json":
        console.write_json(stored)
        return

    lines = [
        f"Days: {stored['days']:,}, from {stored['first']} to {stored['last']}.",
        f"From: {stored['credit']}",
        f"Stored in: {stored['file']}",
        "Play them with: arena run --days 365",
    ]
    for line in lines:
        console.show(printable(line))
