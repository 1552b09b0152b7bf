"""The `arena` command. Each subcommand has a file here: it calls the library, and prints.

command.py makes a function into a command, and console.py does all the printing. Commands import
the rest of arena inside their bodies, so that `--help` is instant.
"""

import atexit
import gc
import os
import sys
from collections.abc import Sequence
from typing import NoReturn

import click

from arena.cli import (
    assist,
    check,
    console,
    contest,
    explain,
    export,
    grade,
    leaderboard,
    listing,
    new,
    openers,
    play,
    puzzles,
    review,
    run,
    verify,
    versus,
)
from arena.cli.command import CommandsByTopic
from arena.errors import ArenaError
from arena.installation import VERSION

_EXIT_INTERRUPTED = 130  # as a shell reports Ctrl-C


@click.group(
    cls=CommandsByTopic,
    topics={
        "Compare strategies": [run.run, versus.versus, openers.openers, listing.list_all],
        "Write and improve a strategy": [new.new, check.check, explain.explain, review.review],
        "Share results": [leaderboard.leaderboard, verify.verify, export.export],
        "Hold a contest": [contest.contest],
        "Play the real game": [play.play, assist.assist, grade.grade, puzzles.puzzles],
    },
    context_settings={"help_option_names": ["-h", "--help"], "show_default": True},
)
@click.version_option(VERSION, prog_name="arena")
def arena() -> None:
    """Score Wordle strategies on every answer, beside the best play.

    Begin with "arena run". For a command's options, type "arena COMMAND --help".
    """


def main(arguments: Sequence[str] | None = None) -> NoReturn:
    """Run a command and exit. Any error of the user's or the system's becomes one message.

    `arguments` are the words after "arena", by default those of this process.
    """
    console.replace_closed_streams()
    _tune_interpreter()
    try:
        # Without `standalone_mode`, click returns the command's exit code and lets errors through.
        exit_code = arena.main(arguments, "arena", standalone_mode=False)
        sys.exit(exit_code or 0)
    except click.ClickException as error:
        error.show()
        sys.exit(error.exit_code)
    except ArenaError as error:
        console.say(str(error))
        sys.exit(error.exit_code)
    except OSError as error:
        _report_system_error(error)
        sys.exit(1)
    except (click.Abort, KeyboardInterrupt):
        console.say("Interrupted.")
        sys.exit(_EXIT_INTERRUPTED)


def _tune_interpreter() -> None:
    """Tune the garbage collector and thread switching, to make a command faster.

    Only the command line does this. As a library, arena leaves its caller's process as it is.
    """
    # Collect rarely: games are many and lasting, and the collector would keep revisiting them.
    gc.set_threshold(100_000)
    # Do not free them one by one as Python exits.
    atexit.register(gc.freeze)
    # Switch threads often, or one referee's thread would keep another's entrant waiting.
    sys.setswitchinterval(0.0005)


def _report_system_error(error: OSError) -> None:
    """Tell the user of a failed read or write. A full disk can stop any, even that of `--help`."""
    place = f" ({error.filename})" if error.filename else ""
    console.say(
        f"The system refused to read or write: {error.strerror or error}{place}. "
        "Check the free space, the permissions and where the output goes."
    )
    try:
        sys.stdout.flush()
    except OSError:
        # Throw the unwritten output away, or Python would try again as it exits, and complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
