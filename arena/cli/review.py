from __future__ import annotations

from typing import TYPE_CHECKING

import click

from arena.cli import console, options
from arena.game.rule_options import RuleOptions
from arena.messages import counted, printable

if TYPE_CHECKING:
    from arena.analysis.review import Review
    from arena.library.referee_options import RefereeOptions
    from arena.library.worker_options import WorkerOptions


@click.command("review", cls=console.Command, epilog=options.ABOUT_ENTRANTS)
@click.argument("entrant")
@options.rules
@options.one_round
@options.workers()
@options.referee
@options.top("positions")
@options.form()
def command(
    entrant: str,
    rules: RuleOptions,
    number: int,
    workers: WorkerOptions,
    referee: RefereeOptions,
    top: int,
    form: str,
) -> None:
    """Find the moves that cost a strategy guesses.

    A move's regret is how many more guesses it leads to than the best move, summed over the words
    that were still possible. The JSON lists every position that has any regret.
    """
    from arena.library.comparing import review_round

    with console.progress_bar("games") as progress:
        review = review_round(entrant, rules, referee, workers, number, progress)
    if form == "json":
        console.write_json(review)
    else:
        _show(review, top)


def _show(review: Review, top: int) -> None:
    from arena.analysis.move_review import MoveReview
    from arena.report.text_layout import table, wrap

    name, notes, games = review.strategy, review.notes, counted(review.lost, "game")
    summary = (
        f"{printable(name)} takes {review.total:,} guesses and loses {games}. "
        f"Best play takes {review.optimum:,} and loses {review.optimum_lost:,}. "
    )
    if isinstance(review, MoveReview):
        luck = review.regret_per_game_ci95
        summary += (
            f"With the luck of the secrets taken out, it gives away {review.regret_per_move:.3f} "
            f"guesses per move, over {counted(review.moves, 'move')}. That is "
            f"{review.regret_per_game:.3f}{'' if luck is None else f' ±{luck:.3f}'} per game."
        )
    else:
        positions = counted(len(review.positions), "position")
        summary += f"The difference of {review.total - review.optimum:,} arises in {positions}."
    console.show("\n".join(wrap(summary)))
    rows = [
        [
            *map(str, (each.regret, each.extra_losses, each.candidates)),
            printable(each.played),
            printable(each.best),
            printable(", ".join(map(" ".join, each.history))) or "the first guess",
        ]
        for each in review.positions[:top]
    ]
    if rows:
        headings = ["regret", "losses", "words", "played", "best", "position"]
        console.show("\n" + table(headings, rows, ["right"] * 3 + ["left"] * 3))
    if rest := review.positions[top:]:
        regret = sum(each.regret for each in rest)
        notes = [f"The other {len(rest):,} add {regret:,}; --top shows more.", *notes]
    if notes:
        console.show("\n".join(["", *(line for note in notes for line in wrap(note))]))
