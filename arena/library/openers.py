"""`openers`: ranking first guesses by the full score of what follows them."""

from typing import Unpack

from arena.analysis.opener_search import OpenersDict, rank_openers
from arena.option_checks import checked_options
from arena.options import OpenerOptions
from arena.plugins.selection import EntrantArgument
from arena.workers.pool import ProgressCallback


def openers(
    entrant: EntrantArgument | None = None,
    *,
    progress: ProgressCallback | None = None,
    **keywords: Unpack[OpenerOptions],
) -> OpenersDict:
    """First guesses, ranked by an entrant's score, or else by best play's.

    With `after`, it ranks the next fixed word after those first guesses.
    `progress` is called now and then with the openers scored, their total and a short label.
    """
    return rank_openers(entrant, checked_options(OpenerOptions, keywords), progress).as_dict()
