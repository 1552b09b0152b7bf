"""In an entrant's process: turning the referee's questions into calls of the strategy.

Nothing here is ever told a secret.
"""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack

from arena.game.feedback import History
from arena.game.notes import sum_notes
from arena.game.rules import Rules, allowed, judged
from arena.game.turn import (
    Past,
    RandomSource,
    Turn,
    every_following,
    for_game,
    moved_to,
    opening,
    refusing,
    take_notes,
)
from arena.keys import quotable
from arena.plugins.entrant import Entrant
from arena.plugins.loaded_entrant import LoadedEntrant, as_text
from arena.plugins.own_files import Watch
from arena.tournament.replies import Reply, Scene
from arena.workers.diagnosis import LONGEST_CAUSE, fault_of


class Player:
    """An entrant, loaded, with the game that it has in hand."""

    def __init__(self, entrant: Entrant, rules: Rules, seed: int, sends_all_notes: bool) -> None:
        self._seed, self._sends_all_notes = seed, sends_all_notes
        self._watch = Watch(entrant.source)
        with self._watch:
            self._entrant = LoadedEntrant(entrant)
        self._rules, self._turn, self._game = rules, opening(rules), ExitStack()
        self._scene: Scene | None = None

    def __call__(
        self,
        scene: Scene | None = None,
        histories: Sequence[History] | None = None,
        refusal: tuple[str, str] | None = None,
    ) -> Iterator[Reply]:
        """The replies to these positions, or to all, until one cannot be played.

        With no `scene`, it closes the game in hand and sends the last of its notes.
        """
        if scene != self._scene:
            self._game.close()
            self._scene = scene
            if scene:
                self._begin(*scene)
        if not scene:
            yield self._with_news(Reply(""))
        elif refusal and histories:
            is_in_hand = self._turn.history == histories[0]  # a live game's rules can change
            turn = self._turn if is_in_hand else moved_to(self._turn, histories[0])
            yield self._reply(refusing(turn, *refusal))
        elif histories is None:
            yield from self._every_position()
        else:
            for history in histories:
                yield (reply := self._reply(moved_to(self._turn, history)))
                if judged(reply.text or "", self._rules, history)[1]:
                    return

    def _begin(self, number: int, past: str) -> None:
        self._random = RandomSource(self._seed, number)
        self._past = Past(past)
        self._turn = for_game(self._turn, self._random, self._past)
        self._strategy = self._game.enter_context(self._entrant.playing())

    def _every_position(self) -> Iterator[Reply]:
        """The replies that the referee will want, in its order, if every answer is a secret."""
        pending = [moved_to(self._turn, ())]
        while pending:
            turn = pending.pop()
            yield (reply := self._reply(turn))
            guess, reason = judged(reply.text or "", self._rules, turn.history)
            if reason:
                return
            pending += every_following(turn, guess)

    def _reply(self, turn: Turn) -> Reply:
        self._turn = turn
        try:
            with self._watch:
                text = as_text(self._strategy(turn))
            is_word = text in allowed(self._rules)
            reply = Reply(text if is_word else quotable(text, LONGEST_CAUSE))
        except Exception as error:
            reply = Reply(fault=fault_of(error))
        reply.used_rng, reply.used_past = self._random.used, self._past.used
        return self._with_news(reply)

    def _with_news(self, reply: Reply) -> Reply:
        if notes := take_notes(self._turn):
            reply.notes = notes if self._sends_all_notes else sum_notes([notes])
        reply.opened = self._watch.news()
        return reply
