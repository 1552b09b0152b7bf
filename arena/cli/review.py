from __future__ import annotations

from typing import TYPE_CHECKING

import click

from arena.cli import console, options
from arena.errors import ArenaError, counted

if TYPE_CHECKING:
    from arena.analysis.review import Review
    from arena.game.contest import Contest


@click.command("review", cls=console.Command)
@click.argument("entrant")
@options.rules
@options.one_round
@options.jobs
@options.timeout()
@options.top("positions")
@options.form()
def command(
    entrant: str,
    contest: Contest,
    number: int,
    jobs: int | None,
    timeout: float,
    top: int,
    form: str,
) -> None:
    """Find where a strategy gives guesses away against best play.

    A position's regret is the best total after the move played, less the best total from that
    position. The JSON lists every position that has any.
    """
    from arena.analysis.review import review
    from arena.plugins.resolving import the_one
    from arena.tournament.rounds import round_task, tell_failure
    from arena.tournament.tasks import Failure
    from arena.tournament.venue import convene

    with convene([entrant], contest.rules, jobs, timeout) as (pool, field):
        player = the_one(field, entrant)
        played = pool.run(round_task(player, contest, number, timeout))
    if isinstance(played, Failure):
        raise ArenaError(tell_failure(played, player, contest, number))
    with console.progress_bar("games", len(contest.secrets)) as bar:
        result = review(played.round, contest, bar.update)

    notes = []
    if played.used_chance or played.wavered_at is not None:
        notes.append(f"It uses chance, so this counts round {number} of seed {contest.seed} alone.")
    if result.lost:
        notes.append(
            f"A lost game counts as {contest.rules.max_guesses + 1}. Best play avoids losses "
            "first, even at the price of guesses, so a regret can be negative."
        )
    if contest.secrets != contest.rules.answers:
        notes.append("Best play was told which secrets are played; the strategy was not.")
    if not result.proven:
        notes.append(
            "Best play is proven after the first guess. The opener is the best found."
            if result.proven_after_opener
            else "Some positions were too big for a proof. There, best play is the best found."
        )
    if form == "json":
        console.write_json(
            {"strategy": player.name, "round": number, **vars(result), "notes": notes}
        )
    else:
        _show(player.name, result, notes, top)


def _show(name: str, review: Review, notes: list[str], top: int) -> None:
    from arena.report.board import printable
    from arena.report.terminal import table, wrap

    games = counted(review.lost, "game")
    summary = (
        f"{printable(name)} takes {review.total:,} guesses and loses {games}. "
        f"Best play takes {review.optimum:,} and loses {review.optimum_lost:,}. The difference of "
        f"{review.total - review.optimum:,} arises in {counted(len(review.positions), 'position')}."
    )
    console.show("\n".join(wrap(summary)))
    rows = [
        [
            *map(str, (slip.regret, slip.extra_losses, slip.candidates)),
            printable(slip.played),
            printable(slip.best),
            printable(", ".join(map(" ".join, slip.history))) or "the first guess",
        ]
        for slip in review.positions[:top]
    ]
    if rows:
        headings = ["regret", "losses", "words", "played", "best", "position"]
        console.show("\n" + table(headings, rows, ["right"] * 3 + ["left"] * 3))
    if rest := review.positions[top:]:
        regret = sum(slip.regret for slip in rest)
        notes = [f"The other {len(rest):,} add {regret:,}; --top shows more.", *notes]
    if notes:
        console.show("\n".join(["", *(line for note in notes for line in wrap(note))]))
