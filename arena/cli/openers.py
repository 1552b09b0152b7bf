"""`arena openers`: a ranking of first guesses."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import click

from arena.cli import console
from arena.cli.command import ABOUT_ENTRANTS, REAL_DAYS, command
from arena.option_checks import checked_options
from arena.options import OpenerOptions

if TYPE_CHECKING:
    from arena.analysis.opener_search import OpenerRanking

_ON_SKIPS = (
    "Skipped is the number of games in which the mode forbids the last word. The move is then "
    "chosen freely, so a word that is often skipped may rank high for that alone."
)


@command("openers", OpenerOptions, without=REAL_DAYS, epilog=ABOUT_ENTRANTS)
@click.argument("entrant", required=False)
def openers(entrant: str | None, output_format: str, **flags: Any) -> None:
    """Rank first guesses.

    Each is scored by how well ENTRANT plays after it. Without ENTRANT, best play is used.
    With --after, it ranks the next word of a fixed opening.
    """
    from arena.analysis.opener_search import rank_openers

    options = checked_options(OpenerOptions, flags)
    try:
        with console.progress_bar("openers") as progress:
            ranking = rank_openers(entrant, options, progress)
    except KeyboardInterrupt:
        if options["prove"]:
            console.say("The same command, in this folder, will resume the search.")
        raise

    if output_format == "json":
        console.write_json(ranking.as_dict())
        return
    has_skips = any("skipped" in opener for opener in ranking.openers)
    columns = ">#,opener,>total,>mean,>lost"
    console.table(f"{columns},>skipped" if has_skips else columns, _rows(ranking))
    console.show()
    if has_skips:
        console.paragraph(_ON_SKIPS)
    note = _how_exact(ranking, options["round"])
    if options["only"] is None:  # if the user named the openers, the other words do not matter
        note += f" {_how_complete(ranking)}"
    console.paragraph(note)


def _rows(ranking: OpenerRanking) -> list[list[object]]:
    """A table row for each opener. Openers that tie share the rank of the first of them."""
    scores = [(opener["lost"], opener["total"]) for opener in ranking.openers]
    rows: list[list[object]] = []
    for opener, score in zip(ranking.openers, scores, strict=True):
        rank = scores.index(score) + 1
        total = f"{opener['total']:,}"
        opening = ",".join([*ranking.after, opener["word"]])  # as the option `opener` takes it
        row: list[object] = [rank, opening, total, f"{opener['mean']:.4f}", opener["lost"]]
        if "skipped" in opener:
            row.append(f"{opener['skipped']:,}")
        rows.append(row)
    return rows


def _how_exact(ranking: OpenerRanking, round_number: int) -> str:
    """A sentence on whether the ranking's totals can be relied on.

    `ranking.strategy` names the entrant that played round `round_number` after each opener. It is
    None if the totals are best play's.
    """
    if ranking.is_exact:
        return f"Totals are exact, for {ranking.strategy or 'best play'}."
    if ranking.strategy:
        return f"{ranking.strategy} is random, so these totals are for round {round_number} alone."
    return "Some searches were cut short, so a total may be too high; --prove finishes them."


def _how_complete(ranking: OpenerRanking) -> str:
    """A sentence on whether a better opener could be among the words that were not tried."""
    tried = f"{ranking.tried:,}"
    if not ranking.is_complete:
        return f"Not proven: only the {tried} most promising openers were tried. --prove tries all."
    if ranking.is_exact:  # no total rests on luck, or on a search that was cut short
        return f"Proven: all {tried} allowed openers were tried."
    return f"All {tried} allowed openers were tried."
