"""A strategy that yields, called like one that does not."""

import logging
from collections.abc import Generator

from arena.errors import MachineError, MoveError
from arena.game.turn import Turn, turns_before
from arena.plugins.hooks import AnyStrategy, GameGenerator
from arena.tracebacks import describe_with_line

log = logging.getLogger(__name__)


class GeneratorPlayer:
    """Holds one game of a generator, and brings it to whichever turn it is asked about.

    It is sent the turns that it has missed, and its guesses at those are discarded. For a turn that
    does not follow from the last, it starts again.
    """

    def __init__(self, start: AnyStrategy) -> None:
        self._start = start
        self._game: GameGenerator | None = None
        self._last: Turn | None = None

    def __call__(self, turn: Turn) -> str:
        if self._last and _follows(turn, self._last):
            missed = turns_before(turn, len(self._last.history) + 1)
        else:
            self.close()
            missed = turns_before(turn, 0)
        self._last = None  # if it raises, it must start again
        for earlier in missed:
            self._send(earlier)
        reply = self._send(turn)
        self._last = turn
        return reply

    def close(self) -> None:
        game, self._game, self._last = self._game, None, None
        try:
            if game:
                game.close()
        except MachineError:
            raise
        except Exception as error:  # its guesses have been played, and they stand
            log.warning(f"A strategy failed as its game was closed: {describe_with_line(error)}")

    def _send(self, turn: Turn) -> str:
        try:
            if self._game:
                return self._game.send(turn)
            started = self._start(turn)
            if not isinstance(started, Generator):  # its decorator has made a function of it
                return started
            self._game = started
            return next(started)
        except StopIteration:
            raise MoveError(
                "it returned, and yielded no guess. Keep it in a loop: turn = yield guess"
            ) from None


def _follows(turn: Turn, last: Turn) -> bool:
    if turn.history == last.history:
        return bool(turn.refused) and turn.refused != last.refused
    return turn.history[: len(last.history)] == last.history
