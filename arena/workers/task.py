"""A task, and the worker that it drives.

A task is arena's own code, and runs in the command's process or on a Dask worker. Whatever could
hang, crash or cheat, it has a `Worker` do.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, Generic, NamedTuple, Self, TypeVar

from arena.clock import Timer
from arena.faults import Fault
from arena.sandbox.description import Sandbox
from arena.wording import spells_options_as_flags
from arena.workers.kept_output import KeptOutput
from arena.workers.protocol import Handler

Item = TypeVar("Item")
Record = TypeVar("Record")


class Owner(NamedTuple):
    """Whose code a worker runs. Workers are reused, but never by another owner.

    The fields go from the general to the particular, and an empty one is still open.
    """

    source: str
    """The plugin's file or package."""
    purpose: str = ""
    """What the source is run for, such as one of its entrants."""
    round: str = ""
    """Set where a worker must not carry what it learns from one round into another."""

    def may_become(self, later: Self) -> bool:
        """Whether a worker that has run this owner's code may go on to run the later one's.

        The plugin must be the same. An empty purpose (such as which entrant) or round is still
        open, so a worker that has listed a file's strategies may play one of its entrants, but no
        second.
        """
        return (
            self.source == later.source
            and self.purpose in ("", later.purpose)
            and self.round in ("", later.round)
        )

    @property
    def specificity(self) -> int:
        """How many of the source, the purpose and the round are set.

        Of the idle workers that fit a task, a pool prefers the most specific: it has most set-up
        done.
        """
        return sum(1 for part in self if part)


ARENA = Owner("arena")
"""The owner of work in which no plugin has a part."""


class WorkerLostError(Exception):
    """A worker crashed, ran out of time or broke off. It has been ended, with its handler."""

    def __init__(self, fault: Fault) -> None:
        """Carry the `fault` that says why the worker was lost, for its task to record."""
        super().__init__(fault)
        self.fault = fault


class Worker(ABC):
    """A place where untrusted code runs. It holds one handler, which answers a task's requests."""

    def __init__(self) -> None:
        """Begin with no handler. A task chooses one with `use_handler`."""
        self._handler_recipe: tuple[Any, ...] | None = None
        """The factory and the arguments of the handler that the worker holds, or is to make."""
        self._make_handler: Callable[[], Handler] | None = None
        """Set until the next request, with which the worker is told to make that handler."""

    def use_handler(self, factory: Callable[..., Handler], *arguments: Any) -> bool:
        """Have `factory(*arguments)` answer the requests from now on.

        A worker that holds that same handler keeps it, with its state. The result is whether a new
        one has to be made.
        """
        recipe = (factory, *arguments)
        if recipe == self._handler_recipe:
            return False
        self._handler_recipe = recipe
        self._make_handler = partial(factory, *arguments)
        return True

    @abstractmethod
    def send(self, body: object) -> None:
        """Send the handler a request, to be called with `body`. `receive` then gives its items.

        Every item of the last request must have been received.
        """

    @abstractmethod
    def receive(self, item_type: type[Item], timer: Timer) -> Item:
        """The next item that the handler yields, which should be of `item_type`.

        It raises `WorkerLostError` if the worker fails, or if no item comes before `timer` runs
        out.
        """

    def check_limits(self) -> None:  # noqa: B027
        """Raise `WorkerLostError` if the worker has passed its limit on memory or disk.

        By default there are no limits, and this does nothing.
        """


class Task(ABC, Generic[Record]):
    """Work for one worker. Its results are added to `record`, which other threads may read."""

    def __init__(
        self,
        owner: Owner,
        record: Record,
        *,
        sandbox: Sandbox | None = None,
        memory_limit: int | None = None,
        stage: int = 0,
        kept_output: KeptOutput | None = None,
        working_folder: Path | None = None,
    ) -> None:
        """Describe some work for one worker. `record` is where its results will be gathered.

        `owner` says whose code it runs, and so which workers may be reused for it. `stage` orders
        tasks that reveal more and more, as real days do.
        """
        self.owner = owner
        self.record = record
        self.sandbox = sandbox
        """What the worker is confined to, unless it is trusted."""
        self.memory_limit = memory_limit
        """In MB, for a trusted worker. A sandbox has a limit of its own."""
        self.stage = stage
        """A worker takes no task of an earlier stage than its last, as it has learnt too much."""
        self.kept_output = kept_output
        """If this is set, it takes the worker's prints and warnings, and they are not shown."""
        self.working_folder = working_folder
        """Where a trusted worker runs, if not in the user's folder. A sandbox has its own."""
        self.spells_flags = spells_options_as_flags()
        """How the caller's messages name options. The task's thread and worker follow suit."""

    @abstractmethod
    def run(self, worker: Worker) -> None:
        """Do the work by sending requests to this worker, and put the results in `record`.

        After the loss of a fork server, this is called again with a new worker.
        """

    @abstractmethod
    def fail(self, fault: Fault) -> None:
        """Put in the task's record that no worker could do the work, because of this fault."""
