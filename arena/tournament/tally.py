"""One entrant's play so far: which task comes next, and what its result is."""

import logging
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

from arena.game.contest import Contest, order_of_play
from arena.game.feedback import History
from arena.game.games import Game
from arena.plugins.entrant import Entrant
from arena.results.data import Chance, EntrantResult, Limits, Round
from arena.tournament import failure_messages as messages
from arena.tournament.replies import TRIAL_GAMES, Reply, Stop
from arena.workers.task import Failure, Task

log = logging.getLogger(__name__)

Recorder = Callable[[str, int, Game, Sequence[Reply]], object]
"""Told of each finished game: the entrant's name, the round, the game and its replies."""


class Tally(ABC):
    """One entrant's share of a run. Each referee has a subclass.

    It hands out the entrant's tasks, collects their reports, and makes its row.
    """

    def __init__(
        self,
        entrant: Entrant,
        contest: Contest,
        limits: Limits,
        record: Recorder | None = None,
        only_round: int | None = None,
    ) -> None:
        self.entrant, self.contest, self.limits, self.record = entrant, contest, limits, record
        self.first_round = only_round or 1
        self.most_rounds = 1 if only_round else limits.rounds
        self._files_digest = entrant.files_digest  # now, before any of them can be edited
        self.running = 0
        self.used_rng = False
        self.is_game_by_game = entrant.strategy.yields
        self.is_unrepeatable = False
        self.unrepeatable_at: History | None = None
        """Where it showed that, if it did so in this run."""
        self.stop: Stop | None = None
        self.failures: dict[int, Failure] = {}
        self.first_games_forfeited: Sequence[Game] = ()
        """Its first games, if they show that it cannot play."""
        self._faulted: dict[str, Game] = {}
        self.begin()

    @abstractmethod
    def begin(self) -> None:
        """Queue its first work."""

    @abstractmethod
    def resume(self, earlier: EntrantResult) -> None:
        """Before any task: take over the games that the same entrant played in another run."""

    @abstractmethod
    def next_task(self) -> tuple[Any, Task] | None:
        """A task with its label, if one is ready."""

    @abstractmethod
    def take(self, label: Any, outcome: Any) -> None:
        """Take in a task's report, or its `Failure`."""

    @abstractmethod
    def rounds(self) -> list[Round]:
        """The rounds so far, in order. The last ones may lack games."""

    @property
    @abstractmethod
    def games_done(self) -> int: ...

    @property
    @abstractmethod
    def games_expected(self) -> int: ...

    @property
    def has_given_up(self) -> bool:
        return bool(
            self.entrant.load_error or self.failures or self.stop or self.first_games_forfeited
        )

    @property
    def is_over(self) -> bool:
        return not self.running and (self.has_given_up or self.games_done == self.games_expected)

    def note_fault(self, game: Game) -> None:
        """Take in a game of its first round that it forfeited, and not by an illegal guess."""
        self._faulted[game.key] = game
        if all(key in self._faulted for key in self._trial_games):
            self.first_games_forfeited = [self._faulted[key] for key in self._trial_games]

    def error(self, advise_forfeit: bool = True) -> str | None:
        """Why it has no score."""
        entrant, contest, limits = self.entrant, self.contest, self.limits
        if entrant.load_error:
            return entrant.load_error + messages.how_to_see(entrant, contest, min(contest.games))
        if self.first_games_forfeited:
            return messages.all_forfeited_message(
                self.first_games_forfeited, entrant, contest, self.first_round, limits
            )
        if self.failures:
            number, failure = min(self.failures.items())
            return messages.failure_message(failure, entrant, contest, number, advise_forfeit)
        if self.stop and self._is_unfinished:
            return messages.stopped_message(
                entrant, self.games_done, self.games_expected, self.stop.cause
            )
        return self.stop and f"{entrant.name} cannot play: {self.stop.cause}"

    def result(self) -> EntrantResult:
        """Its row, once it is over."""
        entrant, error = self.entrant, self.error()
        if self.unrepeatable_at is not None:
            warning = messages.unrepeatable_message(entrant.name, self.unrepeatable_at)
            if error:  # its state may be the cause, and then one game alone will not show it
                error += f"\n{warning}"
            else:
                log.warning(warning)
        rounds = self.rounds() if self._is_unfinished or not error else []
        return self._row(rounds, error, self._is_unfinished)

    def result_so_far(self) -> EntrantResult:
        """Its row, were the run to be stopped now."""
        if self.has_given_up and not self._is_unfinished:
            return self._row([], self.error(), unfinished=False)
        rounds = self.rounds()
        done = sum(len(each.games) for each in rounds)
        cause = self.stop.cause if self.stop else "the run was cut short."
        error = messages.stopped_message(self.entrant, done, self.games_expected, cause)
        return self._row(rounds, error, unfinished=True)

    @property
    def chance(self) -> Chance:
        if self.is_unrepeatable:
            return "unseeded"
        return "seeded" if self.used_rng else "none"

    def _row(self, rounds: list[Round], error: str | None, unfinished: bool) -> EntrantResult:
        entrant = self.entrant
        return EntrantResult(
            name=entrant.name,
            spec=entrant.spec,
            strategy=entrant.strategy.name,
            options=entrant.options,
            option_values=entrant.option_values,
            description=entrant.strategy.description,
            origin=entrant.strategy.source.origin,
            digest=entrant.strategy.digest,
            seed=self.contest.options.seed,
            chance=self.chance,
            error=error,
            rounds=tuple(rounds),
            unfinished=unfinished,
            game_by_game=self.is_game_by_game,
            limits=self.limits,
            files_digest=self._files_digest,
            folder=entrant.folder,
        )

    @cached_property
    def _trial_games(self) -> list[str]:
        return order_of_play(self.contest, self.first_round)[:TRIAL_GAMES]

    @property
    def _is_unfinished(self) -> bool:
        """Games that were played are kept, whatever stopped the entrant afterwards."""
        if self.first_games_forfeited or self.failures or not self.stop:
            return False
        return self.stop.is_outside or self.games_done > 0
