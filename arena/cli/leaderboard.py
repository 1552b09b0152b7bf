"""`arena leaderboard`: the board of stored results, in any format."""

from __future__ import annotations

import io
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

import arena
from arena.cli import console
from arena.cli.command import BOARD_FORMATS, command, was_given
from arena.cli.documents import PATH, out_option, print_or_write, write_file
from arena.errors import InputError
from arena.files import (
    read_bytes,
    write_atomically,
)
from arena.options import LoadOptions


@command("leaderboard", LoadOptions, formats=BOARD_FORMATS)
@click.argument("results", nargs=-1, type=PATH, metavar="[RESULT]...")
@out_option
@click.option(
    "--update",
    type=PATH,
    metavar="FILE",
    help="Rewrite the table between <!-- arena:start --> and <!-- arena:end -->.",
)
@click.option("--no-games", is_flag=True, help="Show no secret and no guess, for a blind final.")
def leaderboard(
    results: Sequence[Path],
    output_format: str,
    out: Path | None,
    update: Path | None,
    no_games: bool,
    **options: Any,
) -> None:
    """Show or write the leaderboard of one result, or of several.

    Without a RESULT, it takes the newest in results/runs. Each result is verified first. Without
    --format, the name given to --out picks the format. One that ends in .svg, .png or .pdf gets a
    figure.
    """
    # `update` is a file, such as a README, with a table to renew.
    from arena.report.formats import FIGURE_SUFFIXES
    from arena.report.markdown import replace_between_markers

    paths = results or [_newest_run()]
    figure_file = out if out and out.suffix.lower() in FIGURE_SUFFIXES else None
    if figure_file and was_given("output_format"):
        raise InputError(f"{out} names a figure, and --format a text. Leave out --format.")
    if out and not figure_file and not was_given("output_format"):
        output_format = _board_format_for(out)
    with console.progress_bar("moves") as progress:
        result = arena.load(*paths, progress=progress, **options)

    # The file to update is checked first, so that a fault in it leaves `out` unwritten too.
    if update:
        table = result.render("markdown", no_games=no_games).removesuffix("\n")
        updated_contents = replace_between_markers(read_bytes(update), table, update)

    if figure_file:
        write_file(_picture(result, figure_file, no_games), figure_file, result)
    elif out or not update:
        document = result.render(output_format, no_games=no_games)
        print_or_write(document, out, result, for_people=output_format == "table")

    if update:
        write_atomically(update, updated_contents)
        console.say(f"Updated {update}")


def _picture(result: arena.Result, file: Path, no_games: bool) -> bytes:
    """A result's figure, in the format that the name of `file` asks for."""
    buffer = io.BytesIO()
    result.figure(no_games=no_games).savefig(buffer, format=file.suffix.lower().removeprefix("."))
    return buffer.getvalue()


def _newest_run() -> Path:
    """The newest result in `results/runs/`, for a user who named none. They are told which."""
    from arena.results.storage import RUNS_FOLDER, saved_runs

    runs = saved_runs()
    if not runs:
        raise InputError(f"There is no result in {RUNS_FOLDER}. Make one with: arena run")
    console.say(f"Showing {runs[0]}")
    return runs[0]


def _board_format_for(out: Path) -> str:
    """The format of leaderboard that a file's name asks for, such as `html` for `board.html`."""
    from arena.report.formats import BOARD_FORMAT_BY_SUFFIX

    suffix = out.suffix.lower()
    if suffix not in BOARD_FORMAT_BY_SUFFIX:
        raise InputError(
            f"The name {out} does not say which format to write. Add --format or, for a figure, "
            "end it in .svg, .png or .pdf."
        )
    return BOARD_FORMAT_BY_SUFFIX[suffix]
