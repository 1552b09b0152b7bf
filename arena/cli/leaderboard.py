from collections.abc import Sequence
from pathlib import Path

import click

from arena.cli import console, options
from arena.cli.saving import BOARD_SUFFIXES, deliver
from arena.errors import InputError


@click.command("leaderboard", cls=console.Command)
@click.argument("results", nargs=-1, type=options.PATH, metavar="[RESULT]...")
@options.form(*options.BOARD_FORMATS)
@options.rank
@options.out
@click.option(
    "--update",
    type=options.PATH,
    metavar="FILE",
    help="Rewrite the table between <!-- arena:start --> and <!-- arena:end -->.",
)
def command(
    results: Sequence[Path], form: str, rank: str, out: Path | None, update: Path | None
) -> None:
    """Publish the newest result, or several merged.

    Each result is verified first. Without --format, the name given to --out picks the format.
    """
    from arena.lists.text import read_bytes
    from arena.report.board import Board
    from arena.report.formats import render
    from arena.report.markdown import as_markdown, between_markers
    from arena.tournament import storage
    from arena.tournament.merging import merge
    from arena.tournament.verification import load_verified

    if not results:
        results = storage.saved_runs()[:1]
        if not results:
            raise InputError(f"There is no result in {storage.RUNS}. Make one with: arena run")
        console.say(f"Showing {results[0]}")
    board = Board(merge({str(path): load_verified(path) for path in results}), rank)
    if out and not options.was_given("form"):
        if out.suffix.lower() not in BOARD_SUFFIXES:
            raise InputError(f"The name {out} does not say which format to write. Add --format.")
        form = BOARD_SUFFIXES[out.suffix.lower()]
    # Both files are checked before either is written.
    updated = between_markers(read_bytes(update), as_markdown(board), update) if update else b""
    if out or not update:
        deliver(render(board, form), out, board.record, for_people=form == "table")
    if update:
        storage.write_atomically(update, updated)
        console.say(f"Updated {update}")
