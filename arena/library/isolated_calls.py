"""Opening plugins in worker processes, so that none can hang, crash or change this one."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any, get_type_hints

from msgspec import convert

from arena.errors import ArenaError, InputError, PluginError
from arena.library.worker_options import AUTO, start_local
from arena.plugins.catalogue import Call, Outcome, Runner, outcome_of
from arena.plugins.source_code import code_of, digest
from arena.plugins.sources import File, built_in_name
from arena.workers.pool import Pool
from arena.workers.task import Collect, Yield

_IMPORT_SECONDS = 60

_remembered: dict[tuple[Call, str], Any] = {}


def run_in(pool: Pool, timeout: float, calls: Sequence[Call]) -> list[Any]:
    """A `Runner` on a pool."""
    limit = min(timeout, _IMPORT_SECONDS)
    # Reading options can run the plugin's code too, so no entrant plays in that process.
    tasks = [
        Collect(
            (call.source.key, *["options"] * bool(call.arguments)), outcome_of, call, timeout=limit
        )
        for call in calls
    ]
    pool.run_each(tasks)
    return [_result(call, task.record) for call, task in zip(calls, tasks, strict=True)]


@contextmanager
def runner_with_workers() -> Iterator[Runner]:
    """A `Runner` with workers of its own, for a command that plays in none."""
    with start_local(AUTO, [Call.__module__, Collect.__module__]) as pool:
        yield partial(run_in, pool, _IMPORT_SECONDS)


def run_others_in_workers(calls: Sequence[Call]) -> list[Any]:
    """A `Runner` for a process in which one entrant is to play.

    A lone source is that entrant's, and the files in `strategies/` are part of arena. The others
    are opened apart, and only once for each version, since a strategy may ask at every move.
    """
    if len(calls) == 1:
        return [calls[0].make()]
    keys = {call: (call, digest(code_of(call.source))) for call in calls if not _is_shipped(call)}
    answers = {call: _remembered[key] for call, key in keys.items() if key in _remembered}
    if new := [call for call in keys if call not in answers]:
        with runner_with_workers() as runner:
            answers |= zip(new, runner(new), strict=True)
        _remembered.update(
            (keys[call], answers[call]) for call in new if not isinstance(answers[call], ArenaError)
        )
    return [answers[call] if call in answers else call.make() for call in calls]


def _is_shipped(call: Call) -> bool:
    return isinstance(call.source, File) and bool(built_in_name(call.source))


def _result(call: Call, given: Yield[Outcome]) -> Any:
    if given.fault:
        return PluginError(given.fault)
    try:
        [outcome] = given.items
        if outcome.error is None:
            return convert(outcome.value, get_type_hints(call.function)["return"])
    except ValueError:
        return PluginError("it wrote junk to its channel to arena.")
    error = (InputError if outcome.is_bad_input else PluginError)(outcome.error)
    if outcome.traceback:
        error.add_note(outcome.traceback)
    return error
