"""`strategy`: any entrant as a callable, for a program that plays by itself."""

from typing import Any

from arena.errors import InputError
from arena.matches.single_game import ready_for_one_game
from arena.option_checks import checked_options
from arena.options import ConfiningOptions, declared_options
from arena.plugins.hooks import Strategy
from arena.plugins.selection import EntrantArgument, select_one_entrant
from arena.plugins.strategy_options.opener import OPENER
from arena.tournament.confinement import confinement_of


def strategy(entrant: EntrantArgument, **keywords: Any) -> Strategy:
    """An entrant with its options, as a callable from a turn to a guess.

    Call it yourself, or enter it in a run: `strategy(mine, depth=3, opener="crane")` gives the row
    `mine:depth=3:opener=crane`. The keywords `sandbox`, `memory` and `allow_read` are not passed
    on, but say how to confine the entrant.
    """
    confining_keywords = {}
    strategy_options = {}
    for keyword, value in keywords.items():
        if keyword in declared_options(ConfiningOptions):
            confining_keywords[keyword] = value
        else:
            strategy_options[keyword] = value
    if strategy_options.get(OPENER) is None:  # so that a sweep can include "no fixed opener"
        strategy_options.pop(OPENER, None)

    options = checked_options(ConfiningOptions, confining_keywords)
    confinement = confinement_of(options, rules=None)
    selected = select_one_entrant(entrant, None, confinement, strategy_options)
    if ambiguous := confining_keywords.keys() & selected.default_texts.keys():
        keyword = min(ambiguous)
        raise InputError(
            f"{keyword}= is both an option of {selected.name} and one of arena's. Give the "
            f"first with functools.partial or as in mine.py:{keyword}=1, and the second to run()."
        )
    return ready_for_one_game(selected, options)
