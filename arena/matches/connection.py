"""The referee's connection to a player: asking against the clock, and judging the replies.

Nothing that comes from the player is trusted. player.py is the other end.
"""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from arena.clock import Budget, Timer
from arena.faults import Fault, FaultKind
from arena.game.notes import checked_notes
from arena.matches.protocol import Ask, AskWholeRound, EndGame, Ping
from arena.matches.referee import OpenGames, judge
from arena.matches.replies import Reply
from arena.matches.settings import MatchSettings
from arena.plugins.sources import plugin_file_of
from arena.plugins.trusted.opened_files import OpenedFiles
from arena.workers.diagnosis import checked_fault
from arena.workers.protocol import Handler
from arena.workers.task import Worker, WorkerLostError


class PlayerConnection:
    """Asks an entrant in a worker for moves. Whatever happens there, each question gets a `Reply`.

    If the worker is lost, the entrant is loaded again at the next question.
    """

    def __init__(
        self,
        worker: Worker,
        settings: MatchSettings,
        files: OpenedFiles,
        budget: Budget | None = None,
    ) -> None:
        """Get ready to ask the entrant of `settings` for moves in this worker, within its limits.

        The files that a trusted entrant opens are added to `files`, so that `--reuse` can notice a
        change in them. All its time is charged to `budget`.
        """
        self._worker = worker
        self._settings = settings
        self._files = files
        self._budget = budget
        limits = settings.time_limits
        self._timer = Timer(limits.timeout, limits.move_timeout, budget)
        # A function's `--timeout` is usually for its whole round. With `--forfeit` it is for each
        # move, or a slow round would forfeit games at whatever position the time ran out.
        self._is_timeout_per_move = settings.limits.forfeit and not settings.plays_by_game
        self._is_loaded = False
        self._round = 1
        self._past = ""
        """On real days, the answers of the earlier days, one to a line."""
        self._asks_whole_round = False
        """Whether the next message is to ask for all the round's replies at once."""
        self._replies_due: float = 0
        """How many replies to the last message are still to come. Infinite for a whole round."""

    def begin(self, round_number: int, past: str, whole_round: bool = False) -> None:
        """Set the round that the next positions belong to, and forget any batch that was under way.

        `past` is the answers of earlier days, one to a line. It is empty except on real days.
        With `whole_round`, the first question asks for every reply of the round: see
        `AskWholeRound`. After a reply that cannot be played, positions are sent as usual.
        """
        self._round = round_number
        self._past = past
        self._asks_whole_round = whole_round
        self._replies_due = 0

    def restart_clock(self) -> None:
        """Give the entrant its whole `--timeout` again."""
        self._timer.restart()

    def ask(self, games: OpenGames, rest_of_batch: Sequence[OpenGames] = ()) -> Reply:
        """The player's judged reply at the position of these games. A failure is a reply too.

        To save messages, the positions in `rest_of_batch` are sent along. They must be asked next,
        from last to first, and those calls only read the replies.
        """
        if self._replies_due == 0:  # or else this position was sent with an earlier one
            if load_fault := self._load_player():
                return Reply(fault=load_fault)
            # Either message sets `_replies_due`.
            if self._asks_whole_round:
                self._send_whole_round()
            else:
                self._send_batch(games, rest_of_batch)
            self._timer.next_move()  # the move's time starts now

        reply = self._judged_reply(games)
        # The player drops the rest of a batch after a reply that cannot be played.
        self._replies_due = self._replies_due - 1 if reply.guess else 0
        return reply

    def end_game(self, last_reply: Reply | None = None) -> Fault | None:
        """Let a generator clean up after its game. What it notes then is added to `last_reply`.

        The game stands even if that fails. The only fault that is returned is passing a limit on
        memory, disk or processes.
        """
        if not (self._is_loaded and self._settings.entrant.yields):
            return None  # a function has no game to close, and a lost worker has none left
        closing = self._request_outside_move(EndGame())
        if closing.notes and last_reply:
            last_reply.notes = checked_notes(last_reply.notes or {}, closing.notes)
        if closing.fault and closing.fault.kind.is_lack_of_room:
            return closing.fault
        return None

    def check_limits(self) -> Fault | None:
        """Measure the entrant's memory and disk now, and return the fault if it is past a limit."""
        try:
            self._worker.check_limits()
        except WorkerLostError as error:
            return error.fault
        return None

    def _load_player(self) -> Fault | None:
        """Have the worker load the entrant, unless it has it already. A failure is returned."""
        if self._is_loaded:
            return None
        settings = self._settings
        began = self._timer.now()
        is_new = self._worker.use_handler(
            _new_player,
            # The sandbox holds the entry's files, which may be many. The worker has them already.
            replace(settings.entrant, sandbox=None),
            settings.challenge.rules,
            settings.challenge.options["seed"],
            settings.keeps_all_notes,
        )
        self._is_loaded = True
        # The worker loads the entrant at its first request, so the ping's reply shows how it went.
        fault = self._request_outside_move(Ping()).fault if is_new else None
        self._timer.leave_out_since(began)  # loading had a time limit of its own
        if not fault:
            return None
        return self._budget_fault() or Fault(FaultKind.LOADING, fault.message)

    def _send_batch(self, games: OpenGames, rest_of_batch: Sequence[OpenGames]) -> None:
        """Ask the player about the position of `games`, and about the rest of its batch.

        The batch's next position is its last, so it is sent reversed.
        """
        histories = [games.history]
        for later in reversed(rest_of_batch):
            histories.append(later.history)
        # On a retry after an illegal guess, the player is told that guess and why it was refused.
        refusal = None
        if games.replies and games.replies[-1].refused:
            refusal = (games.replies[-1].text or "", games.replies[-1].refused)

        self._worker.send(Ask(histories, self._round, self._past, refusal))
        self._replies_due = len(histories)

    def _send_whole_round(self) -> None:
        """Ask for all the replies of the round at once. That can only be done from its start."""
        self._worker.send(AskWholeRound(self._round))
        self._replies_due = math.inf
        self._asks_whole_round = False

    def _judged_reply(self, games: OpenGames) -> Reply:
        """Wait on the clock for the next reply, and judge it at the position of these games."""
        if self._is_timeout_per_move:
            # With `--forfeit`, each move of a function gets the whole `--timeout`.
            self._timer.forget_earlier_moves()

        reply = self._receive(self._timer)
        if budget_fault := self._budget_fault():
            reply = Reply(fault=budget_fault)
        reply.seconds = self._timer.next_move()  # gives this move's time, and starts the next
        if not reply.fault:
            judge(reply, self._settings.challenge.rules, games.history)
        return reply

    def _request_outside_move(self, message: Ping | EndGame) -> Reply:
        """Send a message that asks for no move, and wait for its reply on a clock of its own.

        It waits for the entrant to load, or to close a game. That has a time limit even for an
        entrant whose moves are not timed.
        """
        self._worker.send(message)
        is_loading = isinstance(message, Ping)
        timeout = self._settings.loading_timeout if is_loading else self._settings.limits.timeout
        return self._receive(Timer(timeout, budget=self._budget))

    def _receive(self, timer: Timer) -> Reply:
        """The player's next reply, or one with the fault if the worker is lost or `timer` runs out.

        The entrant could forge any field, so its fault and its notes are checked and bounded.
        """
        try:
            reply = self._worker.receive(Reply, timer)
        except WorkerLostError as error:
            self._is_loaded = False
            timer.resume()  # the worker may have been lost during a pause
            return Reply(fault=error.fault)

        # Only the referee may fill these in, when it judges the text.
        reply.guess = None
        reply.refused = None
        if reply.fault:
            reply.fault = checked_fault(reply.fault)
        if reply.notes:
            numbers_only = not self._settings.keeps_all_notes  # only a transcript wants the rest
            reply.notes = checked_notes(reply.notes, numbers_only=numbers_only)
        if reply.opened:
            self._note_opened_files(reply, timer)
        return reply

    def _note_opened_files(self, reply: Reply, timer: Timer) -> None:
        """Record the files that a reply lists as opened, so that `--reuse` notices if they change.

        The entrant's `timer` is paused while they are hashed. The list is then taken off the reply.
        """
        entrant = self._settings.entrant
        # A confined entry could name any file, and so have arena read it.
        if reply.opened and not entrant.sandbox:
            plugin_file = plugin_file_of(entrant.source)
            timer.pause()
            # `code` is the plugin's snapshot, which it imports in place of the files on disk.
            self._files.add(reply.opened, plugin_file.code if plugin_file else {})
            timer.resume()
        reply.opened = None

    def _budget_fault(self) -> Fault | None:
        """The entrant's fault if its `--budget` is used up. It outweighs whatever else happened."""
        if self._budget and self._budget.is_used_up:
            return self._budget.fault
        return None


def _new_player(*arguments: Any) -> Handler:
    """In the worker: make a `Player` of these arguments, which loads the entrant.

    The referee names this function as the handler's factory, and so need not import `Player`.
    """
    from arena.matches.player import Player  # it needs numpy, which would delay the command

    return Player(*arguments)
