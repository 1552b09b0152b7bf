from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from datetime import date
from pathlib import Path

import click

from arena.cli import console, options
from arena.command_text import command_line
from arena.game.rule_options import RuleOptions


@click.command("assist", cls=console.Command, epilog=options.ABOUT_ENTRANTS)
@click.argument("entrant", required=False)
@options.result
@options.date("The date of your puzzle.  [default: today]")
@options.rules_and_puzzles
@options.one_round
@options.retries
@options.form()
def command(
    entrant: str | None,
    result: Path | None,
    day: str | None,
    rules: RuleOptions,
    number: int,
    retries: int,
    form: str,
) -> int:
    """Suggest guesses while you play, and then grade your game."""
    from arena.cli.assist_dialogue import Person, Quit
    from arena.cli.grade import show_grade
    from arena.game.day_options import as_date
    from arena.library.playing import LivePlay

    puzzle_date = date.today() if day is None else as_date(day, "date")
    live = LivePlay(entrant, result, rules, number, retries)
    with console.progress_bar("games") as progress:
        live.choose_entrant(progress, may_be_daily=True)
    live.begin_assisting(puzzle_date)
    tell = console.say if form == "json" else console.show
    with suppress(Quit):
        live.play(Person(live.game, tell))
    if form == "json":
        console.write_json(live.as_data() | {"grade": live.grade()})
    elif live.share_text:
        console.show(f"\n{live.share_text}\n")
        if grade := live.grade():
            show_grade(grade, live.rules)
        else:
            guesses = [guess for guess, _ in live.game.history]
            flags = replace(rules, puzzles=None, seed=0).as_flags()
            command = command_line("grade", [*guesses, "SECRET"], flags)
            console.show(f"Once you know the word, grade your game with: {command}")
    return int(live.game.over and not live.game.solved)
