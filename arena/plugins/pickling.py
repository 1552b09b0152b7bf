"""Sending a function to a worker, from a script, a notebook or a module of the user's own."""

import io
import pickle
import sys
import threading
from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import cache, cached_property, lru_cache
from types import ModuleType
from typing import Any, cast

from arena.errors import PluginError, describe
from arena.python_process import installed_folders
from arena.wording import option

_CACHED = type(cache(id))
_lock = threading.Lock()  # cloudpickle's list of modules is the whole process's


def pickled(function: object) -> bytes:
    """The function, with the user's code and globals as they are now, and with empty caches.

    If those hold what cannot be pickled, such as a lock, a worker imports their modules anew.
    """
    with _lock:
        with suppress(Exception):
            return _dumps(function, list(filter(_is_users, list(sys.modules.values()))))
        return _dumps(function, [])


def unpickled(data: bytes) -> Any:
    try:
        return pickle.loads(data)
    except Exception as error:
        raise PluginError(
            f"a worker could not set it up: {describe(error)} Put it in a plugin file, or run it "
            f"with {option('jobs', 0)}."
        ) from None


class _Module:
    """Stands for a module of the user's in a worker."""

    def __setstate__(self, state: tuple[dict[str, Any], dict[str, Any]]) -> None:
        self.__dict__, values = state
        vars(self).update(values)
        sys.modules.setdefault(values["__name__"], cast(ModuleType, self))


def _dumps(value: object, by_value: list[ModuleType]) -> bytes:
    import cloudpickle  # a run of files is spared this import

    class Pickler(cloudpickle.Pickler):  # type: ignore[misc]
        def reducer_override(self, part: Any) -> Any:
            if type(part) is _CACHED and _is_sent_whole(part, by_value):
                return _cached, (part.__wrapped__, part.cache_parameters())
            if type(part) is cached_property:
                return cached_property, (part.func,), {"attrname": part.attrname}
            if type(part) is ModuleType and part in by_value:
                # cloudpickle would give the module other globals than its own functions get.
                shared = self.globals_ref.setdefault(id(vars(part)), {})
                values = vars(part) | dict.fromkeys(("__loader__", "__spec__"))
                values.pop("__builtins__", None)
                return _Module, (), (shared, values)
            return super().reducer_override(part)

    with ExitStack() as stack, io.BytesIO() as file:
        already = cloudpickle.list_registry_pickle_by_value()
        for module in {each for each in by_value if each.__name__ not in already}:
            with suppress(ValueError):  # it is known by another name
                cloudpickle.register_pickle_by_value(module)
                stack.callback(cloudpickle.unregister_pickle_by_value, module)
        Pickler(file).dump(value)
        return file.getvalue()


def _is_users(module: object) -> bool:
    file = vars(module).get("__file__") if type(module) is ModuleType else None
    return isinstance(file, str) and not file.startswith(installed_folders())


def _is_sent_whole(cached: Any, by_value: list[ModuleType]) -> bool:
    """Whether a worker could not, or should not, find this cached function by its name."""
    module = sys.modules.get(getattr(cached, "__module__", ""))
    is_named = getattr(module, getattr(cached, "__qualname__", ""), None) is cached
    return not is_named or cached.__module__ == "__main__" or module in by_value


def _cached(function: Callable[..., Any], parameters: dict[str, Any]) -> Any:
    return lru_cache(**parameters)(function)
