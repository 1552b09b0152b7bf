"""Sending a function to a worker, from a script, a notebook or a module of the user's own.

cloudpickle sends a function either by name, for the receiver to import, or by value, with its code
and globals. The user's own modules go by value, as a worker may be unable to import them, or may
find them edited.
"""

import io
import pickle
import sys
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import cache, cached_property, lru_cache
from types import ModuleType
from typing import Any, cast

from arena.error_text import describe_error
from arena.errors import PluginError
from arena.python_process import installed_folders
from arena.wording import option

_CACHED_FUNCTION_TYPE = type(cache(id))  # functools gives this type no public name
_registry_lock = threading.Lock()  # cloudpickle's list of modules is the whole process's


class CarriesFunction(ABC):
    """An object that is sent to a worker with a user's function, which it has pickled as bytes."""

    @abstractmethod
    def state_with_function(self) -> dict[str, object]:
        """The object's attributes, with the function itself in place of its bytes."""


def pickle_function(function: object) -> bytes:
    """Pickle a function with the user's code and globals as they are now, and with empty caches.

    This is how a strategy that is a Python callable reaches a worker, which might be unable to
    import the user's modules, or find them edited. If those hold what cannot be pickled, such as a
    lock, only their names are sent, and the worker imports them after all.
    """
    with _registry_lock:
        with suppress(Exception):
            modules = list(sys.modules.values())
            users_modules = [module for module in modules if _is_users_module(module)]
            return _dumps(function, modules_by_value=users_modules)
        return _dumps(function, modules_by_value=[])


def unpickle_function(data: bytes) -> Any:
    """Rebuild a pickled function in a worker, or raise `PluginError` with a way out."""
    try:
        return pickle.loads(data)
    except Exception as error:
        raise PluginError(
            f"a worker could not set it up: {describe_error(error)} "
            f"Put it in a plugin file, or run it with {option('jobs', 0)}."
        ) from None


class _UnpickledModule:
    """Stands in a worker for one of the user's modules, which was sent by value."""

    def __setstate__(self, state: tuple[dict[str, Any], dict[str, Any]]) -> None:
        """Rebuild, in a worker, one of the user's modules that was pickled with its contents.

        `state` has the dict that the module's unpickled functions use as their globals, and the
        module's attributes. That dict becomes this object's namespace, so that the functions and
        the module see the same variables, as in a real module.
        """
        functions_globals, attributes = state
        self.__dict__ = functions_globals
        vars(self).update(attributes)
        sys.modules.setdefault(attributes["__name__"], cast(ModuleType, self))


def _dumps(value: object, modules_by_value: list[ModuleType]) -> bytes:
    """Pickle a value with cloudpickle, for a worker.

    Whatever it uses of `modules_by_value` is sent with its code and globals. Of other modules only
    the names are sent, for the worker to import.
    """
    import cloudpickle  # a run of files is spared this import

    class Pickler(cloudpickle.Pickler):  # type: ignore[misc]
        def reducer_override(self, part: Any) -> Any:
            """Tell pickle how to rebuild the objects that cloudpickle would get wrong.

            `part` is any object within the value being pickled. A cached function or property is
            made anew, with an empty cache, and a user's module is sent with its attributes.
            """
            # The user's function may call another, which `arena.strategy` has loaded. That one goes
            # in this same pickle, so that the two still share their globals.
            if CarriesFunction in type(part).__mro__:
                return object.__new__, (type(part),), part.state_with_function()
            if type(part) is _CACHED_FUNCTION_TYPE and _must_go_by_value(part, modules_by_value):
                return _with_empty_cache, (part.__wrapped__, part.cache_parameters())
            if type(part) is cached_property:
                return cached_property, (part.func,), {"attrname": part.attrname}
            if type(part) is ModuleType and part in modules_by_value:
                # cloudpickle would give the module other globals than its own functions get. So
                # send the dict that those share, which `globals_ref` has under the original's id.
                functions_globals = self.globals_ref.setdefault(id(vars(part)), {})
                return _UnpickledModule, (), (functions_globals, _attributes_to_send(part))
            return super().reducer_override(part)

    with ExitStack() as cleanup, io.BytesIO() as file:
        # cloudpickle keeps one list for the whole process, so leave that as it was found.
        already_registered = cloudpickle.list_registry_pickle_by_value()
        for module in set(modules_by_value):
            if module.__name__ in already_registered:
                continue
            with suppress(ValueError):  # sys.modules has it under another name
                cloudpickle.register_pickle_by_value(module)
                cleanup.callback(cloudpickle.unregister_pickle_by_value, module)

        Pickler(file).dump(value)
        return file.getvalue()


def _attributes_to_send(module: ModuleType) -> dict[str, Any]:
    """Copy a module's attributes, less the built-ins and the machinery that imported it.

    These are pickled for a worker, to rebuild one of the user's modules without importing it.
    """
    attributes = vars(module) | {"__loader__": None, "__spec__": None}
    attributes.pop("__builtins__", None)
    return attributes


def _is_users_module(module: object) -> bool:
    """Whether a module's file is the user's own: no part of Python, a library or arena."""
    if type(module) is not ModuleType:
        return False
    file = vars(module).get("__file__")
    return isinstance(file, str) and not file.startswith(installed_folders())


def _must_go_by_value(cached_function: Any, modules_by_value: list[ModuleType]) -> bool:
    """Whether an `lru_cache` function must be pickled with its code, and not just by its name.

    That is so if a worker could not import it by that name, or if its module is the main script or
    one of `modules_by_value`, which are sent with their code too.
    """
    module = sys.modules.get(getattr(cached_function, "__module__", ""))
    name = getattr(cached_function, "__qualname__", "")
    if getattr(module, name, None) is not cached_function:
        return True
    return cached_function.__module__ == "__main__" or module in modules_by_value


def _with_empty_cache(function: Callable[..., Any], cache_parameters: dict[str, Any]) -> Any:
    """Wrap a function in a new `lru_cache`. A worker calls this as it unpickles a cached one."""
    return lru_cache(**cache_parameters)(function)
