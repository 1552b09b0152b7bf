"""Running plugins' code in worker processes, so that none can hang, crash or change this one."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple, get_type_hints

from msgspec import convert

from arena.errors import ArenaError, InputError, MachineError, PluginError
from arena.faults import Fault, FaultKind
from arena.plugins.digests import digest_of_code
from arena.plugins.sources import Source, is_built_in
from arena.plugins.sources.working_folder import workers_folder
from arena.plugins.trusted.audit_hook import file_recorder_for
from arena.plugins.trusted.snapshots import code_of
from arena.sandbox.description import Sandbox
from arena.workers.collect import Collect, Collected
from arena.workers.diagnosis import checked_fault, with_refusal_advice
from arena.workers.jobs import start_pool
from arena.workers.kept_output import KeptOutput
from arena.workers.pool import Pool
from arena.workers.task import Owner

LOAD_TIMEOUT = 60
"""The most seconds that a call in a worker may take."""


class LoadingTimeoutError(PluginError):
    """A source's code did not finish in the time that a call in a worker may take."""


class SourceCall(NamedTuple):
    """A call that runs one source's code: `function(source, *arguments)`."""

    function: Callable[..., Any]
    """A function that returns plain data. A worker's result is checked against its annotation."""
    source: Source
    arguments: tuple[Any, ...] = ()
    sandbox: Sandbox | None = None
    kept_output: KeptOutput | None = None
    """If this is set, it takes what the source prints in a worker, which is then not shown."""

    def run_here(self) -> Any:
        """Run the source's code for this call in this process.

        Return the function's result, or the `ArenaError` that it raised.
        """
        try:
            # Record the files that it opens now, for `--reuse`. This process may go on to play the
            # source, and would not import it a second time.
            with file_recorder_for(self.source):
                return self.function(self.source, *self.arguments)
        except MachineError:  # this is no fault of the source's
            raise
        except ArenaError as error:
            return error


class _CallOutcome(NamedTuple):
    """The result or the error of a call in a worker, as plain data."""

    value: Any = None
    fault: Fault | None = None
    is_input_error: bool = False
    traceback: str = ""


_cached_results: dict[tuple[SourceCall, str], Any] = {}
"""The results of calls that were made without a pool, by the call and its source's digest."""


def run_calls(
    calls: Sequence[SourceCall], pool: Pool | None, timeout: float = LOAD_TIMEOUT
) -> list[Any]:
    """Make calls that run sources' code, and return each one's result or else an `ArenaError`.

    With a pool, its workers make them, each within `timeout` seconds. With none, the caller means
    to play one entrant in this process. A lone trusted source is then that entrant's, and may as
    well be loaded here. A confined one always needs a worker.
    """
    if pool:
        return _run_in_pool(calls, pool, timeout)
    if any(call.sandbox for call in calls):
        with start_listing_pool() as temporary_pool:
            return _run_in_pool(calls, temporary_pool, timeout)
    if len(calls) == 1:
        return [calls[0].run_here()]
    return _run_with_cache(calls)  # several trusted sources, as when a name is looked up


def start_listing_pool() -> Pool:
    """Start a pool that only loads plugins to see what they offer, and plays no entrant."""
    return start_pool(jobs="auto", modules=["arena.plugins.catalogue"])


def _run_with_cache(calls: Sequence[SourceCall]) -> list[Any]:
    """Make calls that load trusted sources, and cache each result until the source's code changes.

    Return each call's result, or else an `ArenaError`, which is not cached. A strategy may look up
    another by name at every move, hence the cache. The built-ins are part of arena, and are loaded
    here. Other plugins are kept out of this process, in a temporary pool.
    """
    cache_keys = {call: (call, digest_of_code(code_of(call.source))) for call in calls}
    results = {
        call: _cached_results[key] for call, key in cache_keys.items() if key in _cached_results
    }
    new_calls = [call for call in calls if call not in results]

    if plugin_calls := [call for call in new_calls if not is_built_in(call.source)]:
        with start_listing_pool() as pool:
            plugin_results = _run_in_pool(plugin_calls, pool, LOAD_TIMEOUT)
        results.update(zip(plugin_calls, plugin_results, strict=True))

    for call in new_calls:
        if is_built_in(call.source):
            results[call] = call.run_here()
        if not isinstance(results[call], ArenaError):
            _cached_results[cache_keys[call]] = results[call]
    return [results[call] for call in calls]


def _run_in_pool(calls: Sequence[SourceCall], pool: Pool, timeout: float) -> list[Any]:
    """Have a pool's workers make the calls. Return each one's result, or else an `ArenaError`.

    Each call runs one source's code, and may take `timeout` seconds, but never over `LOAD_TIMEOUT`.
    """
    tasks = [
        Collect(
            _owner_of(call),
            _make_call_in_worker,
            call._replace(sandbox=None),  # the worker is in the sandbox, and need not be sent it
            timeout=min(timeout, LOAD_TIMEOUT),
            sandbox=call.sandbox,
            kept_output=call.kept_output,
            working_folder=workers_folder(call.source),
        )
        for call in calls
    ]
    pool.run_all(tasks)
    return [_result_or_error(call, task.record) for call, task in zip(calls, tasks, strict=True)]


def _owner_of(call: SourceCall) -> Owner:
    """Return the owner of a call's task, by which the pool decides what may share its process.

    A worker is reused only for the same source, and once it has a `purpose`, only for that.
    """
    if is_built_in(call.source):
        # The built-ins are many and trusted, so one process lists them all, and then plays none.
        return Owner("built-in")
    if call.arguments:
        # Only a call that checks typed options has arguments. Converting those can run more of the
        # plugin's code, so no entrant may play in that process afterwards.
        return Owner(call.source.key, purpose="options")
    return Owner(call.source.key)  # with no purpose yet, the worker may go on to play the source


def _make_call_in_worker(call: SourceCall) -> Iterator[_CallOutcome]:
    """In a worker: make a call, and yield its one outcome in a form that can be sent as JSON.

    An exception cannot be sent, so an error goes as a fault, with what is needed to raise it again.
    This is a generator because a worker's task collects what one yields.
    """
    result = call.run_here()
    if not isinstance(result, ArenaError):
        yield _CallOutcome(value=result)
        return

    yield _CallOutcome(
        fault=Fault(FaultKind.LOADING, with_refusal_advice(str(result), result)),
        is_input_error=isinstance(result, InputError),
        traceback=traceback_noted_on(result),
    )


def _result_or_error(call: SourceCall, received: Collected[_CallOutcome]) -> Any:
    """Turn what a worker sent for a call into the call's result, or else an `ArenaError`.

    The plugin could have sent anything, so a result must fit the function's return annotation. A
    fault in `received` means that the worker did not finish, and one in its outcome that the call
    raised.
    """
    if received.fault and received.fault.kind is FaultKind.TIMEOUT:
        return LoadingTimeoutError(received.fault.message)
    if received.fault:
        return PluginError(received.fault.message)
    try:
        [outcome] = received.items
        if outcome.fault is None:
            return convert(outcome.value, get_type_hints(call.function)["return"])
    except ValueError:
        return PluginError("it wrote junk to its channel to arena.")

    message = checked_fault(outcome.fault).message
    error = InputError(message) if outcome.is_input_error else PluginError(message)
    if outcome.traceback:
        error.add_note(outcome.traceback)
    return error


def traceback_noted_on(error: ArenaError) -> str:
    """Return the plugin's traceback that an error of loading carries as a note, or else ""."""
    return "".join(getattr(error, "__notes__", ()))
