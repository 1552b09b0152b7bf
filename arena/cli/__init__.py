"""The `arena` command. A subcommand calls its public function, and prints.

Commands import the rest of arena inside their bodies, so that `--help` is instant.
"""

import atexit
import gc
import os
import sys
from collections.abc import Sequence
from typing import NoReturn

import click

from arena.cli import compare, console, improve, play, share
from arena.cli.command import Commands
from arena.errors import ArenaError
from arena.installation import VERSION

INTERRUPTED = 130


@click.group(
    cls=Commands,
    topics={
        "Compare strategies": [compare.run, compare.versus, compare.openers, compare.list_all],
        "Write and improve a strategy": [
            improve.new,
            improve.check,
            improve.explain,
            improve.review,
        ],
        "Share results": [share.leaderboard, share.verify, share.export],
        "Play the real game": [play.play, play.assist, play.grade, play.puzzles],
    },
    context_settings={"help_option_names": ["-h", "--help"], "show_default": True},
)
@click.version_option(VERSION, prog_name="arena")
def arena() -> None:
    """Score Wordle strategies on every answer, beside the best play.

    Begin with "arena run". For a command's options, type "arena COMMAND --help".
    """


def main(arguments: Sequence[str] | None = None) -> NoReturn:
    gc.set_threshold(100_000)  # games are many and lasting, and the collector would revisit them
    atexit.register(gc.freeze)  # and would free them one by one as Python exits
    sys.setswitchinterval(0.0005)  # or one referee's thread would keep another's entrant waiting
    try:
        sys.exit(arena.main(arguments, "arena", standalone_mode=False) or 0)
    except click.ClickException as error:
        error.show()
        sys.exit(error.exit_code)
    except ArenaError as error:
        console.say(str(error))
        sys.exit(error.exit_code)
    except OSError as error:
        _report_system_error(error)
    except (click.Abort, KeyboardInterrupt):
        console.say("Interrupted.")
        sys.exit(INTERRUPTED)


def _report_system_error(error: OSError) -> NoReturn:
    """A full disk or a limit can stop any write, that of `--help` too."""
    place = f" ({error.filename})" if error.filename else ""
    console.say(
        f"The system refused to read or write: {error.strerror or error}{place}. "
        "Check the free space, the permissions and where the output goes."
    )
    try:
        sys.stdout.flush()
    except OSError:  # or Python would try again as it exits, and complain
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    sys.exit(1)
