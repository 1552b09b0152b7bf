"""`run`: a tournament."""

from typing import Unpack

from arena.library.result import Result
from arena.option_checks import checked_options
from arena.options import RunOptions
from arena.plugins.selection import EntrantArgument
from arena.tournament.tournament import Tournament
from arena.workers.pool import ProgressCallback


def run(
    *entrants: EntrantArgument,
    progress: ProgressCallback | None = None,
    **keywords: Unpack[RunOptions],
) -> Result:
    """A tournament. Each entrant plays in processes of its own, or with `jobs=0` in this one.

    The keywords are the options of `arena run`. It is saved, as it goes, only if `save` names a
    file. `reuse` names a result whose unchanged play is taken over, and may be that same file.
    """
    options = checked_options(RunOptions, keywords)
    tournament = Tournament(entrants, options)
    tournament.play(progress)
    return Result(tournament.result(), options["rank"])
