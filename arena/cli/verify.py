from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from arena.cli import console, options
from arena.errors import ArenaError, counted


@click.command("verify", cls=console.Command)
@click.argument("results", nargs=-1, required=True, type=options.PATH, metavar="RESULT...")
@options.form()
def command(results: Sequence[Path], form: str) -> int:
    """Replay stored results, without running any plugin."""
    from arena.report.board import printable
    from arena.tournament.verification import load_verified

    reports: list[dict[str, Any]] = []
    exit_code = 0
    for path in results:
        try:
            entries = load_verified(path).entrants
        except ArenaError as error:
            console.say(str(error))
            reports.append({"file": str(path), "ok": False, "games": None, "error": str(error)})
            exit_code = max(exit_code, error.exit_code)
            continue
        games = sum(len(each.games) for entry in entries for each in entry.rounds)
        reports.append({"file": str(path), "ok": True, "games": games, "error": None})
        if form == "table":
            players = counted(sum(not entry.error for entry in entries), "entrant")
            console.show(printable(f"{path}: verified, {counted(games, 'game')} by {players}."))
    if form == "json":
        console.write_json({"ok": not exit_code, "results": reports})
    return exit_code
