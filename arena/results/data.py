"""The types that hold a result in memory. docs/result-format.md describes each field."""

import posixpath
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from datetime import UTC, datetime
from functools import cached_property
from typing import Any, Literal

from msgspec import Struct, field

from arena.challenges.challenge import Challenge
from arena.errors import InputError
from arena.faults import Fault, FaultKind
from arena.game.game_list import GameList
from arena.game.games import PlayedGame, first_inconsistency
from arena.installation import BUILT_IN_ORIGIN_PREFIX, VERSION
from arena.option_checks import whole_number
from arena.results.entrant_limits import Limits
from arena.wording import did_you_mean, storable

Chance = Literal["none", "seeded", "unseeded"]
"""Whether an entrant's games are left to chance, and if so whether a seed repeats them."""

LONGEST_DESCRIPTION = 300
"""The most characters of an entrant's description that a result stores or a board shows."""


def utc_timestamp() -> str:
    """The present time as a result stores it: `2031-03-08T09:00:00.000+00:00`."""
    return datetime.now(UTC).isoformat(timespec="milliseconds")


def normalized_origin(origin: str) -> str:
    """An entrant's file or package in one spelling, so that `./mine.py` equals `mine.py`."""
    with_forward_slashes = storable(origin).replace("\\", "/")
    return posixpath.normpath(with_forward_slashes)


class Round(Struct, frozen=True, dict=True):
    """One entrant's game against each secret. An unfinished round has only some of the games."""

    games: GameList
    seconds: float
    notes: dict[str, float] = {}
    """The sum of each number that the entrant noted with `Turn.note`."""

    @cached_property
    def scores(self) -> Counter[int]:
        """How many of the round's games had each score."""
        return Counter(self.games.scores)

    @property
    def total(self) -> int:
        """The sum of the games' scores: their guesses, with a lost game as the limit plus one."""
        return sum(score * count for score, count in self.scores.items())

    @property
    def lost(self) -> int:
        """How many games were lost, forfeits included."""
        return len(self.games.lost_indexes)

    @cached_property
    def forfeited(self) -> list[PlayedGame]:
        """The games that a fault ended early."""
        return [self.games[index] for index in sorted(self.games.forfeits)]

    @property
    def refused(self) -> int:
        """How many illegal guesses the referee refused, over all the round's games."""
        return sum(self.games.refusals.values())


class EntrantResult(Struct, frozen=True, kw_only=True, omit_defaults=True, dict=True):
    """One entrant's row of a result: who the entrant was, and its rounds or why it failed.

    A result file has these fields, in this order. It leaves out a field that has its default
    value, unless that default comes from a factory.
    """

    name: str
    spec: str
    """How a command names the entrant. It is empty for a function that was passed to `run`."""
    strategy: str
    options: dict[str, str]
    """The options that differ from their defaults, as text."""
    option_values: dict[str, Any]
    """The value of every option."""
    description: str
    origin: str
    """The file or package that the strategy came from."""
    digest: str
    """A digest of the strategy's code. It is empty if the code could not be loaded."""
    seed: int
    chance: Chance
    error: str | None
    """Why the entrant has no score."""
    error_kind: FaultKind | None = None
    error_hint: str = ""
    """The last line of `error`, if that line ends in a command."""
    arena: str
    """The version of arena that played the games."""
    created: str
    reused: str = ""
    """When a later run last took these games over, and did not play them again."""
    files_digest: str = ""
    """A digest of the files that the options name, or of a confined entry's whole folder."""
    files: dict[str, str] = {}
    """A digest of each other file that the entrant used, by the file's name."""
    folder: str = ""
    """The folder of entries in which the entrant was found."""
    person: str = ""
    """Whose entry this is, if `arena contest` played it."""
    name_before_merging: str = ""
    sandboxed: bool = False
    unfinished: bool = field(default_factory=bool)
    """Whether the entrant has no score, yet keeps its games for a later run to resume."""
    timed_out: bool = False
    """Whether a time limit left it unfinished. That is a failure, but more time can resume it."""
    game_by_game: bool = field(default_factory=bool)
    """Whether the entrant played one game at a time, and so need not be consistent."""
    limits: Limits
    rounds: tuple[Round, ...]

    @property
    def fault(self) -> Fault | None:
        """Why the entrant has no score, or None if it has one.

        The stored `error` ends with the hint, a line that offers a command. A fault holds the
        message and the hint apart.
        """
        if not self.error:
            return None
        message = self.error.removesuffix(f"\n{self.error_hint}")
        return Fault(self.error_kind or FaultKind.UNKNOWN, message, self.error_hint)

    @property
    def is_built_in(self) -> bool:
        """Whether the entrant's strategy ships with arena."""
        return self.origin.startswith(BUILT_IN_ORIGIN_PREFIX)

    @property
    def own_name(self) -> str:
        """The entrant's name, less what was added to tell it from other rows.

        That is the origin in front, and what merging results put at the end. For the row
        `bob.py::mine (seed 1)`, this is `mine`.
        """
        name = self.name_before_merging or self.name
        return name.removeprefix(f"{self.origin}::")

    @property
    def own_origin(self) -> str:
        """The entrant's file or package, in a spelling that can be compared between runs."""
        return normalized_origin(self.origin)

    @property
    def last_entered(self) -> str:
        """The ISO time when a run last reused the entrant's games, or else when it played them.

        A merge goes by this to tell which of two rows is the newer.
        """
        return self.reused or self.created

    @property
    def was_stopped(self) -> bool:
        """Whether the entrant is unfinished through no fault of its own.

        That is so if the run was interrupted, for example. Running out of time is a failure.
        """
        return self.unfinished and not self.timed_out

    @cached_property
    def is_consistent(self) -> bool:
        """Whether, within each round, the same history always got the same guess."""
        if not self.game_by_game:
            # The entrant is a function, and the referee asks it each position only once. A stored
            # result is verified for this, except on real days, where consistency is not required.
            return True
        return all(first_inconsistency(played.games) is None for played in self.rounds)

    @property
    def games_played(self) -> int:
        """How many games the entrant has, in all its rounds."""
        return sum(len(played.games) for played in self.rounds)

    @property
    def forfeits(self) -> int:
        """How many games the entrant forfeited, in all its rounds."""
        return sum(len(played.forfeited) for played in self.rounds)

    @cached_property
    def scores_by_game(self) -> dict[str, float]:
        """The mean score over the rounds for each secret, or on real days for each date."""
        return self._mean_by_game(lambda games: games.scores)

    @cached_property
    def losses_by_game(self) -> dict[str, float]:
        """The share of the rounds in which each secret, or on real days each date, was lost."""
        return self._mean_by_game(
            lambda games: [score > games.max_guesses for score in games.scores]
        )

    def _mean_by_game(self, measure: Callable[[GameList], Iterable[int]]) -> dict[str, float]:
        """The mean of a figure over the entrant's rounds, for each secret or date.

        `measure` gives that figure for each game of a round.
        """
        totals: defaultdict[str, int] = defaultdict(int)
        for played in self.rounds:
            for key, figure in zip(played.games.keys, measure(played.games), strict=True):
                totals[key] += figure
        return {key: total / len(self.rounds) for key, total in totals.items()}

    def round(self, number: int) -> Round:
        """The round that a user asks for, counting from 1. Raise InputError if there is none."""
        number = whole_number("round", number)
        last = len(self.rounds)
        if not 1 <= number <= last:
            raise InputError(f"{self.name} has no round {number}. Its last is round {last}.")
        return self.rounds[number - 1]


class ResultData(Struct, frozen=True):
    """A tournament's challenge and every entrant's games. The public `Result` wraps this."""

    challenge: Challenge
    entrants: tuple[EntrantResult, ...]
    arena_version: str = VERSION
    created: str = field(default_factory=utc_timestamp)
    skipped: dict[str, str] = {}
    """The files in a folder of entries that are neither entrant nor helper, each with a reason."""
    unplayed: tuple[str, ...] = ()
    """The names of the entrants that had no game yet when the run was stopped."""

    def entrant(self, name: str) -> EntrantResult:
        """The entrant that a user names. Raise InputError if there is none, or it has no games.

        Merging results may have lengthened a name, as in `bob.py::mine (2031-03-08)`. The user may
        leave those parts out, if only one row then fits.
        """
        matches = [entrant for entrant in self.entrants if entrant.name == name]
        if not matches:
            matches = [
                entrant
                for entrant in self.entrants
                if entrant.own_name == name or entrant.name.startswith(f"{name} (")
            ]
        if len(matches) != 1:
            names = [entrant.name for entrant in self.entrants]
            raise InputError(
                f'This result has no entrant "{name}".{did_you_mean(name, names)} '
                f"It has: {', '.join(names)}."
            )

        entrant = matches[0]
        if not entrant.rounds:
            ending = "was stopped" if entrant.unfinished else "failed"
            raise InputError(f"{name} has no games, because it {ending}. {entrant.error}")
        return entrant
