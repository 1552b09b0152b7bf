from __future__ import annotations

from typing import TYPE_CHECKING

import click

from arena.cli import console, options
from arena.game.rule_options import RuleOptions
from arena.messages import counted, printable

if TYPE_CHECKING:
    from arena.analysis.versus import Comparison
    from arena.library.referee_options import RefereeOptions
    from arena.library.worker_options import WorkerOptions


@click.command("versus", cls=console.Command, epilog=options.ABOUT_ENTRANTS)
@click.argument("first", metavar="ENTRANT")
@click.argument("second", metavar="ENTRANT")
@options.rules_and_days
@options.rounds
@options.workers()
@options.referee
@options.top("words")
@options.form()
def command(
    first: str,
    second: str,
    rules: RuleOptions,
    rounds: int | None,
    workers: WorkerOptions,
    referee: RefereeOptions,
    top: int,
    form: str,
) -> None:
    """Compare two strategies word by word."""
    from arena.library.comparing import compare_two

    with console.progress_bar("games") as progress:
        result = compare_two(first, second, rules, referee, workers, rounds, top, progress)
    if form == "json":
        console.write_json(result)
    else:
        _show(result, rules.max_guesses)


def _show(result: Comparison, limit: int) -> None:
    from arena.report.text_layout import table, wrap
    from arena.results.interval import combined

    first, second = map(printable, result.strategies)
    luck = combined(result.ci95, result.sample_ci95, False not in result.consistent)
    places = 4 if result.sample_ci95 is None else 2
    spread = "" if luck is None else f" ±{luck:.{places}f} (95% interval)"
    lines = [
        f"{first} against {second}: {counted(result.wins, 'win')}, {counted(result.ties, 'tie')}, "
        f"{counted(result.losses, 'loss', 'es')}",
        f"Mean {result.means[0]:.{places}f} against {result.means[1]:.{places}f}: "
        f"{result.difference:+.{places}f}{spread}",
        printable(result.verdict),
        f"A win is a word found in fewer guesses; a lost game counts as {limit + 1}.",
    ]
    for name, forfeits, consistent in zip(
        (first, second), result.forfeits, result.consistent, strict=True
    ):
        if forfeits:
            lines.append(f"{name} forfeits {forfeits:,g} of the games, which count as lost.")
        if consistent is False:
            lines.append(f"{name} is not consistent: one history got different guesses.")
    if max(result.rounds) > 1:
        lines.append(
            f"Scores are means over {max(result.rounds)} rounds; the games are from round 1."
        )
    console.show("\n".join(part for line in lines for part in wrap(line)))
    rows = [
        [
            printable(word.secret) if side == 0 else getattr(word, "date", ""),
            name,
            f"{word.scores[side]:g}",
            printable(_game(word.games[side][:limit])),
        ]
        for word in result.words
        for side, name in enumerate((first, second))
    ]
    if rows:
        headings = ["secret", "strategy", "score", "game"]
        console.show("\n" + table(headings, rows, ["left", "left", "right", "left"]))


def _game(words: tuple[str, ...]) -> str:
    return " ".join([*filter(None, words), *["(forfeit)"] * ("" in words)])
