"""`arena verify`: replaying stored results."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, TypedDict

import click

from arena.cli import console
from arena.cli.command import command
from arena.cli.documents import PATH
from arena.errors import ArenaError
from arena.wording import counted, printable

if TYPE_CHECKING:
    from arena.results.data import ResultData

_UNCHECKED_ON_REAL_DAYS = (
    "Unchecked: all rows. On real days the games are legal, but cannot show that a strategy did "
    "not know the secret."
)


class _VerifiedFile(TypedDict):
    """What `arena verify --format json` says of one file, in its list of `results`."""

    file: str
    ok: bool
    games: int | None
    error: str | None
    unchecked: list[str]
    """The entrants whose games are legal, but cannot show that they did not know the secret."""


@command("verify")
@click.argument("results", nargs=-1, required=True, type=PATH, metavar="RESULT...")
def verify(results: Sequence[Path], output_format: str) -> int:
    """Replay stored results, without running any plugin."""
    # `output_format` is the value of --format, which `@command` adds: "table" or "json".
    # A bad file does not stop the others, and the highest exit code is returned.
    from arena.results import storage

    reports = []
    exit_code = 0
    for path in results:
        try:
            data = storage.load(path)  # replays the games, and raises if they break the rules
        except ArenaError as error:
            console.say(str(error))
            reports.append(
                _VerifiedFile(file=str(path), ok=False, games=None, error=str(error), unchecked=[])
            )
            exit_code = max(exit_code, error.exit_code)
            continue

        games = sum(entrant.games_played for entrant in data.entrants)
        # The entrants whose games are legal, but cannot show that they did not know the secret.
        unchecked = _unchecked_entrants(data)
        reports.append(
            _VerifiedFile(file=str(path), ok=True, games=games, error=None, unchecked=unchecked)
        )
        if output_format == "table":
            _show_verified(path, data, games, unchecked)

    if output_format == "json":
        console.write_json({"ok": exit_code == 0, "results": reports})
    return exit_code


def _unchecked_entrants(data: ResultData) -> list[str]:
    """The names of the entrants whose games cannot show that they did not know the secret.

    Only consistent play can show that, and on real days no play can.
    """
    from arena.results.consistency import consistency_of

    return [
        entrant.name
        for entrant in data.entrants
        if entrant.rounds and not consistency_of(entrant, data.challenge)
    ]


def _show_verified(path: Path, data: ResultData, games: int, unchecked: Sequence[str]) -> None:
    """Tell the user that a result file is verified, and what verifying it could not check.

    `games` is how many games it holds. `unchecked` names the entrants whose games cannot show that
    they did not know the secret.
    """
    entrants = sum(1 for entrant in data.entrants if entrant.rounds)
    size = f"{counted(games, 'game')} by {counted(entrants, 'entrant')}"
    console.show(printable(f"{path}: verified, {size}."))

    if data.challenge.days:  # on real days every entrant is unchecked, so one sentence will do
        console.paragraph(_UNCHECKED_ON_REAL_DAYS)
        return
    for name in unchecked:
        console.paragraph(
            f"Unchecked: {name} is not consistent. Its games are legal, but cannot show that "
            "it did not know the secret."
        )
