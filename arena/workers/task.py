"""A unit of work that may run plugin code, and what comes of it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from arena import clock
from arena.errors import MachineError, is_self_explanatory
from arena.messages import are_options_flags, options_as_flags
from arena.tracebacks import describe_with_line
from arena.workers.progress import OutOfTime, Progress

Owner = tuple[str, ...]
"""Whose code a task runs, from the general to the particular: a file, and then an entrant of it.

A process takes a task only if the task's owner begins with that of all its earlier tasks. So the
process that listed a file may go on to play one of its entrants, but never a second.
"""
ARENA: Owner = ("arena",)
"""The owner of work in which no plugin has a part."""


@dataclass(frozen=True)
class Task:
    """A call to make in a worker."""

    owner: Owner
    function: Callable[..., Any]
    """Called with a `Progress`, and then the arguments."""
    arguments: tuple[Any, ...] = ()
    timeout: float = 0
    """In seconds; 0 for no limit."""
    step: int = 0
    """A process never goes back: it takes no task with a lower step than its last had."""
    names_flags: bool = field(default_factory=are_options_flags)
    """Whether its messages name options as the command line does."""
    listener: Callable[[Any], object] | None = None
    """Called, on any thread, with what the task reports as it runs. A cluster never calls it."""


@dataclass(frozen=True)
class Failure:
    """What a task gives in place of a result if it raises, hangs or crashes."""

    cause: str
    position: Any = None
    """The last that the task noted in its `Progress`."""
    kept: tuple[Any, ...] = ()
    """What the task kept there."""
    exceeded: tuple[str, float] | None = None
    """If it timed out: the keyword of the limit, and its seconds."""


def attempt(task: Task, progress: Progress) -> Any:
    """The task's result, or its `Failure`. Every kind of worker comes through here."""
    try:
        with (
            options_as_flags(task.names_flags),
            progress.timing(task.timeout),
            clock.pausing_limit(progress),
        ):
            return task.function(progress, *task.arguments)
    except (KeyboardInterrupt, MachineError):
        raise
    except OutOfTime:
        return timed_out(task.timeout, progress)
    except BaseException as error:
        return failure(cause_of(error), progress)


def cause_of(error: BaseException) -> str:
    return str(error) if is_self_explanatory(error) else describe_with_line(error)


def failure(cause: str, progress: Progress, exceeded: tuple[str, float] | None = None) -> Failure:
    return Failure(cause, progress.position, progress.kept, exceeded)


def timed_out(seconds: float, progress: Progress) -> Failure:
    if move := progress.move_limit:
        return failure(
            f"it timed out after {move:g} s on a move.", progress, ("move_timeout", move)
        )
    return failure(f"it timed out after {seconds:g} s.", progress, ("timeout", seconds))
