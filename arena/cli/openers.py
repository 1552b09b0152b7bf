from __future__ import annotations

from typing import TYPE_CHECKING

import click

from arena.cli import console, options
from arena.game.rule_options import RuleOptions
from arena.messages import printable

if TYPE_CHECKING:
    from arena.analysis.openers import OpenerRanking
    from arena.library.worker_options import WorkerOptions


@click.command("openers", cls=console.Command, epilog=options.ABOUT_ENTRANTS)
@click.argument("entrant", required=False)
@options.top("openers")
@click.option("--only", metavar="WORD,...", help="Score only these openers.")
@click.option(
    "--prove",
    is_flag=True,
    help="Search every opener in full. The same command resumes a stopped search.",
)
@options.rules
@options.one_round
@options.workers(cluster=True)
@options.form()
def command(
    entrant: str | None,
    top: int,
    only: str | None,
    prove: bool,
    rules: RuleOptions,
    number: int,
    workers: WorkerOptions,
    form: str,
) -> None:
    """Rank first guesses.

    Each is scored by how well ENTRANT plays after it. Without ENTRANT, best play is used.
    """
    from arena.library.comparing import rank_openers

    most = top if options.was_given("top") else None
    try:
        with console.progress_bar("openers") as progress:
            ranking = rank_openers(entrant, rules, workers, number, most, only, prove, progress)
    except KeyboardInterrupt:
        if prove:
            console.say("The same command, in this folder, will resume the search.")
        raise
    if form == "json":
        console.write_json(ranking.as_data())
    else:
        _show(ranking, number, were_named=only is not None)


def _show(ranking: OpenerRanking, number: int, were_named: bool) -> None:
    from arena.report.text_layout import table, wrap

    scores = [(each["lost"], each["total"]) for each in ranking.openers]
    rows = [
        [
            str(scores.index(score) + 1),
            printable(each["word"]),
            f"{each['total']:,}",
            f"{each['mean']:.4f}",
            str(each["lost"]),
        ]
        for score, each in zip(scores, ranking.openers, strict=True)
    ]
    console.show(
        table(["#", "opener", "total", "mean", "lost"], rows, ["right", "left"] + ["right"] * 3)
    )
    name, tried = printable(ranking.strategy or "best play"), f"{ranking.tried:,}"
    if ranking.is_exact:
        note = f"Totals are exact, for {name}."
    elif ranking.strategy:
        note = f"{name} uses chance, so these totals are for round {number} alone."
    else:
        note = "Some searches were cut short, so a total may be too high; --prove finishes them."
    if not ranking.is_complete:
        note += f" Not proven: only the {tried} most promising openers were tried."
        note += " --prove tries all."
    elif not were_named:
        note += (
            f" {'Proven: all' if ranking.is_exact else 'All'} {tried} allowed openers were tried."
        )
    console.show("\n".join(["", *wrap(note)]))
