"""Tasks in worker processes on this machine."""

from __future__ import annotations

import threading
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

from arena.game.rules import Rules
from arena.search.warm_up import announce_compiling
from arena.tournament.pool import Pool
from arena.tournament.tasks import Failure, Task
from arena.tournament.worker import Worker


class Crew:
    """Worker processes, started when needed and reused. Any thread may hand it a task."""

    def __init__(self, hash_seed: int = 0) -> None:
        self._hash_seed = hash_seed
        self._lock = threading.Lock()
        self._idle: list[Worker] = []
        self._busy: set[Worker] = set()
        self._dismissed = False

    def run(self, task: Task) -> Any:
        with self._lock:
            if self._dismissed:
                return Failure("the run was stopped.")
            worker = self._idle.pop() if self._idle else Worker(self._hash_seed)
            self._busy.add(worker)
        try:
            return worker.run(task)
        finally:
            with self._lock:
                self._busy.remove(worker)
                if worker.alive:
                    self._idle.append(worker)
                else:
                    worker.close()

    def games_under_way(self) -> int:
        with self._lock:
            return sum(worker.slate.read().games_done for worker in self._busy)

    def retire_idle(self) -> None:
        with self._lock:
            while self._idle:
                self._idle.pop().close()

    def dismiss(self) -> None:
        with self._lock:
            self._dismissed = True
            for worker in self._busy:
                worker.kill()
        self.retire_idle()


class LocalWorkers(Pool):
    def __init__(self, size: int, timeout: float = 0, hash_seed: int = 0) -> None:
        super().__init__(timeout)
        self.size = size
        self._crew = Crew(hash_seed)
        self._threads = ThreadPoolExecutor(size)

    def submit(self, task: Task) -> Future[Any]:
        return self._threads.submit(self._crew.run, task)

    def prepare(self, rules: Rules) -> None:
        if announce_compiling(rules):
            self.run(Task(lambda slate: None, rules=rules))
            self._crew.retire_idle()  # the compiler's memory is never given back

    def games_under_way(self) -> int:
        return self._crew.games_under_way()

    def close(self) -> None:
        self._crew.dismiss()
        self._threads.shutdown(cancel_futures=True)
