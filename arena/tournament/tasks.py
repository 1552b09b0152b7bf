"""A unit of work that may run plugin code, and what comes of it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from arena.errors import ArenaError
from arena.game.feedback import History
from arena.game.rules import Rules
from arena.plugins.loading import blame


@dataclass(frozen=True)
class Place:
    """The position that a task last asked about."""

    history: History = ()
    secret: str | None = None
    games_done: int = 0


class Slate:
    """Where a task notes its place, so that a failure can be put down to a position."""

    def __init__(self) -> None:
        self._place: tuple[Any, ...] = ()

    def write(self, history: History, secret: str | None, games_done: int) -> None:
        self._place = history, secret, games_done

    def read(self) -> Place:
        return Place(*self._place)


@dataclass(frozen=True)
class Task:
    function: Callable[..., Any]
    """Called with a slate, then the arguments."""
    arguments: tuple[Any, ...] = ()
    rules: Rules | None = None
    """Whose kernels to load before the clock starts."""
    timeout: float = 0


@dataclass(frozen=True)
class Failure:
    cause: str
    place: Place = Place()


class OutOfTime(BaseException):
    """Not an Exception, so that a strategy's own `except Exception` lets it through."""


def attempt(task: Task, slate: Slate) -> Any:
    """The task's result, or its `Failure`. Local and cluster runs both come through here."""
    slate.write((), None, 0)
    try:
        return task.function(slate, *task.arguments)
    except KeyboardInterrupt:
        raise
    except OutOfTime:
        return out_of_time(task, slate)
    except ArenaError as error:
        return Failure(blame(error) if error.exit_code == 2 else str(error), slate.read())
    except BaseException as error:
        return Failure(blame(error), slate.read())


def out_of_time(task: Task, slate: Slate) -> Failure:
    cause = f"it timed out after {task.timeout:g} s. If it is only slow, raise --timeout."
    return Failure(cause, slate.read())
