"""`arena review`: the moves that cost a strategy guesses."""

from __future__ import annotations

from typing import Any

import click

import arena
from arena.cli import console
from arena.cli.command import ABOUT_ENTRANTS, REAL_DAYS, command
from arena.options import DEFAULT_TOP, ReviewOptions


@command("review", ReviewOptions, without=REAL_DAYS, epilog=ABOUT_ENTRANTS)
@click.argument("entrant")
@click.option(
    "--top",
    type=click.IntRange(1),
    default=DEFAULT_TOP,
    metavar="N",
    help="How many positions to show.",
)
def review(entrant: str, top: int, output_format: str, **flags: Any) -> None:
    """Find the moves that cost a strategy guesses.

    A move's regret is how many more guesses it leads to than the best move, summed over the words
    that were still possible. The JSON lists every position that has any regret.
    """
    from arena.analysis.review_summary import summarise_review

    with console.progress_bar("games") as progress:
        reviewed = arena.review(entrant, progress=progress, **flags)
    if output_format == "json":
        console.write_json(reviewed)
    else:
        console.show_summary(summarise_review(reviewed, top, "--top shows more"))
