"""An entrant that plays single games from a worker, as it is confined or has a memory limit."""

import weakref
from collections.abc import Iterator
from contextlib import contextmanager

from arena.challenges.challenge import ANSWERS, CUSTOM, Challenge
from arena.errors import MoveError, SetupError, Unavailable
from arena.faults import Fault, FaultKind
from arena.game.rules import Rules
from arena.game.turn import Turn
from arena.game.turn_internals import random_source_and_past
from arena.matches import WORKER_MODULES
from arena.matches.connection import PlayerConnection
from arena.matches.match import entrant_as_owner
from arena.matches.referee import OpenGames
from arena.matches.replies import Reply
from arena.matches.settings import MatchSettings
from arena.plugins.entrant import Entrant
from arena.plugins.hooks import Strategy
from arena.plugins.trusted.opened_files import OpenedFiles
from arena.results.entrant_limits import Limits
from arena.workers.local import LocalPool
from arena.workers.task import Task, Worker

_ERROR_OF_KIND = {
    FaultKind.SETUP: SetupError,
    FaultKind.LOADING: SetupError,
    FaultKind.SERVICE_DOWN: Unavailable,
}
"""What to raise for a fault in the worker. Any other kind is a `MoveError`."""


class RemoteEntrant:
    """Stands in for a `LoadedEntrant`, but asks a worker for each move. The worker ends with it."""

    def __init__(self, entrant: Entrant, limits: Limits) -> None:
        """Make a callable that gets each move from the entrant in a worker, within `limits`.

        It has a pool of its own, which is closed when this object is garbage collected.
        """
        # Like a strategy's own function, it has a name and a description.
        self.__name__ = entrant.name
        self.__doc__ = entrant.description
        self.yields = entrant.yields
        self._entrant = entrant
        self._limits = limits
        self._pool = LocalPool(WORKER_MODULES)
        weakref.finalize(self, self._pool.close)
        if not entrant.sandbox:  # the trusted workers' fork server can get ready meanwhile
            self._pool.start_servers()

    @property
    def entrant(self) -> Entrant:
        """Who plays. As a property, it is not copied to a wrapper by `functools.wraps`."""
        return self._entrant

    def __call__(self, turn: Turn) -> str:
        """Ask the entrant's worker for its reply at this turn, and copy its notes onto the turn.

        A fault in the worker is raised here, as the exception that fits its kind.
        """
        task = _AskOneMove(self.entrant, self._limits, turn)
        self._pool.run(task)
        reply = task.record
        turn.note(**reply.notes or {})
        if reply.fault:
            error = _ERROR_OF_KIND.get(reply.fault.kind, MoveError)
            raise error(reply.fault.message)
        return reply.text or ""

    @contextmanager
    def playing(self) -> Iterator[Strategy]:
        """Provide this object as the strategy for one game, as a `LoadedEntrant` provides its own.

        There is nothing to set up or close: the worker itself notices when a new game begins.
        """
        yield self

    def check_games(self, rules: Rules) -> None:
        """Do nothing. A `LoadedEntrant` that is a file of games checks them against the rules here.

        In a worker, such a file is checked at its first move.
        """


class _AskOneMove(Task[Reply]):
    """Asks an entrant in a worker for its reply at one turn."""

    def __init__(self, entrant: Entrant, limits: Limits, turn: Turn) -> None:
        """Make a task that asks the entrant for its reply at `turn`. That reply is its record."""
        # Every move has the same owner, so the pool gives it the same worker, with its game.
        owner = entrant_as_owner(entrant)
        super().__init__(owner, Reply(), sandbox=entrant.sandbox, memory_limit=limits.memory)
        self._entrant = entrant
        self._limits = limits
        self._turn = turn

    def run(self, worker: Worker) -> None:
        """Ask the entrant in this worker for its reply at the task's turn, and record it.

        The strategy sees a copy of the turn, so ours is then marked if it read `rng` or `past`.
        """
        turn = self._turn
        random_source, past = random_source_and_past(turn)
        # A connection needs only a challenge's rules and seed, so this one has no secrets.
        challenge = Challenge(turn.rules, (), CUSTOM, ANSWERS, {"seed": random_source.seed})
        settings = MatchSettings(
            self._entrant, challenge, self._limits, self._entrant.yields, keeps_all_notes=True
        )
        connection = PlayerConnection(worker, settings, OpenedFiles())
        connection.begin(random_source.round, past.lines)

        # If this is a retry, the player must be told of the illegal guess before it.
        refused = tuple(Reply(text, refused=reason) for text, reason in turn.refused)
        self.record = connection.ask(OpenGames(turn.history, refused, secrets=()))
        random_source.used |= self.record.used_rng
        past.used |= self.record.used_past

    def fail(self, fault: Fault) -> None:
        """Record this fault in place of the entrant's reply, as no worker could be asked."""
        self.record = Reply(fault=fault)
