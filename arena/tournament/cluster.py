"""Tasks on a Dask cluster.

Each Dask worker hands them to worker processes of ours, exactly as a local run does. So an entrant
that hangs or crashes never harms the cluster, and Dask redoes only what a lost machine was doing.
"""

import logging
import uuid
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import replace
from typing import Any

from arena.errors import ArenaError, InputError, describe
from arena.game.rules import Rules
from arena.installation import VERSION
from arena.plugins.entrant import Entrant
from arena.plugins.files import packed
from arena.tournament.local import Crew
from arena.tournament.pool import Pool
from arena.tournament.tasks import Failure, Task

log = logging.getLogger(__name__)

_CONNECT_SECONDS = 10
_crews: dict[str, Crew] = {}  # on a Dask worker: one for each run


class Cluster(Pool):
    def __init__(self, address: str, timeout: float = 0) -> None:
        super().__init__(timeout)
        try:
            from distributed import Client
        except ImportError:
            raise InputError(
                '--scheduler needs Dask. In the checkout, run: pip install ".[cluster]"'
            ) from None
        try:
            self._client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise InputError(
                f"No Dask scheduler answers at {address}: {describe(error)} Check the address."
            ) from None
        self._run = uuid.uuid4().hex
        self._submitted: set[Any] = set()

    def prepare(self, rules: Rules) -> None:
        if not self._client.nthreads():
            log.warning("The cluster has no workers yet. Waiting for one.")
            self._client.wait_for_workers(1)
        versions = self._client.run(_version, on_error="return")
        if odd := [worker for worker, version in versions.items() if version != VERSION]:
            raise InputError(f"The Dask worker {odd[0]} lacks arena {VERSION}. Install it there.")
        self.size = 2 * sum(self._client.nthreads().values())  # one waiting behind each

    def portable(self, entrant: Entrant) -> Entrant:
        return replace(entrant, offer=replace(entrant.offer, source=packed(entrant.offer.source)))

    def submit(self, task: Task) -> Future[Any]:
        from distributed import KilledWorker

        future = Future[Any]()

        def finish(remote: Any) -> None:
            try:
                future.set_result(remote.result())
            except KilledWorker:
                future.set_result(Failure("every Dask worker that took it on was lost."))
            except BaseException as error:
                future.set_exception(ArenaError(f"The cluster was lost: {describe(error)}"))
            self._submitted.discard(remote)

        remote = self._client.submit(_run_on_crew, self._run, _Sealed(task), pure=False)
        self._submitted.add(remote)
        remote.add_done_callback(finish)
        return future

    def close(self) -> None:
        with suppress(Exception):  # the cluster may be gone
            if self._client.status == "running":
                self._client.cancel(list(self._submitted))
                self._client.run(_dismiss, self._run, on_error="ignore")
        with suppress(Exception):
            self._client.close(timeout=2)


class _Sealed:
    """Keeps Dask from searching a task's word lists for futures."""

    def __init__(self, task: Task) -> None:
        self.task = task


def _run_on_crew(run: str, sealed: _Sealed) -> Any:
    return _crews.setdefault(run, Crew()).run(sealed.task)


def _dismiss(run: str) -> None:
    _crews.setdefault(run, Crew()).dismiss()  # it stays, to turn away tasks still on their way


def _version() -> str:
    return VERSION
