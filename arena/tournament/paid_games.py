"""Saving games that cost money, for a command such as `versus` that saves nothing otherwise."""

import logging
from collections.abc import Sequence

from arena.results.data import ResultData
from arena.results.storage import new_run_path
from arena.tournament.result_files import ResultFiles
from arena.tournament.rows import row_of
from arena.tournament.scorecard import Scorecard
from arena.wording import option

log = logging.getLogger(__name__)


def save_if_paid_for(cards: Sequence[Scorecard]) -> None:
    """Save scorecards as a result, and tell the user, if any card has games that cost money.

    The games then need not be paid for twice. All the cards must be of one challenge.
    """
    if not any(card.entrant.traits.costs_money and card.has_new_games for card in cards):
        return

    rows = tuple(row_of(card) for card in cards)
    path = new_run_path()
    ResultFiles(save=path).save(ResultData(cards[0].challenge, rows))
    log.warning(
        f"Saved the paid games as {path}. Give that file to {option('result')} to judge them "
        f"again, or to a run's {option('reuse')} to go on from them."
    )
