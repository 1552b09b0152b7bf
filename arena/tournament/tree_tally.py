"""An entrant under the tree's referee: one round, and more if it uses chance."""

from collections import defaultdict, deque
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from arena import defaults
from arena.game.notes import sum_notes
from arena.results.data import EntrantResult, Round
from arena.tournament.replies import Reply
from arena.tournament.tally import Tally
from arena.tournament.tasks import KeptReply, RoundReport, round_task
from arena.workers.task import Failure, Task

_NO_GAMES = Round((), 0)


class TreeTally(Tally):
    """Collects the rounds of a plain function, with one task for each round."""

    def begin(self) -> None:
        self._queue = deque([self.first_round])
        self._round_count = 1
        self._rounds: dict[int, Round] = {}
        self._known = defaultdict[int, list[KeptReply]](list)
        """Replies not to ask for again: another run's, or with `forfeit` a lost process's."""
        self._resumed: dict[int, Round] = {}
        """The part of a round that another run has played."""
        self._so_far: dict[int, Round] = {}
        """The part of a round that would be saved if the run were stopped now."""

    def resume(self, earlier: EntrantResult) -> None:
        self.used_rng = earlier.chance == "seeded"
        self.is_unrepeatable = earlier.chance == "unseeded"
        for number, played in enumerate(earlier.rounds[: self.most_rounds or defaults.ROUNDS], 1):
            if len(played.games) == len(self.contest.games):
                self._take_round(number, RoundReport(played, is_from_file=earlier.game_by_game))
            else:
                self._resumed[number] = self._so_far[number] = played
                self._known[number] += {each.to: each for each in _replies_behind(played)}.values()

    def next_task(self) -> tuple[int, Task] | None:
        while self._queue and self._queue[0] in self._rounds:
            self._queue.popleft()
        if not self._queue:
            return None
        number = self._queue.popleft()
        known, with_replies = tuple(self._known[number]), bool(self.record)
        task = round_task(self.entrant, self.contest, number, self.limits, known, with_replies)
        return number, replace(task, listener=partial(self._take_part, number))

    def take(self, label: int, outcome: RoundReport | Failure) -> None:
        if isinstance(outcome, RoundReport):
            self._take_round(label, replace(outcome, round=self._in_full(label, outcome.round)))
            for game in outcome.round.games:
                if self.record:
                    self.record(self.entrant.name, label, game, outcome.replies.get(game.key, []))
        elif self.limits.forfeit and outcome.position:
            known, (history, key, is_repeat) = self._known[label], outcome.position
            known += outcome.kept
            if is_repeat:
                self.is_unrepeatable, self.unrepeatable_at = True, history
            else:  # it may have read the past as it failed, so this holds for one day alone
                question = self.contest.date_of(key), history
                known.append(KeptReply(question, Reply.instead_of(outcome)))
            self._queue.appendleft(label)
        else:
            self.failures[label] = outcome

    def rounds(self) -> list[Round]:
        by_number = self._so_far | self._rounds
        numbers = range(self.first_round, max(by_number, default=0) + 1)
        rounds = [by_number.get(number, _NO_GAMES) for number in numbers]
        return rounds if any(each.games for each in rounds) else []

    @property
    def games_done(self) -> int:
        return sum(len(each.games) for each in self._rounds.values())

    @property
    def games_expected(self) -> int:
        return self._round_count * len(self.contest.games)

    def _in_full(self, number: int, played: Round) -> Round:
        """A round as a task gives it, with the time and the notes that another run had of it."""
        if not (before := self._resumed.get(number)):
            return played
        games = max(played.games, before.games, key=len)
        seconds = round(before.seconds + played.seconds, 3)
        return Round(games, seconds, sum_notes([before.notes, played.notes]))

    def _take_part(self, number: int, report: RoundReport) -> None:
        """Take in the games that a round has so far. It needs no lock, as it only replaces."""
        if report.used_rng:
            self.used_rng = True
        self._so_far[number] = self._in_full(number, report.round)

    def _take_round(self, number: int, report: RoundReport) -> None:
        self._rounds[number] = report.round
        self._known.pop(number, None)
        if report.used_rng:
            self.used_rng = True
        if report.is_from_file:
            self.is_game_by_game, self.limits = True, replace(self.limits, rounds=None)
        self.stop = self.stop or report.stop
        if self.unrepeatable_at is None and report.unrepeatable_at is not None:
            self.is_unrepeatable, self.unrepeatable_at = True, report.unrepeatable_at
        if number == self.first_round:
            self._after_first_round(report)

    def _after_first_round(self, report: RoundReport) -> None:
        for game in report.round.games:
            if game.ended_in_fault:
                self.note_fault(game)
        if self.chance != "none":
            self._round_count = self.most_rounds or defaults.ROUNDS
            self._queue.extend(range(2, self._round_count + 1))


def _replies_behind(played: Round) -> Iterator[KeptReply]:
    """Replies that give these games again, and take no time. Each holds for its own day."""
    for game in played.games:
        history = game.history
        for rows, guess in enumerate(game.guesses):
            yield KeptReply((game.date, history[:rows]), Reply.of_guess(guess))
        if game.forfeit:
            refused, fault = (game.forfeit, None) if game.refused else (None, game.forfeit)
            yield KeptReply((game.date, history), Reply(None, None, refused, fault, 0, {}))
