"""An entrant that yields: its games, spread over the workers in batches."""

import logging
from collections import defaultdict, deque
from itertools import islice
from typing import NamedTuple

from arena.game.contest import numbered_games
from arena.game.games import Game, Moves, first_inconsistency
from arena.game.notes import Notes, sum_notes
from arena.results.data import Chance, EntrantResult, Round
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
    """Their keys, with the numbers that seed them."""


class GameTally(Tally):
    """Collects an entrant's games. A task holds one at first, and more as they prove quick."""

    def begin(self) -> None:
        self._numbers = range(self.first_round, self.first_round + (self.most_rounds or 1))
        self._unbegun = deque(self._numbers)
        self._queue = deque[_Batch]()
        self._games = defaultdict[int, dict[str, Game]](dict)
        self._seconds = defaultdict[int, float](float)
        self._notes = defaultdict[int, list[Notes]](list)
        self._complete: dict[int, Round] = {}
        self._moves: Moves = {}
        self._has_warned = self._used_past = self._is_inconsistent = False

    def resume(self, earlier: EntrantResult) -> None:
        self.used_rng = earlier.chance == "seeded"
        for number, played in zip(self._numbers, earlier.rounds, strict=False):
            self._seconds[number], self._notes[number] = played.seconds, [played.notes]
            for game in played.games:
                self._add(number, game, has_faulted=game.ended_in_fault)
        # On real days, only a strategy that read the past can have differed and used no chance.
        self._used_past = self._is_inconsistent and earlier.chance == "none"

    def next_task(self) -> tuple[_Batch, Task] | None:
        while not self._queue and self._unbegun:
            number = self._unbegun.popleft()
            self._queue_rest(_Batch(number, numbered_games(self.contest, number)))
        if not self._queue:
            return None
        number, waiting = self._queue[0]
        games = {key: waiting.pop(key) for key in list(islice(waiting, self._batch_size))}
        if not waiting:
            self._queue.popleft()
        task = batch_task(self.entrant, self.contest, number, games, self.limits)
        return _Batch(number, games), task

    def take(self, label: _Batch, outcome: BatchReport | Failure) -> None:
        number = label.number
        replies = defaultdict[str, list[Reply]](list)
        for key, reply, used_rng, used_past in outcome.kept:
            replies[str(key)].append(reply)
            self._used_past |= used_past
            self.used_rng |= used_rng
        if isinstance(outcome, BatchReport):
            self.stop = self.stop or outcome.stop
            self._notes[number].append(outcome.last_notes or {})
        elif (key := outcome.position) is None:
            self.stop = self.stop or Stop(outcome.cause, is_outside=False)
        elif not self._is_over(key, replies[key]):  # it may have failed only in closing
            replies[key].append(Reply.instead_of(outcome))
        for key, said in replies.items():
            self._notes[number].append(sum_notes(reply.notes for reply in said))
            if self._is_over(key, said):
                self._finish(number, key, said)
        self._queue_rest(label)

    def rounds(self) -> list[Round]:
        numbers = range(self.first_round, max(self._notes, default=0) + 1)
        return [self._complete.get(number) or self._round(number) for number in numbers]

    @property
    def games_done(self) -> int:
        return sum(map(len, self._games.values()))

    @property
    def games_expected(self) -> int:
        return len(self._numbers) * len(self.contest.games)

    @property
    def chance(self) -> Chance:
        if self.used_rng:
            return "seeded"
        if self.contest.days and self._used_past:  # its guesses may differ with the day
            return "none"
        return "unseeded" if self._is_inconsistent else "none"

    @property
    def _batch_size(self) -> int:
        done, seconds = self.games_done, sum(self._seconds.values())
        affordable = _BATCH_SECONDS * done / seconds if seconds else done
        return max(1, int(min(affordable, done, _BATCH_GAMES)))

    def _is_over(self, key: str, replies: list[Reply]) -> bool:
        secret, limit = self.contest.games[key], self.contest.rules.max_guesses
        return is_over(secret, replies, limit, self.limits.retries)

    def _queue_rest(self, batch: _Batch) -> None:
        played = self._games[batch.number]
        if rest := {key: place for key, place in batch.games.items() if key not in played}:
            self._queue.appendleft(_Batch(batch.number, rest))

    def _round(self, number: int) -> Round:
        games = tuple(game for _, game in sorted(self._games[number].items()))
        played = Round(games, round(self._seconds[number], 3), sum_notes(self._notes[number]))
        if len(games) == len(self.contest.games):
            self._complete[number] = played
        return played

    def _finish(self, number: int, key: str, replies: list[Reply]) -> None:
        secret, limit = self.contest.games[key], self.contest.rules.max_guesses
        game = game_of(secret, replies, limit, self.contest.date_of(key))
        self._seconds[number] += sum(reply.seconds for reply in replies)
        self._add(number, game, has_faulted=bool(replies[-1].fault))
        if self.record:
            self.record(self.entrant.name, number, game, replies)
        if replies[-1].fault and replies[-1].seconds > _SLOW_SECONDS and not self._has_warned:
            self._has_warned = True  # at this pace, the board is a long way off
            log.warning(forfeit_message(self.entrant.name, game))

    def _add(self, number: int, game: Game, has_faulted: bool) -> None:
        self._games[number][game.key] = game
        if not (self.used_rng or self._is_inconsistent):
            self._is_inconsistent = first_inconsistency([game], self._moves) is not None
        if has_faulted and number == self.first_round:
            self.note_fault(game)
