"""What a result holds: the contest, and every game of every entrant."""

import posixpath
from collections import Counter
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cached_property
from operator import attrgetter
from typing import Any, Literal

from arena.errors import InputError
from arena.game.contest import Contest
from arena.game.games import Game, first_inconsistency
from arena.game.whole_numbers import checked_int
from arena.installation import VERSION
from arena.messages import did_you_mean, storable

Chance = Literal["none", "seeded", "unseeded"]
"""Whether an entrant's games are left to chance, and if so whether a seed repeats them."""


@dataclass(frozen=True)
class Round:
    """One entrant's game against each secret, or if it is unfinished against some."""

    games: tuple[Game, ...]
    seconds: float
    notes: dict[str, float] = field(default_factory=dict)
    """The sum of each number that the entrant noted."""

    @cached_property
    def scores(self) -> Counter[int]:
        """How many games had each score."""
        return Counter(map(attrgetter("score"), self.games))

    @property
    def total(self) -> int:
        return sum(score * games for score, games in self.scores.items())

    @cached_property
    def lost(self) -> int:
        return len(self.games) - sum(map(attrgetter("solved"), self.games))

    @property
    def forfeited(self) -> list[Game]:
        return [game for game in self.games if game.unplayed]

    @property
    def refused(self) -> int:
        return sum(game.refused for game in self.games)


@dataclass(frozen=True)
class Limits:
    """The options of a run that an entrant was held to. Unlike the rules, they may differ between
    the rows of one board."""

    rounds: int | None = None
    """None if the user left it to arena."""
    retries: int = 0
    forfeit: bool = False
    timeout: float | None = None
    """0 is no limit, and None is not known."""
    move_timeout: float | None = None
    allow_inconsistent: bool = False


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds")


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
    unfinished: bool
    game_by_game: bool
    limits: Limits
    arena: str = VERSION
    created: str = field(default_factory=now)
    reused: str = ""
    timed_out: bool = False
    """It is unfinished because its time was up. It has failed, but more time can use its games."""
    files_digest: str = ""
    files: dict[str, str] = field(default_factory=dict)
    folder: str = ""
    name_before_merging: str = ""

    @property
    def own_name(self) -> str:
        """Its name without what was added to tell it from other rows."""
        return (self.name_before_merging or self.name).removeprefix(f"{self.origin}::")

    @property
    def own_origin(self) -> str:
        return plain_origin(self.origin)

    @property
    def last_entered(self) -> str:
        """When a run last played it, or took it over unchanged."""
        return self.reused or self.created

    @cached_property
    def is_consistent(self) -> bool:
        """Whether, within each round, one history always got the same guess."""
        # The tree's referee asks each position once, and verification holds stored games to that.
        return not self.game_by_game or all(
            first_inconsistency(each.games) is None for each in self.rounds
        )

    @cached_property
    def scores_by_game(self) -> dict[str, float]:
        """Each game's score by its key, as a mean over the rounds."""
        totals = Counter[str]()
        for played in self.rounds:
            for game in played.games:
                totals[game.key] += game.score
        return {key: total / len(self.rounds) for key, total in totals.items()}

    @property
    def games_played(self) -> int:
        return sum(len(each.games) for each in self.rounds)

    @property
    def forfeits(self) -> int:
        """How many games it forfeited, in all its rounds."""
        return sum(len(each.forfeited) for each in self.rounds)

    def round(self, number: int) -> Round:
        number, last = checked_int("round", number), len(self.rounds)
        if not 1 <= number <= last:
            raise InputError(f"{self.name} has no round {number}. Its last is round {last}.")
        return self.rounds[number - 1]


def consistency(entrant: EntrantResult, contest: Contest) -> bool | None:
    """Whether its play is consistent. On real days that tells nothing, as each has another past."""
    return None if contest.days else entrant.is_consistent


@dataclass(frozen=True)
class ResultData:
    """The contents of a `Result`, which adds the public methods."""

    contest: Contest
    entrants: tuple[EntrantResult, ...]
    arena_version: str = VERSION
    created: str = field(default_factory=now)
    skipped: dict[str, str] = field(default_factory=dict)
    """What a folder of entries held that is neither an entrant nor a helper, with the reason."""
    unplayed: tuple[str, ...] = ()
    """The entrants that had no game yet when the run was stopped."""

    def entrant(self, name: str) -> EntrantResult:
        """The entrant of that name, which must have games.

        The name may lack its origin or its date, if only one row fits it then.
        """
        names = [entrant.name for entrant in self.entrants]
        fitting = [each for each in self.entrants if each.name == name] or [
            each
            for each in self.entrants
            if each.own_name == name or each.name.startswith(f"{name} (")
        ]
        if len(fitting) != 1:
            raise InputError(
                f'This result has no entrant "{name}".{did_you_mean(name, names)} '
                f"It has: {', '.join(names)}."
            )
        [entrant] = fitting
        if not entrant.rounds:
            ending = "was stopped" if entrant.unfinished else "failed"
            raise InputError(f"{name} has no games, because it {ending}. {entrant.error}")
        return entrant

    def guesses(self, name: str, number: int = 1) -> dict[str, tuple[str, ...]]:
        """Each game's key, with the guesses that this entrant played in it in one round."""
        return {game.key: game.guesses for game in self.entrant(name).round(number).games}


def plain_origin(origin: str) -> str:
    """An origin in one spelling, so that `./mine.py` is `mine.py`."""
    return posixpath.normpath(storable(origin).replace("\\", "/"))
