from __future__ import annotations

from typing import TYPE_CHECKING

import click

from arena.cli import console, options
from arena.cli.run import play_with_progress
from arena.errors import ArenaError, InputError, counted

if TYPE_CHECKING:
    from arena.analysis.versus import Duel
    from arena.game.contest import Contest


@click.command("versus", cls=console.Command)
@click.argument("first", metavar="ENTRANT")
@click.argument("second", metavar="ENTRANT")
@options.rules
@options.rounds
@options.jobs
@options.timeout()
@options.top("words")
@options.form()
def command(
    first: str,
    second: str,
    contest: Contest,
    rounds: int,
    jobs: int | None,
    timeout: float,
    top: int,
    form: str,
) -> None:
    """Compare two strategies word by word."""
    from arena.analysis.versus import duel
    from arena.tournament.venue import convene

    with convene([first, second], contest.rules, jobs, timeout) as (pool, field):
        if len(field) != 2:
            raise InputError(
                f"versus takes two different entrants, but these come to: "
                f"{', '.join(entrant.spec for entrant in field)}. Name two."
            )
        entries = {entry.name: entry for entry in play_with_progress(pool, field, contest, rounds)}
    if errors := [entry.error for entry in entries.values() if entry.error]:
        raise ArenaError("\n".join(errors))
    result = duel(entries[field[0].name], entries[field[1].name], top)
    if form == "json":
        console.write_json(result)
    else:
        _show(result, contest.rules.max_guesses)


def _show(duel: Duel, limit: int) -> None:
    from arena.report.board import printable
    from arena.report.terminal import table, wrap

    first, second = map(printable, duel.strategies)
    spread = "" if duel.ci95 is None else f" ±{duel.ci95:.4f} (95% interval)"
    lines = [
        f"{first} against {second}: {counted(duel.wins, 'win')}, {counted(duel.ties, 'tie')}, "
        f"{counted(duel.losses, 'loss', 'es')}",
        f"Mean {duel.means[0]:.4f} against {duel.means[1]:.4f}: {duel.difference:+.4f}{spread}",
        f"A win is a word found in fewer guesses; a lost game counts as {limit + 1}.",
    ]
    if max(duel.rounds) > 1:
        lines.append(
            f"Scores are means over {max(duel.rounds)} rounds; the games are from round 1."
        )
    console.show("\n".join(part for line in lines for part in wrap(line)))
    rows = [
        [
            printable(word.secret) * (side == 0),
            name,
            f"{word.scores[side]:g}",
            printable(" ".join(word.games[side][:limit])),
        ]
        for word in duel.words
        for side, name in enumerate((first, second))
    ]
    if rows:
        headings = ["secret", "strategy", "score", "game"]
        console.show("\n" + table(headings, rows, ["left", "left", "right", "left"]))
