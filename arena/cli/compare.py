"""The commands that compare strategies: run, versus, openers and list."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import arena
from arena.cli import console
from arena.cli.command import ABOUT_ENTRANTS, BOARD_FORMATS, REAL_DAYS, command, was_given
from arena.command_text import command_line
from arena.errors import InputError
from arena.options import OpenerOptions, RunOptions, VersusOptions, as_text
from arena.wording import counted, printable

if TYPE_CHECKING:
    from arena.library.openers import OpenerRanking
    from arena.library.run import Tournament


@command("run", RunOptions, formats=BOARD_FORMATS)
@click.argument("entrants", nargs=-1, metavar="[ENTRANT]...")
def run(entrants: Sequence[str], form: str, **options: Any) -> int:
    """Score strategies against every answer. The run is saved as it goes.

    An ENTRANT is a strategy's name, "all" (the default), a Python file, an entrant file
    (.toml), a folder of those, or another program's file of games.
    Its options follow it, as in entropy:opener=crane.
    """
    from arena.library.result import data_of
    from arena.results.storage import new_run_path

    path = options["save"] = new_run_path() if options["save"] is None else Path(options["save"])
    carry_on = _command_to_carry_on(entrants, path)

    def follow(tournament: Tournament) -> None:
        advice = f"Saving as it goes. If it is stopped, carry on with: {carry_on}"
        tournament.on_long_run = lambda: console.say(advice)
        at_the_end.callback(show, tournament)  # after Ctrl-C, a lost cluster or a full disk too

    def show(tournament: Tournament) -> None:
        if tournament.rows:
            console.write(tournament.result().render(form), for_people=form == "table")
        if tournament.is_saved:
            console.say(f"Saved {path}")
            if tournament.can_carry_on and not isinstance(sys.exception(), InputError):
                console.say(f"Carry on with: {carry_on}")

    with ExitStack() as at_the_end, console.progress_bar("games") as progress:
        result = arena.run(*entrants, progress=progress, _details=follow, **options)
    return int(any(row.error for row in data_of(result).entrants))


def _command_to_carry_on(entrants: Sequence[str], path: Path) -> str:
    """This command as it was given, but reusing the file that it saves."""
    context, files = click.get_current_context(), ("reuse", "save")
    flags: list[tuple[str, ...]] = []
    for each in context.command.params:
        name = str(each.name)
        if isinstance(each, click.Option) and name not in files and was_given(name):
            text = as_text(context.params[name])
            spelt = (each.secondary_opts if context.params[name] is False else each.opts)[-1]
            flags.append((spelt,) if each.is_flag else (spelt, text))
    return command_line("run", entrants, [*flags, *((f"--{name}", str(path)) for name in files)])


@command("versus", VersusOptions, epilog=ABOUT_ENTRANTS)
@click.argument("first", metavar="ENTRANT")
@click.argument("second", metavar="ENTRANT")
def versus(first: str, second: str, form: str, **options: Any) -> None:
    """Compare two strategies word by word."""
    with console.progress_bar("games") as progress:
        found = arena.versus(first, second, progress=progress, **options)
    if form == "json":
        console.write_json(found)
    else:
        _show_versus(found, options["max_guesses"])


def _show_versus(found: dict[str, Any], limit: int) -> None:
    from arena.results.intervals import combined

    names, (mean, other_mean) = found["strategies"], found["means"]
    luck = combined(found["ci95"], found["sample_ci95"], False not in found["consistent"])
    places = 4 if found["sample_ci95"] is None else 2
    spread = "" if luck is None else f" ±{luck:.{places}f} (95% interval)"
    lines = [
        f"{' against '.join(names)}: {counted(found['wins'], 'win')}, "
        f"{counted(found['ties'], 'tie')}, {counted(found['losses'], 'loss', 'es')}",
        f"Mean {mean:.{places}f} against {other_mean:.{places}f}: "
        f"{found['difference']:+.{places}f}{spread}",
        found["verdict"],
        f"A win is a word found in fewer guesses; a lost game counts as {limit + 1}.",
    ]
    for name, forfeits, consistent in zip(
        names, found["forfeits"], found["consistent"], strict=True
    ):
        if forfeits:
            lines.append(f"{name} forfeits {forfeits:,g} of the games, which count as lost.")
        if consistent is False:
            lines.append(f"{name} is not consistent: one history got different guesses.")
    if (rounds := max(found["rounds"])) > 1:
        lines.append(f"Scores are means over {rounds} rounds; the games are from round 1.")
    for line in lines:
        console.paragraph(line)
    rows = [
        [
            word.get("date", "") if side else word["secret"],
            name,
            f"{word['scores'][side]:g}",
            _game(word["games"][side][:limit]),
        ]
        for word in found["words"]
        for side, name in enumerate(names)
    ]
    if rows:
        console.show()
        console.table("secret,strategy,>score,game", rows)


def _game(words: list[str]) -> str:
    return " ".join([*filter(None, words), *["(forfeit)"] * ("" in words)])


@command("openers", OpenerOptions, but=REAL_DAYS, epilog=ABOUT_ENTRANTS)
@click.argument("entrant", required=False)
def openers(entrant: str | None, form: str, **options: Any) -> None:
    """Rank first guesses.

    Each is scored by how well ENTRANT plays after it. Without ENTRANT, best play is used.
    """
    rankings: list[OpenerRanking] = []
    try:
        with console.progress_bar("openers") as progress:
            found = arena.openers(entrant, progress=progress, _details=rankings.append, **options)
    except KeyboardInterrupt:
        if options["prove"]:
            console.say("The same command, in this folder, will resume the search.")
        raise
    if form == "json":
        console.write_json(found)
    else:
        _show_openers(rankings[0], options["round"], were_named=options["only"] is not None)


def _show_openers(ranking: OpenerRanking, number: int, were_named: bool) -> None:
    scores = [(each["lost"], each["total"]) for each in ranking.openers]
    rows = [
        [scores.index((lost, total)) + 1, each["word"], f"{total:,}", f"{each['mean']:.4f}", lost]
        for (lost, total), each in zip(scores, ranking.openers, strict=True)
    ]
    console.table(">#,opener,>total,>mean,>lost", rows)
    name, tried = ranking.strategy or "best play", f"{ranking.tried:,}"
    if ranking.is_exact:
        note = f"Totals are exact, for {name}."
    elif ranking.strategy:
        note = f"{name} is random, so these totals are for round {number} alone."
    else:
        note = "Some searches were cut short, so a total may be too high; --prove finishes them."
    if not ranking.is_complete:
        note += f" Not proven: only the {tried} most promising openers were tried."
        note += " --prove tries all."
    elif not were_named:
        note += (
            f" {'Proven: all' if ranking.is_exact else 'All'} {tried} allowed openers were tried."
        )
    console.show()
    console.paragraph(note)


@command("list")
def list_all(form: str) -> None:
    """Show the strategies, word lists and sites."""
    from arena.cli.inventory import inventory

    found = inventory()
    if form == "json":
        console.write_json(found)
        return
    console.show("Strategies (each also takes opener=WORD)\n")
    for each in found["strategies"]:
        console.show(printable(f"{each['name']:<15} {each['origin']}"))
        defaults = ", ".join(f"{key}={value}" for key, value in each["options"].items())
        problem = each["error"] and f"Could not be loaded: {each['error']}"
        for text in filter(
            None, (each["description"], defaults and f"Options: {defaults}", problem)
        ):
            console.paragraph(text, indent="    ")
    lists = [
        [e["name"], f"{e['words']:,}", f"{e['guesses']:,}" if e["guesses"] else "", e["about"]]
        for e in found["word_lists"]
    ]
    console.show()
    console.table("word list,>words,>guesses,", lists)
    console.show()
    console.table("site,address", [[each["name"], each["url"]] for each in found["sites"]])
