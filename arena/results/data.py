"""What a result holds, in memory and in its file. docs/result-format.md describes each field."""

import math
import posixpath
from collections import Counter
from collections.abc import Callable
from datetime import UTC, datetime
from functools import cached_property
from operator import attrgetter
from types import NoneType
from typing import Annotated, Any, Literal, Self

from msgspec import Meta, Struct, field

from arena.challenges.challenge import Challenge
from arena.errors import InputError
from arena.faults import Fault, FaultKind
from arena.game.games import PlayedGame, first_inconsistency
from arena.installation import BUILT_IN_ORIGIN, VERSION
from arena.limits import RETRIES, ROUNDS
from arena.options import ROUNDS as USUAL_ROUNDS
from arena.options import TIMEOUT, WorkerOptions, whole_number
from arena.wording import did_you_mean, storable

Chance = Literal["none", "seeded", "unseeded"]
"""Whether an entrant's games are left to chance, and if so whether a seed repeats them."""

LONGEST_DESCRIPTION = 300

_LONGEST = 1e9  # seconds; a longer limit is stored as none
Seconds = Annotated[float, Meta(ge=0, le=_LONGEST)]


class Round(Struct, frozen=True, dict=True):
    """One entrant's game against each secret, or if it is unfinished against some."""

    games: tuple[PlayedGame, ...]
    seconds: float
    notes: dict[str, float] = {}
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

    @cached_property
    def forfeited(self) -> list[PlayedGame]:
        return [game for game in self.games if game.unplayed]

    @cached_property
    def refused(self) -> int:
        return sum(game.refused for game in self.games)


class Limits(Struct, frozen=True, omit_defaults=True):
    """The options of a run that an entrant was held to. Unlike the rules, they may differ between
    the rows of one board. A file always has those whose default comes from a factory."""

    rounds: Annotated[int, Meta(ge=1, le=ROUNDS)] | None = field(default_factory=NoneType)
    """None if the user left it to arena."""
    retries: Annotated[int, Meta(ge=0, le=RETRIES)] = field(default_factory=int)
    forfeit: bool = field(default_factory=bool)
    timeout: Seconds | None = field(default_factory=NoneType)
    """0 is no limit, and None is not known."""
    move_timeout: Seconds | None = field(default_factory=NoneType)
    allow_inconsistent: bool = field(default_factory=bool)
    budget: Seconds | None = None
    memory: Annotated[int, Meta(ge=1)] | None = None

    @classmethod
    def of(cls, options: WorkerOptions) -> Self:
        """Those that these options set."""
        given: dict[str, Any] = {key: options.get(key) for key in cls.__struct_fields__}
        seconds = TIMEOUT if given["timeout"] is None else given["timeout"]
        given["timeout"] = float(seconds) if seconds <= _LONGEST else 0.0
        for key in ("move_timeout", "budget"):
            given[key] = float(given[key]) if (given[key] or math.inf) <= _LONGEST else None
        return cls(**{key: value for key, value in given.items() if value is not None})


def usual_rounds(game_by_game: bool, uses_rng: bool) -> int:
    """How many rounds a generator or a random function plays, unless the user says."""
    # The games of a generator that has chance of its own, as a model has, already vary.
    return 1 if game_by_game and not uses_rng else USUAL_ROUNDS


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds")


class EntrantResult(Struct, frozen=True, kw_only=True, omit_defaults=True, dict=True):
    """Who an entrant was, and its rounds or why it failed.

    A file leaves out a field that has its default, unless that comes from `bool`.
    """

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
    error_kind: FaultKind | None = None
    error_hint: str = ""
    """The last line of `error`, if that ends in a command."""
    arena: str
    created: str
    reused: str = ""
    files_digest: str = ""
    files: dict[str, str] = {}
    folder: str = ""
    name_before_merging: str = ""
    sandboxed: bool = False
    unfinished: bool = field(default_factory=bool)
    timed_out: bool = False
    """It is unfinished because its time was up. It has failed, but more time can use its games."""
    game_by_game: bool = field(default_factory=bool)
    limits: Limits
    rounds: tuple[Round, ...]

    @property
    def fault(self) -> Fault | None:
        """Why the entrant has no score."""
        if not self.error:
            return None
        message = self.error.removesuffix(f"\n{self.error_hint}")
        return Fault(self.error_kind or FaultKind.UNKNOWN, message, self.error_hint)

    @property
    def is_built_in(self) -> bool:
        return self.origin.startswith(BUILT_IN_ORIGIN)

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
        return self.mean_by_game(attrgetter("score"))

    def mean_by_game(self, figure: Callable[[PlayedGame], int]) -> dict[str, float]:
        """A figure for each game by its key, as a mean over the rounds."""
        totals = Counter[str]()
        for played in self.rounds:
            for game in played.games:
                totals[game.key] += figure(game)
        return {key: total / len(self.rounds) for key, total in totals.items()}

    @property
    def was_stopped(self) -> bool:
        """Whether it is unfinished through no fault of its own."""
        return self.unfinished and not self.timed_out

    @property
    def games_played(self) -> int:
        return sum(len(each.games) for each in self.rounds)

    @property
    def forfeits(self) -> int:
        """How many games it forfeited, in all its rounds."""
        return sum(len(each.forfeited) for each in self.rounds)

    def round(self, number: int) -> Round:
        number, last = whole_number("round", number), len(self.rounds)
        if not 1 <= number <= last:
            raise InputError(f"{self.name} has no round {number}. Its last is round {last}.")
        return self.rounds[number - 1]


def consistency(entrant: EntrantResult, challenge: Challenge) -> bool | None:
    """Whether its play is consistent. On real days that tells nothing, as each has another past."""
    return None if challenge.days else entrant.is_consistent


def is_barred(entrant: EntrantResult, challenge: Challenge) -> bool:
    """Whether the entrant's games get no rank: it is a stranger's, and they are not consistent.

    Consistent games are a decision tree, and no tree beats best play, whatever its player knew.
    So this one rule does what no guard could: it makes knowing the secret useless.
    """
    return entrant.sandboxed and consistency(entrant, challenge) is False


class ResultData(Struct, frozen=True):
    """The contents of a `Result`, which adds the public methods."""

    challenge: Challenge
    entrants: tuple[EntrantResult, ...]
    arena_version: str = VERSION
    created: str = field(default_factory=now)
    skipped: dict[str, str] = {}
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


def plain_origin(origin: str) -> str:
    """An origin in one spelling, so that `./mine.py` is `mine.py`."""
    return posixpath.normpath(storable(origin).replace("\\", "/"))
