"""Putting one question to an entrant in a worker, against the clock."""

from arena import clock, python_process
from arena.errors import MachineError, SetupError, Unavailable
from arena.game.turn import Turn, take_notes
from arena.messages import shortened
from arena.plugins.asking import read_reply
from arena.plugins.entrant import Entrant
from arena.plugins.hooks import Strategy
from arena.plugins.loaded_entrant import LoadedEntrant
from arena.tournament.replies import LONGEST_TEXT, Reply, as_cause
from arena.workers.progress import Progress
from arena.workers.task import cause_of

STOPS = (SetupError, Unavailable)

_last_loaded: LoadedEntrant | None = None


def loaded(entrant: Entrant) -> LoadedEntrant:
    """The entrant, loaded once for a series of its tasks, so that they share its set-up."""
    global _last_loaded
    last = _last_loaded and _last_loaded.entrant
    # A worker gets a copy with each task, but only ever serves one row.
    is_same = last is entrant or (
        python_process.is_worker and last and last.options == entrant.options
    )
    if not (_last_loaded and is_same):
        _last_loaded = entrant.load()
    return _last_loaded


def timed_reply(strategy: Strategy, turn: Turn, progress: Progress, limit: float | None) -> Reply:
    """Ask once, within `limit` seconds. A time-out, or one of `STOPS`, ends the whole task."""
    text = guess = refused = fault = None
    if limit:
        progress.begin_move(limit)
    started = clock.now()
    try:
        given = strategy(turn)
        guess, refused = read_reply(given, turn)
        text = str(given)
        if refused:
            text, guess, refused = shortened(text, LONGEST_TEXT), None, as_cause(refused)
    except (MachineError, *STOPS):
        raise
    except Exception as error:
        fault = as_cause(cause_of(error))
    seconds = max(clock.now() - started, 0)
    progress.end_move()
    return Reply(text, guess, refused, fault, seconds, take_notes(turn))
