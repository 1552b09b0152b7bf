"""The task of a tournament: refereeing some games of one round, and keeping the replies."""

import random
import time
from collections.abc import Sequence
from dataclasses import dataclass, field

from arena.errors import ArenaError, InputError
from arena.game.contest import Contest
from arena.game.feedback import History
from arena.game.games import Game
from arena.lists.shipped import Words
from arena.plugins.entrant import Entrant
from arena.plugins.games_file import inconsistent_games
from arena.plugins.options import OPENER
from arena.plugins.own_files import OwnFiles
from arena.results.data import Limits
from arena.tournament import referee
from arena.tournament.replies import Reply, Said, as_cause, game_of, replies_behind
from arena.tournament.seat import Seat
from arena.workers.task import Task, Worker

TRIAL_GAMES = 10
"""An entrant fails if so many games, its first, are all forfeited by faults."""

_LONGEST_SECONDS = 2  # for a batch of games, as a cluster hands in nothing before a task ends
_FEWEST_REPEATS, _MOST_REPEATS = 8, 40


@dataclass
class Record:
    """All that is known of a sitting."""

    files: OwnFiles
    games: list[tuple[str, Said]] = field(default_factory=list)
    """Each game's key and replies, added as it ends."""
    stop: tuple[str, Said] | None = None
    """The game that the entrant could not go on from. Its last reply says why."""
    unrepeatable_at: History | None = None
    """A position that got another reply when it was asked again."""
    is_from_file: bool = False
    """Its games are not consistent, so they were taken from their file as they stand."""


class Sitting(Task[Record]):
    """A function's whole round, or some games of a generator's."""

    def __init__(
        self,
        entrant: Entrant,
        contest: Contest,
        limits: Limits,
        number: int,
        batch: dict[str, int] | None,
        earlier: Sequence[Game],
        files: OwnFiles,
        keeps_all_notes: bool,
    ) -> None:
        """`batch` has a generator's keys and game numbers; `earlier`, a function's games so far."""
        owner: tuple[str, ...] = entrant.strategy.source.key, f"entrant {entrant.name}"
        if contest.has_hidden_secrets:  # it must not carry what it learns into another round
            owner += (f"round {number} with {entrant.options}, on days: {bool(contest.days)}",)
        super().__init__(owner, Record(files), min(batch.values()) if batch and contest.days else 0)
        self._entrant, self._contest, self._limits = entrant, contest, limits
        self.number, self.batch, self._earlier = number, batch, earlier
        self._keeps_all_notes = keeps_all_notes

    def run(self, worker: Worker) -> None:
        entrant, contest, limits = self._entrant, self._contest, self._limits
        try:
            as_filed = inconsistent_games(
                entrant.strategy.source, contest, limits.allow_inconsistent
            )
            if as_filed and OPENER in entrant.option_values | entrant.options:
                raise InputError("its games are not consistent, so they cannot follow an opener.")
        except ArenaError as error:
            self.fail(str(error))
            return
        seat = Seat(worker, entrant, contest, limits, self.record.files, self._keeps_all_notes)
        if as_filed:
            self.record.is_from_file = True
            self.record.games += [
                (key, tuple(Reply(guess, guess=guess) for guess in as_filed[secret].guesses))
                for key, secret in contest.games.items()
            ]
        elif self.batch:
            self._play_each(seat, self.batch)
        else:
            self._play_together(seat)
            seat.close_game(Reply())

    def fail(self, cause: str) -> None:
        self.record.stop = min(self._contest.games), (Reply(None, as_cause(cause), "loading"),)

    def _play_each(self, seat: Seat, batch: dict[str, int]) -> None:
        contest, deadline = self._contest, time.monotonic() + _LONGEST_SECONDS
        done = dict(self.record.games)  # a task is run again if the fork server dies
        for key in (key for key in batch if key not in done):
            seat.scene = self.number, batch[key], contest.past_of(key)
            seat.timer.restart()
            [(_, said)] = referee.play(
                (contest.games[key],),
                lambda history, said, _: seat.ask(history, said),
                contest.rules,
                self._limits.retries,
            )
            seat.close_game(said[-1])
            if self._stops(key, said):
                return
            self.record.games.append((key, said))
            if time.monotonic() > deadline:
                return

    def _play_together(self, seat: Seat) -> None:
        """All the secrets at once, or on real days each in its turn."""
        contest, record = self._contest, self.record
        limit = contest.rules.max_guesses
        earlier = [
            *self._earlier,
            *(
                game_of(contest.games[k], said, limit, contest.date_of(k))
                for k, said in record.games
            ),
        ]
        done, tree = {game.key for game in earlier}, _Tree(seat, earlier, self._limits.forfeit)
        seat.may_run_ahead = not (contest.has_hidden_secrets or earlier)
        for day in contest.games if contest.days else [None]:
            seat.scene, tree.day = (self.number, None, contest.past_of(day)), day
            secrets = (contest.games[day],) if day else contest.secrets
            for group, said in referee.play(secrets, tree.ask, contest.rules):
                if not said[-1].guess and self._stops(day or group[0], said):
                    return
                for key in (day,) if day else group:
                    if key not in done:
                        record.games.append((key, said))
            if self._has_failed_its_trial():  # every further day could take a whole time limit
                return
        seat.begin_asking_again()
        for history, (said, alive) in tree.sample():
            if (again := seat.ask(history)).guess == said[-1].guess:
                continue
            if again.trouble == "lost" and not self._limits.forfeit:
                record.stop = day or alive[0], (*said[:-1], again)
            elif again.trouble in (None, "lost"):  # else the games are complete without it
                record.unrepeatable_at = history
            return

    def _stops(self, key: str, said: Said) -> bool:
        """Whether the entrant cannot go on after this game. That is then recorded."""
        may_forfeit = self.batch or self._limits.forfeit
        if not (said[-1].guess or (may_forfeit and said[-1].trouble in (None, "lost"))):
            self.record.stop = key, said
        return bool(self.record.stop)

    def _has_failed_its_trial(self) -> bool:
        games = self.record.games
        is_trial = self.number == 1 and len(games) == TRIAL_GAMES and not self._earlier
        return is_trial and all(said[-1].fault for _, said in games)


class _Tree:
    """Asks a function each position once. Until it reads the past, a reply stands for all days."""

    def __init__(self, seat: Seat, earlier: Sequence[Game], has_time_for_each: bool) -> None:
        self._seat, self._has_time_for_each = seat, has_time_for_each
        self._replies = replies_behind(earlier)
        self._answered: dict[History, tuple[str | None, Said, Words]] = {}
        self._reads_past = False
        self.day: str | None = None

    def ask(self, history: History, said: Said, alive: Words) -> Reply:
        day = self.day
        reply = self._replies.get((day, history))
        if day and not (reply or self._reads_past):
            reply = self._replies.get((None, history))
        if not reply:
            if self._has_time_for_each:  # or a slow round would cost the position in hand
                self._seat.timer.restart()
            reply = self._seat.ask(history)
            self._reads_past |= reply.used_past
            # One that was lost may have read the past just then.
            if day and not (self._reads_past or reply.trouble):
                self._replies[None, history] = reply
        if reply.guess:
            self._answered[history] = day, (*said, reply), alive
        return reply

    def sample(self) -> list[tuple[History, tuple[Said, Words]]]:
        """Some positions that it has answered, in another order. None is of an earlier day."""
        answered = [
            (history, (said, alive))
            for history, (day, said, alive) in self._answered.items()
            if day == self.day or (not self._reads_past and (None, history) in self._replies)
        ]
        first, others = answered[:1], answered[1:]
        count = min(max(len(answered) // 10, _FEWEST_REPEATS), _MOST_REPEATS)
        # Where several secrets remain, a strategy has the most room to choose differently.
        chosen: list[tuple[History, tuple[Said, Words]]] = []
        for size in (3, 2, 1):
            alike = [each for each in others if min(len(each[1][1]), 3) == size]
            chosen += random.Random(0).sample(alike, min(len(alike), count - len(chosen)))
        return [*chosen, *first]
