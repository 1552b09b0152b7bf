import json
from pathlib import Path

import click

from arena.cli import console, options
from arena.cli.saving import deliver


@click.command("export", cls=console.Command)
@click.argument("result", type=options.PATH)
@click.argument("name")
@options.form("games", "csv", "tree", "json")
@options.one_round
@options.out
def command(result: Path, name: str, form: str, number: int, out: Path | None) -> None:
    """Write out one entrant's games. csv has every round; the others have one.

    Without --format, an --out that ends in .csv, .tree or .json picks that format.
    """
    from arena.game.notation import write_games, write_tree
    from arena.report.spreadsheet import games_as_csv
    from arena.tournament.verification import load_verified

    record = load_verified(result)
    games = record.games(name, number)
    writers = {
        "games": lambda: write_games(games),
        "csv": lambda: games_as_csv(record, name),
        "tree": lambda: write_tree(games),
        "json": lambda: json.dumps(games) + "\n",
    }
    if out and not options.was_given("form") and out.suffix.lower()[1:] in writers:
        form = out.suffix.lower()[1:]
    deliver(writers[form](), out, record)
