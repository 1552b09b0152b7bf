"""One entrant's share of a run: which sitting comes next, and the row that their records give."""

import dataclasses
import logging
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from itertools import islice
from operator import attrgetter
from pathlib import Path

from msgspec.structs import replace

from arena.clock import Bank
from arena.game.contest import Contest, numbered_games, order_of_play
from arena.game.feedback import History
from arena.game.games import Game, Moves, first_inconsistency
from arena.game.notes import sum_notes
from arena.installation import VERSION
from arena.keys import without_keys
from arena.options import ROUNDS
from arena.plugins.entrant import Entrant
from arena.plugins.own_files import OwnFiles
from arena.results.data import Chance, EntrantResult, Limits, Round, now
from arena.tournament import failure_messages as messages
from arena.tournament.replies import Reply, Said, Stop, games_of
from arena.tournament.seat import Terms
from arena.tournament.sitting import TRIAL_GAMES, Sitting

log = logging.getLogger(__name__)

Recorder = Callable[[str, int, Game, Said], object]
"""Told of each finished game: the entrant's name, the round, the game and its replies."""

_BATCH_SECONDS = 0.25  # long beside a task's overhead, and short beside a wait for the last batch
_BATCH_GAMES = 200
_SLOW_SECONDS = 5


class Tally:
    """Hands out an entrant's sittings, and reads their replies into rounds."""

    def __init__(
        self,
        entrant: Entrant,
        contest: Contest,
        limits: Limits,
        record: Recorder | None = None,
        only_round: int | None = None,
        as_function: bool = False,
    ) -> None:
        """With `as_function`, even a generator is asked each position once."""
        self.entrant, self.contest, self.limits, self._record = entrant, contest, limits, record
        self._seed_given = contest.options["seed"]
        self._first, self._most_rounds = only_round or 1, 1 if only_round else limits.rounds
        self.is_game_by_game = self._by_game = entrant.yields and not as_function
        self._rounds = dict[int, Round]()
        self._rounds_begun = 0
        self._waiting = deque[tuple[int, dict[str, int]]]()
        self.running: list[Sitting] = []
        self._stop: Stop | None = None
        self._spent = 0.0
        # Now, before a plugin can edit one of them or change the working folder.
        self.files, self._files_digest, self._home = OwnFiles(), entrant.files_digest, Path.cwd()
        self._moves: Moves = {}
        self._used_rng = self.used_past = self._is_unseeded = self._has_warned = False
        self.unrepeatable_at: History | None = None
        self._failed_trial: Sequence[Game] = ()

    def shuffle_by(self, seed: int) -> None:
        """Before any sitting: take this seed in place of the run's."""
        options = self.contest.options | {"seed": seed}
        self.contest = dataclasses.replace(self.contest, options=options)

    def resume(self, earlier: EntrantResult) -> None:
        """Before any sitting: take over the games that this entrant played in another run."""
        self._used_rng, self._is_unseeded = earlier.chance == "seeded", earlier.chance == "unseeded"
        self.files = OwnFiles.from_stored(earlier.files, self._home)
        self.is_game_by_game = earlier.game_by_game
        for number, played in enumerate(earlier.rounds[: self._rounds_asked], 1):
            self._add(number, played)
            self._spent += played.seconds
        # On real days, only a strategy that read the past can have differed and used no chance.
        self.used_past = self._is_unseeded and earlier.chance == "none"

    def next_sitting(self) -> Sitting | None:
        while not self._waiting and self._rounds_begun < self._round_count:
            number, self._rounds_begun = self._first + self._rounds_begun, self._rounds_begun + 1
            contest = self.contest
            games = (
                numbered_games(contest, number)
                if self._by_game
                else dict.fromkeys(contest.games, 0)
            )
            self._wait(number, games)
        if not self._waiting:
            return None
        number, games = self._waiting.popleft()
        batch = {key: games.pop(key) for key in list(islice(games, self._batch_size))}
        self._waiting.extendleft([(number, games)] if games else [])
        terms = Terms(self.entrant, self.contest, self.limits, self._by_game, bool(self._record))
        earlier = () if self._by_game else self._round(number).games
        self.running.append(sitting := Sitting(terms, number, batch, earlier, self._spent))
        return sitting

    def read(self, sitting: Sitting) -> None:
        """Take in the games that a sitting has finished since it was last read."""
        record = sitting.record
        ended, replies = record.unread()
        self.files |= record.files
        self._used_rng |= any(map(attrgetter("used_rng"), replies))
        self.used_past |= any(map(attrgetter("used_past"), replies))
        self.is_game_by_game |= record.is_from_file
        if self.unrepeatable_at is None and record.unrepeatable_at is not None:
            self._is_unseeded, self.unrepeatable_at = True, record.unrepeatable_at
        if games := games_of(ended if self._by_game else sorted(ended), self.contest):
            seconds = sum([reply.seconds for reply in replies])
            self._add(sitting.number, Round(tuple(games), seconds, _notes_of(replies)))
        said = dict(ended) if self._record or self._by_game else {}
        for game in games if said else ():
            self._tell_of(sitting.number, game, said[game.key])

    def finish(self, sitting: Sitting) -> None:
        """Take in a sitting that has ended."""
        self.read(sitting)
        self.running.remove(sitting)
        self._spent += sitting.record.seconds
        stop, bank = sitting.record.stop, Bank(self.limits.budget or 0, self._spent)
        # Sittings that ran side by side may have used it up together.
        if not stop and self.entrant.is_timed and bank.seconds_left <= 0:
            said = (Reply(fault=bank.why_time_is_up, trouble="limit"),)
            stop = Stop(sitting.number, min(self.contest.games), said)
        if stop:
            self._stop = min(stop, self._stop or stop, key=lambda it: (self._spares(it), it.round))
            self.used_past |= any(map(attrgetter("used_past"), stop.said))
            if self._by_game:  # it may have paid for those moves
                self._add(stop.round, Round((), 0, _notes_of(stop.said)))
        elif self._by_game:
            self._wait(sitting.number, sitting.games)

    def rounds(self) -> list[Round]:
        """The rounds so far, in order. Any of them may lack games."""
        return list(map(self._round, range(self._first, max(self._rounds, default=0) + 1)))

    @property
    def games_done(self) -> int:
        unread = sum(len(each.record.games) - each.record.read for each in self.running)
        return unread + sum(len(each.games) for each in self._rounds.values())

    @property
    def games_expected(self) -> int:
        return self._round_count * len(self.contest.games)

    @property
    def has_given_up(self) -> bool:
        return bool(self.entrant.load_error or self._stop or self._failed_trial)

    @property
    def is_over(self) -> bool:
        return not self.running and (self.has_given_up or self.games_done == self.games_expected)

    @property
    def chance(self) -> Chance:
        if self._used_rng and (self._by_game or not self._is_unseeded):
            return "seeded"
        # On real days, the games of a generator that reads the past need not agree.
        may_differ = self._by_game and self.contest.days and self.used_past
        return "unseeded" if self._is_unseeded and not may_differ else "none"

    def error(self, advise_forfeit: bool = True) -> str | None:
        """Why it has no score."""
        entrant, contest = self.entrant, self.contest
        if entrant.load_error:
            return entrant.load_error + messages.how_to_see(entrant, contest, min(contest.games))
        if self._failed_trial:
            return messages.all_forfeited_message(
                self._failed_trial, entrant, contest, self._first, self.limits
            )
        if not self._stop:
            return None
        if self._spares(self._stop) and (last := self._stop.said[-1]).trouble != "lost":
            done, expected = self.games_done, self.games_expected
            return messages.stopped_message(entrant, done, expected, str(last.fault))
        return messages.failure_message(self._stop, entrant, contest, advise_forfeit)

    def result(self) -> EntrantResult:
        """Its row, were the run to end now."""
        entrant, limits, error, rounds = self.entrant, self.limits, self.error(), self.rounds()
        stop = None if self._failed_trial else self._stop
        unfinished = bool(stop and self._spares(stop)) if error else not self.is_over
        if unfinished and not error:
            done, cause = sum(len(each.games) for each in rounds), "the run was cut short."
            error = messages.stopped_message(entrant, done, self.games_expected, cause)
        elif error and self.unrepeatable_at is not None:
            # Its state may be the cause, and then one game alone will not show it.
            error += "\n" + messages.unrepeatable_message(entrant.name, self.unrepeatable_at)
        return EntrantResult(
            name=entrant.name,
            spec=entrant.spec,
            strategy=entrant.strategy,
            options=entrant.shown_options,
            option_values=entrant.option_values,
            description=without_keys(entrant.description),
            origin=entrant.source.origin,
            digest=entrant.digest,
            seed=self.contest.options["seed"] if self._used_rng else self._seed_given,
            chance=self.chance,
            error=error and without_keys(error),
            arena=VERSION,
            created=now(),
            rounds=tuple(rounds) if unfinished or not error else (),
            unfinished=unfinished,
            game_by_game=self.is_game_by_game,
            timed_out=bool(unfinished and stop and stop.is_for_time),
            # A file's games are one round, however many were asked for.
            limits=replace(limits, rounds=None)
            if self.is_game_by_game != self._by_game
            else limits,
            files_digest=self._files_digest,
            files=self.files.as_stored(self._home, self.is_over, but=entrant.imported),
            folder=entrant.folder,
            sandboxed=bool(entrant.sandbox),
        )

    def _round(self, number: int) -> Round:
        return self._rounds.get(number) or Round((), 0)

    def _wait(self, number: int, games: dict[str, int]) -> None:
        """Queue those of these games that are yet to be played."""
        played = {game.key for game in self._round(number).games}
        if rest := {key: place for key, place in games.items() if key not in played}:
            self._waiting.appendleft((number, rest))

    def _add(self, number: int, part: Round) -> None:
        before = self._round(number)
        key = attrgetter("date" if self.contest.days else "secret")
        self._rounds[number] = whole = Round(
            tuple(sorted(before.games + part.games, key=key)),
            round(before.seconds + part.seconds, 6),
            sum_notes([before.notes, part.notes]),
        )
        if self._by_game and not (self._used_rng or self._is_unseeded):
            self._is_unseeded = first_inconsistency(part.games, self._moves) is not None
        if number == self._first and any(game.forfeit for game in part.games):
            faulted = {game.key: game for game in whole.games if game.ended_in_fault}
            if all(key in faulted for key in self._trial):
                self._failed_trial = [faulted[key] for key in self._trial]

    def _tell_of(self, number: int, game: Game, said: Said) -> None:
        if self._record:
            self._record(self.entrant.name, number, game, said)
        if said[-1].fault and said[-1].seconds > _SLOW_SECONDS and not self._has_warned:
            self._has_warned = True  # at this pace, the board is a long way off
            log.warning(messages.forfeit_message(self.entrant.name, game))

    def _spares(self, stop: Stop) -> bool:
        """Whether it keeps its games after this stop, so that another run can go on from them."""
        trouble = stop.said[-1].trouble
        if trouble == "lost" and not stop.is_for_time:  # after a whole round, that is no mere bug
            return self._has_played_a_round
        if trouble == "limit" and not stop.is_for_time:
            return False
        return trouble == "unavailable" or bool(trouble and self.games_done)

    @property
    def _has_played_a_round(self) -> bool:
        return len(self._rounds) > 1 or len(self._round(self._first).games) == len(
            self.contest.games
        )

    @property
    def _rounds_asked(self) -> int:
        return self._most_rounds or (1 if self._by_game else ROUNDS)

    @property
    def _round_count(self) -> int:
        """A function's first round shows whether it is random, and so needs more."""
        needs_more = self._by_game or (self._has_played_a_round and self.chance != "none")
        return self._rounds_asked if needs_more else 1

    @property
    def _batch_size(self) -> int | None:
        """All, for a function. A generator gets one game at first, and more if they are quick."""
        done, seconds = self.games_done, sum(each.seconds for each in self._rounds.values())
        affordable = _BATCH_SECONDS * done / seconds if seconds else done
        return max(1, int(min(affordable, done, _BATCH_GAMES))) if self._by_game else None

    @cached_property
    def _trial(self) -> list[str]:
        return order_of_play(self.contest, self._first)[:TRIAL_GAMES]


def _notes_of(replies: Iterable[Reply]) -> dict[str, float]:
    return sum_notes(reply.notes for reply in replies if reply.notes)
