"""Lets multiprocessing work in a confined Python, which may not use /dev/shm or bind a socket.

Semaphores usually live in /dev/shm, which all entries would share. Here they live in the entry's
temporary folder instead.

Every confined Python runs this file as it starts, so it imports little, and nothing of arena's.
"""

import os
import sys


def _adapt_multiprocessing() -> None:
    """Patch the multiprocessing package, once imported, to need neither /dev/shm nor a socket.

    A confined Python may neither use /dev/shm, which all entries would share, nor bind a socket.
    Semaphores and shared memory go into files in its temporary folder instead.
    """
    import _multiprocessing
    import multiprocessing.heap

    vars(_multiprocessing).update(SemLock=_file_semaphore_class(), sem_unlink=_delete_semaphore)

    # With no folder to prefer, shared values and arrays go into the temporary one.
    multiprocessing.heap.Arena._dir_candidates = []  # type: ignore[attr-defined]

    # From Python 3.14 the default is a fork server, which binds a socket.
    default_context = multiprocessing.context._default_context
    vars(default_context)["_default_context"] = multiprocessing.get_context("fork")


def _file_semaphore_class() -> type:
    """Return a replacement for `_multiprocessing.SemLock` that keeps each semaphore in a file.

    The original uses /dev/shm, which a confined Python may not. The class is made in a function so
    that a Python that never uses multiprocessing is spared these imports.
    """
    import _multiprocessing
    import ctypes
    import mmap

    class SemLock(_multiprocessing.SemLock):  # type: ignore[misc]
        """A semaphore in a temporary file, which each process that uses it maps into memory."""

        name: str = ""
        memory: mmap.mmap

        def __new__(cls, kind: int, value: int, most: int, name: str, unlink: bool) -> "SemLock":
            """Create a semaphore in a new temporary file, since a sandbox may not use /dev/shm.

            The arguments are those of `_multiprocessing.SemLock`. `kind` tells a recursive lock
            from a semaphore, `value` is the count to start with, and `most` the highest. With
            `unlink` the file is deleted at once, so that only forked children share it.
            """
            with open(_semaphore_path(name), "xb") as file:
                file.write(bytes(mmap.PAGESIZE))
            lock = cls._rebuild(0, kind, most, name)  # maps the file; the handle 0 is ignored

            shared_between_processes = 1
            address = ctypes.c_void_p(lock.handle)
            ctypes.CDLL(None).sem_init(address, shared_between_processes, value)
            if unlink:
                _multiprocessing.sem_unlink(name)  # patched by now to be `_delete_semaphore`
            return lock

        @classmethod
        def _rebuild(cls, _handle: int, kind: int, most: int, name: str) -> "SemLock":
            """Open an existing semaphore's file by name, as a spawned child must.

            `_handle` is its address in another process, and so of no use here. `kind` (recursive
            lock or semaphore) and `most` (the highest count) go to the base class.
            """
            with open(_semaphore_path(name), "r+b") as file:
                memory = mmap.mmap(file.fileno(), 0)
            address = ctypes.addressof(ctypes.c_char.from_buffer(memory))

            # Given no name, the base class uses the address, and does not look in /dev/shm.
            lock: SemLock = super()._rebuild(address, kind, most, None)
            lock.name = name
            lock.memory = memory  # keeps the mapping alive
            return lock

    return SemLock


def _semaphore_path(name: str) -> str:
    """The temporary file that holds a semaphore of multiprocessing's, in place of /dev/shm.

    A semaphore's name begins with a slash, as in "/mp-1a2b3c", so no separator is added.
    """
    import tempfile

    return tempfile.gettempdir() + name


def _delete_semaphore(name: str) -> None:
    """Delete a semaphore's temporary file. This replaces `_multiprocessing.sem_unlink`."""
    os.unlink(_semaphore_path(name))


class _MultiprocessingFinder:
    """An import hook that adapts multiprocessing as soon as anything imports it."""

    @classmethod
    def find_spec(cls, name: str, *_: object) -> object:
        """As an import hook: find multiprocessing, with a loader that patches it for the sandbox.

        For any other module, return None, which leaves it to Python's usual finders.
        """
        if name != "multiprocessing":
            return None
        from importlib.machinery import PathFinder
        from types import ModuleType

        spec = PathFinder.find_spec(name)
        assert spec is not None
        assert spec.loader is not None
        exec_module = spec.loader.exec_module

        def exec_and_adapt(module: ModuleType) -> None:
            """Run the multiprocessing package as usual, and then patch it for the sandbox."""
            exec_module(module)
            _adapt_multiprocessing()

        vars(spec.loader)["exec_module"] = exec_and_adapt
        return spec


if "multiprocessing" in sys.modules:
    _adapt_multiprocessing()
else:
    sys.meta_path.insert(0, _MultiprocessingFinder)  # type: ignore[arg-type]
