"""The referee's side of the line to an entrant: asking against the clock, and judging replies.

A message for each position would take longer than a quick strategy does. So a function is sent
several at a time. If the secrets are just the answers, it has nothing to learn, and *runs ahead*:
it answers every position in the referee's order, unasked. The referee still judges each reply.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from math import inf
from typing import Any, NamedTuple

from arena.clock import Bank, Timer
from arena.faults import Fault, FaultKind
from arena.game.challenge import Challenge
from arena.game.notes import checked_notes
from arena.game.rules import Rules, allowed
from arena.plugins.entrant import Entrant
from arena.plugins.own_files import OwnFiles, others_folders
from arena.plugins.snapshots import python_file
from arena.results.data import Limits
from arena.tournament.referee import Open, judge
from arena.tournament.replies import Reply, Scene
from arena.workers.diagnosis import as_reported
from arena.workers.task import Worker, WorkerLostError


class Terms(NamedTuple):
    """Who plays, on what, and within which limits."""

    entrant: Entrant
    challenge: Challenge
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
        self._rules, self._as_sent = terms.challenge.rules, replace(terms.entrant, sandbox=None)
        self._is_seated = False

    def begin(self, scene: Scene, runs_ahead: bool = False) -> None:
        """Go on to a game or a day. One that `runs_ahead` is sent no position until a fault."""
        self._scene, self._runs_ahead = scene, runs_ahead
        self._owed: float = 0
        """How many replies are on their way. None follows one that cannot be played."""

    def restart_clock(self) -> None:
        self._timer.restart()

    def ask(self, position: Open, upcoming: Sequence[Open] = ()) -> Reply:
        history, said, _ = position
        if not self._owed:
            if not self._is_seated and (fault := self._sit_down()):
                return self._if_out_of_budget() or Reply(fault=fault)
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
        self._owed = self._owed - 1 if reply.guess else 0
        return reply

    def close_game(self, last: Reply) -> Fault | None:
        """Let a generator clean up. What it notes then is added to its `last` reply.

        The game stands even if that fails. Only a limit on memory, disk or processes is returned.
        """
        if not (self._is_seated and self._terms.entrant.yields):
            return None
        closing = self._nod()
        if closing.notes:
            last.notes = checked_notes(last.notes or {}, closing.notes)
        return closing.fault if closing.fault and closing.fault.kind.is_lack_of_room else None

    def check_limits(self) -> Fault | None:
        """The limit that the entrant has passed since its worker last looked, if any."""
        try:
            self._worker.check_limits()
        except WorkerLostError as error:
            return error.fault
        return None

    def _if_out_of_budget(self) -> Reply | None:
        is_out = self._bank and self._bank.seconds_left <= 0
        return Reply(fault=self._timer.why_time_is_up) if is_out else None

    def _sit_down(self) -> Fault | None:
        """Have the entrant loaded. It returns why that failed."""
        seed = self._terms.challenge.options["seed"]
        self._is_seated = True
        is_new = self._worker.hold(
            _player, self._as_sent, self._rules, seed, self._terms.keeps_all_notes
        )
        fault = self._nod().fault if is_new else None
        self._timer.restart()
        return Fault(FaultKind.LOADING, fault.message) if fault else None

    def _nod(self) -> Reply:
        """A question about no position, with a clock of its own."""
        self._worker.send()
        return self._receive(Timer(self._terms.limits.timeout, bank=self._bank))

    def _receive(self, timer: Timer) -> Reply:
        try:
            reply = self._worker.receive(Reply, timer)
        except WorkerLostError as error:
            self._is_seated = False
            timer.resume()  # it may have been lost in a pause
            return Reply(fault=error.fault)
        entrant = self._terms.entrant
        if reply.fault:
            reply.fault = as_reported(reply.fault)
        if reply.notes:
            reply.notes = checked_notes(reply.notes, numbers_only=not self._terms.keeps_all_notes)
        # A confined entry could name any file, and so have arena read it.
        if reply.opened and not entrant.sandbox:
            file = python_file(entrant.source)
            timer.pause()
            self._files.note(reply.opened, file.code if file else {})
            timer.resume()
        reply.opened = None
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
        partial(preload_words, rules),
        partial(preload_kernels, rules, in_full=True),
        partial(_preload_search, rules, weighted=False),
        partial(_preload_search, rules, weighted=True),
        partial(_preload_playouts, rules),
    )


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
