"""The referee's side of the line to an entrant: asking against the clock, and judging replies."""

from collections.abc import Sequence
from math import inf
from typing import Any

from arena.clock import Timer
from arena.game.contest import Contest
from arena.game.notes import checked_notes
from arena.game.rules import judged
from arena.plugins.entrant import Entrant
from arena.plugins.own_files import OwnFiles
from arena.results.data import Limits
from arena.tournament.referee import Open
from arena.tournament.replies import Reply, as_cause
from arena.workers.task import Worker, WorkerLostError


class Seat:
    """An entrant in a worker. Whatever happens to that, each question gets a `Reply`."""

    def __init__(
        self,
        worker: Worker,
        entrant: Entrant,
        contest: Contest,
        limits: Limits,
        files: OwnFiles,
        keeps_all_notes: bool,
    ) -> None:
        self._worker, self._rules, self._files = worker, contest.rules, files
        self._player = entrant, contest.rules, contest.options.seed, keeps_all_notes
        self._timeout, self._keeps_all_notes = limits.timeout, keeps_all_notes
        self.timer = Timer(limits.timeout, limits.move_timeout)
        self.scene: tuple[int, int | None, str] | None = None
        self.may_run_ahead = False
        """If set, it answers every position of the answers' tree without waiting to be asked."""
        self.has_time_for_each = False
        """If set, each position has the whole time limit."""
        self._owed: float = 0
        """How many replies are on their way. None follows one that cannot be played."""
        self._is_seated = False

    def ask(self, position: Open, upcoming: Sequence[Open] = ()) -> Reply:
        history, said, _ = position
        if not self._owed:
            if failure := self._sit_down():
                return failure
            histories = [history, *(each[0] for each in reversed(upcoming))]
            refusal = (said[-1].text, said[-1].refused) if said and said[-1].refused else None
            self._worker.send(self.scene, None if self.may_run_ahead else histories, refusal)
            self._owed, self.may_run_ahead = inf if self.may_run_ahead else len(histories), False
            self.timer.lap()
        if self.has_time_for_each:
            self.timer.renew()
        reply = self._receive(self.timer)
        reply.seconds, reply.guess, reply.refused = self.timer.lap(), None, None
        if not reply.fault:
            guess, reason = judged(reply.text or "", self._rules, history)
            reply.guess, reply.refused = (None, as_cause(reason)) if reason else (guess, None)
            reply.trouble = None
        self._owed = self._owed - 1 if reply.guess else 0
        return reply

    def end_round(self) -> None:
        self._owed = 0
        self.timer.restart()

    def close_game(self, last: Reply) -> None:
        """What it notes as it is closed is added to its last reply. Nothing else can change."""
        if self._is_seated:
            self._worker.send()
            if notes := self._receive(Timer(self._timeout)).notes:
                last.notes = checked_notes(last.notes or {}, notes)

    def _sit_down(self) -> Reply | None:
        """Have the entrant loaded, on a clock of its own. If that fails, the reply that says so."""
        if not self._is_seated:
            self._is_seated = True
            if self._worker.hold(_player, *self._player):
                self._worker.send()
                if cause := self._receive(Timer(self._timeout)).fault:
                    return Reply(fault=cause, trouble="loading")
            self.timer.restart()
        return None

    def _receive(self, timer: Timer) -> Reply:
        try:
            reply = self._worker.receive(Reply, timer)
        except WorkerLostError as error:
            reply, self._is_seated = Reply(fault=as_cause(str(error)), trouble="lost"), False
        if reply.notes:
            reply.notes = checked_notes(reply.notes, numbers_only=not self._keeps_all_notes)
        if self._worker.opened:
            timer.pause()
            self._files.note(self._worker.opened)
            self._worker.opened.clear()
            timer.resume()
        return reply


def _player(*arguments: Any) -> Any:
    from arena.tournament.player import Player  # it needs numpy, which would delay the command

    return Player(*arguments)
