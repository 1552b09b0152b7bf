"""An entrant that plays a single game from a worker, because it is confined or has a limit."""

import weakref
from collections.abc import Iterator
from contextlib import contextmanager

from arena.errors import MoveError, SetupError, Unavailable
from arena.faults import Fault, FaultKind
from arena.game.challenge import ANSWERS, CUSTOM, Challenge
from arena.game.rules import Rules
from arena.game.turn import Turn, chance_and_past
from arena.plugins.entrant import Entrant
from arena.plugins.hooks import Strategy
from arena.plugins.own_files import OwnFiles
from arena.results.data import Limits
from arena.tournament import PLAY_MODULES
from arena.tournament.replies import Reply
from arena.tournament.seat import Seat, Terms
from arena.workers.local import LocalPool
from arena.workers.task import Task, Worker

_ERRORS = {
    FaultKind.SETUP: SetupError,
    FaultKind.LOADING: SetupError,
    FaultKind.SERVICE_DOWN: Unavailable,
}


class RemoteEntrant:
    """It stands in for a `LoadedEntrant`. Its workers end with it."""

    def __init__(self, entrant: Entrant, limits: Limits) -> None:
        self.__name__, self.__doc__, self.yields = entrant.name, entrant.description, entrant.yields
        self.entrant, self._limits = entrant, limits
        self._pool = LocalPool(PLAY_MODULES, is_for_trusted=not entrant.sandbox)
        weakref.finalize(self, self._pool.close)

    def __call__(self, turn: Turn) -> str:
        self._pool.run(move := _Move(self.entrant, self._limits, turn))
        [reply] = move.record
        turn.note(**reply.notes or {})
        if reply.fault:
            raise _ERRORS.get(reply.fault.kind, MoveError)(reply.fault.message)
        return reply.text or ""

    @contextmanager
    def playing(self) -> Iterator[Strategy]:
        yield self

    def check_games(self, rules: Rules) -> None:
        """A file of games is checked at its first move."""


class _Move(Task[list[Reply]]):
    def __init__(self, entrant: Entrant, limits: Limits, turn: Turn) -> None:
        super().__init__((entrant.source.key, f"entrant {entrant.name}"), [])
        self.sandbox, self.memory, self._turn = entrant.sandbox, limits.memory, turn
        self._chance, self._past = chance_and_past(turn)
        challenge = Challenge(turn.rules, (), CUSTOM, ANSWERS, {"seed": self._chance.seed})
        self._terms = Terms(entrant, challenge, limits, entrant.yields, keeps_all_notes=True)

    def run(self, worker: Worker) -> None:
        seat, turn = Seat(worker, self._terms, OwnFiles()), self._turn
        seat.begin((self._chance.round, self._past.value))
        said = tuple(Reply(text, refused=reason) for text, reason in turn.refused)
        self.record = [reply := seat.ask((turn.history, said, ()))]
        self._chance.used |= reply.used_rng
        self._past.used |= reply.used_past

    def fail(self, fault: Fault) -> None:
        self.record = [Reply(fault=fault)]
