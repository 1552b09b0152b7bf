from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from arena.cli import console, options
from arena.errors import InputError
from arena.game.rule_options import RuleOptions

if TYPE_CHECKING:
    from arena.library.referee_options import RefereeOptions
    from arena.library.result import Result
    from arena.library.worker_options import WorkerOptions


@click.command("run", cls=console.Command)
@click.argument("entrants", nargs=-1, metavar="[ENTRANT]...")
@options.rules_and_days
@options.rounds
@options.workers(cluster=True)
@options.referee
@options.rank
@options.form(*options.BOARD_FORMATS)
@click.option("--save", type=options.PATH, metavar="FILE", help="[default: new, in results/runs]")
def command(
    entrants: Sequence[str],
    rules: RuleOptions,
    rounds: int | None,
    workers: WorkerOptions,
    referee: RefereeOptions,
    rank: str,
    form: str,
    save: Path | None,
) -> int:
    """Score strategies against every answer.

    An ENTRANT is a strategy's name, "all" (the default), a Python file, an entrant file
    (.toml), a folder of those, or another program's file of games.
    Options follow it: entropy:opener=crane.
    """
    from arena.game.contest import set_up
    from arena.library.overwriting import require_place_for_result
    from arena.library.running import Tournament
    from arena.results.storage import new_run_path

    tournament = Tournament(entrants, set_up(rules), workers, referee, rounds, rank)
    path = save or new_run_path()
    require_place_for_result(path, tournament.inputs)
    if referee.transcript and Path(referee.transcript).resolve() == path.resolve():
        raise InputError(f"--save and --transcript both name {path}. Name two files.")
    place = path.absolute()  # with --jobs 0, a plugin could change the working folder
    try:
        with console.progress_bar("games") as progress:
            tournament.play(progress)
    finally:
        if tournament.finished:  # after Ctrl-C or a lost cluster too
            _save_and_show(tournament.result(), place, form)
            console.say(f"Saved {path}")
    return int(any(entrant.error for entrant in tournament.finished.values()))


def _save_and_show(result: Result, path: Path, form: str) -> None:
    try:
        result.save(path)
    finally:  # if the disk has filled up meanwhile, the figures are still shown
        console.write(result.render(form), for_people=form == "table")
