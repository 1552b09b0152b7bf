"""Running plugins' code in worker processes, so that none can hang, crash or change this one."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple, get_type_hints

from msgspec import convert

from arena.errors import ArenaError, InputError, MachineError, PluginError
from arena.faults import Fault, FaultKind
from arena.plugins.own_files import Watch
from arena.plugins.snapshots import code_of, digest
from arena.plugins.sources import Source, is_built_in
from arena.sandbox import Sandbox
from arena.workers.collect import Collect, Collected
from arena.workers.diagnosis import checked_fault, with_refusal_advice
from arena.workers.jobs import start_pool
from arena.workers.pool import Pool
from arena.workers.task import Owner

IMPORT_SECONDS = 60


class Call(NamedTuple):
    """A call that runs one source's code: `function(source, *arguments)`."""

    function: Callable[..., Any]
    source: Source
    arguments: tuple[Any, ...] = ()
    sandbox: Sandbox | None = None

    def make(self) -> Any:
        """The function's result, or the `ArenaError` that it raised."""
        try:
            with Watch(self.source):  # a process that has listed a file may go on to play it
                return self.function(self.source, *self.arguments)
        except MachineError:
            raise
        except ArenaError as error:
            return error


_remembered: dict[tuple[Call, str], Any] = {}


def make_calls(
    calls: Sequence[Call], pool: Pool | None, timeout: float = IMPORT_SECONDS
) -> list[Any]:
    """Each call's result, or an `ArenaError` in its place.

    Without a pool, one entrant is to play in this process. A lone source is then that entrant's,
    and the built-in ones are part of arena. The others are still opened apart. Each is opened once
    for each version, since a strategy may ask at every move.
    """
    if pool:
        return _in_workers(calls, pool, min(timeout, IMPORT_SECONDS))
    if any(call.sandbox for call in calls):
        with start_callers() as callers:
            return make_calls(calls, callers, timeout)
    if len(calls) == 1:
        return [calls[0].make()]
    keys = {call: (call, digest(code_of(call.source))) for call in calls}
    answers = {call: _remembered[key] for call, key in keys.items() if key in _remembered}
    new = [call for call in calls if call not in answers]
    if others := [call for call in new if not is_built_in(call.source)]:
        with start_callers() as callers:
            answers |= zip(others, make_calls(others, callers), strict=True)
    answers |= {call: call.make() for call in new if call not in answers}
    _remembered.update(
        (keys[call], answers[call]) for call in new if not isinstance(answers[call], ArenaError)
    )
    return [answers[call] for call in calls]


def start_callers() -> Pool:
    """A pool for a command in which no entrant plays."""
    return start_pool("auto", ["arena.plugins.catalogue"])


class _Outcome(NamedTuple):
    """What came of a call in another process, as plain data."""

    value: Any = None
    fault: Fault | None = None
    is_bad_input: bool = False
    traceback: str = ""


def _in_workers(calls: Sequence[Call], pool: Pool, timeout: float) -> list[Any]:
    tasks = [
        Collect(
            _owner(call),
            _outcome_of,
            call._replace(sandbox=None),
            timeout=timeout,
            sandbox=call.sandbox,
        )
        for call in calls
    ]
    pool.run_all(tasks)
    return [_result(call, task.record) for call, task in zip(calls, tasks, strict=True)]


def _owner(call: Call) -> Owner:
    # The built-ins are many and trusted, so they share a process, which plays none.
    if is_built_in(call.source):
        return Owner("built-in")
    # Reading options can run the plugin's code too, so no entrant plays in that process.
    return Owner(call.source.key, purpose="options" if call.arguments else "")


def _outcome_of(call: Call) -> Iterator[_Outcome]:
    if isinstance(result := call.make(), ArenaError):
        traceback = "".join(getattr(result, "__notes__", ()))
        fault = Fault(FaultKind.LOADING, with_refusal_advice(str(result), result))
        yield _Outcome(None, fault, isinstance(result, InputError), traceback)
    else:
        yield _Outcome(result)


def _result(call: Call, given: Collected[_Outcome]) -> Any:
    if given.fault:
        return PluginError(given.fault.message)
    try:
        [outcome] = given.items
        if outcome.fault is None:
            return convert(outcome.value, get_type_hints(call.function)["return"])
    except ValueError:
        return PluginError("it wrote junk to its channel to arena.")
    message = checked_fault(outcome.fault).message
    error = InputError(message) if outcome.is_bad_input else PluginError(message)
    if outcome.traceback:
        error.add_note(outcome.traceback)
    return error
