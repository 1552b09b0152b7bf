"""One entrant's share of a run: which sitting comes next, and the row that their records give."""

import dataclasses
import logging
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from operator import attrgetter
from pathlib import Path

from msgspec.structs import replace

from arena.clock import Bank
from arena.faults import Fault, FaultKind
from arena.game.challenge import Challenge, order_of_play
from arena.game.feedback import History
from arena.game.games import Moves, PlayedGame, first_inconsistency
from arena.game.notes import sum_notes
from arena.installation import VERSION
from arena.keys import quotable, without_keys
from arena.plugins.entrant import Entrant
from arena.plugins.own_files import OwnFiles
from arena.results.data import (
    LONGEST_DESCRIPTION,
    Chance,
    EntrantResult,
    Limits,
    Round,
    now,
    usual_rounds,
)
from arena.results.size import with_bounded_messages
from arena.tournament import failure_messages as messages
from arena.tournament.replies import Reply, Said, Stop, games_of
from arena.tournament.seat import Terms
from arena.tournament.sitting import TRIAL_GAMES, Sitting

log = logging.getLogger(__name__)

Recorder = Callable[[str, int, PlayedGame, Said], object]
"""Told of each finished game: the entrant's name, the round, the game and its replies."""

_BATCH_SECONDS = 0.25  # long beside a task's overhead, and short beside a wait for the last batch
_BATCH_GAMES = 200
_SLOW_SECONDS = 5


class Tally:
    """Hands out an entrant's sittings, and reads their replies into rounds."""

    def __init__(
        self,
        entrant: Entrant,
        challenge: Challenge,
        limits: Limits,
        record: Recorder | None = None,
        only_round: int | None = None,
        as_function: bool = False,
    ) -> None:
        """With `as_function`, even a generator is asked each position once."""
        self.entrant, self.challenge, self.limits, self._record = entrant, challenge, limits, record
        self._first, self._most_rounds = only_round or 1, 1 if only_round else limits.rounds
        self.is_game_by_game = self._by_game = entrant.yields and not as_function
        self._rounds = dict[int, Round]()
        self._rounds_begun = 0
        self._waiting = deque[tuple[int, list[str]]]()
        self.running: list[Sitting] = []
        self._stop: Stop | None = None
        self._spent = 0.0
        # Now, before a plugin can edit one of them or change the working folder.
        self.files, self._files_digest, self._home = OwnFiles(), entrant.files_digest, Path.cwd()
        self._moves: Moves = {}
        self._used_rng = self.used_past = self._is_unseeded = self._has_warned = False
        self.unrepeatable_at: History | None = None
        self._faults_in_trial: dict[str, PlayedGame] = {}
        self._failed_trial: Sequence[PlayedGame] = ()
        self._disqualification: Fault | None = None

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
            # A function plays all its games at once, so they need no order.
            games = order_of_play(self.challenge, number) if self._by_game else self.challenge.games
            self._wait(number, games)
        if not self._waiting:
            return None
        number, keys = self._waiting.popleft()
        batch = keys[: self._batch_size]
        if rest := keys[len(batch) :]:
            self._waiting.appendleft((number, rest))
        terms = Terms(self.entrant, self.challenge, self.limits, self._by_game, bool(self._record))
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
        if games := games_of(ended if self._by_game else sorted(ended), self.challenge):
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
            stop = Stop(sitting.number, bank.why_time_is_up)
        if stop:
            # Of several, the gravest counts: one that cannot be resumed, and then the earliest.
            stops = [stop, self._stop] if self._stop else [stop]
            self._stop = min(stops, key=lambda each: (self._can_resume_after(each), each.round))
            self.used_past |= any(map(attrgetter("used_past"), stop.said))
            if self._by_game:  # it may have paid for those moves
                self._add(stop.round, Round((), 0, _notes_of(stop.said)))
        elif self._by_game:
            self._wait(sitting.number, sitting.games)

    def disqualify(self, fault: Fault) -> None:
        """End the entrant's play. Its row fails with this fault, and keeps no game or text."""
        self._disqualification = fault
        self.entrant = dataclasses.replace(self.entrant, description="", option_values={})

    def rounds(self) -> list[Round]:
        """The rounds so far, in order. Any of them may lack games."""
        return list(map(self._round, range(self._first, max(self._rounds, default=0) + 1)))

    @property
    def games_done(self) -> int:
        unread = sum(len(each.record.games) - each.record.read for each in self.running)
        return unread + sum(len(each.games) for each in self._rounds.values())

    @property
    def games_expected(self) -> int:
        return self._round_count * len(self.challenge.games)

    @property
    def has_given_up(self) -> bool:
        reasons = self.entrant.load_error, self._disqualification, self._stop, self._failed_trial
        return any(reasons)

    @property
    def keeps_games(self) -> bool:
        """Whether the entrant's row will hold its games, as it does unless the entrant fails."""
        if self.entrant.load_error or self._disqualification or self._failed_trial:
            return False
        return self._stop is None or self._can_resume_after(self._stop)

    @property
    def is_over(self) -> bool:
        return not self.running and (self.has_given_up or self.games_done == self.games_expected)

    @property
    def chance(self) -> Chance:
        if self._used_rng and (self._by_game or not self._is_unseeded):
            return "seeded"
        # On real days, the games of a generator that reads the past need not agree.
        may_differ = self._by_game and self.challenge.days and self.used_past
        return "unseeded" if self._is_unseeded and not may_differ else "none"

    def error(self, advise_forfeit: bool = True) -> Fault | None:
        """Why the entrant has given up, if it has."""
        if self._disqualification:
            return self._disqualification
        entrant = self.entrant
        if entrant.load_error:
            hint = messages.how_to_see(entrant, self.challenge, min(self.challenge.games))
            return Fault(FaultKind.LOADING, entrant.load_error, hint)
        if self._failed_trial:
            return messages.all_forfeited(
                self._failed_trial, entrant, self.challenge, self._first, self.limits
            )
        if not self._stop:
            return None
        # The end of a process is told with its position, even if the games before it are kept.
        if self._can_resume_after(self._stop) and not self._stop.fault.kind.ends_process:
            return messages.stopped(entrant, self.games_done, self.games_expected, self._stop.fault)
        return messages.failure(self._stop, entrant, self.challenge, advise_forfeit)

    def result(self) -> EntrantResult:
        """The entrant's row, were the run to end now."""
        entrant, limits, error, rounds = self.entrant, self.limits, self.error(), self.rounds()
        unfinished = self.keeps_games if error else not self.is_over
        if unfinished and not error:
            done = sum(len(each.games) for each in rounds)
            cause = Fault(FaultKind.INTERRUPTED, "the run was cut short.")
            error = messages.stopped(entrant, done, self.games_expected, cause)
        elif error and self.unrepeatable_at is not None:
            # Its state may be the cause, and then one game alone will not show it.
            remark = messages.unrepeatable_message(entrant.name, self.unrepeatable_at)
            error = error._replace(message=f"{error.message}\n{remark}")
        return EntrantResult(
            name=entrant.name,
            spec=entrant.spec,
            strategy=entrant.shown_strategy,
            options=entrant.shown_options,
            option_values=entrant.option_values,
            description=quotable(entrant.description, LONGEST_DESCRIPTION),
            origin=entrant.source.origin,
            digest=entrant.digest,
            seed=self.challenge.options["seed"],
            chance=self.chance,
            error=without_keys(str(error)) if error else None,
            error_kind=error.kind if error else None,
            error_hint=without_keys(error.hint) if error else "",
            arena=VERSION,
            created=now(),
            rounds=tuple(rounds) if self.keeps_games else (),
            unfinished=unfinished,
            game_by_game=self.is_game_by_game,
            timed_out=bool(unfinished and error and error.kind.is_lack_of_time),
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

    def _wait(self, number: int, games: Iterable[str]) -> None:
        """Queue the round's games with these keys, less any that have been played."""
        played = {game.key for game in self._round(number).games}
        if rest := [key for key in games if key not in played]:
            self._waiting.appendleft((number, rest))

    def _add(self, number: int, part: Round) -> None:
        before = self._round(number)
        key = attrgetter("date" if self.challenge.days else "secret")
        self._rounds[number] = Round(
            with_bounded_messages(sorted(before.games + part.games, key=key)),
            round(before.seconds + part.seconds, 6),
            sum_notes([before.notes, part.notes]),
        )
        if self._by_game and not (self._used_rng or self._is_unseeded):
            self._is_unseeded = first_inconsistency(part.games, self._moves) is not None
        if number == self._first and part.forfeited:
            self._check_trial(part.forfeited)

    def _check_trial(self, forfeited: Iterable[PlayedGame]) -> None:
        """Fail the entrant if all its first games have ended in faults."""
        for game in forfeited:
            if game.ended_in_fault and game.key in self._trial:
                self._faults_in_trial[game.key] = game
        if len(self._faults_in_trial) == len(self._trial):
            self._failed_trial = [self._faults_in_trial[key] for key in self._trial]

    def _tell_of(self, number: int, game: PlayedGame, said: Said) -> None:
        if self._record:
            self._record(self.entrant.name, number, game, said)
        if said[-1].fault and said[-1].seconds > _SLOW_SECONDS and not self._has_warned:
            self._has_warned = True  # at this pace, the board is a long way off
            log.warning(messages.forfeit_message(self.entrant.name, game))

    def _can_resume_after(self, stop: Stop) -> bool:
        """Whether the entrant's finished games are kept, for a later run to resume."""
        match stop.fault.kind:
            case FaultKind.SERVICE_DOWN:
                return True
            case FaultKind.TIMEOUT | FaultKind.BUDGET | FaultKind.LOADING | FaultKind.SETUP:
                return self.games_done > 0
            case kind if kind.ends_process:
                # In the first round, that is probably a bug in the strategy.
                return self._has_played_a_round
            case _:
                return False

    @property
    def _has_played_a_round(self) -> bool:
        return len(self._rounds) > 1 or len(self._round(self._first).games) == len(
            self.challenge.games
        )

    @property
    def _rounds_asked(self) -> int:
        return self._most_rounds or usual_rounds(self._by_game, self._used_rng)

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
        return order_of_play(self.challenge, self._first)[:TRIAL_GAMES]


def _notes_of(replies: Iterable[Reply]) -> dict[str, float]:
    return sum_notes(reply.notes for reply in replies if reply.notes)
