"""A loaded entrant: one whose plugin has run in this process, so that it can be called."""

import inspect
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import partial
from typing import Any, Protocol

from arena import keys
from arena.errors import PluginError
from arena.game.rules import Rules
from arena.game.turn import Turn
from arena.plugins.asking import ask_for_batch
from arena.plugins.building import build_once
from arena.plugins.entrant import Entrant
from arena.plugins.generator_adapter import GeneratorAdapter
from arena.plugins.hooks import Strategy
from arena.plugins.loader.load_source import load_source
from arena.plugins.sources import EntrantFile
from arena.plugins.sources.games_file import GamesFile
from arena.plugins.sources.working_folder import folder_to_visit, in_own_folder
from arena.plugins.strategy_options.opener import OPENER, next_opening_word
from arena.plugins.strategy_options.signature import keyword_arguments
from arena.plugins.traits import BUILD_OPTION, BUILD_SECONDS, build_of, set_traits


class PlayableEntrant(Protocol):
    """An entrant that is ready for single games: a `LoadedEntrant`, or a proxy for a worker's."""

    __name__: str
    yields: bool

    def __call__(self, turn: Turn) -> str:
        """Return the entrant's guess at one turn."""

    def playing(self) -> AbstractContextManager[Strategy]:
        """Provide the entrant as a function from turn to guess, for a `with` block.

        A generator keeps its game going from call to call, until the block ends.
        """

    def check_games(self, rules: Rules) -> None:
        """Raise if the entrant is a file of games that could not be played under the rules."""


class LoadedEntrant:
    """An entrant as a function from a turn to a guess, with its options and its opener applied."""

    def __init__(self, entrant: Entrant) -> None:
        """Make an entrant callable, by running its plugin in this process and binding its options.

        Raise `PluginError` if it cannot be loaded. Any build is run too, and may raise.
        """
        entrant.require_loadable()
        # So that this process, too, hides the API keys of every entrant in the run.
        keys.remember_key_variables(entrant.key_names)

        source = entrant.source
        strategy = load_source(source).get(entrant.strategy)
        if strategy is None:
            raise PluginError(f'{source.origin} no longer offers "{entrant.strategy}".')

        # `arena.strategy` hands this object to users, so it must look like the strategy itself.
        self.__name__ = entrant.name
        self.__doc__ = entrant.description
        set_traits(self, entrant.traits._replace(batch=False))  # it is called with one turn

        self._entrant = entrant
        self.yields = entrant.yields
        self._source = source
        self._has_own_folder = folder_to_visit(source) is not None
        self._strategy = strategy
        with self._in_own_folder():
            arguments = keyword_arguments(entrant.strategy, strategy, entrant.options)
        self._strategy_with_options = partial(strategy, **arguments)
        if entrant.has_build:
            self._build()

        # An opener that was typed as an option overrides an entrant file's.
        default_opener = source.opener if isinstance(source, EntrantFile) else None
        self._opener = entrant.options.get(OPENER, default_opener)

        # This is called at every move, so it is wrapped only where it must be.
        self._function: Strategy = self._strategy_with_options
        if entrant.traits.batch:
            self._function = self._guess_in_batch_of_one
        elif self._opener or self._has_own_folder:
            self._function = partial(self._guess, self._strategy_with_options)

    def __call__(self, turn: Turn) -> str:
        """Return the entrant's guess at one turn. A generator replays the game up to that turn."""
        if not self.yields:  # `playing` would work too, but is slower, and this runs at every move
            return self._function(turn)
        with self.playing() as strategy:
            return strategy(turn)

    def __repr__(self) -> str:
        return f"<strategy {self.__name__}>"

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle only the `Entrant`, from which another process loads the plugin anew."""
        return LoadedEntrant, (self.entrant,)

    @property
    def entrant(self) -> Entrant:
        """What was loaded. As a property, it is not copied to a wrapper by `functools.wraps`."""
        return self._entrant

    def guess_batch(self, turns: Sequence[Turn]) -> list[str]:
        """Return the reply at each turn, from one call of a strategy that has the trait `batch`.

        The strategy is not shown the turns at which the opener has a word.
        """
        opening_words = [self._opening_word(turn) for turn in turns]
        free_turns = [turn for turn, word in zip(turns, opening_words, strict=True) if not word]
        replies: list[str] = []
        if free_turns:
            with self._in_own_folder():
                replies = ask_for_batch(self._strategy_with_options, free_turns)

        unused_replies = iter(replies)
        return [word or next(unused_replies) for word in opening_words]

    @contextmanager
    def playing(self) -> Iterator[Strategy]:
        """Provide the entrant as a function from turn to guess, for one game or for any positions.

        A generator keeps its game going from call to call, and is closed when the block ends.
        """
        if not self.yields:
            yield self._function
            return

        generator = GeneratorAdapter(self._strategy_with_options)
        try:
            yield partial(self._guess, generator)
        finally:
            with self._in_own_folder():
                generator.close()

    def check_games(self, rules: Rules) -> None:
        """If the entrant is a file of games, check them all against the rules before it plays."""
        if isinstance(self._strategy, GamesFile):
            self._strategy.check_games(rules, secrets=())  # it need cover no particular secret

    def _in_own_folder(self) -> AbstractContextManager[None]:
        """Change to the entrant's own folder for a `with` block, if it has one."""
        # Most have none, and finding that out at every move would take longer than a quick move.
        return in_own_folder(self._source) if self._has_own_folder else nullcontext()

    def _build(self) -> None:
        """Have the strategy make its files, by the recipe that its option `build` gives."""
        build = build_of(self._strategy)
        assert build
        recipe = inspect.signature(self._strategy_with_options).parameters[BUILD_OPTION].default
        with self._in_own_folder():
            build_once(partial(build, recipe, BUILD_SECONDS), recipe, self.entrant.run_id)

    def _opening_word(self, turn: Turn) -> str | None:
        """Return the word that the option `opener` fixes for this turn, if it fixes one."""
        return next_opening_word(self._opener, turn) if self._opener else None

    def _guess_in_batch_of_one(self, turn: Turn) -> str:
        """Return the reply at one turn, from a strategy that has the trait `batch`."""
        [reply] = self.guess_batch([turn])
        return reply

    def _guess(self, strategy: Strategy, turn: Turn) -> str:
        """Return the opener's word for this turn if it has one, and else the strategy's reply.

        `strategy` is the entrant's function, or the adapter of its generator. A generator is called
        in either case, so that it sees every turn of its game.
        """
        opening_word = self._opening_word(turn)
        if opening_word and not self.yields:
            return opening_word

        with self._in_own_folder():
            reply = strategy(turn)
        return opening_word or reply
