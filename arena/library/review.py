"""`review`: where an entrant gives guesses away against best play."""

from typing import Unpack

from arena.analysis.review import ReviewDict, play_and_review, review_stored
from arena.analysis.review_summary import summarise_review
from arena.analysis.summary import shown_as_table
from arena.library.result import data_of
from arena.option_checks import checked_options
from arena.options import ReviewOptions
from arena.plugins.selection import EntrantArgument
from arena.workers.pool import ProgressCallback, no_progress


def review(
    entrant: EntrantArgument,
    *,
    progress: ProgressCallback | None = None,
    **keywords: Unpack[ReviewOptions],
) -> ReviewDict:
    """Every position in which an entrant gives guesses away against best play.

    With the option `result`, a `Result` or its file, nothing is played: `entrant` names a row
    there, and its stored games are judged. `progress` is called now and then with the work done,
    its total and a short label. Games that cost money are saved in results/runs.
    """
    options = checked_options(ReviewOptions, keywords)
    progress = progress or no_progress
    stored = options["result"]
    if stored is None:
        reviewed = play_and_review(entrant, options, progress)
    else:
        reviewed = review_stored(str(entrant), data_of(stored), options, progress)
    return shown_as_table(reviewed, summarise_review)
