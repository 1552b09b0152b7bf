"""The task of a tournament: refereeing some games of one round, and keeping the replies."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date
from itertools import chain

from arena.clock import Bank
from arena.errors import ArenaError
from arena.faults import Fault, FaultKind
from arena.game.feedback import History
from arena.game.games import PlayedGame
from arena.plugins.games_file import inconsistent_games
from arena.plugins.own_files import OwnFiles
from arena.tournament import referee
from arena.tournament.replies import Reply, Said, Stop, games_of
from arena.tournament.seat import Seat, Terms
from arena.tournament.tree import Tree
from arena.workers.diagnosis import as_cause
from arena.workers.task import Task, Worker

TRIAL_GAMES = 10
"""An entrant fails if so many games, its first, are all forfeited by faults."""

_LONGEST_SECONDS = 2  # for a batch of games, as a cluster hands in nothing before a task ends


@dataclass
class Record:
    """All that is known of a sitting."""

    games: list[tuple[str, Said]] = field(default_factory=list)
    """Each game's key and replies, added as it ends."""
    stop: Stop | None = None
    unrepeatable_at: History | None = None
    """A position that got another reply when it was asked again."""
    files: OwnFiles = field(default_factory=OwnFiles)
    is_from_file: bool = False
    """Its games are not consistent, so they were taken from their file as they stand."""
    seconds: float = 0
    """What it has taken of the entrant's budget."""
    read: int = 0
    _counted: set[Reply] = field(default_factory=set)

    def unread(self) -> tuple[list[tuple[str, Said]], set[Reply]]:
        """The games since the last call, with those of their replies that no earlier game had."""
        ended = self.games[self.read :]
        replies = set(chain.from_iterable(said for _, said in ended)) - self._counted
        self.read, self._counted = self.read + len(ended), self._counted | replies
        return ended, replies


class Sitting(Task[Record]):
    """A function's whole round, or some games of a generator's."""

    def __init__(
        self,
        terms: Terms,
        number: int,
        games: Sequence[str],
        earlier: Sequence[PlayedGame],
        spent: float,
    ) -> None:
        """`games` has the keys to play, in order; `earlier`, a function's other games.

        `spent` is what the entrant has used of its budget.
        """
        entrant, challenge, limits, by_game, _ = terms
        owner: tuple[str, ...] = entrant.source.key, f"entrant {entrant.name}"
        if challenge.has_hidden_secrets:  # it must not carry what it learns into another round
            owner += (f"round {number} with {entrant.options}, on days: {bool(challenge.days)}",)
        # A process that has played a later day has been told this day's answer.
        step = date.fromisoformat(games[0]).toordinal() if challenge.days and by_game else 0
        super().__init__(owner, Record(), step)
        self._terms, self.number, self.games, self._earlier = terms, number, games, earlier
        self._spent, self.sandbox = spent, entrant.sandbox
        if not (entrant.sandbox or entrant.is_free_of_memory_limit):
            self.memory = limits.memory

    def run(self, worker: Worker) -> None:
        budget = self._terms.limits.budget if self._terms.entrant.is_timed else None
        bank = Bank(budget, self._spent + self.record.seconds) if budget else None
        try:
            self._play(Seat(worker, self._terms, self.record.files, bank))
        finally:
            self.record.seconds = bank.spent - self._spent if bank else 0

    def _play(self, seat: Seat) -> None:
        entrant, challenge, limits, by_game, _ = self._terms
        source, options = entrant.source, entrant.option_values | entrant.options
        try:
            as_filed = inconsistent_games(source, options, challenge, limits.allow_inconsistent)
        except ArenaError as error:
            self.fail(Fault(FaultKind.LOADING, as_cause(str(error))))
            return
        if as_filed:
            self.record.is_from_file = True
            for key in self.games:
                guesses = as_filed[challenge.games[key]].guesses
                self.record.games.append((key, tuple(Reply(each, guess=each) for each in guesses)))
        elif by_game:
            self._play_each(seat)
        else:
            self._play_together(seat)

    def fail(self, fault: Fault) -> None:
        # No game is to blame, so the entrant is treated as one that cannot be started.
        self.record.stop = Stop(self.number, Fault(FaultKind.LOADING, fault.message))

    def _play_each(self, seat: Seat) -> None:
        challenge = self._terms.challenge
        retries = self._terms.limits.retries
        deadline = time.monotonic() + _LONGEST_SECONDS
        # The sitting is run again if the fork server dies, and then has some games already.
        for key in self.games[len(self.record.games) :]:
            seat.begin((self.number, challenge.past_of(key)))
            seat.restart_clock()
            [(_, said)] = referee.play((challenge.games[key],), seat.ask, challenge.rules, retries)
            breach = seat.close_game(said[-1])
            if self._stops(key, said):
                return
            is_last = key == self.games[-1] or time.monotonic() > deadline
            if is_last and not breach:
                breach = seat.check_limits()
            if breach:
                self.record.stop = Stop(self.number, breach, said=said)
                return
            self.record.games.append((key, said))
            if is_last:
                return

    def _play_together(self, seat: Seat) -> None:
        challenge, record = self._terms.challenge, self.record
        left = set(self.games).difference(dict(record.games))
        tree = Tree(
            seat, challenge, self.number, [*self._earlier, *games_of(record.games, challenge)]
        )
        for keys, said in tree.play():
            if not said[-1].guess and self._stops(keys[0], said):
                return
            for key in filter(left.__contains__, keys):
                left.remove(key)
                if left:
                    record.games.append((key, said))
                else:  # it waits for the checks, which a resumed run would otherwise go without
                    last = key, said
            if said[-1].fault and challenge.days and self._has_failed_its_trial():
                return  # every further day could take a whole time limit
        for key, history, said in tree.ask_again():
            fault = said[-1].fault
            is_serious = fault and (fault.kind.ends_process or fault.kind is FaultKind.BUDGET)
            if is_serious and self._stops(key, said):
                return
            if not fault or fault.kind.can_be_forfeited:
                record.unrepeatable_at = history
        # `openers` has a generator play as a function, so there may be a game to close.
        breach = seat.close_game(Reply()) or seat.check_limits()
        if breach:
            record.stop = Stop(self.number, breach)
        else:
            record.games.append(last)

    def _has_failed_its_trial(self) -> bool:
        games = self.record.games
        is_trial = self.number == 1 and len(games) == TRIAL_GAMES and not self._earlier
        return is_trial and all(said[-1].fault for _, said in games)

    def _stops(self, key: str, said: Said) -> bool:
        """Whether the entrant cannot go on after this game. That is then recorded."""
        fault = said[-1].why_not_played
        may_forfeit = self._terms.by_game or self._terms.limits.forfeit
        if fault and not (may_forfeit and fault.kind.can_be_forfeited):
            self.record.stop = Stop(self.number, fault, key, said)
        return bool(self.record.stop)
