"""`strategy`: any entrant as a callable, for a program that plays by itself."""

from typing import Unpack

from arena.matches.single_game import ready_for_one_game
from arena.option_checks import checked_options
from arena.options import ConfiningOptions
from arena.plugins.hooks import Strategy
from arena.plugins.selection import EntrantArgument, select_one_entrant
from arena.tournament.confinement import confinement_of


def strategy(entrant: EntrantArgument, **keywords: Unpack[ConfiningOptions]) -> Strategy:
    """An entrant such as "entropy:opener=crane", as a callable from a turn to a guess.

    It is for a program that plays without a tournament. The keywords say whether to confine it.
    """
    options = checked_options(ConfiningOptions, keywords)
    return ready_for_one_game(
        select_one_entrant(entrant, None, confinement_of(options, rules=None)), options
    )
