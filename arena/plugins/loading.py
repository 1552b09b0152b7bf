"""Running one plugin's code to learn what it offers.

Each plugin gets a manager of its own, because pluggy stops at the first one that raises.
"""

import inspect
import sys
import traceback
from collections.abc import Mapping
from importlib.metadata import EntryPoint
from pathlib import Path
from typing import Any

import pluggy

from arena.errors import ArenaError, PluginError, describe, did_you_mean
from arena.installation import PACKAGE
from arena.plugins import hooks
from arena.plugins.files import fingerprint, gather, import_file, local_path
from arena.plugins.recording import Recording
from arena.plugins.sources import File, Function, Package, Source

_EXAMPLE = '@arena.hookimpl def arena_strategies(): return {"mine": mine}'


def offered(source: Source, hook: str = hooks.STRATEGIES) -> dict[str, Any]:
    """What the source gives for one hook, by name."""
    if isinstance(source, Function):
        return {_name_of(source.strategy): source.strategy}
    if isinstance(source, File) and not source.is_python:
        return {source.path.stem: Recording(local_path(source))}
    try:
        return _call_hook(source, hook)
    except (PluginError, KeyboardInterrupt):
        raise
    except BaseException as error:
        raise PluginError(_explain(error)) from error


def identify(source: Source) -> tuple[str, str]:
    """The file behind a loaded source, and a digest of its code."""
    if isinstance(source, Function):
        try:
            code = inspect.getsource(_innermost(source.strategy))
        except (OSError, TypeError):
            code = ""
        return f"object {id(source.strategy)}", fingerprint({"": code.encode()}) if code else ""
    if isinstance(source, File):
        return str(source.path), fingerprint(gather(source.path))
    module = sys.modules[_entry_point(source).module]
    if not (file := getattr(module, "__file__", None)):
        return source.reference, ""
    path = Path(file).resolve()
    top = sys.modules[module.__name__.partition(".")[0]]
    parts = [part for folder in getattr(top, "__path__", ()) for part in Path(folder).rglob("*.py")]
    return str(path), fingerprint({str(part): part.read_bytes() for part in parts or [path]})


def summary(strategy: object) -> str:
    """The first line of a callable's docstring."""
    return (inspect.getdoc(_innermost(strategy)) or "").partition("\n")[0].strip()


def blame(error: BaseException) -> str:
    """The error as a sentence, with the last line of the author's code that it came through."""
    own = (str(PACKAGE), str(Path(pluggy.__file__).parent), "<frozen")
    frames = [
        f for f in traceback.extract_tb(error.__traceback__) if not f.filename.startswith(own)
    ]
    theirs = [frame for frame in frames if frame.filename == frames[0].filename]
    if isinstance(error, SyntaxError) and error.filename:
        place = f"{Path(error.filename).name}, line {error.lineno}"
        return f"{type(error).__name__}: {error.msg} ({place})."
    if not theirs:
        return describe(error)
    place = f"{Path(theirs[-1].filename).name}, line {theirs[-1].lineno}"
    return f"{describe(error).removesuffix('.')} ({place})."


def _call_hook(source: File | Package, hook: str) -> dict[str, Any]:
    if isinstance(source, File):
        plugin = import_file(local_path(source))
    else:
        plugin = _entry_point(source).load()
    manager = pluggy.PluginManager(hooks.PROJECT)
    manager.add_hookspecs(hooks)
    try:
        manager.register(plugin)
    except pluggy.PluginValidationError:
        raise PluginError(f"its hook must take no arguments: {_EXAMPLE}") from None
    _require_hooks(manager, plugin, source)

    found: dict[str, Any] = {}
    for implementation in getattr(manager.hook, hook).get_hookimpls():
        answer = implementation.function()
        if not isinstance(answer, Mapping) or not all(isinstance(k, str) and k for k in answer):
            raise PluginError(
                f"{hook}() returned a {type(answer).__name__}. It must return a dict whose keys "
                'are names, as in: return {"mine": mine}'
            )
        if twice := sorted(found.keys() & answer.keys()):
            raise PluginError(f'two of its hooks offer "{twice[0]}". Rename one.')
        found |= dict(answer)
    return found


def _require_hooks(manager: pluggy.PluginManager, plugin: object, source: Source) -> None:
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
        return f"{blame(error)} Install it beside arena, or put it beside the plugin."
    if isinstance(error, NameError):
        return f"{blame(error)} Import or define it first."
    if isinstance(error, ImportError) and "relative import" in str(error):
        return f"{blame(error)} Import a file beside the plugin by its plain name."
    return str(error) if isinstance(error, ArenaError) else blame(error)


def _entry_point(package: Package) -> EntryPoint:
    return EntryPoint(package.entry_name, package.reference, hooks.PROJECT)


def _innermost(strategy: Any) -> Any:
    """The function inside a `functools.partial`, unless the partial has a docstring of its own."""
    while hasattr(strategy, "func") and "__doc__" not in getattr(strategy, "__dict__", {}):
        strategy = strategy.func
    return strategy


def _name_of(strategy: object) -> str:
    inner = _innermost(strategy)
    name = getattr(strategy, "__name__", None) or getattr(inner, "__name__", type(inner).__name__)
    return str(name).strip("<>")
