"""A worker process, and the parent's end of it.

It is a plain subprocess that takes pickled tasks on its stdin. Unlike a pool's process it can
start inside a Dask worker, needs no `__main__` guard in the user's script, and is missed at once
when it exits with code 0.
"""

import gc
import mmap
import os
import pickle
import queue
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

import cloudpickle

from arena.errors import describe
from arena.game.feedback import History
from arena.installation import PACKAGE
from arena.search.warm_up import warm_up
from arena.tournament.tasks import Failure, Place, Slate, Task, attempt, out_of_time

_SLATE_BYTES = 1 << 16
# One thread each: the workers themselves fill the cores.
_THREADS = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")


class SharedSlate(Slate):
    """A slate in a mapped file, which outlives a crash and costs no message."""

    def __init__(self, folder: Path) -> None:
        with (folder / "slate").open("r+b") as file:
            self._memory = mmap.mmap(file.fileno(), _SLATE_BYTES)

    def write(self, history: History, secret: str | None, games_done: int) -> None:
        data = pickle.dumps((history, secret, games_done))
        self._memory[: len(data)] = data

    def read(self) -> Place:
        try:
            return Place(*pickle.loads(self._memory[:]))
        except Exception:  # nothing is written yet, or only half
            return Place()

    def close(self) -> None:
        self._memory.close()


class Worker:
    def __init__(self, hash_seed: int) -> None:
        """`hash_seed` fixes the order of sets, so that it cannot matter which worker plays."""
        self._folder = Path(tempfile.mkdtemp(prefix="arena-"))
        (self._folder / "slate").write_bytes(bytes(_SLATE_BYTES))
        self.slate = SharedSlate(self._folder)
        self.alive = True
        paths = [path or os.curdir for path in sys.path] + [str(PACKAGE.parent)]
        settings = {"PYTHONPATH": os.pathsep.join(paths), "PYTHONHASHSEED": str(hash_seed)}
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", f"import {__name__} as w; w.serve()", self._folder],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=_THREADS | dict(os.environ) | settings,
            start_new_session=True,  # its own children can then be killed with it
        )

    def run(self, task: Task) -> Any:
        """The task's result, or a `Failure` if it raises, hangs or takes the process down."""
        assert self._process.stdin and self._process.stdout
        try:
            message = cloudpickle.dumps(task)
        except Exception as error:
            return Failure(f"it cannot be sent to a worker: {describe(error)} Run it with jobs=0.")
        late = threading.Event()

        def give_up() -> None:
            late.set()
            self.kill()

        timer = threading.Timer(min(task.timeout, threading.TIMEOUT_MAX), give_up)
        try:
            _send(message, self._process.stdin)
            pickle.load(self._process.stdout)  # it has warmed up
            if task.timeout:
                timer.start()
            return pickle.load(self._process.stdout)
        except (EOFError, OSError, pickle.UnpicklingError):
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(1)
            self.kill()
            if late.is_set():
                return out_of_time(task, self.slate)
            return Failure(_cause_of_death(self._process.wait()), self.slate.read())
        finally:
            timer.cancel()

    def kill(self) -> None:
        if self.alive:
            self.alive = False
            _kill_group(self._process.pid)

    def close(self) -> None:
        self.kill()
        with suppress(OSError), self._process:  # closes the pipes and waits
            pass
        self.slate.close()
        shutil.rmtree(self._folder, ignore_errors=True)


def serve() -> None:
    """The worker's whole life."""
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)  # whatever a plugin prints
    sys.stdout = sys.stderr
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    folder = Path(sys.argv[1])
    tempfile.tempdir = str(folder)
    slate = SharedSlate(folder)
    inbox = queue.SimpleQueue[bytes]()
    threading.Thread(target=_listen, args=(requests, inbox, folder), daemon=True).start()
    while True:
        result = _answer(inbox.get(), slate, replies)
        sys.stderr.flush()
        _send(result, replies)


def _answer(message: bytes, slate: Slate, replies: IO[bytes]) -> Any:
    try:
        task = pickle.loads(message)
        if task.rules:
            with _uncollected():
                warm_up(task.rules)
    except Exception as error:
        return Failure(f"a worker could not set it up: {describe(error)}")
    finally:
        _send(None, replies)
    try:
        return attempt(task, slate)
    except KeyboardInterrupt as error:  # a worker ignores Ctrl-C, so the plugin raised this
        return Failure(describe(error), slate.read())


@contextmanager
def _uncollected() -> Iterator[None]:
    """numba makes a great many lasting objects, which the collector would visit again and again."""
    first_time = not gc.get_freeze_count()
    gc.disable()
    try:
        yield
    finally:
        if first_time:
            gc.freeze()
        gc.enable()


def _listen(requests: IO[bytes], inbox: queue.SimpleQueue[bytes], folder: Path) -> None:
    """Pass tasks on, and end the worker when the parent goes, even in the middle of one."""
    with suppress(EOFError, OSError, pickle.UnpicklingError):
        while True:
            inbox.put(pickle.load(requests))
    shutil.rmtree(folder, ignore_errors=True)
    _kill_group(os.getpid())


def _send(value: object, pipe: IO[bytes]) -> None:
    pipe.write(pickle.dumps(value))
    pipe.flush()


def _kill_group(pid: int) -> None:
    with suppress(OSError):
        if sys.platform == "win32":
            subprocess.run(["taskkill", "/F", "/T", "/PID", str(pid)], capture_output=True)
        else:
            os.killpg(pid, signal.SIGKILL)


def _cause_of_death(code: int) -> str:
    if code >= 0:
        return f"its process exited with code {code}."
    hint = " Did it run out of memory?" if code == -9 else ""
    return f"its process crashed with signal {-code} ({signal.strsignal(-code)}).{hint}"
