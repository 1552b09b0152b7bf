import click

from arena.cli import console, options
from arena.messages import printable


@click.command("puzzles", cls=console.Command)
@click.option(
    "--from",
    "source",
    metavar="FILE|URL",
    help="Any list of dated answers.  [default: willray73-sys/wordle-words, on GitHub]",
)
@options.form()
def command(source: str | None, form: str) -> None:
    """Fetch the real game's dated answers.

    They are kept in your data folder, for --days, play and assist.
    """
    from arena.library.puzzles import fetch_puzzles

    stored = fetch_puzzles(source)
    if form == "json":
        console.write_json(stored)
        return
    for line in (
        "Days: {days:,}, from {first} to {last}.",
        "From: {credit}",
        "Stored in: {file}",
        "Play them with: arena run --days 365",
    ):
        console.show(printable(line.format_map(stored)))
