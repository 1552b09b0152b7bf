"""`versus`: two entrants on the same secrets."""

from typing import Unpack

from arena.analysis.comparison import VersusDict, compare_rows
from arena.analysis.comparison_summary import summarise_comparison
from arena.analysis.ranking import ranking_of
from arena.analysis.stored_rows import stored_row
from arena.analysis.summary import shown_as_table
from arena.challenges.challenge import Challenge
from arena.errors import ArenaError, InputError
from arena.library.result import data_of
from arena.option_checks import checked_options
from arena.options import RunOptions, VersusOptions, declared_options
from arena.plugins.entrant import Entrant
from arena.plugins.selection import EntrantArgument
from arena.results.data import EntrantResult
from arena.tournament.paid_games import save_if_paid_for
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
    With the option `result`, a `Result` or its file, nothing is played, and the entrants name rows
    there. `progress` is called now and then with the work done, its total and a short label.
    Games that cost money are saved in results/runs.
    """
    options = checked_options(VersusOptions, keywords)
    if options["result"] is None:
        rows, challenge = _play(first, second, options, progress)
    else:
        data = data_of(options["result"])
        rows = [stored_row(str(name), data, options) for name in (first, second)]
        challenge = data.challenge
        if rows[0] is rows[1]:
            raise InputError(f"versus takes two different rows, but both are {rows[0].name}.")

    if errors := [row.error for row in rows if row.error]:
        raise ArenaError("\n".join(errors))
    ranking = ranking_of(rows, challenge, options["rank"], options["jobs"], progress)
    comparison = compare_rows(rows[0], rows[1], challenge, ranking, options["top"])
    return shown_as_table(comparison, summarise_comparison)


def _play(
    first: EntrantArgument,
    second: EntrantArgument,
    options: VersusOptions,
    progress: ProgressCallback | None,
) -> tuple[list[EntrantResult], Challenge]:
    """Play a tournament of the two entrants, and return their rows and its challenge."""
    of_run = declared_options(RunOptions)
    run_keywords = {keyword: value for keyword, value in options.items() if keyword in of_run}
    tournament = Tournament([first, second], checked_options(RunOptions, run_keywords))
    try:
        tournament.play(progress, check_entrants=_require_two)
    finally:
        save_if_paid_for(tournament.scorecards)
    rows = [tournament.rows[entrant.name] for entrant in tournament.entrants]
    return rows, tournament.challenge


def _require_two(entrants: list[Entrant]) -> None:
    """Raise `InputError` unless the two arguments of `versus` come to exactly two entrants.

    One file may offer several, and both arguments may name the same one.
    """
    if len(entrants) != 2:
        names = ", ".join(entrant.spec or entrant.name for entrant in entrants)
        raise InputError(
            f"versus takes two different entrants, but these come to: {names}. Name two."
        )
