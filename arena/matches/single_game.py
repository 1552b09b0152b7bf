"""Getting an entrant ready for single games, as in `explain`, live play and `arena.strategy`."""

from arena.matches.remote_entrant import RemoteEntrant
from arena.options import ConfiningOptions
from arena.plugins.entrant import Entrant
from arena.plugins.loaded_entrant import LoadedEntrant, PlayableEntrant
from arena.results.entrant_limits import Limits


def ready_for_one_game(entrant: Entrant, options: ConfiningOptions) -> PlayableEntrant:
    """The entrant as a function from a turn to a guess, for playing outside a tournament.

    It runs in this process, unless it is confined or has a memory limit, which takes a worker.
    """
    has_memory_limit = bool(options["memory"]) and not entrant.is_free_of_memory_limit
    if entrant.sandbox or has_memory_limit:
        return RemoteEntrant(entrant, Limits(memory=options["memory"]))
    return LoadedEntrant(entrant)
