"""What a result holds: the contest, and every game of every entrant."""

from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any, Literal

from arena.errors import InputError
from arena.game.contest import Contest, whole
from arena.game.games import Game
from arena.installation import VERSION
from arena.messages import did_you_mean

Chance = Literal["none", "seeded", "unseeded"]
"""Whether an entrant's games are left to chance, and if so whether a seed repeats them."""


@dataclass(frozen=True)
class Round:
    """One entrant's game against each secret."""

    games: tuple[Game, ...]
    seconds: float

    @property
    def total(self) -> int:
        return sum(game.score for game in self.games)

    @property
    def lost(self) -> int:
        return sum(not game.solved for game in self.games)

    def __reduce__(self) -> tuple[Any, ...]:
        # Plain tuples leave a worker several times faster than named ones.
        return _round_of, (list(map(tuple, self.games)), self.seconds)


def _round_of(games: list[tuple[Any, ...]], seconds: float) -> Round:
    return Round(tuple(map(Game._make, games)), seconds)


@dataclass(frozen=True)
class EntrantResult:
    """Who an entrant was, and its rounds or why it failed. docs/result-format.md has each field."""

    name: str
    spec: str
    strategy: str
    options: dict[str, str]
    option_values: dict[str, Any]
    description: str
    origin: str
    digest: str
    seed: int
    chance: Chance
    error: str | None
    rounds: tuple[Round, ...]

    def round(self, number: int) -> Round:
        number, last = whole("round", number), len(self.rounds)
        if not 1 <= number <= last:
            raise InputError(f"{self.name} has no round {number}. Its last is round {last}.")
        return self.rounds[number - 1]


@dataclass(frozen=True)
class ResultData:
    """The contents of a `Result`, which adds the public methods."""

    contest: Contest
    entrants: tuple[EntrantResult, ...]
    arena_version: str = VERSION
    created: str = field(default_factory=lambda: datetime.now(UTC).isoformat(timespec="seconds"))

    def entrant(self, name: str) -> EntrantResult:
        """The entrant of that name, which must have been scored."""
        names = [entrant.name for entrant in self.entrants]
        if name not in names:
            raise InputError(
                f'This result has no entrant "{name}".{did_you_mean(name, names)} '
                f"It has: {', '.join(names)}."
            )
        entrant = self.entrants[names.index(name)]
        if entrant.error:
            raise InputError(f"{name} has no games, because it failed. {entrant.error}")
        return entrant

    def guesses(self, name: str, number: int = 1) -> dict[str, tuple[str, ...]]:
        """Each secret, with the guesses that this entrant played against it in one round."""
        return {game.secret: game.guesses for game in self.entrant(name).round(number).games}
