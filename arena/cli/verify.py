from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from arena.cli import console, options
from arena.errors import ArenaError
from arena.messages import counted, printable

_REAL_DAYS = (
    "Unchecked: all rows. On real days the games are legal, but cannot show that a strategy did "
    "not know the secret."
)


@click.command("verify", cls=console.Command)
@click.argument("results", nargs=-1, required=True, type=options.PATH, metavar="RESULT...")
@options.form()
def command(results: Sequence[Path], form: str) -> int:
    """Replay stored results, without running any plugin."""
    from arena.library.stored_results import verify
    from arena.report.text_layout import wrap

    reports: list[dict[str, Any]] = []
    exit_code = 0
    for path in results:
        try:
            replayed = verify(path)
        except ArenaError as error:
            console.say(str(error))
            reports.append(_report(path, None, str(error), []))
            exit_code = max(exit_code, error.exit_code)
            continue
        reports.append(_report(path, replayed.games, None, replayed.unchecked))
        if form == "table":
            games, entrants = counted(replayed.games, "game"), counted(replayed.entrants, "entrant")
            console.show(printable(f"{path}: verified, {games} by {entrants}."))
            remarks = [
                f"Unchecked: {printable(name)} is not consistent. Its games are legal, but "
                "cannot show that it did not know the secret."
                for name in replayed.unchecked
            ]
            for remark in [_REAL_DAYS] if replayed.on_real_days else remarks:
                console.show("\n".join(wrap(remark)))
    if form == "json":
        console.write_json({"ok": not exit_code, "results": reports})
    return exit_code


def _report(
    path: Path, games: int | None, error: str | None, unchecked: list[str]
) -> dict[str, Any]:
    return {
        "file": str(path),
        "ok": not error,
        "games": games,
        "error": error,
        "unchecked": unchecked,
    }
