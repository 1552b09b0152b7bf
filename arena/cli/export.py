from pathlib import Path

import click

from arena.cli import console, options
from arena.cli.out_option import deliver

_FORMATS = ("games", "csv", "tree", "json")


@click.command("export", cls=console.Command)
@click.argument("result", type=options.PATH)
@click.argument("name")
@options.form(*_FORMATS)
@options.one_round
@options.out
def command(result: Path, name: str, form: str, number: int, out: Path | None) -> None:
    """Write out one entrant's games.

    NAME is the entrant's name on the leaderboard. The csv format holds every round, and the others
    hold the one that --round picks. Without --format, an --out that ends in .csv, .tree or .json
    picks that format.
    """
    from arena.library.stored_results import load

    if out and not options.was_given("form") and out.suffix.lower()[1:] in _FORMATS:
        form = out.suffix.lower()[1:]
    loaded = load(result)
    deliver(loaded.export(name, form, number), out, loaded)
