"""An entrant that yields: its games, spread over the workers in batches."""

import logging
from collections import defaultdict, deque
from itertools import islice
from typing import NamedTuple

from arena.game.contest import order_of_play
from arena.game.games import Game, first_divergence
from arena.game.notes import Notes, sum_notes
from arena.results.data import Chance, Round
from arena.tournament.failure_messages import forfeit_message
from arena.tournament.replies import Reply, Stop, game_of, is_over
from arena.tournament.tally import Tally
from arena.tournament.tasks import BatchReport, batch_task
from arena.workers.task import Failure, Task

log = logging.getLogger(__name__)

_BATCH_SECONDS = 0.25  # long beside a task's overhead, and short beside a wait for the last batch
_BATCH_GAMES = 200
_SLOW_SECONDS = 5


class _Batch(NamedTuple):
    number: int
    games: dict[str, int]
    """Secrets, with their places in the order of play."""


class GameTally(Tally):
    """A task is a batch of games: one at first, and more as they prove quick."""

    def begin(self) -> None:
        self._numbers = range(self.first_round, self.first_round + (self.most_rounds or 1))
        self._unbegun = deque(self._numbers)
        self._queue = deque[_Batch]()
        self._games = defaultdict[int, dict[str, Game]](dict)
        self._seconds = defaultdict[int, float](float)
        self._notes = defaultdict[int, list[Notes]](list)
        self._has_warned = False

    def next_task(self) -> tuple[_Batch, Task] | None:
        if not self._queue and self._unbegun:
            number = self._unbegun.popleft()
            order = order_of_play(self.contest, number)
            self._queue.append(_Batch(number, {secret: n for n, secret in enumerate(order)}))
        if not self._queue:
            return None
        number, waiting = self._queue[0]
        games = {secret: waiting.pop(secret) for secret in list(islice(waiting, self._batch_size))}
        if not waiting:
            self._queue.popleft()
        rules, seed = self.contest.rules, self.contest.options.seed
        task = batch_task(self.entrant, rules, seed, number, games, self.limits)
        return _Batch(number, games), task

    def take(self, label: _Batch, outcome: BatchReport | Failure) -> None:
        number, games = label
        replies = defaultdict[str, list[Reply]](list)
        for secret, reply, used_rng in outcome.kept:
            replies[str(secret)].append(reply)
            self.used_rng |= used_rng
        if isinstance(outcome, BatchReport):
            self.stop = self.stop or outcome.stop
            self._notes[number].append(outcome.last_notes or {})
        elif (secret := outcome.position) is None:
            self.stop = self.stop or Stop(outcome.cause, is_outside=False)
        elif not self._is_over(secret, replies[secret]):  # it may have failed only in closing
            replies[secret].append(Reply.instead_of(outcome))
        for secret, said in replies.items():
            self._notes[number].append(sum_notes(reply.notes for reply in said))
            if self._is_over(secret, said):
                self._finish(number, secret, said)
        if rest := {
            each: place for each, place in games.items() if each not in self._games[number]
        }:
            self._queue.appendleft(_Batch(number, rest))

    def rounds(self) -> list[Round]:
        return [
            Round(
                tuple(game for _, game in sorted(self._games[number].items())),
                round(self._seconds[number], 3),
                sum_notes(self._notes[number]),
            )
            for number in range(self.first_round, max(self._notes, default=0) + 1)
        ]

    @property
    def games_done(self) -> int:
        return sum(map(len, self._games.values()))

    @property
    def games_expected(self) -> int:
        return len(self._numbers) * len(self.contest.secrets)

    def chance(self, rounds: list[Round]) -> Chance:
        if self.used_rng:
            return "seeded"
        games = (game for each in rounds for game in each.games)
        return "none" if first_divergence(games) is None else "unseeded"

    @property
    def _batch_size(self) -> int:
        done, seconds = self.games_done, sum(self._seconds.values())
        affordable = _BATCH_SECONDS * done / seconds if seconds else done
        return max(1, int(min(affordable, done, _BATCH_GAMES)))

    def _is_over(self, secret: str, replies: list[Reply]) -> bool:
        return is_over(secret, replies, self.contest.rules.max_guesses, self.limits.retries)

    def _finish(self, number: int, secret: str, replies: list[Reply]) -> None:
        game = self._games[number][secret] = game_of(
            secret, replies, self.contest.rules.max_guesses
        )
        self._seconds[number] += sum(reply.seconds for reply in replies)
        if self.record:
            self.record(self.entrant.name, number, game, replies)
        if not replies[-1].fault:
            return
        if replies[-1].seconds > _SLOW_SECONDS and not self._has_warned:
            self._has_warned = True  # at this pace, the board is a long way off
            log.warning(forfeit_message(self.entrant.name, game))
        if number == self.first_round:
            self.note_fault(game)
