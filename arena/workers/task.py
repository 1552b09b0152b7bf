"""A task, and the worker that it talks to.

A task is arena's own code, and runs beside the command or on a Dask worker. Whatever could hang,
crash or cheat, it has a `Worker` do.
"""

import json
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Generic, TypeVar, get_args, get_type_hints

import msgspec

from arena.clock import Timer
from arena.errors import describe
from arena.faults import Fault, FaultKind
from arena.sandbox import Sandbox
from arena.wording import are_options_flags

Item = TypeVar("Item")
Record = TypeVar("Record")

Owner = tuple[str, ...]
"""Whose code a process runs, from the general to the particular: a file, an entrant, a round.

A process only ever moves on to a more particular owner. So the one that listed a file may go on to
play one of its entrants, but never a second.
"""
ARENA: Owner = ("arena",)
"""The owner of work in which no plugin has a part."""


class WorkerLostError(Exception):
    """A worker crashed, ran out of time or broke off. It has been ended, and has forgotten all."""

    def __init__(self, fault: Fault) -> None:
        super().__init__(fault)
        self.fault = fault


class Worker(ABC):
    """Holds one object, and calls it with what it is sent. Each call yields plain data."""

    _recipe: tuple[Any, ...] | None = None
    _make: Callable[[], Any] | None = None
    """What makes the object, until it has been made."""

    def hold(self, make: Callable[..., Callable[..., Iterator[Any]]], *arguments: Any) -> bool:
        """Have it hold `make(*arguments)` from the next call on. False if it does so already."""
        if is_new := self._recipe != (make, *arguments):
            self._recipe, self._make = (make, *arguments), partial(make, *arguments)
        return is_new

    @abstractmethod
    def send(self, *arguments: Any) -> None:
        """Call what it holds. All that the last call yielded must have been received."""

    @abstractmethod
    def receive(self, kind: type[Item], timer: Timer) -> Item:
        """The next thing that the call yields, or else a `WorkerLostError`."""

    def check_limits(self) -> None:  # noqa: B027
        """Raise `WorkerLostError` if the worker has passed its limit on memory or disk."""


class Task(ABC, Generic[Record]):
    """Work for one worker. What comes of it is added to `record`, which others may read at once."""

    sandbox: Sandbox | None = None
    memory: int | None = None
    """The limit in MB for a worker that is not confined."""

    def __init__(self, owner: Owner, record: Record, step: int = 0) -> None:
        """A process never goes back: it takes no task with a lower `step` than its last had."""
        self.owner, self.record, self.step = owner, record, step
        self.names_flags = are_options_flags()

    @abstractmethod
    def run(self, worker: Worker) -> None: ...

    @abstractmethod
    def fail(self, fault: Fault) -> None:
        """Record that no worker could do it."""


@dataclass
class Yield(Generic[Item]):
    items: list[Item] = field(default_factory=list)
    fault: Fault | None = None
    """Why there are no more."""


class Collect(Task[Yield[Item]]):
    """Collects what a generator function yields in a worker, checked against its annotation."""

    def __init__(
        self,
        owner: Owner,
        function: Callable[..., Iterator[Item]],
        *arguments: Any,
        timeout: float = 0,
        is_timeout_for_each: bool = False,
        sandbox: Sandbox | None = None,
    ) -> None:
        super().__init__(owner, Yield())
        self.sandbox = sandbox
        self._function, self.arguments = function, arguments
        self._timeout, self._is_timeout_for_each = timeout, is_timeout_for_each

    def run(self, worker: Worker) -> None:
        [kind] = get_args(get_type_hints(self._function)["return"])
        timer, self.record = Timer(self._timeout), Yield()
        worker.hold(partial, _as_texts)
        worker.send(self._function, self.arguments)
        try:
            while text := worker.receive(str, timer):
                self.record.items.append(msgspec.convert(json.loads(text), kind))
                if self._is_timeout_for_each:
                    timer.restart()
        except WorkerLostError as error:
            self.fail(error.fault)
        except (ValueError, RecursionError) as error:
            self.fail(Fault(FaultKind.CRASH, describe(error)))

    def fail(self, fault: Fault) -> None:
        self.record.fault = fault


def _as_texts(function: Callable[..., Iterator[Any]], arguments: tuple[Any, ...]) -> Iterator[str]:
    # Python's JSON, unlike msgspec's, carries file names that are not Unicode.
    yield from (json.dumps(msgspec.to_builtins(item)) for item in function(*arguments))
    yield ""
