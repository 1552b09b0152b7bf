"""Loading a source in this process: running its code, to get the strategies that it offers."""

import traceback
from collections.abc import Mapping
from functools import partial
from typing import Any

from pluggy import PluginManager, PluginValidationError

from arena.error_text import authors_traceback, describe_with_line, is_from_input
from arena.errors import ArenaError, InputError, MachineError, PluginError
from arena.plugins import hooks
from arena.plugins.global_generators import seed_global_generators
from arena.plugins.loader.import_file import import_file, importing_from
from arena.plugins.sources import (
    EntrantFile,
    File,
    Function,
    Package,
    Source,
    person_of,
    with_short_paths,
)
from arena.plugins.sources.contest_layout import REQUIREMENTS_FILE
from arena.plugins.sources.games_file import read_games_file
from arena.plugins.sources.programs import is_program
from arena.plugins.sources.working_folder import in_own_folder
from arena.plugins.strategy_options.signature import keyword_arguments, why_not_a_strategy
from arena.plugins.trusted.snapshots import code_of
from arena.wording import did_you_mean

_KEEP_FROM_IMPORT = 'Put what only you run under: if __name__ == "__main__":'


def load_source(source: Source, hook: str = hooks.STRATEGIES_HOOK) -> dict[str, Any]:
    """Run a source's code, and return what its `hook` offers by name: strategies, or else sites.

    A function, an entrant file and a file of games have no hooks, and each is one strategy.
    Whatever a plugin raises becomes a `PluginError`, with the author's traceback as a note.
    """
    if person_of(source):
        seed_global_generators("loading")

    if isinstance(source, Function):
        return {source.name: source.strategy}
    if isinstance(source, EntrantFile):
        return {source.path.stem: _load_entrant_file(source)}
    if isinstance(source, File) and not source.is_python:
        if is_program(source.path):
            raise PluginError(
                "it is a program, and neither a Python plugin nor a file of games. Enter it "
                "through an entrant file, which this writes: arena new NAME --program"
            )
        return {source.path.stem: read_games_file(source)}

    try:
        with in_own_folder(source):
            plugin = _import_plugin(source)
            return _call_hook(_register(plugin, source), hook)
    except (PluginError, MachineError, KeyboardInterrupt):
        raise
    except BaseException as error:  # even SystemExit, as a script may call sys.exit
        failure = PluginError(with_short_paths(_explain_load_error(error, source), source))
        failure.add_note(with_short_paths(authors_traceback(error), source))
        raise failure from None


def load_named_strategy(entrant_file: EntrantFile) -> tuple[str, Any]:
    """Load the strategy that an entrant file names, and return (name, strategy).

    The file's options are not applied. It need not give a name if its plugin has only one strategy.
    """
    source = entrant_file.strategy_source
    if source is None:  # the entrant file has a mistake in it
        raise PluginError(entrant_file.error)

    strategies = load_source(source)
    name = entrant_file.strategy_name
    if not name and len(strategies) == 1:
        [name] = strategies
    if not name or name not in strategies:
        choices = " or ".join(f'"{source.origin}::{choice}"' for choice in strategies)
        raise PluginError(f"it must name one strategy: {choices or 'that plugin has none'}.")
    return name, strategies[name]


def _load_entrant_file(entrant_file: EntrantFile) -> Any:
    """Load the strategy that an entrant file names, with the file's options as its defaults.

    What cannot be called with a turn is returned as it is, to be reported when it is described.
    """
    with in_own_folder(entrant_file):
        name, strategy = load_named_strategy(entrant_file)
        if not entrant_file.options or why_not_a_strategy(strategy):
            return strategy
        try:
            return partial(strategy, **keyword_arguments(name, strategy, entrant_file.options))
        except InputError as error:  # a bad option in the file means that this entrant cannot load
            raise PluginError(str(error)) from None


def _import_plugin(source: File | Package) -> object:
    """Import a Python file or an entry point, and return the module or object with the hooks."""
    if isinstance(source, File):
        return import_file(source).module

    from importlib.metadata import EntryPoint  # slow to import, and files do not need it

    with importing_from(code_of(source)):
        return EntryPoint(source.entry_name, source.reference, hooks.PROJECT).load()


def _register(plugin: object, source: Source) -> PluginManager:
    """Register a plugin with a new pluggy manager, and check that its hooks are well formed.

    Each plugin gets a manager of its own, because pluggy stops at the first plugin that raises.
    `plugin` is the module or object that was imported from `source`. Only a file that was found in
    a folder may have no hook, as it may be a helper.
    """
    manager = PluginManager(hooks.PROJECT)
    manager.add_hookspecs(hooks)
    try:
        manager.register(plugin)
    except PluginValidationError:
        raise PluginError(f"its hook must take no arguments: {hooks.EXAMPLE_HOOK}") from None

    marked_hooks = [caller.name for caller in manager.get_hookcallers(plugin) or ()]
    _check_hook_names(plugin, marked_hooks)

    was_found_in_folder = isinstance(source, File) and source.was_found_in_folder
    if not marked_hooks and not was_found_in_folder:
        raise PluginError(
            f"it has no hook, so it offers no strategy. Add one: {hooks.EXAMPLE_HOOK}"
        )
    return manager


def _check_hook_names(plugin: object, marked_hooks: list[str]) -> None:
    """Raise `PluginError` if `@arena.hookimpl` is on a wrong name, or is missing from a hook.

    `marked_hooks` are the names of the plugin's functions that have that decorator.
    """
    known_hooks = (hooks.STRATEGIES_HOOK, hooks.SITES_HOOK)
    for name in marked_hooks:
        if name not in known_hooks:
            advice = did_you_mean(name, known_hooks) or f" Mark only the hook: {hooks.EXAMPLE_HOOK}"
            raise PluginError(f'it marks "{name}" as a hook, but arena has no such hook.{advice}')

    for name in known_hooks:
        if hasattr(plugin, name) and name not in marked_hooks:
            raise PluginError(f"its hook {name}() is not marked. Put @arena.hookimpl above it.")


def _call_hook(manager: PluginManager, hook: str) -> dict[str, Any]:
    """Call each of a plugin's implementations of a hook, and merge the dicts that they return.

    `manager` has just this one plugin registered, and `hook` is the hook's name.
    """
    merged: dict[str, Any] = {}
    for implementation in getattr(manager.hook, hook).get_hookimpls():
        returned = implementation.function()
        if returned is None:  # to pluggy, that is no result
            continue
        if not _is_dict_by_name(returned):
            raise PluginError(
                f"{hook}() returned a {type(returned).__name__}. It must return a dict whose keys "
                'are names, as in: return {"mine": mine}'
            )
        if duplicates := merged.keys() & returned.keys():
            raise PluginError(f'two of its hooks offer "{min(duplicates)}". Rename one.')
        merged |= dict(returned)
    return merged


def _is_dict_by_name(value: object) -> bool:
    """Whether what a plugin's hook returned is a mapping whose keys are all non-empty strings."""
    return isinstance(value, Mapping) and all(isinstance(key, str) and key for key in value)


def _explain_load_error(error: BaseException, source: Source) -> str:
    """Describe an exception that a plugin raised as it loaded, with advice for common mistakes."""
    if person_of(source) and (advice := _advice_in_contest(error)):
        return f"{describe_with_line(error)} {advice}"
    if isinstance(error, ModuleNotFoundError):
        return f"{describe_with_line(error)} Install it beside arena, or put it beside the plugin."
    if is_from_input(error):
        return f"{describe_with_line(error)} Nobody types to a plugin. {_KEEP_FROM_IMPORT}"
    if isinstance(error, NameError):
        return f"{describe_with_line(error)} Import or define it first."
    if isinstance(error, ImportError) and _is_from_relative_import(error):
        return f"{describe_with_line(error)} Import a file beside the plugin by its plain name."
    if isinstance(error, ArenaError):
        return str(error)
    return describe_with_line(error)


def _advice_in_contest(error: BaseException) -> str | None:
    """What to do about an error of loading, where that differs as the machine is someone else's."""
    if isinstance(error, ModuleNotFoundError):
        return (
            f"Put it in the entry's folder, or ask the organiser to add it to {REQUIREMENTS_FILE}."
        )
    if isinstance(error, FileNotFoundError):
        return "Put that file in the entry's folder, and open it by its name alone."
    return None


def _is_from_relative_import(error: ImportError) -> bool:
    """Whether an error came from `from . import helper`, which fails in a file with no package."""
    # A missing module's error has its name. One about a relative import has none.
    last_line = traceback.extract_tb(error.__traceback__)[-1].line or ""
    return error.name is None and last_line.startswith("from .")
