from __future__ import annotations

from typing import TYPE_CHECKING

import click

from arena.cli import console, options

if TYPE_CHECKING:
    from arena.game.contest import Contest


@click.command("openers", cls=console.Command)
@click.argument("entrant", required=False)
@options.top("openers")
@click.option("--only", metavar="WORD,...", help="Score just these.")
@click.option("--prove", is_flag=True, help="Search every opener in full. It can be resumed.")
@options.rules
@options.one_round
@options.jobs
@options.timeout()
@options.scheduler
@options.form()
def command(
    entrant: str | None,
    top: int,
    only: str | None,
    prove: bool,
    contest: Contest,
    number: int,
    jobs: int | None,
    timeout: float,
    scheduler: str | None,
    form: str,
) -> None:
    """Rank first guesses by a strategy's score, by default best play's."""
    from arena.analysis.openers import OpenerSearch
    from arena.plugins.resolving import checked_openers, the_one
    from arena.report.board import printable
    from arena.report.terminal import table, wrap
    from arena.search.cost import lost_and_total
    from arena.tournament.venue import convene

    words = list(dict.fromkeys(checked_openers(only, contest.rules))) if only is not None else []
    if words and not options.was_given("top"):
        top = len(words)
    wanted = [entrant] if entrant else []
    with convene(wanted, contest.rules, jobs, timeout, scheduler) as (pool, field):
        player = the_one(field, entrant) if entrant else None
        search = OpenerSearch(contest, player, number, top, prove)
        with console.progress_bar("openers") as bar:
            try:
                for done, tried in search.search(pool, words):
                    if bar.total is None and done:
                        console.say(f"Resuming: {done:,} of {tried:,} openers are done.")
                        bar.initial = done
                    bar.n, bar.total = done, tried
                    bar.set_postfix_str(
                        "".join(f"best: {mark.word}" for mark in search.leaders[:1])
                    )
            except KeyboardInterrupt:
                if prove:
                    console.say("The same command, in this folder, will resume the search.")
                raise

    complete = bool(words) or tried == len(contest.rules.guesses)
    openers = [
        {
            "word": mark.word,
            "total": total,
            "lost": lost,
            "mean": round(total / len(contest.secrets), 4),
        }
        for mark in search.leaders
        for lost, total in [lost_and_total(mark.cost)]
    ]
    if form == "json":
        console.write_json(
            {"openers": openers, "proven": complete and search.exact, "tried": tried}
        )
        return
    costs = [mark.cost for mark in search.leaders]
    rows = [
        [
            str(costs.index(cost) + 1),
            printable(str(each["word"])),
            f"{each['total']:,}",
            f"{each['mean']:.4f}",
            str(each["lost"]),
        ]
        for cost, each in zip(costs, openers, strict=True)
    ]
    console.show(
        table(["#", "opener", "total", "mean", "lost"], rows, ["right", "left"] + ["right"] * 3)
    )
    if search.exact:
        note = f"Totals are exact, for {printable(player.name) if player else 'best play'}."
    elif player:
        note = (
            f"{printable(player.name)} uses chance, so these totals are for round {number} alone."
        )
    else:
        note = "Some searches were cut short, so a total may be too high; --prove finishes them."
    if not complete:
        note += f" Not proven: only the {tried:,} openers that make the most groups were tried."
        note += " --prove tries all."
    elif not words:
        note += f" {'Proven: all' if search.exact else 'All'} {tried:,} allowed openers were tried."
    console.show("\n".join(["", *wrap(note)]))
