"""The task of a tournament: refereeing some games of one round, and keeping the replies."""

import random
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import chain

from arena.errors import ArenaError
from arena.game.feedback import History
from arena.game.games import Game
from arena.lists.shipped import Words
from arena.plugins.games_file import inconsistent_games
from arena.plugins.own_files import OwnFiles
from arena.tournament import referee
from arena.tournament.referee import Open
from arena.tournament.replies import Reply, Said, Stop, as_cause, games_of, replies_behind
from arena.tournament.seat import Seat, Terms
from arena.workers.task import Task, Worker

TRIAL_GAMES = 10
"""An entrant fails if so many games, its first, are all forfeited by faults."""

_LONGEST_SECONDS = 2  # for a batch of games, as a cluster hands in nothing before a task ends
_POSITIONS_AT_ONCE = 64
_FEWEST_REPEATS, _MOST_REPEATS = 8, 40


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
        self, terms: Terms, number: int, games: dict[str, int], earlier: Sequence[Game]
    ) -> None:
        """`games` has the keys to play, with their numbers; `earlier`, a function's other games."""
        entrant, contest, *_ = terms
        owner: tuple[str, ...] = entrant.strategy.source.key, f"entrant {entrant.name}"
        if contest.has_hidden_secrets:  # it must not carry what it learns into another round
            owner += (f"round {number} with {entrant.options}, on days: {bool(contest.days)}",)
        super().__init__(owner, Record(), min(games.values()) if contest.days else 0)
        self._terms, self.number, self.games, self._earlier = terms, number, games, earlier

    def run(self, worker: Worker) -> None:
        entrant, contest, limits, by_game, _ = self._terms
        seat = Seat(worker, self._terms, self.record.files)
        source, options = entrant.strategy.source, entrant.option_values | entrant.options
        try:
            as_filed = inconsistent_games(source, options, contest, limits.allow_inconsistent)
        except ArenaError as error:
            self.fail(str(error))
            return
        if as_filed:
            self.record.is_from_file = True
            for key in self.games:
                said = tuple(
                    Reply(guess, guess=guess) for guess in as_filed[contest.games[key]].guesses
                )
                self.record.games.append((key, said))
        elif by_game:
            self._play_each(seat)
        else:
            self._play_together(seat)
            seat.close_game(Reply())

    def fail(self, cause: str) -> None:
        self._stops(min(self.games), (Reply(fault=as_cause(cause), trouble="loading"),))

    def _play_each(self, seat: Seat) -> None:
        (_, contest, limits, *_), deadline = self._terms, time.monotonic() + _LONGEST_SECONDS
        # It is run again if the fork server dies.
        for key in list(self.games)[len(self.record.games) :]:
            seat.begin((self.number, self.games[key], contest.past_of(key)))
            seat.restart_clock()
            [(_, said)] = referee.play(
                (contest.games[key],), seat.ask, contest.rules, limits.retries
            )
            seat.close_game(said[-1])
            if self._stops(key, said):
                return
            self.record.games.append((key, said))
            if time.monotonic() > deadline:
                return

    def _play_together(self, seat: Seat) -> None:
        """All the secrets at once, or on real days each in its turn."""
        contest, games = self._terms.contest, self.record.games
        earlier = [*self._earlier, *games_of(games, contest)]
        left, memory = self.games.keys() - dict(games), _Memory(seat, earlier)
        ask = memory.ask if earlier or contest.days else seat.ask
        runs_ahead = not (contest.has_hidden_secrets or earlier)
        at_once, ended = 1 if runs_ahead else _POSITIONS_AT_ONCE, list[tuple[Words, Said]]()
        last: list[tuple[str, Said]] = []
        for day in contest.games if contest.days else [None]:
            seat.begin(scene := (self.number, None, contest.past_of(day)), runs_ahead)
            memory.day, secrets = day, (contest.games[day],) if day else contest.secrets
            for group, said in referee.play(secrets, ask, contest.rules, 0, at_once):
                if not said[-1].guess and self._stops(day or group[0], said):
                    return
                ended.append((group, said))
                new = [(key, said) for key in ((day,) if day else group) if key in left]
                # The last wait for the check, or a run that was resumed could go without it.
                (games if len(games) + len(new) < len(self.games) else last).extend(new)
            is_trial = self.number == 1 and len(ended) == TRIAL_GAMES
            if is_trial and day and all(said[-1].fault for _, said in ended):
                games += last
                return  # it has failed, and every further day could take a whole time limit
        seat.begin(scene)
        # It is shown no earlier day again, so only replies that hold for the last can be checked.
        self._ask_again(seat, ended[-1:] if day and (memory.reads_past or earlier) else ended, day)
        games += () if self.record.stop else last

    def _ask_again(self, seat: Seat, ended: list[tuple[Words, Said]], day: str | None) -> None:
        """Ask the opening and some other positions again, to find out hidden state."""
        count, chance = min(max(len(ended) // 10, _FEWEST_REPEATS), _MOST_REPEATS), random.Random(0)
        asked: dict[History, tuple[Open, str]] = {}
        for group, said in chance.sample(ended, min(len(ended), 4 * count)):
            history = Game(group[0], tuple(reply.guess for reply in said if reply.guess)).history
            # Before a game's last move, a strategy has the most room to choose differently.
            for rows, (guess, _) in enumerate(history[:-1] if len(ended) > count else history):
                asked[history[:rows]] = (history[:rows], said[:rows], group), guess
        every = [position for position, _ in asked.values()]
        positions = every[:1] + chance.sample(every[1:], min(count, len(every[1:])))
        seat.restart_clock()
        while positions:
            history, said, alive = position = positions.pop()
            again = seat.ask(position, positions)
            if again.trouble == "lost" and not self._terms.limits.forfeit:
                self._stops(day or alive[0], (*said, again))
            elif again.guess != asked[history][1] and again.trouble in (None, "lost"):
                self.record.unrepeatable_at = history
            if not again.guess:
                return

    def _stops(self, key: str, said: Said) -> bool:
        """Whether the entrant cannot go on after this game. That is then recorded."""
        may_forfeit = self._terms.by_game or self._terms.limits.forfeit
        if not (said[-1].guess or (may_forfeit and said[-1].trouble in (None, "lost"))):
            self.record.stop = Stop(self.number, key, said)
        return bool(self.record.stop)


class _Memory:
    """Spares a function the positions that it has answered, in an earlier run or on other days.

    Until it first reads the past, a reply stands for all days.
    """

    def __init__(self, seat: Seat, earlier: Sequence[Game]) -> None:
        self._seat, self._replies = seat, replies_behind(earlier)
        self.day: str | None = None
        self.reads_past = False

    def ask(self, position: Open, upcoming: Sequence[Open]) -> Reply:
        day, history, known = self.day, position[0], self._replies
        for_all_days = None if self.reads_past else known.get((None, history))
        if reply := known.get((day, history)) or for_all_days:
            return reply
        reply = self._seat.ask(position, [each for each in upcoming if (day, each[0]) not in known])
        self.reads_past |= bool(day) and reply.used_past
        if day and not (self.reads_past or reply.trouble):  # one that is lost may have just read it
            known[None, history] = reply
        return reply
