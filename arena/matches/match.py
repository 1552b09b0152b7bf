"""A match: some games of one round by one entrant, as a task for a pool."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from arena.clock import Budget
from arena.errors import ArenaError
from arena.faults import Fault, FaultKind
from arena.game.feedback import History
from arena.game.games import PlayedGame
from arena.matches.connection import PlayerConnection
from arena.matches.replies import RecordedGame, Replies, Reply
from arena.matches.settings import MatchSettings
from arena.plugins.entrant import Entrant
from arena.plugins.sources.games_file import inconsistent_games
from arena.plugins.sources.working_folder import workers_folder
from arena.plugins.trusted.opened_files import OpenedFiles
from arena.workers.diagnosis import as_fault_message
from arena.workers.kept_output import KeptOutput
from arena.workers.task import Owner, Task, Worker

FIRST_GAMES = 10
"""An entrant fails if so many games, its first, all end in faults. It is then plainly broken."""


class Stop(NamedTuple):
    """A fault that ended an entrant's play, and where it happened."""

    round: int
    fault: Fault
    key: str | None = None
    """The game in which the fault happened, unless it happened outside any."""
    replies: Replies = ()
    """The replies of the game that was left unfinished."""


@dataclass
class MatchRecord:
    """All that has come of a match so far."""

    games: list[RecordedGame] = field(default_factory=list)
    """Each game is added as it ends."""
    stop: Stop | None = None
    unrepeatable_at: History | None = None
    """A position at which a function gave another reply when it was asked again."""
    repeated: list[Reply] = field(default_factory=list)
    """A function's replies when it was asked again. They are in no game, but may be paid for."""
    files: OpenedFiles = field(default_factory=OpenedFiles)
    is_copied_from_file: bool = False
    """Whether the games are those of a file that is not consistent, taken as they stand."""
    budget_spent: float = 0
    """The seconds that the match has taken from the entrant's budget."""
    output: KeptOutput = field(default_factory=KeptOutput)
    """The end of what a contest's entry has printed. Other entrants' prints are shown instead."""


class Match(Task[MatchRecord]):
    """The games with these keys, in one round. A subclass says how they are played."""

    def __init__(
        self,
        settings: MatchSettings,
        round_number: int,
        keys: Sequence[str],
        budget_spent_before: float,
        stage: int = 0,
    ) -> None:
        """Make a task in which the entrant of `settings` plays the games with these `keys`.

        `budget_spent_before` is the seconds that it has already taken of its budget. `stage` puts
        real days in order: no worker goes back to an earlier stage, whose answers it has been told.
        """
        entrant = settings.entrant
        # A sandbox enforces its own limit on memory, and arena's own code has none.
        has_memory_limit = not (entrant.sandbox or entrant.is_free_of_memory_limit)
        record = MatchRecord()
        super().__init__(
            _owner_of(settings, round_number),
            record,
            sandbox=entrant.sandbox,
            memory_limit=settings.limits.memory if has_memory_limit else None,
            stage=stage,
            kept_output=record.output if entrant.person else None,
            working_folder=workers_folder(entrant.source),
        )
        self.round_number = round_number
        self.keys = keys
        self._settings = settings
        self._budget_spent_before = budget_spent_before

    def run(self, worker: Worker) -> None:
        """Play the games into the record, and charge their time to the entrant's budget."""
        budget = None
        if limit := self._settings.time_limits.budget:
            # The record has some time already if the fork server died, and this is a second try.
            budget = Budget(limit, self._budget_spent_before + self.record.budget_spent)
        try:
            self._copy_or_play(self._connect(worker, budget))
        finally:
            if budget:
                self.record.budget_spent = budget.spent - self._budget_spent_before

    def fail(self, fault: Fault) -> None:
        """Record that the match could not be played at all, which stops the entrant."""
        # No game is to blame, so the entrant is treated as one that cannot be loaded.
        self.record.stop = Stop(self.round_number, Fault(FaultKind.LOADING, fault.message))

    def forget_games(self) -> None:
        """Free the memory of the games, once they have been read.

        An idle worker holds on to its last task, and a pool may keep dozens of workers.
        """
        self.record.games.clear()

    @abstractmethod
    def _play(self, connection: PlayerConnection) -> None:
        """Play the games that are not yet in the record, and add each to it as it ends."""

    def _connect(self, worker: Worker, budget: Budget | None) -> PlayerConnection:
        """The connection through which to ask the entrant in this worker, within its budget."""
        if not self._settings.entrant.traits.batch:
            return PlayerConnection(worker, self._settings, self.record.files, budget)

        from arena.matches.batch_connection import BatchConnection  # most runs need none

        return BatchConnection(worker, self._settings, self.record.files, budget)

    def _copy_or_play(self, connection: PlayerConnection) -> None:
        """Play the match's games, unless the entrant is a file of games that are not consistent.

        No strategy could play such games. They are copied as they stand if `--allow-inconsistent`
        is given, and else the entrant fails.
        """
        entrant = self._settings.entrant
        try:
            games_in_file = inconsistent_games(
                entrant.source,
                entrant.option_values | entrant.options,
                self._settings.challenge,
                self._settings.limits.allow_inconsistent,
            )
        except ArenaError as error:
            self.fail(Fault(FaultKind.LOADING, as_fault_message(str(error))))
            return
        if games_in_file:
            self._copy_games(games_in_file)
        else:
            self._play(connection)

    def _copy_games(self, games_by_secret: dict[str, PlayedGame]) -> None:
        """Record the games of another program's file, as if it had just replied with them.

        This is only for `--allow-inconsistent`. A file whose games are consistent plays as any
        strategy does, but no strategy could play games that differ after the same clues.
        """
        self.record.is_copied_from_file = True
        for key in self.keys:
            guesses = games_by_secret[self._settings.challenge.secret_by_key[key]].guesses
            replies = tuple(Reply(text=guess, guess=guess) for guess in guesses)
            self.record.games.append(RecordedGame(key, replies))

    def _stop_if_fatal(self, key: str, replies: Replies) -> bool:
        """Record a stop if this game ended in a fault that the entrant may not just forfeit.

        The result is whether the entrant has stopped.
        """
        fault = replies[-1].why_not_played
        # An entrant that plays game by game may always forfeit one. A function needs `--forfeit`.
        may_forfeit = self._settings.plays_by_game or self._settings.limits.forfeit
        if fault and not (may_forfeit and fault.kind.can_be_forfeited):
            self.record.stop = Stop(self.round_number, fault, key, replies)
        return self.record.stop is not None


def entrant_as_owner(entrant: Entrant) -> Owner:
    """The owner of a worker that plays this entrant, and so may never play another."""
    return Owner(entrant.source.key, purpose=f"entrant {entrant.name}")


def _owner_of(settings: MatchSettings, round_number: int) -> Owner:
    """The owner of a match's worker, which decides what other matches that worker may play."""
    entrant = settings.entrant
    challenge = settings.challenge
    owner = entrant_as_owner(entrant)
    # In a contest, a function with state must get the same score whichever worker is free first.
    must_start_afresh = entrant.person and not settings.plays_by_game
    if not (challenge.has_hidden_secrets or must_start_afresh):
        # The secrets are just the public answers, so one worker may play all the entrant's rounds.
        return owner
    # The entrant must not carry what it learns of the secrets into another round, so each round has
    # workers of its own. The number alone does not tell rounds apart: `arena openers` repeats it
    # with other options, and `arena check` both with and without days.
    round_name = f"round {round_number} with {entrant.options}, on days: {bool(challenge.days)}"
    return owner._replace(round=round_name)
