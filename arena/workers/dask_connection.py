"""A connection to a Dask scheduler, on which nothing waits for ever.

Dask's blocking client waits without limit for a scheduler that has frozen, partly on threads that
Python joins at exit. So we use its asynchronous client, on a daemon thread of our own, where any
wait can be cancelled.
"""

import asyncio
import logging
import threading
from collections.abc import Awaitable, Callable
from concurrent.futures import Future, wait
from contextlib import suppress
from typing import Any, Self, TypeVar

from arena.error_text import describe_error
from arena.errors import ArenaError, InputError, MachineError
from arena.wording import option
from arena.workers.pool import TICK_SECONDS

Answer = TypeVar("Answer")
DaskRequest = Callable[[Any], Awaitable[Answer]]
"""A coroutine function that takes Dask's asynchronous client."""

SILENCE_SECONDS = 45
"""How long a scheduler may leave a ping unanswered before it is given up."""
_PING_SECONDS = 1
_CONNECT_SECONDS = 10  # for which Dask retries an address where nothing listens
_CLOSE_SECONDS = 1
_DASKS_LOGS = (
    "distributed.client",
    "distributed.batched",
    "distributed.comm.tcp",
    "tornado.application",
)


class DaskConnection:
    """Runs requests to a scheduler. Each may take any time, while the scheduler answers pings."""

    def __init__(self, address: str) -> None:
        """Get ready to connect to the Dask scheduler at `address`. A `with` block then connects.

        Dask's asynchronous client will run on a thread of its own, where any wait can be cancelled.
        """
        self.worker_threads = 0
        """How many threads the cluster's workers had in all, at the last ping."""
        self._address = address
        self._client_class = _import_client_class()
        self._client: Any = None
        self._pinging: asyncio.Task[None]
        """Pings the scheduler once we are connected. It ends only if the cluster is lost."""
        self._closing = asyncio.Event()
        # Tornado, which Dask is built on, needs a selector. On Windows that is not the default.
        self._loop = asyncio.SelectorEventLoop()
        # Abandoned requests fail too, and asyncio would report each when it is garbage collected.
        self._loop.set_exception_handler(lambda loop, context: None)
        self._thread = threading.Thread(target=self._run_loop, name="Dask client", daemon=True)

    def __enter__(self) -> Self:
        """Start the connection's thread, and connect. It raises if no scheduler answers."""
        # A client that loses its scheduler logs tracebacks, where our one message says it all.
        for name in _DASKS_LOGS:
            logging.getLogger(name).addFilter(self._drop_record)
        self._thread.start()
        try:
            _result_of(asyncio.run_coroutine_threadsafe(self._connect(), self._loop))
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        """Close the connection. That cancels this client's tasks, so their processes end."""
        self._loop.call_soon_threadsafe(self._closing.set)
        self._thread.join(3 * _CLOSE_SECONDS)  # time for two tries at closing, and some to spare
        # Dask's logs were silenced for as long as the connection was open.
        for name in _DASKS_LOGS:
            logging.getLogger(name).removeFilter(self._drop_record)

    def start(self, request: DaskRequest[Answer]) -> Future[Answer]:
        """Begin a request, which is a coroutine function that takes Dask's client. Do not wait.

        The future gives its answer, or fails with a `MachineError` if the cluster is lost.
        """
        return asyncio.run_coroutine_threadsafe(self._answer(request), self._loop)

    def ask(self, request: DaskRequest[Answer]) -> Answer:
        """Run a request, a coroutine function that takes Dask's client, and wait for its answer."""
        return _result_of(self.start(request))

    def _run_loop(self) -> None:
        """On the connection's thread: run requests until it is closed, and then disconnect."""
        # On leaving, the runner cancels the requests that are still waiting.
        with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            runner.run(self._closing.wait())
            if self._client is not None:
                runner.run(self._disconnect())

    async def _connect(self) -> None:
        """Connect to the scheduler, or say that none answers, and begin to ping it.

        The pings go on in the background, and are how a lost cluster is noticed.
        """
        try:
            self._client = self._client_class(
                self._address, timeout=_CONNECT_SECONDS, set_as_default=False, asynchronous=True
            )
            await self._unless_silent(self._client)
            await self._ping()
        except (OSError, ValueError) as error:
            raise InputError(
                f"No Dask scheduler answers at {self._address}: {describe_error(error)} "
                "Check the address."
            ) from None
        self._pinging = asyncio.create_task(self._ping_until_lost())

    async def _disconnect(self) -> None:
        """Close Dask's client within a bounded time, by force if the scheduler does not respond."""
        with suppress(Exception):  # the cluster may be gone
            await self._client.close(timeout=_CLOSE_SECONDS)
        if self._client.status != "closed" and self._client.scheduler_comm:
            # The connection to the scheduler is still there. Dask waits to send what it has queued
            # on it, which a frozen scheduler never takes, so cut it.
            self._client.scheduler_comm.abort()
            with suppress(Exception):
                await self._client.close(timeout=_CLOSE_SECONDS)

    async def _answer(self, request: DaskRequest[Answer]) -> Answer:
        """Call a request with Dask's client, and return its answer, however long that takes.

        If the background pings to the scheduler fail first, or Dask fails, it raises
        `MachineError`.
        """
        answer = asyncio.ensure_future(request(self._client))
        await asyncio.wait([answer, self._pinging], return_when=asyncio.FIRST_COMPLETED)
        try:
            if not answer.done():
                answer.cancel()
                self._pinging.result()  # raises what ended the pings
            return answer.result()
        except ArenaError:
            raise
        except (Exception, asyncio.CancelledError):
            raise MachineError(
                f"The cluster at {self._address} was lost. "
                "See that its scheduler is up, and run again."
            ) from None

    async def _ping_until_lost(self) -> None:
        """Ping the scheduler at intervals. This ends only by raising, when the cluster is lost."""
        while True:
            await asyncio.sleep(_PING_SECONDS)
            await self._ping()

    async def _ping(self) -> None:
        """Raise unless the scheduler still answers, and update the count of its workers' threads.

        The scheduler gives that count without asking its workers, so it is quick however busy they
        are.
        """
        require_connected(self._client)
        threads_by_worker = await self._unless_silent(self._client.nthreads())
        self.worker_threads = sum(threads_by_worker.values())

    async def _unless_silent(self, question: Awaitable[Answer]) -> Answer:
        """Await what a living scheduler answers at once, and raise if it stays silent too long."""
        answer = asyncio.ensure_future(question)
        # Many short waits, so that time for which this process was suspended counts only as one.
        for _ in range(round(SILENCE_SECONDS / TICK_SECONDS)):
            await asyncio.wait([answer], timeout=TICK_SECONDS)
            if answer.done():
                return answer.result()
        answer.cancel()
        raise MachineError(
            f"The cluster at {self._address} has been silent for {SILENCE_SECONDS} seconds. "
            "See that its scheduler is up, and run again."
        )

    def _drop_record(self, _: logging.LogRecord) -> bool:
        """A log filter that drops every record. It silences Dask's logs while we are connected.

        Dask logs tracebacks when it loses its scheduler, and arena reports that in one message.
        This is a method so that each connection can remove its filter and leave other connections'
        in place.
        """
        return False


def require_connected(client: Any) -> None:
    """Fail at once if the client has lost its scheduler, where Dask would try to reconnect."""
    if client.status != "running":
        raise ConnectionError


def _result_of(future: Future[Answer]) -> Answer:
    """Wait for a future's result, in a way that Ctrl-C can interrupt on every system."""
    while not future.done():
        wait([future], TICK_SECONDS)  # on Windows, Ctrl-C cannot interrupt a wait without a timeout
    return future.result()


def _import_client_class() -> Any:
    """Dask's `Client`. Dask is an optional extra, so if it is missing the user is told so."""
    try:
        from distributed import Client
    except ImportError:
        raise InputError(
            f"{option('scheduler')} needs Dask. Run pip install distributed, or in "
            'arena\'s checkout: pip install -e ".[cluster]"'
        ) from None
    return Client
