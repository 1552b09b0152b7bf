"""`GameList`: the games of a round, held as lines of words.

A board may have hundreds of thousands of games, and shows only a few. Its figures can be read off
the lines, so a `PlayedGame` is made only when one is asked for.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self, TypeVar, overload

from arena.faults import Fault
from arena.game.games import PlayedGame

Value = TypeVar("Value")


@dataclass(frozen=True)
class GameList(Sequence[PlayedGame]):
    """Some finished games. The keys of its mappings are the games' indexes."""

    lines: Sequence[str]
    """Each game's `words`, with commas between them, as in "crane,moist,toast"."""
    max_guesses: int
    dates: Sequence[str]
    """On real days, each game's date. Otherwise it is empty."""
    forfeits: Mapping[int, Fault]
    """The cause of each forfeit."""
    refusals: Mapping[int, int]
    """How many illegal guesses were offered, in each game that had any."""

    @classmethod
    def of(cls, games: Iterable[PlayedGame], max_guesses: int) -> Self:
        """The list of these games, which were played with this limit of guesses."""
        games = tuple(games)
        return cls(
            lines=[",".join(game.words) for game in games],
            max_guesses=max_guesses,
            dates=[game.date for game in games if game.date],
            forfeits={index: game.forfeit for index, game in enumerate(games) if game.forfeit},
            refusals={index: game.refused for index, game in enumerate(games) if game.refused},
        )

    def in_order(self) -> Self:
        """The same games, in the order of their keys."""
        return self.merged_with(self.of((), self.max_guesses))

    def merged_with(self, other: Self) -> Self:
        """The games of both lists, in the order of their keys."""
        keys = [*self.keys, *other.keys]
        lines = [*self.lines, *other.lines]
        order = sorted(range(len(keys)), key=keys.__getitem__)
        new_index = {old: new for new, old in enumerate(order)}

        def merged(ours: Mapping[int, Value], theirs: Mapping[int, Value]) -> dict[int, Value]:
            """The items of both lists' mappings, in order, under their games' new indexes."""
            items = [(new_index[index], value) for index, value in ours.items()]
            items += [(new_index[len(self) + index], value) for index, value in theirs.items()]
            return dict(sorted(items))

        return replace(
            self,
            lines=[lines[index] for index in order],
            dates=sorted([*self.dates, *other.dates]),
            forfeits=merged(self.forfeits, other.forfeits),
            refusals=merged(self.refusals, other.refusals),
        )

    @property
    def secrets(self) -> list[str]:
        """Each game's secret, which is its last word."""
        return [line.rpartition(",")[2] for line in self.lines]

    @property
    def keys(self) -> Sequence[str]:
        """What tells each game from the others: its date, or else its secret."""
        return self.dates or self.secrets

    @cached_property
    def scores(self) -> list[int]:
        """Each game's score. A game has as many words as that, whether it was won or lost."""
        return [line.count(",") + 1 for line in self.lines]

    @cached_property
    def lost_indexes(self) -> list[int]:
        """The indexes of the games that were lost, forfeits included."""
        max_guesses = self.max_guesses
        return [index for index, score in enumerate(self.scores) if score > max_guesses]

    @cached_property
    def openers(self) -> set[str]:
        """The different first guesses of the games."""
        first_words = {line.partition(",")[0] for line in self.lines}
        return first_words - {""}  # a game that was forfeited at once begins with a blank

    def __len__(self) -> int:
        """How many games there are."""
        return len(self.lines)

    def __iter__(self) -> Iterator[PlayedGame]:
        """All the games in order, each made from its line."""
        return map(self._read_game, range(len(self)))

    @overload
    def __getitem__(self, index: int) -> PlayedGame: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[PlayedGame]: ...
    def __getitem__(self, index: int | slice) -> PlayedGame | Sequence[PlayedGame]:
        """The game at an index, or the games of a slice."""
        indexes = range(len(self))  # this resolves an index that counts from the end
        if isinstance(index, slice):
            return [self._read_game(each) for each in indexes[index]]
        return self._read_game(indexes[index])

    def _read_game(self, index: int) -> PlayedGame:
        """Make the game at this index from its line, its date, its forfeit and its refusals."""
        game = PlayedGame.from_words(self.lines[index].split(","), self.max_guesses)
        if not (self.dates or self.forfeits or self.refusals):
            return game
        return game._replace(
            forfeit=self.forfeits.get(index),
            refused=self.refusals.get(index, 0),
            date=self.dates[index] if self.dates else None,
        )
