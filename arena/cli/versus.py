from __future__ import annotations

from typing import TYPE_CHECKING

import click

from arena.cli import console, options
from arena.game.rule_options import RuleOptions
from arena.messages import counted

if TYPE_CHECKING:
    from arena.analysis.versus import Comparison
    from arena.library.worker_options import WorkerOptions


@click.command("versus", cls=console.Command)
@click.argument("first", metavar="ENTRANT")
@click.argument("second", metavar="ENTRANT")
@options.rules
@options.rounds
@options.workers()
@options.top("words")
@options.form()
def command(
    first: str,
    second: str,
    rules: RuleOptions,
    rounds: int,
    workers: WorkerOptions,
    top: int,
    form: str,
) -> None:
    """Compare two strategies word by word."""
    from arena.library.analysing import compare_two

    with console.progress_bar("games") as progress:
        result = compare_two(first, second, rules, workers, rounds, top, progress)
    if form == "json":
        console.write_json(result)
    else:
        _show(result, rules.max_guesses)


def _show(result: Comparison, limit: int) -> None:
    from arena.report.board import printable
    from arena.report.terminal import table, wrap

    first, second = map(printable, result.strategies)
    spread = "" if result.ci95 is None else f" ±{result.ci95:.4f} (95% interval)"
    lines = [
        f"{first} against {second}: {counted(result.wins, 'win')}, {counted(result.ties, 'tie')}, "
        f"{counted(result.losses, 'loss', 'es')}",
        f"Mean {result.means[0]:.4f} against {result.means[1]:.4f}: "
        f"{result.difference:+.4f}{spread}",
        f"A win is a word found in fewer guesses; a lost game counts as {limit + 1}.",
    ]
    if max(result.rounds) > 1:
        lines.append(
            f"Scores are means over {max(result.rounds)} rounds; the games are from round 1."
        )
    console.show("\n".join(part for line in lines for part in wrap(line)))
    rows = [
        [
            printable(word.secret) * (side == 0),
            name,
            f"{word.scores[side]:g}",
            printable(" ".join(word.games[side][:limit])),
        ]
        for word in result.words
        for side, name in enumerate((first, second))
    ]
    if rows:
        headings = ["secret", "strategy", "score", "game"]
        console.show("\n" + table(headings, rows, ["left", "left", "right", "left"]))
