from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from arena.cli import console, options
from arena.errors import ArenaError
from arena.messages import counted


@click.command("verify", cls=console.Command)
@click.argument("results", nargs=-1, required=True, type=options.PATH, metavar="RESULT...")
@options.form()
def command(results: Sequence[Path], form: str) -> int:
    """Replay stored results, without running any plugin."""
    from arena.library.stored_results import verify
    from arena.report.board import printable

    reports: list[dict[str, Any]] = []
    exit_code = 0
    for path in results:
        try:
            replayed = verify(path)
        except ArenaError as error:
            console.say(str(error))
            reports.append({"file": str(path), "ok": False, "games": None, "error": str(error)})
            exit_code = max(exit_code, error.exit_code)
            continue
        reports.append({"file": str(path), "ok": True, "games": replayed.games, "error": None})
        if form == "table":
            games, entrants = counted(replayed.games, "game"), counted(replayed.entrants, "entrant")
            console.show(printable(f"{path}: verified, {games} by {entrants}."))
    if form == "json":
        console.write_json({"ok": not exit_code, "results": reports})
    return exit_code
