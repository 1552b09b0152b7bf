"""`arena grade`: the skill and the luck in a person's game."""

from __future__ import annotations

from collections.abc import Sequence

import click

from arena.cli import console
from arena.cli.command import command
from arena.cli.grade_text import show_grade
from arena.option_checks import checked_options
from arena.options import GradeOptions


@command("grade", GradeOptions, without=("days",))
@click.argument("game", nargs=-1, required=True, metavar="WORD...")
def grade(game: Sequence[str], output_format: str, **flags: object) -> None:
    """Grade a game of yours: skill and luck, guess by guess.

    Give your guesses in order, with the secret last. If you did not find it, give it as --secret.
    """
    # `game` is the words as they were typed.
    from arena.analysis.grading import grade_typed_game

    graded = grade_typed_game(game, checked_options(GradeOptions, flags))
    if output_format == "json":
        console.write_json(graded.grade)
    else:
        show_grade(graded.grade, graded.rules)
