"""Calling a generator strategy as if it were a function from a turn to a guess."""

import logging
from collections.abc import Generator

from arena.error_text import describe_with_line
from arena.errors import MachineError, MoveError
from arena.game.turn import Turn
from arena.game.turn_internals import turns_before
from arena.plugins.hooks import GameGenerator, OneTurnStrategy

log = logging.getLogger(__name__)


class GeneratorAdapter:
    """Holds one game of a generator strategy, and brings it to whichever turn is asked about."""

    def __init__(self, generator_function: OneTurnStrategy) -> None:
        """Wrap a generator strategy, so that it can be called like a function from turn to guess.

        The generator is started at the first call.
        """
        self._generator_function = generator_function
        self._generator: GameGenerator | None = None
        self._last_turn: Turn | None = None

    def __call__(self, turn: Turn) -> str:
        """Return the generator's guess at a turn.

        A generator must see every turn of a game in order, but a caller may ask about any position.
        So it is first sent any turns that it has missed, and its guesses at those are discarded.
        For a turn that does not continue its game, a new generator is started.
        """
        if self._last_turn and _continues_game(turn, self._last_turn):
            # It has answered one turn for each guess in that history, and then that turn itself.
            turns_seen = len(self._last_turn.history) + 1
        else:
            self.close()
            turns_seen = 0
        missed_turns = turns_before(turn, turns_seen)

        self._last_turn = None  # if the generator raises, the next call must start a new one
        for missed_turn in missed_turns:
            self._send(missed_turn)
        reply = self._send(turn)
        self._last_turn = turn
        return reply

    def close(self) -> None:
        """End the generator's game, if one is going on. An error in its clean-up is only logged."""
        generator = self._generator
        self._generator = None
        self._last_turn = None
        if generator is None:
            return

        try:
            generator.close()
        except MachineError:  # no fault of the strategy's, and it ends the run
            raise
        except Exception as error:  # its guesses have been played, and they stand
            log.warning(f"A strategy failed as its game was closed: {describe_with_line(error)}")

    def _send(self, turn: Turn) -> str:
        """Send the generator a turn, or start it with the first, and return what it yields."""
        try:
            if self._generator:
                return self._generator.send(turn)

            started = self._generator_function(turn)
            if not isinstance(started, Generator):
                # A decorator has turned it into a plain function, so this is already the guess.
                return started
            self._generator = started
            return next(started)
        except StopIteration:
            raise MoveError(
                "it returned, and yielded no guess. Keep it in a loop: turn = yield guess"
            ) from None


def _continues_game(turn: Turn, last_turn: Turn) -> bool:
    """Whether `turn` comes later in the game of `last_turn`, or retries a refused guess there.

    If so, the generator that answered `last_turn` can go on. If not, a new one must be started.
    """
    if turn.history == last_turn.history:
        # `refused` lists the illegal replies at this move, so a retry has a new one. Without that,
        # the position is being asked afresh, and the generator has already moved past it.
        return bool(turn.refused) and turn.refused != last_turn.refused
    return turn.history[: len(last_turn.history)] == last_turn.history
