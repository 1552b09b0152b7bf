"""The referee's connection to a strategy that takes many turns at once, by the trait `batch`.

A call that fails could be any position's fault. So its positions are asked again one at a time, and
the entrant plays, fails and forfeits just where a function of one turn would.
"""

import logging
from collections.abc import Sequence

from arena.faults import Fault
from arena.game.feedback import History
from arena.game.notes import checked_notes
from arena.matches.connection import PlayerConnection
from arena.matches.protocol import AskTogether
from arena.matches.referee import OpenGames
from arena.matches.replies import Reply

log = logging.getLogger(__name__)


class BatchConnection(PlayerConnection):
    """Asks for a whole batch in one call of the strategy, and hands out the replies one by one."""

    _replies: dict[History, Reply]
    """The replies of the last call that have yet to be handed out."""
    _batch_fault: Fault | None
    """Why the last call failed, for as long as its positions are being asked alone."""
    _is_position_to_blame = False
    """Whether any position has failed alone too, which explains the failure of a call."""
    _has_warned = False

    def begin(self, round_number: int, past: str, whole_round: bool = False) -> None:
        """Set the round that the next positions belong to, and forget the last call's replies."""
        super().begin(round_number, past, whole_round)
        self._replies = {}
        self._batch_fault = None

    def ask(self, games: OpenGames, rest_of_batch: Sequence[OpenGames] = ()) -> Reply:
        """The judged reply at the position of these games. `rest_of_batch` must be asked next."""
        if games.history in self._replies:
            return self._replies.pop(games.history)
        if self._batch_fault or not rest_of_batch:
            return self._ask_alone(games, is_last=not rest_of_batch)

        first = self._ask_together([games, *reversed(rest_of_batch)])
        if not (first.fault and first.fault.kind.can_be_forfeited):
            return first

        self._batch_fault = first.fault
        reply = self._ask_alone(games, is_last=False)
        # The failed call has taken time all the same, and may have cost money.
        reply.seconds += first.seconds
        reply.notes = checked_notes(first.notes or {}, reply.notes or {})
        return reply

    def _ask_together(self, batch: Sequence[OpenGames]) -> Reply:
        """Ask about all these positions in one call. Return the first reply, and keep the others.

        If the call fails, the reply has its fault, and no other is kept.
        """
        if load_fault := self._load_player():
            return Reply(fault=load_fault)
        histories = [games.history for games in batch]
        self._worker.send(AskTogether(histories, self._round, self._past))
        self._timer.next_move()  # the call counts as one move, which starts now

        replies: list[Reply] = []
        for games in batch:
            reply = self._judged_reply(games)
            if reply.fault:
                reply.seconds += sum(earlier.seconds for earlier in replies)
                return reply
            replies.append(reply)

        seconds_each = sum(reply.seconds for reply in replies) / len(replies)
        for games, reply in zip(batch, replies, strict=True):
            reply.seconds = seconds_each
            self._replies[games.history] = reply
        return self._replies.pop(batch[0].history)

    def _ask_alone(self, games: OpenGames, is_last: bool) -> Reply:
        """Ask about one position by itself. `is_last` says whether it ends its batch."""
        reply = super().ask(games)
        if reply.fault:
            self._is_position_to_blame = True
        if is_last and self._batch_fault:
            if not self._is_position_to_blame:
                self._warn_of_slow_play(self._batch_fault)
            self._batch_fault = None
        return reply

    def _warn_of_slow_play(self, fault: Fault) -> None:
        """Say once that the strategy fails only on several turns, which its games will not show."""
        if self._has_warned:
            return
        self._has_warned = True
        log.warning(
            f"{self._settings.entrant.name} failed on a batch, but on none of its turns alone, so "
            f"such batches are played a turn at a time: {fault.with_first_line_only().message}"
        )
