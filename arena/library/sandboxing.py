"""What the options `sandbox` and `memory` mean for a run, and for a single game."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

from arena.game.rules import Rules
from arena.options import MEMORY, ConfiningOptions
from arena.plugins.confining import Confinement
from arena.plugins.entrant import Entrant
from arena.plugins.trust import wish_to_confine
from arena.results import storage
from arena.results.data import Limits
from arena.sandbox import Sandbox
from arena.tournament import seat

if TYPE_CHECKING:
    from arena.plugins.loaded_entrant import Contestant

_FILE_OPTIONS = "answers", "guesses", "secrets", "puzzles", "save", "reuse", "transcript", "result"


def confinement_of(
    options: ConfiningOptions, rules: Rules | None, usually: bool | None = None
) -> Confinement:
    """Who is confined by these options, the environment, or else `usually`."""
    files = (options.get(key) for key in _FILE_OPTIONS)
    set_up = seat.set_up_for_confined(rules) if rules else ()
    usual = Sandbox({}, Path.cwd(), options["memory"] or MEMORY, set_up=set_up)
    return Confinement(
        wish_to_confine(options["sandbox"], usually),
        usual,
        [each for each in files if isinstance(each, str | os.PathLike)],
        storage.is_result,
    )


def ready_for_one_game(entrant: Entrant, options: ConfiningOptions) -> "Contestant":
    """It plays in this process, unless it is confined or its memory is limited."""
    from arena.plugins.loaded_entrant import LoadedEntrant  # it needs numpy, and a run does not

    if not (entrant.sandbox or (options["memory"] and not entrant.is_free_of_memory_limit)):
        return LoadedEntrant(entrant)
    from arena.tournament.remote import RemoteEntrant

    return RemoteEntrant(entrant, Limits(memory=options["memory"]))
