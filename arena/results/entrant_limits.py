"""The limits that an entrant played under, as a result stores them."""

from types import NoneType
from typing import Annotated, Any, Self

from msgspec import Meta, Struct, field

from arena import limits
from arena.options import DEFAULT_ROUNDS, DEFAULT_TIMEOUT, WorkerOptions

_MOST_SECONDS = 1e9  # A longer time limit is stored as no limit.

Seconds = Annotated[float, Meta(ge=0, le=_MOST_SECONDS)]


class Limits(Struct, frozen=True, omit_defaults=True):
    """The options of a run that an entrant was held to.

    Unlike the rules, limits may differ between the rows of one board.

    A result file leaves out a field that has its default value, unless that default comes from a
    factory. So `default_factory` marks the fields that every file has.
    """

    rounds: Annotated[int, Meta(ge=1, le=limits.ROUNDS)] | None = field(default_factory=NoneType)
    """None if the user left the number of rounds to arena."""
    retries: Annotated[int, Meta(ge=0, le=limits.RETRIES)] = field(default_factory=int)
    forfeit: bool = field(default_factory=bool)
    timeout: Seconds | None = field(default_factory=NoneType)
    """0 means no limit, and None means that the limit is not known."""
    move_timeout: Seconds | None = field(default_factory=NoneType)
    allow_inconsistent: bool = field(default_factory=bool)
    budget: Seconds | None = None
    memory: Annotated[int, Meta(ge=1)] | None = None
    allow_read: tuple[str, ...] = ()
    """The further paths that confined entries could read."""

    @classmethod
    def of(cls, options: WorkerOptions) -> Self:
        """The limits that a run's options hold its entrants to, in the form that a file stores.

        A time that is too long to store means no limit. "No limit" is 0 for `timeout`, where None
        would mean "not known", and None for the other two times.
        """
        values: dict[str, Any] = {name: options.get(name) for name in cls.__struct_fields__}

        # An option is None if the user did not give it. Of the times, only `timeout` has a default.
        timeout = DEFAULT_TIMEOUT if values["timeout"] is None else values["timeout"]
        values["timeout"] = float(timeout) if timeout <= _MOST_SECONDS else 0.0

        for name in ("move_timeout", "budget"):
            seconds = values[name]
            is_limited = seconds and seconds <= _MOST_SECONDS
            values[name] = float(seconds) if is_limited else None

        return cls(**{name: value for name, value in values.items() if value is not None})


def default_rounds(game_by_game: bool, uses_rng: bool) -> int:
    """How many rounds a generator or a random function plays when the user gives no `--rounds`.

    `game_by_game` says that the strategy is a generator, and `uses_rng` that it drew random numbers
    from `turn.rng`.
    """
    if game_by_game and not uses_rng:
        # Either it uses no chance, or it has its own, as a language model does. Each game is then
        # a fresh draw of that chance, so one round already shows how the play varies.
        return 1
    return DEFAULT_ROUNDS
