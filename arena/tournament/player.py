"""In an entrant's process: turning the referee's questions into calls of the strategy.

Nothing here is ever told a secret.
"""

from collections.abc import Iterator
from contextlib import ExitStack

from arena.errors import MachineError, SetupError, Unavailable
from arena.game.feedback import GREEN, History
from arena.game.notes import Notes, sum_notes
from arena.game.past import Past
from arena.game.rules import Rules, judged
from arena.game.turn import (
    RandomSource,
    Turn,
    following,
    for_game,
    moved_to,
    opening,
    refusing,
    take_notes,
    unpack,
)
from arena.messages import shortened
from arena.plugins.asking import as_text
from arena.plugins.entrant import Entrant
from arena.tournament.replies import LONGEST_TEXT, Reply, as_cause
from arena.tracebacks import cause_of

Scene = tuple[int, int | None, str]
"""What a game's turns have in common: the round, the game's number if it has one, and the past."""


class Player:
    """An entrant, loaded, with the game that it has in hand."""

    def __init__(self, entrant: Entrant, rules: Rules, seed: int, sends_all_notes: bool) -> None:
        self._entrant, self._seed, self._sends_all_notes = entrant.load(), seed, sends_all_notes
        self._turn, self._game = opening(rules), ExitStack()
        self._scene: Scene | None = None

    def __call__(
        self,
        scene: Scene | None = None,
        history: History = (),
        refusal: tuple[str, str] | None = None,
        runs_ahead: bool = False,
    ) -> Iterator[Reply]:
        """The reply to a position. With no `scene`, it closes the game and sends its last notes."""
        if scene != self._scene:
            self._game.close()
            self._scene = scene
            if scene:
                self._begin(*scene)
        if not scene:
            yield Reply("", notes=self._notes())
        elif runs_ahead:
            yield from self._every_position(moved_to(self._turn, ()))
        else:
            self._turn = (
                refusing(self._turn, *refusal) if refusal else moved_to(self._turn, history)
            )
            yield self._reply(self._turn)

    def _begin(self, number: int, game: int | None, past: str) -> None:
        self._random, self._past = RandomSource(self._seed, number, game), Past(past)
        self._turn = for_game(self._turn, self._random, self._past)
        self._strategy = self._game.enter_context(self._entrant.playing())

    def _every_position(self, start: Turn) -> Iterator[Reply]:
        """The replies that the referee will ask for, in its order, if every answer is a secret.

        It stops after one that cannot be played.
        """
        rules, pending = start.rules, [start]
        win = GREEN * rules.length
        while pending:
            position, _ = unpack(turn := pending.pop())
            yield (reply := self._reply(turn))
            guess, reason = judged(reply.text or "", rules, position.history)
            if reason:
                return
            if position.guesses_left > 1:
                groups = sorted(position.listed.split(guess))
                pending += [following(turn, guess, each) for each in groups if each != win]

    def _reply(self, turn: Turn) -> Reply:
        try:
            reply = Reply(shortened(as_text(self._strategy(turn)), LONGEST_TEXT))
        except Exception as error:
            reply = Reply(fault=as_cause(cause_of(error)))
            if isinstance(error, SetupError | Unavailable | MachineError):
                reply.trouble = "setup" if isinstance(error, SetupError) else "unavailable"
        reply.notes, reply.used_rng, reply.used_past = (
            self._notes(),
            self._random.used,
            self._past.used,
        )
        return reply

    def _notes(self) -> Notes | None:
        if not (notes := take_notes(self._turn)):
            return None
        return notes if self._sends_all_notes else sum_notes([notes])
