"""An entrant whose plugin has run in this process, and asking it for a guess."""

import inspect
import logging
from collections.abc import Generator, Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from typing import Any, Protocol

from arena import keys
from arena.errors import MachineError, MoveError, PluginError, describe_with_line
from arena.game.rules import Rules, spell_and_judge, with_legal_words_hint
from arena.game.turn import Turn
from arena.game.turn_internals import turn_after_refusal, turns_before
from arena.lists.spelling import spell_as_listed
from arena.plugins.entrant import Entrant
from arena.plugins.entrant_file import in_its_folder
from arena.plugins.games_file import GamesFile
from arena.plugins.hooks import AnyStrategy, GameGenerator, Strategy
from arena.plugins.loading import offered
from arena.plugins.options import OPENER, convert
from arena.plugins.sources import EntrantFile
from arena.plugins.traits import traits

log = logging.getLogger(__name__)


class Contestant(Protocol):
    """An entrant that is ready for single games, in this process or in a worker."""

    __name__: str
    yields: bool

    def __call__(self, turn: Turn) -> str: ...

    def playing(self) -> AbstractContextManager[Strategy]: ...

    def check_games(self, rules: Rules) -> None: ...


class LoadedEntrant:
    """An entrant as a function of the turn. A generator replays the game at every call."""

    def __init__(self, entrant: Entrant) -> None:
        entrant.require_loadable()
        keys.remember(entrant.key_names)
        source, name = entrant.source, entrant.strategy
        function = offered(source).get(name)
        if function is None:
            raise PluginError(f'{source.origin} no longer offers "{name}".')
        self.__name__, self.__doc__, self.yields = entrant.name, entrant.description, entrant.yields
        self.entrant, self._source, self._function = entrant, source, function
        traits(**entrant.traits._asdict())(self)
        with in_its_folder(source):
            self._call = partial(function, **convert(name, function, entrant.options))
        usual_opener = source.opener if isinstance(source, EntrantFile) else None
        self._opener = entrant.options.get(OPENER, usual_opener)
        is_plain = not (self._opener or isinstance(source, EntrantFile))
        self._as_function: Strategy = self._call if is_plain else partial(self._move, self._call)

    def __call__(self, turn: Turn) -> str:
        if not self.yields:  # a wrapped built-in comes through here at every move
            return self._as_function(turn)
        with self.playing() as player:
            return player(turn)

    def __repr__(self) -> str:
        return f"<strategy {self.__name__}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return LoadedEntrant, (self.entrant,)

    @contextmanager
    def playing(self) -> Iterator[Strategy]:
        """The entrant for one game, or for any positions. A game in hand ends with the block."""
        if not self.yields:
            yield self._as_function
            return
        player = GeneratorPlayer(self._call)
        try:
            yield partial(self._move, player)
        finally:
            with in_its_folder(self._source):
                player.close()

    def check_games(self, rules: Rules) -> None:
        """A file of games is checked as a whole before it plays."""
        if isinstance(self._function, GamesFile):
            self._function.check_games(rules, ())

    def _move(self, player: Strategy, turn: Turn) -> str:
        scripted = self._opener and _scripted_move(turn, self._opener)
        if scripted and not self.yields:
            return scripted
        with in_its_folder(self._source):
            reply = player(turn)
        return scripted or reply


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


def ask(strategy: Strategy, turn: Turn, retries: int | None = None) -> tuple[str, Turn]:
    """A legal guess, and the turn with what was refused before it. Errors pass through.

    `retries` is None for a strategy that does not yield.
    """
    for _ in range(1 + (retries or 0)):
        reply = as_text(strategy(turn))
        guess, reason = spell_and_judge(reply, turn.rules, turn.history)
        if reason is None:
            return guess, turn
        turn = turn_after_refusal(turn, reply, reason)
    _, reason = turn.refused[-1]
    raise MoveError(with_legal_words_hint(reason) if retries is None else reason)


def as_text(reply: object) -> str:
    """What a strategy returned, as text. It raises for what is none."""
    if type(reply) is not str and hasattr(reply, "dtype") and getattr(reply, "shape", None) == ():
        reply = reply.item()  # type: ignore[attr-defined]
    if not isinstance(reply, str):
        raise MoveError(_why_no_word(reply))
    return str(reply)


def _why_no_word(reply: object) -> str:
    if inspect.isgenerator(reply):
        return (
            "it returned a generator, but is no generator function itself. Write `yield from` in "
            "place of `return`, or give it options with functools.partial."
        )
    advice = "Is a return missing?" if reply is None else "Return one of turn.legal."
    return f"it returned {repr(reply)[:60]}, which is not a word. {advice}"


def _follows(turn: Turn, last: Turn) -> bool:
    if turn.history == last.history:
        return bool(turn.refused) and turn.refused != last.refused
    return turn.history[: len(last.history)] == last.history


def _scripted_move(turn: Turn, opener: str) -> str | None:
    """The next word of a fixed opening, while the game follows it and it is still of use."""
    words, played = opener.split(","), [guess for guess, _ in turn.history]
    if len(played) >= len(words) or len(turn.candidates) < 2:
        return None
    legal = set(turn.legal)
    words = [spell_as_listed(word.strip(), legal) for word in words]
    follows = played == words[: len(played)]
    return words[len(played)] if follows and words[len(played)] in legal else None
