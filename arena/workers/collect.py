"""The simplest task: call a generator function in a worker, and collect what it yields."""

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Generic, NamedTuple, get_args, get_type_hints

import msgspec

from arena.clock import Timer
from arena.error_text import describe_error
from arena.faults import Fault, FaultKind
from arena.sandbox.description import Sandbox
from arena.workers.kept_output import KeptOutput
from arena.workers.protocol import Handler
from arena.workers.task import Item, Owner, Task, Worker, WorkerLostError

_END = ""
"""What the worker sends after the last item. No JSON text is empty."""


@dataclass
class Collected(Generic[Item]):
    """What a generator function has yielded so far."""

    items: list[Item] = field(default_factory=list)
    fault: Fault | None = None
    """Why the function did not finish."""


class _FunctionCall(NamedTuple):
    function: Callable[..., Iterator[Any]]
    arguments: tuple[Any, ...]


class Collect(Task[Collected[Item]]):
    """Collects what a generator function yields in a worker."""

    def __init__(
        self,
        owner: Owner,
        function: Callable[..., Iterator[Item]],
        *arguments: Any,
        timeout: float = 0,
        is_timeout_per_item: bool = False,
        sandbox: Sandbox | None = None,
        kept_output: KeptOutput | None = None,
        working_folder: Path | None = None,
    ) -> None:
        """Make a task that calls `function(*arguments)` in a worker, and collects what it yields.

        `owner` says whose code that runs, and `sandbox` confines it. `timeout` is the seconds for
        the whole call, or else for each item, and 0 is no limit. `Task` describes the rest.
        """
        super().__init__(
            owner,
            Collected(),
            sandbox=sandbox,
            kept_output=kept_output,
            working_folder=working_folder,
        )
        self._call = _FunctionCall(function, arguments)
        self._timeout = timeout
        self._is_timeout_per_item = is_timeout_per_item

    def run(self, worker: Worker) -> None:
        """Have the worker make the call, and record each item as it arrives, or else the fault.

        Items arrive as JSON, and are not trusted. Each is checked against the function's return
        annotation, such as `Iterator[int]`.
        """
        [item_type] = get_args(get_type_hints(self._call.function)["return"])
        self.record = Collected()  # a task that is run again starts over
        timer = Timer(self._timeout)
        worker.use_handler(_new_handler)
        worker.send(self._call)
        try:
            while (text := worker.receive(str, timer)) != _END:
                self.record.items.append(msgspec.convert(json.loads(text), item_type))
                if self._is_timeout_per_item:
                    timer.restart()
        except WorkerLostError as error:
            self.fail(error.fault)
        except (ValueError, RecursionError) as error:  # an item is not JSON of that type
            self.fail(Fault(FaultKind.CRASH, describe_error(error)))

    def fail(self, fault: Fault) -> None:
        """Record why the function did not finish. The items that it had yielded are kept."""
        self.record.fault = fault


def _new_handler() -> Handler:
    """In the worker: make the handler for a `Collect` task, which calls a generator function.

    A worker is always given a factory. This handler has no state, so it is just a function.
    """
    return _items_as_json


def _items_as_json(call: _FunctionCall) -> Iterator[str]:
    """In the worker: make the call, and yield each of its items as JSON, and then the end mark."""
    for item in call.function(*call.arguments):
        # Python's JSON, unlike msgspec's, can carry file names that are not Unicode.
        yield json.dumps(msgspec.to_builtins(item))
    yield _END
