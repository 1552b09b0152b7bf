"""The commands for the real game: play, assist, grade and puzzles."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

import click

from arena.cli import console
from arena.cli.command import ABOUT_ENTRANTS, command, was_given
from arena.cli.grade_text import show_grade
from arena.options import AssistOptions, GradeOptions, PlayOptions, checked_options
from arena.wording import printable

if TYPE_CHECKING:
    from arena.live.session import LiveSession
    from arena.live.web.play import BrowserOutcome

# The exit codes of a live game that met no error.
_NOT_LOST = 0
_LOST = 1


@command("play", PlayOptions, but=("days",), epilog=ABOUT_ENTRANTS)
@click.argument("entrant", required=False)
def play(entrant: str | None, form: str, **flags: object) -> int:
    """Have a strategy play a game in a browser.

    Without ENTRANT, the winner of the latest tournament plays.
    """
    from arena.live.session import LiveSession
    from arena.live.site_plugins import may_be_daily
    from arena.live.web.play import play_in_browser, prepare_to_play

    options = checked_options(PlayOptions, flags)
    session = LiveSession(entrant, options)
    sites = prepare_to_play(options, session.rules)
    with console.progress_bar("games") as progress:
        session.choose_entrant(progress, may_be_daily(sites))

    def show_row(guess: str, feedback: str) -> None:
        if form == "json":  # stdout is kept for the one document
            console.say(f"{guess} {feedback}")
        else:
            console.show(console.tiles(guess, feedback, session.rules))

    with play_in_browser(
        session,
        sites,
        options,
        practice_seed=options["seed"] if was_given("seed") else None,
        ask_about_terms=lambda: options["accept_terms"] or _ask_about_terms(),
        show_row=show_row,
    ) as outcome:
        _show_browser_outcome(session, outcome, form)

    if outcome.error:
        return outcome.error.exit_code
    return _NOT_LOST if session.game.solved else _LOST


def _ask_about_terms() -> bool:
    """Ask whether the user accepts a site's terms. With no terminal to ask at, they do not."""
    question = "The site asks you to accept its terms of service. Do you accept them?"
    return sys.stdin.isatty() and click.confirm(question, err=True)


def _show_browser_outcome(session: LiveSession, outcome: BrowserOutcome, form: str) -> None:
    """Print the end of `arena play`: the JSON or the share text, and then any error."""
    error_message = str(outcome.error) if outcome.error else None
    secret = outcome.practice_secret

    if form == "json":
        console.write_json({**session.as_dict(), "error": error_message, "secret": secret})
    elif share_text := session.game.share_text():
        if secret and not session.game.solved:
            console.show(f'\nThe word was "{printable(secret)}".')
        console.show(f"\n{share_text}")

    if error_message:
        console.say(error_message)


@command("assist", AssistOptions, but=("days",), epilog=ABOUT_ENTRANTS)
@click.argument("entrant", required=False)
def assist(entrant: str | None, form: str, **flags: object) -> int:
    """Suggest guesses while you play, and then grade your game.

    The first suggestion is ENTRANT's, by default that of likely.
    """
    from arena.cli.assist_dialogue import AssistDialogue, PersonQuit
    from arena.live.session import LiveSession

    options = checked_options(AssistOptions, flags)
    session = LiveSession(entrant, options)
    session.begin_assisting(options["date"])

    dialogue = AssistDialogue(session.game, on_stderr=form == "json")
    dialogue.begin()
    with suppress(PersonQuit):
        session.play(dialogue.suggest_guess)

    if form == "json":
        advice = dialogue.advice_by_move
        console.write_json({**session.as_dict(), "advice": advice, "grade": session.grade()})
    else:
        _show_assisted_game(session)

    is_lost = session.game.over and not session.game.solved
    return _LOST if is_lost else _NOT_LOST


def _show_assisted_game(session: LiveSession) -> None:
    """Print the end of `arena assist`: the share text, and the grade or how to get it later."""
    if share_text := session.game.share_text():
        console.show(f"\n{share_text}")

    if game_grade := session.grade():
        console.show()
        show_grade(game_grade, session.rules)
    elif grade_command := session.grade_command():
        console.show(f"\nOnce you know the word, grade your game with:\n{grade_command}")


@command("grade", GradeOptions, but=("days",))
@click.argument("game", nargs=-1, required=True, metavar="WORD...")
def grade(game: Sequence[str], form: str, **flags: object) -> None:
    """Grade a game of yours: skill and luck, guess by guess.

    Give your guesses in order, with the secret last. If you did not find it, give it as --secret.
    """
    from arena.analysis.grading import grade_typed_game

    graded = grade_typed_game(game, checked_options(GradeOptions, flags))
    if form == "json":
        console.write_json(graded.grade)
    else:
        show_grade(graded.grade, graded.rules)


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

    lines = [
        f"Days: {stored['days']:,}, from {stored['first']} to {stored['last']}.",
        f"From: {stored['credit']}",
        f"Stored in: {stored['file']}",
        "Play them with: arena run --days 365",
    ]
    for line in lines:
        console.show(printable(line))
