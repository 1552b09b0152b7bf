"""An entrant whose plugin has run in this process."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from arena.errors import PluginError
from arena.game.rules import Rules
from arena.game.turn import Turn
from arena.plugins.entrant import Entrant
from arena.plugins.entrant_file import in_its_folder
from arena.plugins.games_file import GamesFile
from arena.plugins.generator_player import GeneratorPlayer
from arena.plugins.hooks import Strategy
from arena.plugins.introspection import summary
from arena.plugins.loading import offered
from arena.plugins.openers import scripted_move
from arena.plugins.options import OPENER, convert
from arena.plugins.sources import EntrantFile


class LoadedEntrant:
    """An entrant as a function of the turn. One that yields replays the game at every call."""

    def __init__(self, entrant: Entrant) -> None:
        source, name = entrant.strategy.source, entrant.strategy.name
        function = offered(source).get(name)
        if function is None:
            raise PluginError(f'{source.origin} no longer offers "{name}".')
        self.__name__ = entrant.name
        self.__doc__ = summary(function)
        self.yields = entrant.strategy.yields
        self.entrant, self._source, self._function = entrant, source, function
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
        return Entrant.load, (self.entrant,)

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
        scripted = self._opener and scripted_move(turn, self._opener)
        if scripted and not self.yields:
            return scripted
        with in_its_folder(self._source):
            reply = player(turn)
        return scripted or reply
