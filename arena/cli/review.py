"""`arena review`: the moves that cost a strategy guesses."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import click

import arena
from arena.cli import console
from arena.cli.command import ABOUT_ENTRANTS, REAL_DAYS, command
from arena.options import DEFAULT_TOP, ReviewOptions
from arena.wording import counted

if TYPE_CHECKING:
    from arena.analysis.judging import JudgedMoveDict
    from arena.analysis.review import ReviewDict


@command("review", ReviewOptions, without=REAL_DAYS, epilog=ABOUT_ENTRANTS)
@click.argument("entrant")
@click.option(
    "--top",
    type=click.IntRange(1),
    default=DEFAULT_TOP,
    metavar="N",
    help="How many positions to show.",
)
def review(entrant: str, top: int, output_format: str, **flags: Any) -> None:
    """Find the moves that cost a strategy guesses.

    A move's regret is how many more guesses it leads to than the best move, summed over the words
    that were still possible. The JSON lists every position that has any regret.
    """
    # The table has the `top` worst positions, and below it come a
    # line on the rest and the review's caveats.
    with console.progress_bar("games") as progress:
        reviewed = arena.review(entrant, progress=progress, **flags)
    if output_format == "json":
        console.write_json(reviewed)
        return

    console.paragraph(_summary(reviewed))
    if worst := reviewed["positions"][:top]:
        console.show()
        rows = [_row(mistake) for mistake in worst]
        console.table(">regret,>losses,>words,played,best,position", rows)

    notes = reviewed["notes"]
    if others := reviewed["positions"][top:]:
        regret = sum(mistake["regret"] for mistake in others)
        notes = [f"The other {len(others):,} add {regret:,}; --top shows more.", *notes]
    if notes:
        console.show()
    for note in notes:
        console.paragraph(note)


def _summary(reviewed: ReviewDict) -> str:
    """The sentences above the table: the entrant beside best play, and what lies between them.

    A review of a whole decision tree accounts for the exact difference. One that was made move by
    move gives the mean guesses given away, with a 95% interval if the games are a sample.
    """
    total = reviewed["total"]
    optimum = reviewed["optimum"]
    lost = counted(reviewed["lost"], "game")
    totals = (
        f"{reviewed['strategy']} takes {total:,} guesses and loses {lost}. "
        f"Best play takes {optimum:,} and loses {reviewed['optimum_lost']:,}."
    )
    was_judged_as_tree = "moves" not in reviewed
    if was_judged_as_tree:
        positions = counted(len(reviewed["positions"]), "position")
        return f"{totals} The difference of {total - optimum:,} arises in {positions}."

    ci95 = reviewed["regret_per_game_ci95"]
    interval = "" if ci95 is None else f" ±{ci95:.3f}"
    moves = counted(reviewed["moves"], "move")
    return (
        f"{totals} With the luck of the secrets taken out, it gives away "
        f"{reviewed['regret_per_move']:.3f} guesses per move, over {moves}. "
        f"That is {reviewed['regret_per_game']:.3f}{interval} per game."
    )


def _row(mistake: JudgedMoveDict) -> list[object]:
    """The row of `arena review`'s table for a move that is worse than the best one.

    It has the guesses given away, the extra games lost, the number of candidates, both moves, and
    the history that led there.
    """
    position = ", ".join(f"{guess} {feedback}" for guess, feedback in mistake["history"])
    return [
        mistake["regret"],
        mistake["extra_losses"],
        mistake["candidates"],
        mistake["played"],
        mistake["best"],
        position or "the first guess",
    ]
