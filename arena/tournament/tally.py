"""One entrant's share of a run: which sitting comes next, and the row that their records give."""

import logging
from collections import deque
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import chain, islice
from operator import attrgetter
from pathlib import Path

from arena import defaults
from arena.game.contest import Contest, numbered_games, order_of_play
from arena.game.feedback import History
from arena.game.games import Game, Moves, first_inconsistency
from arena.game.notes import sum_notes
from arena.plugins.entrant import Entrant
from arena.plugins.own_files import OwnFiles
from arena.results.data import Chance, EntrantResult, Limits, Round
from arena.tournament import failure_messages as messages
from arena.tournament.replies import Reply, Said, games_of
from arena.tournament.seat import Terms
from arena.tournament.sitting import TRIAL_GAMES, Sitting

log = logging.getLogger(__name__)

Recorder = Callable[[str, int, Game, Said], object]
"""Told of each finished game: the entrant's name, the round, the game and its replies."""

_BATCH_SECONDS = 0.25  # long beside a task's overhead, and short beside a wait for the last batch
_BATCH_GAMES = 200
_SLOW_SECONDS = 5
_NO_GAMES = Round((), 0)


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
        self._first, self._most_rounds = only_round or 1, 1 if only_round else limits.rounds
        self.is_game_by_game = self._in_batches = entrant.strategy.yields and not as_function
        self._round_count = (self._most_rounds or 1) if self._in_batches else 1
        self._unbegun = deque(range(self._first, self._first + self._round_count))
        self._waiting = deque[tuple[int, dict[str, int]]]()
        self.running: dict[Sitting, tuple[int, set[Reply]]] = {}
        """With how many of each one's games have been read, and which replies they had."""
        self._rounds: dict[int, Round] = {}
        self._stop: tuple[int, str, Said] | None = None
        """The round, the game and the replies at which it gave up."""
        # Now, before a plugin can edit one of them or change the working folder.
        self._files, self._files_digest, self._home = OwnFiles(), entrant.files_digest, Path.cwd()
        self._moves: Moves = {}
        self._used_rng = self._used_past = self._is_unseeded = self._has_warned = False
        self.unrepeatable_at: History | None = None
        self._failed_trial: Sequence[Game] = ()

    def resume(self, earlier: EntrantResult) -> None:
        """Before any sitting: take over the games that this entrant played in another run."""
        self._used_rng, self._is_unseeded = earlier.chance == "seeded", earlier.chance == "unseeded"
        self._files = OwnFiles.from_stored(earlier.files, self._home)
        if earlier.game_by_game and not self._in_batches:
            self._play_from_file()
        most = self._round_count if self._in_batches else self._most_rounds or defaults.ROUNDS
        for number, played in enumerate(earlier.rounds[:most], 1):
            self._add(number, played)
        # On real days, only a strategy that read the past can have differed and used no chance.
        self._used_past = self._is_unseeded and earlier.chance == "none"
        # Else it may have been stopped before it was asked again, which would have shown chance.
        if self._is_whole(1) and (not earlier.unfinished or self.chance != "none"):
            self._after_first_round()

    def next_sitting(self) -> Sitting | None:
        while not self._waiting and self._unbegun:
            number = self._unbegun.popleft()
            if self._in_batches:
                self._wait(number, numbered_games(self.contest, number))
            elif number == self._first or not self._is_whole(number):
                return self._sitting(number, None, self._rounds.get(number, _NO_GAMES).games)
        if not self._waiting:
            return None
        number, games = self._waiting[0]
        batch = {key: games.pop(key) for key in list(islice(games, self._batch_size))}
        if not games:
            self._waiting.popleft()
        return self._sitting(number, batch, ())

    def read(self, sitting: Sitting) -> None:
        """Take in the games that a sitting has finished since it was last read."""
        count, seen = self.running[sitting]
        self._files |= sitting.record.files
        if not (ended := sitting.record.games[count:]):
            return
        if not self._in_batches:
            ended.sort()
        games = games_of(ended, self.contest)
        # A function's reply stands in every game that reached its position, and counts once.
        new = set(chain.from_iterable(said for _, said in ended)) - seen
        self._used_rng |= any(map(attrgetter("used_rng"), new))
        self._used_past |= any(map(attrgetter("used_past"), new))
        self.running[sitting] = count + len(ended), seen | new
        self._add(sitting.number, _round_of(games, new))
        if self._record or self._in_batches:
            for game, (_, said) in zip(games, ended, strict=True):
                self._tell_of(sitting.number, game, said)

    def finish(self, sitting: Sitting) -> None:
        """Take in a sitting that has ended."""
        self.read(sitting)
        del self.running[sitting]
        record, number = sitting.record, sitting.number
        if record.is_from_file:
            self._play_from_file()
        if record.stop:
            stops = filter(None, [self._stop, (number, *record.stop)])
            self._stop = min(stops, key=lambda stop: (self._keeps_games(stop[2][-1]), stop[0]))
            if self._in_batches:  # it may have paid for those moves
                self._add(number, replace(_round_of((), record.stop[1]), seconds=0))
        if self.unrepeatable_at is None and record.unrepeatable_at is not None:
            self._is_unseeded, self.unrepeatable_at = True, record.unrepeatable_at
        if sitting.batch:
            self._wait(number, sitting.batch)
        elif number == self._first:
            self._after_first_round()

    def rounds(self) -> list[Round]:
        """The rounds so far, in order. Any of them may lack games."""
        numbers = range(self._first, max(self._rounds, default=0) + 1)
        return [self._rounds.get(number, _NO_GAMES) for number in numbers]

    @property
    def games_done(self) -> int:
        unread = sum(len(each.record.games) - count for each, (count, _) in self.running.items())
        return unread + sum(len(each.games) for each in self._rounds.values())

    @property
    def games_expected(self) -> int:
        return max(self._round_count, len(self._rounds)) * len(self.contest.games)

    @property
    def has_given_up(self) -> bool:
        return bool(self.entrant.load_error or self._stop or self._failed_trial)

    @property
    def is_over(self) -> bool:
        is_checked = self._in_batches or self._first not in self._unbegun
        is_complete = is_checked and self.games_done == self.games_expected
        return not self.running and (self.has_given_up or is_complete)

    @property
    def chance(self) -> Chance:
        if not self._in_batches and self._is_unseeded:
            return "unseeded"
        if self._used_rng:
            return "seeded"
        # On real days, the guesses of a generator that reads the past may differ with the day.
        is_excused = self.contest.days and self._used_past
        return "unseeded" if self._is_unseeded and not is_excused else "none"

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
        number, key, said = self._stop
        if self._is_unfinished and said[-1].trouble != "lost":
            done, expected = self.games_done, self.games_expected
            return messages.stopped_message(entrant, done, expected, str(said[-1].fault))
        return messages.failure_message(key, said, entrant, contest, number, advise_forfeit)

    def result(self) -> EntrantResult:
        """Its row, were the run to end now."""
        entrant, error, rounds = self.entrant, self.error(), self.rounds()
        unfinished = self._is_unfinished if error else not self.is_over
        if unfinished and not error:
            done, cause = sum(len(each.games) for each in rounds), "the run was cut short."
            error = messages.stopped_message(entrant, done, self.games_expected, cause)
        elif error and self.unrepeatable_at is not None:
            # Its state may be the cause, and then one game alone will not show it.
            error += "\n" + messages.unrepeatable_message(entrant.name, self.unrepeatable_at)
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
            rounds=tuple(rounds) if unfinished or not error else (),
            unfinished=unfinished,
            game_by_game=self.is_game_by_game,
            limits=self.limits,
            files_digest=self._files_digest,
            files=self._files.as_stored(self._home),
            folder=entrant.folder,
        )

    def _sitting(self, number: int, batch: dict[str, int] | None, had: Sequence[Game]) -> Sitting:
        terms = Terms(self.entrant, self.contest, self.limits, bool(self._record))
        sitting = Sitting(terms, number, batch, had)
        self.running[sitting] = 0, set()
        return sitting

    def _wait(self, number: int, games: dict[str, int]) -> None:
        """Queue those of a generator's games that are yet to be played."""
        played = {game.key for game in self._rounds.get(number, _NO_GAMES).games}
        if rest := {key: place for key, place in games.items() if key not in played}:
            self._waiting.appendleft((number, rest))

    def _add(self, number: int, part: Round) -> None:
        before = self._rounds.get(number, _NO_GAMES)
        key = attrgetter("date" if self.contest.days else "secret")
        self._rounds[number] = whole = Round(
            tuple(sorted(before.games + part.games, key=key)),
            round(before.seconds + part.seconds, 6),
            sum_notes([before.notes, part.notes]),
        )
        if self._in_batches and not (self._used_rng or self._is_unseeded):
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

    def _after_first_round(self) -> None:
        """Only then is it known whether a function uses chance, and so needs more rounds."""
        if not self._in_batches:
            if self.chance != "none":
                self._round_count = self._most_rounds or defaults.ROUNDS
            self._unbegun = deque(range(self._first + 1, self._first + self._round_count))

    def _play_from_file(self) -> None:
        self.is_game_by_game, self.limits = True, replace(self.limits, rounds=None)

    def _is_whole(self, number: int) -> bool:
        return len(self._rounds.get(number, _NO_GAMES).games) == len(self.contest.games)

    @property
    def _batch_size(self) -> int:
        """One game at first, and more as they prove quick."""
        done, seconds = self.games_done, sum(each.seconds for each in self._rounds.values())
        affordable = _BATCH_SECONDS * done / seconds if seconds else done
        return max(1, int(min(affordable, done, _BATCH_GAMES)))

    @cached_property
    def _trial(self) -> list[str]:
        return order_of_play(self.contest, self._first)[:TRIAL_GAMES]

    @property
    def _is_unfinished(self) -> bool:
        """Whether it keeps its games though it has given up, so that it can be resumed."""
        return bool(self._stop and not self._failed_trial and self._keeps_games(self._stop[2][-1]))

    def _keeps_games(self, last: Reply) -> bool:
        if last.trouble == "lost":  # one that has played a whole round is no mere bug
            return self._is_whole(self._first)
        return last.trouble == "unavailable" or (bool(last.trouble) and self.games_done > 0)


def _round_of(games: Sequence[Game], replies: Collection[Reply]) -> Round:
    notes = sum_notes(reply.notes for reply in replies if reply.notes)
    return Round(tuple(games), sum([reply.seconds for reply in replies]), notes)
