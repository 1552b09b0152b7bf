"""The commands for the real game: play, assist, grade and puzzles."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import click

import arena
from arena.cli import console
from arena.cli.command import ABOUT_ENTRANTS, command, was_given
from arena.cli.grade_text import show_grade
from arena.options import AssistOptions, GradeOptions, PlayOptions, checked_options
from arena.wording import printable

if TYPE_CHECKING:
    from arena.game.rules import Rules
    from arena.live.browser_play import BrowserPlay


@command("play", PlayOptions, but=("days",), epilog=ABOUT_ENTRANTS)
@click.argument("entrant", required=False)
def play(entrant: str | None, form: str, **given: Any) -> int:
    """Have a strategy play a game in a browser.

    Without ENTRANT, the winner of the latest tournament plays.
    """
    from arena.live.browser_play import BrowserPlay
    from arena.live.playing import LivePlay
    from arena.live.site_plugins import may_be_daily

    options = checked_options(PlayOptions, given)
    live = LivePlay(entrant, options)
    on_page = BrowserPlay(live, options, options["seed"] if was_given("seed") else None)
    with console.progress_bar("games") as progress:
        live.choose_entrant(progress, may_be_daily(on_page.sites))
    on_page.play(
        accepts_terms=lambda: options["accept_terms"] or _ask_about_terms(),
        show_row=lambda guess, feedback: _show_row(guess, feedback, live.rules, form),
        ended=lambda: _show_game(on_page, form),
    )
    return on_page.error.exit_code if on_page.error else int(not live.game.solved)


def _ask_about_terms() -> bool:
    question = "The site asks you to accept its terms of service. Do you accept them?"
    return sys.stdin.isatty() and click.confirm(question, err=True)


def _show_row(guess: str, feedback: str, rules: Rules, form: str) -> None:
    if form == "json":  # stdout is for the one document
        console.say(f"{guess} {feedback}")
    else:
        console.show(console.tiles(guess, feedback, rules))


def _show_game(on_page: BrowserPlay, form: str) -> None:
    live, secret, error = on_page.live, on_page.secret, on_page.error and str(on_page.error)
    if form == "json":
        console.write_json(live.as_data() | {"error": error, "secret": secret})
    elif live.share_text:
        if secret and not live.game.solved:
            console.show(f'\nThe word was "{printable(secret)}".')
        console.show(f"\n{live.share_text}")
    if error:
        console.say(error)


@command("assist", AssistOptions, but=("days",), epilog=ABOUT_ENTRANTS)
@click.argument("entrant", required=False)
def assist(entrant: str | None, form: str, **given: Any) -> int:
    """Suggest guesses while you play, and then grade your game.

    The first suggestion is ENTRANT's, by default that of likely.
    """
    from arena.cli.assist_dialogue import Person, Quit
    from arena.live.playing import LivePlay

    options = checked_options(AssistOptions, given)
    live = LivePlay(entrant, options)
    live.begin_assisting(options["date"])
    person = Person(live.game, live.earlier, console.say if form == "json" else console.show)
    with suppress(Quit):
        live.play(person)
    if form == "json":
        console.write_json(live.as_data() | {"advice": person.advice, "grade": live.grade()})
    else:
        if live.share_text:
            console.show(f"\n{live.share_text}")
        if graded := live.grade():
            console.show()
            show_grade(graded, live.rules)
        elif line := live.grade_command():
            console.show(f"\nOnce you know the word, grade your game with:\n{line}")
    return int(live.game.over and not live.game.solved)


@command("grade", GradeOptions, but=("days",))
@click.argument("game", nargs=-1, required=True, metavar="WORD...")
def grade(game: Sequence[str], form: str, **options: Any) -> None:
    """Grade a game of yours: skill and luck, guess by guess.

    Give your guesses in order, with the secret last. If you did not find it, give it as --secret.
    """
    if form == "json":
        console.write_json(arena.grade(game, **options))
    else:
        arena.grade(game, _details=lambda details: show_grade(*details), **options)


@command("puzzles")
@click.option(
    "--from",
    "source",
    metavar="FILE|URL",
    help="Any list of dated answers.  [default: willray73-sys/wordle-words, on GitHub]",
)
def puzzles(source: str | None, form: str) -> None:
    """Fetch the real game's dated answers.

    They are kept in your data folder, for --days, play and assist.
    """
    from arena.days.download import fetch_puzzles

    stored = fetch_puzzles(source)
    if form == "json":
        console.write_json(stored)
        return
    for line in (
        "Days: {days:,}, from {first} to {last}.",
        "From: {credit}",
        "Stored in: {file}",
        "Play them with: arena run --days 365",
    ):
        console.show(printable(line.format_map(stored)))
