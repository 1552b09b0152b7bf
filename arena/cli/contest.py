"""`arena contest`: from a folder of submissions to a board, marks and feedback."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from arena.cli import console
from arena.cli.command import BOARD_FORMATS, command
from arena.option_checks import checked_options
from arena.options import ContestOptions

if TYPE_CHECKING:
    from arena.contests.contest import Contest


@command("contest", ContestOptions, formats=BOARD_FORMATS)
@click.argument("folder", default=".")
def contest(folder: str, output_format: str, **flags: Any) -> int:
    """Score a contest's entries, and write its page, marks and feedback.

    FOLDER, by default this one, has rules.txt and a subfolder of entries/ for each person. Only
    what has changed is played. To start one: arena new NAME --contest
    """
    from arena.contests.contest import open_contest

    options = checked_options(ContestOptions, flags)
    with open_contest(folder, options) as opened:
        with console.progress_bar("games") as progress:
            opened.play(progress)
        if options["entry"] is not None:
            return _show_check_of_entry(opened, output_format)
        _show_board(opened, output_format)
        _say_what_was_written(opened, Path(folder))
    return 0  # whatever the entries did


def _show_check_of_entry(contest: Contest, output_format: str) -> int:
    """Print how one entry did, and return the exit code: 1 if it would get no rank.

    People get its page of feedback. The other formats get the board of it and best play.
    """
    if output_format in ("table", "markdown"):
        console.write(contest.feedback_on_lone_entry(), for_people=output_format == "table")
    else:
        _show_board(contest, output_format)
    return 0 if contest.has_ranked_entry() else 1


def _show_board(contest: Contest, output_format: str) -> None:
    """Print the leaderboard as anyone may see it."""
    from arena.report.formats import render

    console.write(render(contest.public_board, output_format), for_people=output_format == "table")


def _say_what_was_written(contest: Contest, folder: Path) -> None:
    """Tell the user where the files are, as paths from where they typed the command."""
    assert contest.outputs
    outputs = contest.outputs
    console.say(f"Wrote the page {folder / outputs.page} and the result {folder / outputs.result}")
    console.say(
        f"Wrote the marks {folder / outputs.marks} and each person's feedback in "
        f"{folder / outputs.feedback_folder}"
    )
