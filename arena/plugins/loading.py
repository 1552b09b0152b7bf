"""Running one plugin's code to learn what it offers.

Each plugin gets a manager of its own, because pluggy stops at the first one that raises.
"""

import sys
import traceback
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any

from pluggy import PluginManager, PluginValidationError

from arena.errors import (
    ArenaError,
    InputError,
    MachineError,
    PluginError,
    authors_traceback,
    describe_with_line,
)
from arena.keys import without_keys
from arena.plugins import hooks
from arena.plugins.entrant_file import in_its_folder
from arena.plugins.games_file import is_program, open_games
from arena.plugins.importing import code_imported, import_file, importing
from arena.plugins.options import convert, fault_in_signature, read
from arena.plugins.snapshots import code_of, python_file
from arena.plugins.sources import Code, EntrantFile, File, Function, Package, Source
from arena.plugins.traits import traits_of
from arena.wording import did_you_mean

_EXAMPLE = '@arena.hookimpl def arena_strategies(): return {"mine": mine}'


def offered(source: Source, hook: str = hooks.STRATEGIES) -> dict[str, Any]:
    """What the source gives for one hook, by name."""
    if isinstance(source, Function):
        return {source.name: source.strategy}
    if isinstance(source, EntrantFile):
        return {source.path.stem: _with_its_options(source)}
    if isinstance(source, File) and not source.is_python:
        if is_program(source.path):
            raise PluginError(
                "it is a program, and neither a Python plugin nor a file of games. Enter it "
                "through an entrant file, which this writes: arena new NAME --program"
            )
        return {source.path.stem: open_games(source)}
    try:
        return _call_hook(source, hook)
    except (PluginError, MachineError, KeyboardInterrupt):
        raise
    except BaseException as error:
        failure = PluginError(_explain(error))
        failure.add_note(authors_traceback(error))
        raise failure from None


def file_of(source: Source) -> str:
    """The file behind a loaded source, by which one plugin is known however it was reached."""
    if isinstance(source, File | EntrantFile):
        return str(source.path)
    module = sys.modules.get(source.module) if isinstance(source, Package) else None
    file = getattr(module, "__file__", None)
    return str(Path(file).resolve()) if file else source.key


def code_that_ran(source: Source) -> Code:
    """The code of a loaded source that its digest is taken of."""
    if not (isinstance(source, EntrantFile) and source.base):
        file = python_file(source)
        return code_imported(file) if file else code_of(source)
    # An entrant file is spelt in one way, so that a comment changes nothing.
    with in_its_folder(source):
        name, strategy = _strategy_of(source)
        texts = {} if fault_in_signature(strategy) else read(name, strategy, source.options)[0]
    settings = name, sorted(traits_of(strategy).without_patience(texts).items()), source.opener
    return {source.path: without_keys(repr(settings)).encode()} | code_that_ran(source.base)


def _with_its_options(file: EntrantFile) -> Any:
    """The strategy that an entrant file names, with the file's options as its defaults."""
    with in_its_folder(file):
        name, strategy = _strategy_of(file)
        if not file.options or fault_in_signature(strategy):
            return strategy
        try:
            return partial(strategy, **convert(name, strategy, file.options))
        except InputError as error:
            raise PluginError(str(error)) from None


def _strategy_of(file: EntrantFile) -> tuple[str, Any]:
    if file.base is None:
        raise PluginError(file.problem)
    strategies = offered(file.base)
    names = [file.strategy] if file.strategy else list(strategies)
    if len(names) != 1 or names[0] not in strategies:
        choices = " or ".join(f'"{file.base.origin}::{name}"' for name in strategies)
        raise PluginError(f"it must name one strategy: {choices or 'that plugin has none'}.")
    return names[0], strategies[names[0]]


def _call_hook(source: File | Package, hook: str) -> dict[str, Any]:
    if isinstance(source, File):
        plugin = import_file(source).module
    else:
        from importlib.metadata import EntryPoint  # slow to import, and files do not need it

        with importing(code_of(source)):
            plugin = EntryPoint(source.entry_name, source.reference, hooks.PROJECT).load()
    manager = PluginManager(hooks.PROJECT)
    manager.add_hookspecs(hooks)
    try:
        manager.register(plugin)
    except PluginValidationError:
        raise PluginError(f"its hook must take no arguments: {_EXAMPLE}") from None
    _require_hooks(manager, plugin, source)

    found: dict[str, Any] = {}
    for implementation in getattr(manager.hook, hook).get_hookimpls():
        answer = implementation.function()
        if answer is None:  # to pluggy, that is no result
            continue
        if not isinstance(answer, Mapping) or not all(isinstance(k, str) and k for k in answer):
            raise PluginError(
                f"{hook}() returned a {type(answer).__name__}. It must return a dict whose keys "
                'are names, as in: return {"mine": mine}'
            )
        if twice := sorted(found.keys() & answer.keys()):
            raise PluginError(f'two of its hooks offer "{twice[0]}". Rename one.')
        found |= dict(answer)
    return found


def _require_hooks(manager: PluginManager, plugin: object, source: Source) -> None:
    known = (hooks.STRATEGIES, hooks.SITES)
    marked = [caller.name for caller in manager.get_hookcallers(plugin) or ()]
    for name in marked:
        if name not in known:
            advice = did_you_mean(name, known) or f" Mark only the hook: {_EXAMPLE}"
            raise PluginError(f'it marks "{name}" as a hook, but arena has no such hook.{advice}')
    for name in known:
        if hasattr(plugin, name) and name not in marked:
            raise PluginError(f"its hook {name}() is not marked. Put @arena.hookimpl above it.")
    if not marked and not (isinstance(source, File) and source.may_be_helper):
        raise PluginError(f"it has no hook, so it offers no strategy. Add one: {_EXAMPLE}")


def _explain(error: BaseException) -> str:
    if isinstance(error, ModuleNotFoundError):
        return f"{describe_with_line(error)} Install it beside arena, or put it beside the plugin."
    if isinstance(error, NameError):
        return f"{describe_with_line(error)} Import or define it first."
    if isinstance(error, ImportError) and _is_from_relative_import(error):
        return f"{describe_with_line(error)} Import a file beside the plugin by its plain name."
    return str(error) if isinstance(error, ArenaError) else describe_with_line(error)


def _is_from_relative_import(error: ImportError) -> bool:
    line = traceback.extract_tb(error.__traceback__)[-1].line or ""
    return error.name is None and line.startswith("from .")
