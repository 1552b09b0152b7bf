"""An entrant whose plugin has run in this process."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from arena.errors import InputError, PluginError
from arena.game.games import Game
from arena.game.rules import Rules
from arena.game.turn import Turn
from arena.plugins.entrant import Entrant
from arena.plugins.entrant_file import in_its_folder
from arena.plugins.games_file import GamesFile
from arena.plugins.generator_player import GeneratorPlayer
from arena.plugins.hooks import Strategy
from arena.plugins.introspection import summary
from arena.plugins.loading import offered
from arena.plugins.options import OPENER, convert, scripted_move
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
        self._entrant, self._source, self._function = entrant, source, function
        with in_its_folder(source):
            self._call = partial(function, **convert(name, function, entrant.options))
        usual_opener = source.opener if isinstance(source, EntrantFile) else None
        self._opener = entrant.options.get(OPENER, usual_opener)

    def __call__(self, turn: Turn) -> str:
        with self.playing() as player:
            return player(turn)

    def __repr__(self) -> str:
        return f"<strategy {self.__name__}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return Entrant.load, (self._entrant,)

    @contextmanager
    def playing(self) -> Iterator[Strategy]:
        """The entrant for one game, or for any positions. A game in hand ends with the block."""
        if not self.yields:
            yield partial(self._move, self._call)
            return
        player = GeneratorPlayer(self._call)
        try:
            yield partial(self._move, player)
        finally:
            with in_its_folder(self._source):
                player.close()

    def inconsistent_games(
        self, rules: Rules, secrets: Iterable[str], are_allowed: bool = False
    ) -> tuple[Game, ...] | None:
        """Check a file of games before it plays. Return its games if they are not consistent."""
        if not isinstance(self._function, GamesFile):
            return None
        games = self._function.inconsistent_games(rules, secrets, are_allowed)
        if games and self._opener:
            raise InputError("its games are not consistent, so they cannot follow an opener.")
        return games

    def _move(self, player: Strategy, turn: Turn) -> str:
        scripted = self._opener and scripted_move(turn, self._opener)
        if scripted and not self.yields:
            return scripted
        with in_its_folder(self._source):
            reply = player(turn)
        return scripted or reply
