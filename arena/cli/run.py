from __future__ import annotations

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from arena.cli import console, options
from arena.command_text import command_line
from arena.errors import InputError
from arena.game.rule_options import RuleOptions
from arena.messages import flag

if TYPE_CHECKING:
    from arena.library.referee_options import RefereeOptions
    from arena.library.worker_options import WorkerOptions

_FILES = ("reuse", "save")


@click.command("run", cls=console.Command)
@click.argument("entrants", nargs=-1, metavar="[ENTRANT]...")
@options.recursive
@options.rules_and_days
@options.rounds
@options.workers(cluster=True)
@options.referee
@options.rank
@options.form(*options.BOARD_FORMATS)
@click.option(
    "--save",
    type=options.PATH,
    metavar="FILE",
    help="Store the result in this file.  [default: a new file in results/runs]",
)
@click.option(
    "--reuse",
    type=options.PATH,
    metavar="FILE",
    help="Copy the games of unchanged entrants from this result, and play only the rest. "
    "This also resumes a stopped run. It may be the --save file.",
)
def command(
    entrants: Sequence[str],
    recursive: bool,
    rules: RuleOptions,
    rounds: int | None,
    workers: WorkerOptions,
    referee: RefereeOptions,
    rank: str,
    form: str,
    save: Path | None,
    reuse: Path | None,
) -> int:
    """Score strategies against every answer. The run is saved as it goes.

    An ENTRANT is a strategy's name, "all" (the default), a Python file, an entrant file
    (.toml), a folder of those, or another program's file of games.
    Its options follow it, as in entropy:opener=crane.
    """
    from arena.game.contest_setup import set_up
    from arena.library.result_files import ResultFiles
    from arena.library.running import Tournament
    from arena.results.storage import new_run_path

    path = save or new_run_path()
    files, carry_on = ResultFiles(path, reuse), _command_to_carry_on(entrants, path)
    tournament = Tournament(
        entrants, set_up(rules), workers, referee, rounds, rank, recursive, files
    )
    tournament.on_long_run = lambda: console.say(
        f"Saving as it goes. If it is stopped, carry on with: {carry_on}"
    )
    try:
        with console.progress_bar("games") as progress:
            tournament.play(progress)
    finally:  # after Ctrl-C, a lost cluster or a full disk too
        if tournament.rows:
            console.write(tournament.result().render(form), for_people=form == "table")
        if tournament.is_saved:
            console.say(f"Saved {path}")
            if tournament.can_carry_on and not isinstance(sys.exception(), InputError):
                console.say(f"Carry on with: {carry_on}")
    return int(any(row.error for row in tournament.rows.values()))


def _command_to_carry_on(entrants: Sequence[str], path: Path) -> str:
    """This command as it was given, but reusing the file that it saves."""
    context = click.get_current_context()
    flags: list[tuple[str, ...]] = []
    for each in context.command.params:
        name = str(each.name)
        if isinstance(each, click.Option) and name not in _FILES and options.was_given(name):
            value = context.params[name]
            text = str(value).removesuffix(".0") if isinstance(value, float) else str(value)
            flags.append((each.opts[-1],) if each.is_flag else (each.opts[-1], text))
    return command_line("run", entrants, [*flags, *((flag(name), str(path)) for name in _FILES)])
