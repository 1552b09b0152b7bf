from collections.abc import Sequence
from pathlib import Path

import click

from arena.cli import console, options
from arena.cli.out_option import deliver
from arena.errors import InputError


@click.command("leaderboard", cls=console.Command)
@click.argument("results", nargs=-1, type=options.PATH, metavar="[RESULT]...")
@options.form(*options.BOARD_FORMATS)
@options.rank
@click.option(
    "--latest", is_flag=True, help="If an entrant is in several results, keep its newest row."
)
@options.out
@click.option(
    "--update",
    type=options.PATH,
    metavar="FILE",
    help="Rewrite the table between <!-- arena:start --> and <!-- arena:end -->.",
)
def command(
    results: Sequence[Path],
    form: str,
    rank: str,
    latest: bool,
    out: Path | None,
    update: Path | None,
) -> None:
    """Show or write the leaderboard of one result, or of several.

    Without a RESULT, it takes the newest in results/runs. Each result is verified first. Without
    --format, the name given to --out picks the format.
    """
    from arena.files import write_atomically
    from arena.library.overwriting import BOARD_SUFFIXES
    from arena.library.stored_results import load, newest_run, with_table

    result = load(*results or [newest_run()], rank=rank, latest=latest)
    if out and not options.was_given("form"):
        if out.suffix.lower() not in BOARD_SUFFIXES:
            raise InputError(f"The name {out} does not say which format to write. Add --format.")
        form = BOARD_SUFFIXES[out.suffix.lower()]
    updated = with_table(update, result) if update else b""  # checked before either is written
    if out or not update:
        deliver(result.render(form), out, result, for_people=form == "table")
    if update:
        write_atomically(update, updated)
        console.say(f"Updated {update}")
