"""Lets multiprocessing work in a confined Python, which may not use /dev/shm or bind a socket.

All entries would share /dev/shm, where its semaphores usually live.

Every such Python runs this as it starts, so it imports little and nothing of arena's.
"""

import os
import sys


def adapt() -> None:
    import _multiprocessing
    import ctypes
    import mmap
    import multiprocessing.heap
    import tempfile

    def path_of(name: str) -> str:
        return tempfile.gettempdir() + name

    class SemLock(_multiprocessing.SemLock):  # type: ignore[misc]
        """A semaphore in a temporary file."""

        name: str = ""
        memory: mmap.mmap

        def __new__(cls, kind: int, value: int, most: int, name: str, unlink: bool) -> "SemLock":
            with open(path_of(name), "xb") as file:
                file.write(bytes(mmap.PAGESIZE))
            lock = cls._rebuild(0, kind, most, name)
            ctypes.CDLL(None).sem_init(ctypes.c_void_p(lock.handle), 1, value)
            if unlink:
                _multiprocessing.sem_unlink(name)
            return lock

        @classmethod
        def _rebuild(cls, _: int, kind: int, most: int, name: str) -> "SemLock":
            with open(path_of(name), "r+b") as file:
                memory = mmap.mmap(file.fileno(), 0)
            address = ctypes.addressof(ctypes.c_char.from_buffer(memory))
            lock: SemLock = super()._rebuild(address, kind, most, None)
            lock.name, lock.memory = name, memory
            return lock

    vars(_multiprocessing).update(SemLock=SemLock, sem_unlink=lambda name: os.unlink(path_of(name)))
    multiprocessing.heap.Arena._dir_candidates = []  # type: ignore[attr-defined]
    default = multiprocessing.context._default_context
    vars(default)["_default_context"] = multiprocessing.get_context("fork")


class _Finder:
    """Has `adapt` follow the import of multiprocessing."""

    @classmethod
    def find_spec(cls, name: str, *_: object) -> object:
        if name != "multiprocessing":
            return None
        from importlib.machinery import PathFinder

        spec = PathFinder.find_spec(name)
        assert spec and spec.loader
        run = spec.loader.exec_module
        vars(spec.loader)["exec_module"] = lambda module: (run(module), adapt())  # type: ignore[func-returns-value]
        return spec


if "multiprocessing" in sys.modules:
    adapt()
else:
    sys.meta_path.insert(0, _Finder)  # type: ignore[arg-type]
