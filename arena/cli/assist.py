"""`arena assist`: suggestions while a person plays."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING

import click

from arena.cli import console
from arena.cli.command import ABOUT_ENTRANTS, command
from arena.cli.grade_text import show_grade
from arena.option_checks import checked_options
from arena.options import AssistOptions

if TYPE_CHECKING:
    from arena.live.session import LiveSession


@command("assist", AssistOptions, without=("days",), epilog=ABOUT_ENTRANTS)
@click.argument("entrant", required=False)
def assist(entrant: str | None, output_format: str, **flags: object) -> int:
    """Suggest guesses while you play, and then grade your game.

    The first suggestion is ENTRANT's, by default that of likely.
    """
    # The exit code is 1 only for a lost game.
    from arena.cli.assist_dialogue import AssistDialogue, PersonQuit
    from arena.live.session import LiveSession

    options = checked_options(AssistOptions, flags)
    session = LiveSession(entrant, options)
    session.begin_assisting(options["date"])

    dialogue = AssistDialogue(session.game, on_stderr=output_format == "json")
    dialogue.begin()
    with suppress(PersonQuit):
        session.play(dialogue.suggest_guess)
    session.warn_of_another_answer()

    if output_format == "json":
        advice = dialogue.advice_by_move
        console.write_json({**session.as_dict(), "advice": advice, "grade": session.grade()})
    else:
        _show_assisted_game(session)

    is_lost = session.game.over and not session.game.solved
    return 1 if is_lost else 0


def _show_assisted_game(session: LiveSession) -> None:
    """Print the end of `arena assist`: the share text, and the grade or how to get it later."""
    if share_text := session.game.share_text():
        console.show(f"\n{share_text}")

    # There is a grade only if the game is over, and its feedback leaves one possible secret.
    if game_grade := session.grade():
        console.show()
        show_grade(game_grade, session.rules)
    elif grade_command := session.grade_command():
        console.show(f"\nOnce you know the word, grade your game with:\n{grade_command}")
