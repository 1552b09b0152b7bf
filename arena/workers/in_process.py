"""The pool of `--jobs 0`: trusted code runs in this process, where breakpoints work."""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future
from typing import Any

from arena import clock
from arena.clock import Timer
from arena.preload import Preload
from arena.workers.alarm import Alarm, OutOfTime
from arena.workers.diagnosis import fault_of
from arena.workers.local import LocalPool
from arena.workers.pool import TICK_SECONDS, Pool
from arena.workers.protocol import Handler
from arena.workers.task import Item, Task, Worker, WorkerLostError


class InProcessPool(Pool):
    """Runs each trusted task on the spot. Nothing is kept apart, and a crash ends everything.

    A confined task gets a process all the same.
    """

    def __init__(self, modules: Sequence[str]) -> None:
        """Make the pool of `--jobs 0`, which runs trusted tasks in this process, under an alarm.

        Confined tasks still need processes. Those get a second pool when the first such task comes,
        and its workers import `modules`.
        """
        self._modules = modules
        self._alarm = Alarm()
        # A lambda, because the caller may replace `on_tick` later.
        self._worker = _InProcessWorker(self._alarm, lambda: self.on_tick())
        self._confined_pool: LocalPool | None = None

    @property
    def size(self) -> int:
        """How many tasks to have under way at once: this process does one at a time."""
        return 1

    def preload(self, preloads: Iterable[Preload]) -> None:
        """Do nothing: trusted code does its own set-up, since it runs in this process."""

    def submit(self, task: Task[Any]) -> Future[None]:
        """Do a trusted task in this process, and return a future that is already done.

        The alarm interrupts the entrant's code if it runs out of time. A confined task is only
        started, in a pool of processes that is made for the first such task.
        """
        if task.sandbox:
            if not self._confined_pool:
                self._confined_pool = LocalPool(self._modules)
            return self._confined_pool.submit(task)

        with self._alarm.armed():
            task.run(self._worker)
        finished = Future[None]()
        finished.set_result(None)
        return finished

    def close(self) -> None:
        """End any confined workers, and drop the trusted code's handler in this process."""
        if self._confined_pool:
            self._confined_pool.close()
        self._worker.close()


class _InProcessWorker(Worker):
    """A worker whose handler is called directly."""

    def __init__(self, alarm: Alarm, on_tick: Callable[[], object]) -> None:
        """Make a worker that runs trusted code in this process, where `alarm` can interrupt it.

        `on_tick` is called every so often between items, as to show progress.
        """
        super().__init__()
        self._alarm = alarm
        self._on_tick = on_tick
        self._next_tick = 0.0
        self._handler: Handler | None = None
        self._items: Iterator[Any] = iter(())

    def send(self, body: object) -> None:
        """Set up the handler's call on this request. It runs only as `receive` asks for items."""
        self._items = self._handle(body)

    def receive(self, item_type: type[Item], timer: Timer) -> Item:
        """Run the handler up to its next item, with the alarm set for the timer's deadline.

        If the handler fails or is late, this raises `WorkerLostError`, as a worker in a process
        would. `item_type` is not checked, since nothing is decoded here.
        """
        self._tick_if_due(timer)  # the pool's `on_tick`, as to show progress
        clock.listeners.append(timer)  # so that arena's set-up can pause it
        try:
            item: Item = self._alarm.next_in_time(self._items, timer)
            return item
        except KeyboardInterrupt:
            raise
        except OutOfTime as error:
            # A strategy may start a run of its own, and the time that is up may be the outer one's.
            if error.timer is not timer:
                raise
            fault = timer.fault
        except BaseException as error:
            fault = fault_of(error)
        finally:
            clock.listeners.remove(timer)
        self._handler_recipe = None  # like a lost process, it must make its handler again
        raise WorkerLostError(fault)

    def close(self) -> None:
        """Drop the handler. If a game was cut short, that closes the strategy's generator."""
        self._handler = None
        self._handler_recipe = None  # so that `use_handler` makes a new one
        self._items = iter(())

    def _handle(self, body: object) -> Iterator[Any]:
        """Yield the handler's items for a request, after making the handler if a new one is due.

        As a generator, this runs no code until an item is asked for, and so is on the clock.
        """
        make_handler = self._make_handler
        if make_handler:
            self._handler = make_handler()
            self._make_handler = None
        assert self._handler
        yield from self._handler(body)

    def _tick_if_due(self, timer: Timer) -> None:
        """Call the pool's `on_tick`, as to show progress, if it has not been called for a while.

        No other thread is there to do that. The entrant's `timer` is paused meanwhile.
        """
        if time.monotonic() > self._next_tick:
            self._next_tick = time.monotonic() + TICK_SECONDS
            timer.pause()
            self._on_tick()
            timer.resume()
