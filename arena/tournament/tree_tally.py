"""An entrant under the tree's referee: one round, and more if it uses chance."""

from collections import defaultdict, deque
from dataclasses import replace

from arena import defaults
from arena.results.data import Round
from arena.tournament.replies import Reply
from arena.tournament.tally import Tally
from arena.tournament.tasks import KeptReply, RoundReport, round_task
from arena.workers.task import Failure, Task


class TreeTally(Tally):
    """A task is a whole round."""

    def begin(self) -> None:
        self._queue = deque([self.first_round])
        self._round_count = 1
        self._rounds: dict[int, Round] = {}
        self._known = defaultdict[int, list[KeptReply]](list)
        """With `forfeit`, what a round had been told when it lost its process."""

    def next_task(self) -> tuple[int, Task] | None:
        if not self._queue:
            return None
        number = self._queue.popleft()
        known, with_replies = tuple(self._known[number]), bool(self.record)
        task = round_task(self.entrant, self.contest, number, self.limits, known, with_replies)
        return number, task

    def take(self, label: int, outcome: RoundReport | Failure) -> None:
        if isinstance(outcome, RoundReport):
            self._take_round(label, outcome)
        elif self.limits.forfeit and outcome.position:
            known, (history, key, is_repeat) = self._known[label], outcome.position
            known += outcome.kept
            if is_repeat:
                self.unrepeatable_at = history
            else:  # it may have read the past as it failed, so this holds for one day alone
                question = self.contest.date_of(key), history
                known.append(KeptReply(question, Reply.instead_of(outcome)))
            self._queue.appendleft(label)
        else:
            self.failures[label] = outcome

    def rounds(self) -> list[Round]:
        numbers = range(self.first_round, max(self._rounds, default=0) + 1)
        rounds = [self._rounds.get(number, Round((), 0)) for number in numbers]
        return rounds if self.games_done else []

    @property
    def games_done(self) -> int:
        return sum(len(each.games) for each in self._rounds.values())

    @property
    def games_expected(self) -> int:
        return self._round_count * len(self.contest.games)

    def _take_round(self, number: int, report: RoundReport) -> None:
        self._rounds[number] = report.round
        self._known.pop(number, None)
        self.used_rng |= report.used_rng
        if report.is_from_file:
            self.is_game_by_game, self.limits = True, replace(self.limits, rounds=None)
        self.stop = self.stop or report.stop
        if self.unrepeatable_at is None:
            self.unrepeatable_at = report.unrepeatable_at
        if self.record:
            for game in report.round.games:
                self.record(self.entrant.name, number, game, report.replies.get(game.key, []))
        if number == self.first_round:
            self._after_first_round(report)

    def _after_first_round(self, report: RoundReport) -> None:
        for game in report.round.forfeited:
            if not game.refused:
                self.note_fault(game)
        if self.used_rng or self.unrepeatable_at is not None:
            self._round_count = self.most_rounds or defaults.ROUNDS
            self._queue.extend(range(2, self._round_count + 1))
