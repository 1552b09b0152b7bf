"""The referee's side of the line to an entrant: asking against the clock, and judging replies.

A message for each position would take longer than a quick strategy does. So a function is sent
several at a time. If the secrets are just the answers, it has nothing to learn, and *runs ahead*:
it answers every position in the referee's order, unasked. The referee still judges each reply.
"""

import os
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from math import inf
from pathlib import Path
from typing import Any, NamedTuple

from arena.clock import Bank, Timer
from arena.game.contest import Contest, told_part
from arena.game.notes import checked_notes
from arena.game.rules import Rules, allowed
from arena.plugins.entrant import Entrant
from arena.plugins.own_files import OwnFiles, others_folders
from arena.plugins.snapshots import python_file
from arena.results.data import Limits
from arena.sandbox import explained
from arena.tournament.referee import Open, judge
from arena.tournament.replies import Reply, Scene, as_cause
from arena.workers.task import Worker, WorkerLostError


class Terms(NamedTuple):
    """Who plays, on what, and within which limits."""

    entrant: Entrant
    contest: Contest
    limits: Limits
    by_game: bool
    keeps_all_notes: bool
    """Else only their numbers."""


class Seat:
    """An entrant in a worker. Whatever happens to that, each question gets a `Reply`."""

    def __init__(
        self, worker: Worker, terms: Terms, files: OwnFiles, bank: Bank | None = None
    ) -> None:
        self._worker, self._terms, self._files, self._bank = worker, terms, files, bank
        limits = terms.limits if terms.entrant.is_timed else Limits()
        self._timer = Timer(limits.timeout, limits.move_timeout, bank)
        self._rules, self._as_sent = terms.contest.rules, replace(terms.entrant, sandbox=None)
        self._is_seated = self._plays_by_game = False

    def begin(self, scene: Scene, runs_ahead: bool = False) -> None:
        """Go on to a game or a day. One that `runs_ahead` is sent no position until a fault."""
        self._scene, self._runs_ahead = scene, runs_ahead
        self._owed: float = 0
        """How many replies are on their way. None follows one that cannot be played."""

    def begin_game(self, scene: Scene) -> None:
        """Go on to one of a generator's games, which starts afresh if it is confined."""
        self.begin(scene)
        self._is_seated, self._plays_by_game = False, True

    def restart_clock(self) -> None:
        self._timer.restart()

    def ask(self, position: Open, upcoming: Sequence[Open] = ()) -> Reply:
        history, said, _ = position
        if not self._owed:
            if not self._is_seated and (cause := self._sit_down()):
                return self._if_out_of_budget() or Reply(fault=cause, trouble="loading")
            histories = [history, *(each[0] for each in reversed(upcoming))]
            refusal = (said[-1].text, said[-1].refused) if said and said[-1].refused else None
            self._worker.send(self._scene, None if self._runs_ahead else histories, refusal)
            self._owed, self._runs_ahead = inf if self._runs_ahead else len(histories), False
            self._timer.lap()
        if self._terms.limits.forfeit and not self._terms.by_game:
            self._timer.renew()  # or a function's slow round would cost the position in hand
        reply = self._receive(self._timer)
        reply = self._if_out_of_budget() or reply
        reply.seconds, reply.guess, reply.refused = self._timer.lap(), None, None
        if not reply.fault:
            judge(reply, self._rules, history)
            reply.trouble = None
        self._owed = self._owed - 1 if reply.guess else 0
        return reply

    def close_game(self, last: Reply) -> Reply | None:
        """What it notes as it is closed joins its last reply. It returns any breach of a limit."""
        if self._is_seated and self._terms.entrant.yields and (notes := self._nod().notes):
            last.notes = checked_notes(last.notes or {}, notes)
        try:
            self._worker.end_play()
        except WorkerLostError as error:
            return Reply(fault=as_cause(str(error)), trouble="limit")
        return None

    def _if_out_of_budget(self) -> Reply | None:
        is_out = self._bank and self._bank.seconds_left <= 0
        return Reply(fault=self._timer.why_time_is_up, trouble="limit") if is_out else None

    def _sit_down(self) -> str | None:
        """Have the entrant loaded. It returns why that failed."""
        _, contest, *_, keeps_all_notes = self._terms
        self._is_seated = True
        is_new = self._worker.hold(
            _player, self._as_sent, self._rules, told_part(contest.options["seed"]), keeps_all_notes
        )
        cause = self._nod().fault if is_new else None
        try:
            if self._plays_by_game and not cause:
                self._worker.begin_game()
        except WorkerLostError as error:
            cause, self._is_seated = as_cause(str(error)), False
        self._timer.restart()
        return cause

    def _nod(self) -> Reply:
        """A question about no position, with a clock of its own."""
        self._worker.send()
        return self._receive(Timer(self._terms.limits.timeout, bank=self._bank))

    def _receive(self, timer: Timer) -> Reply:
        try:
            reply = self._worker.receive(Reply, timer)
        except WorkerLostError as error:
            reply, self._is_seated = Reply(fault=as_cause(str(error)), trouble="lost"), False
            timer.resume()  # it may have been lost in a pause
        entrant = self._terms.entrant
        if reply.fault and entrant.sandbox:
            reply.fault = explained(reply.fault)
        if reply.notes:
            reply.notes = checked_notes(reply.notes, numbers_only=not self._terms.keeps_all_notes)
        if reply.opened:
            file = python_file(entrant.source)
            opened = [each for each in reply.opened if entrant.may_open(Path(os.fsdecode(each[0])))]
            timer.pause()
            self._files.note(opened, file.code if file else {})
            reply.opened = None
            timer.resume()
        return reply


def preload_words(rules: Rules) -> None:
    """Like the next, the fork server does this once for all its workers."""
    from arena.game.table import table_for  # this runs where numpy is loaded already

    others_folders()
    allowed(rules)
    table_for(rules)


def preload_kernels(rules: Rules, in_full: bool = False) -> None:
    from arena.game.table import table_for

    table_for(rules).preload(in_full)


def set_up_for_confined(rules: Rules) -> tuple[Callable[[], None], ...]:
    """What their server does for them, the commonest need first. The search is slow to compile."""
    return (
        partial(_rehearse, rules),
        partial(preload_kernels, rules, in_full=True),
        partial(_preload_search, rules, weighted=False),
        partial(_preload_search, rules, weighted=True),
        partial(_preload_playouts, rules),
    )


def _rehearse(rules: Rules) -> None:
    from arena.tournament.player import rehearse

    preload_words(rules)
    rehearse(rules)


def _preload_playouts(rules: Rules) -> None:
    from arena.game.table import table_for
    from arena.search.advice import load_playouts

    load_playouts(table_for(rules))


def _preload_search(rules: Rules, weighted: bool) -> None:
    from arena.game.table import table_for
    from arena.search.solver import load_search

    load_search(table_for(rules), weighted)


def _player(*arguments: Any) -> Any:
    from arena.tournament.player import Player  # it needs numpy, which would delay the command

    return Player(*arguments)
