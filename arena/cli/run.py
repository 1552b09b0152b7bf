from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from arena.cli import console, options
from arena.cli.saving import require_place_for_result

if TYPE_CHECKING:
    from arena.game.contest import Contest
    from arena.plugins.entrant import Entrant
    from arena.tournament.pool import Pool
    from arena.tournament.record import Entry


@click.command("run", cls=console.Command)
@click.argument("entrants", nargs=-1, metavar="[ENTRANT]...")
@options.rules
@options.rounds
@options.jobs
@options.timeout()
@options.scheduler
@options.rank
@options.form(*options.BOARD_FORMATS)
@click.option("--save", type=options.PATH, metavar="FILE", help="[default: new, in results/runs]")
def command(
    entrants: Sequence[str],
    contest: Contest,
    rounds: int,
    jobs: int | None,
    timeout: float,
    scheduler: str | None,
    rank: str,
    form: str,
    save: Path | None,
) -> int:
    """Score strategies against every answer.

    An ENTRANT is a strategy's name, "all" (the default), a Python file, a folder of them, or
    another program's file of games. Options follow it: entropy:opener=crane.
    """
    from arena.plugins.spec import ALL, parse
    from arena.report.board import Board
    from arena.report.formats import render
    from arena.tournament import storage
    from arena.tournament.record import make_record
    from arena.tournament.venue import convene

    path = save or storage.new_run_path()
    targets = [parse(each).target for each in entrants]
    require_place_for_result(path, [*targets, *(flag[-1] for flag in contest.flags)])
    entries: list[Entry] = []
    interrupted = False
    try:
        with convene(entrants or [ALL], contest.rules, jobs, timeout, scheduler) as (pool, field):
            for entry in play_with_progress(pool, field, contest, rounds):
                entries.append(entry)  # one by one, so that what has finished survives Ctrl-C
    except KeyboardInterrupt:
        if not entries:
            raise
        interrupted = True

    record = make_record(contest, entries)
    try:
        storage.save(record, path)
    finally:  # if the disk has filled up meanwhile, the figures are still shown
        console.write(render(Board(record, rank), form), for_people=form == "table")
    console.say(f"Saved {path}")
    if interrupted:
        raise KeyboardInterrupt
    return int(any(entry.error for entry in entries))


def play_with_progress(
    pool: Pool, field: list[Entrant], contest: Contest, rounds: int
) -> Iterator[Entry]:
    from arena.report.board import printable
    from arena.tournament.schedule import Tournament

    tournament = Tournament(pool, field, contest, rounds)
    with console.progress_bar("games") as bar:

        def tick() -> None:
            bar.n, bar.total, playing = tournament.progress()
            bar.set_description(f"{printable(', '.join(playing)):<24.24}")

        pool.tick = tick
        yield from tournament.play()
