"""`versus`: two entrants on the same secrets."""

from typing import Unpack

from arena.analysis.comparison import VersusDict, compare_rows
from arena.errors import ArenaError, InputError
from arena.option_checks import checked_options
from arena.options import RunOptions, VersusOptions
from arena.plugins.entrant import Entrant
from arena.plugins.selection import EntrantArgument
from arena.tournament.tournament import Tournament
from arena.workers.pool import ProgressCallback


def versus(
    first: EntrantArgument,
    second: EntrantArgument,
    *,
    progress: ProgressCallback | None = None,
    **keywords: Unpack[VersusOptions],
) -> VersusDict:
    """Play two entrants on the same secrets, and compare them word by word.

    It gives the first one's wins, ties and losses, and the `top` words where they differ most.
    `progress` is called now and then with the games done, their total and a short label.
    """
    options = checked_options(VersusOptions, keywords)
    run_keywords = {keyword: value for keyword, value in options.items() if keyword != "top"}
    tournament = Tournament([first, second], checked_options(RunOptions, run_keywords))
    tournament.play(progress, check_entrants=_require_two)

    rows = [tournament.rows[entrant.name] for entrant in tournament.entrants]
    if errors := [row.error for row in rows if row.error]:
        raise ArenaError("\n".join(errors))
    return compare_rows(rows[0], rows[1], tournament.challenge, options["top"])


def _require_two(entrants: list[Entrant]) -> None:
    """Raise `InputError` unless the two arguments of `versus` come to exactly two entrants.

    One file may offer several, and both arguments may name the same one.
    """
    if len(entrants) != 2:
        names = ", ".join(entrant.spec or entrant.name for entrant in entrants)
        raise InputError(
            f"versus takes two different entrants, but these come to: {names}. Name two."
        )
