"""Measuring a confined entry's processes, memory and disk against its limits.

These limits are not left to Linux. RLIMIT_NPROC counts all of a user's processes and spares root,
so ptrace counts them. Java, Node and Go do not start in a limited address space, so memory is
measured.
"""

import os
import time
from contextlib import suppress

from arena.faults import Fault, FaultKind
from arena.limits import MEGABYTE
from arena.machine import memory_of
from arena.sandbox.description import Sandbox
from arena.sandbox.resource_limits import DISK_LIMIT_MB, PROCESS_LIMIT, THREAD_LIMIT, memory_fault
from arena.sandbox.throwaway import ThrowawayFolder
from arena.sandbox.tracing import ProcessTree

CHECK_INTERVAL_SECONDS = 0.05
"""How often an entry's memory and disk are measured."""

# Measuring a folder of many files is slow, so it may take up only one part in so many of the time.
_DISK_CHECK_SPACING = 5
# An entry that has added less than this to its process counts as small.
_SMALL_ENTRY_BYTES = 16 * MEGABYTE
_STAT_BLOCK_BYTES = 512  # the unit of st_blocks


class LimitChecker:
    """Measures what one entry uses. Each check returns the fault for a passed limit, or None."""

    def __init__(self, sandbox: Sandbox, tree: ProcessTree, folder: ThrowawayFolder) -> None:
        """Prepare a warden to measure its entry's processes, memory and disk against the limits.

        `sandbox` has the limit on memory, `tree` knows the entry's processes, and `folder` is the
        one that it may write in.
        """
        self._sandbox = sandbox
        self._tree = tree
        self._folder = folder
        # The entry was forked from this process, so this much of its memory is arena's.
        self._inherited_memory = _peak_memory(os.getpid())
        self._next_check = time.monotonic() + CHECK_INTERVAL_SECONDS
        self._next_disk_check = self._next_check

    def check_processes(self) -> Fault | None:
        """Return a fault if the entry has too many processes or threads, and else None."""
        advice = "Let it start fewer at a time."

        processes = len(self._tree.processes)
        if self._sandbox.has_built_in_strategy:
            # One process is arena's own strategy, such as `program`, which starts the entry's code.
            processes -= 1
        if processes > PROCESS_LIMIT:
            return Fault(FaultKind.PROCESSES, f"it had over {PROCESS_LIMIT} processes. {advice}")

        # A zombie counts as a thread, since it takes up a pid too. Finding which ended processes
        # are still zombies is slow, so that is done only if it could matter.
        threads = len(self._tree.threads)
        may_be_over = threads + len(self._tree.possible_zombies) > THREAD_LIMIT
        if may_be_over and threads + len(self._tree.zombies()) > THREAD_LIMIT:
            return Fault(FaultKind.PROCESSES, f"it had over {THREAD_LIMIT:,} threads. {advice}")
        return None

    def check_usage(self) -> Fault | None:
        """Measure the entry's memory and disk now. Return the fault for a passed limit, if any."""
        return self._check_usage(may_skip_disk=False)

    def check_usage_if_due(self) -> Fault | None:
        """Measure the entry's memory and disk, each only if its last check is long enough ago.

        Return the fault for a passed limit, if any. This is cheap enough to call at every event.
        """
        if time.monotonic() < self._next_check:
            return None
        return self._check_usage(may_skip_disk=True)

    def is_entry_small(self) -> bool:
        """Whether the entry has taken so little memory that it is cheap to keep between tasks.

        What its process inherited from the warden at the fork does not count.
        """
        memory = sum(_peak_memory(pid) for pid in self._tree.processes)
        return memory < self._inherited_memory + _SMALL_ENTRY_BYTES

    def _check_usage(self, *, may_skip_disk: bool) -> Fault | None:
        """Measure the entry's memory and disk. Return the fault for a passed limit, if any.

        Measuring the disk is slow, so with `may_skip_disk` it is left out until it is due.
        """
        began = time.monotonic()
        self._next_check = began + CHECK_INTERVAL_SECONDS  # for `check_usage_if_due`
        if self._is_over_memory():
            return memory_fault(self._sandbox.memory)

        if may_skip_disk and began < self._next_disk_check:
            return None
        fault = self._check_disk()
        seconds_taken = time.monotonic() - began
        # The longer this took, the longer the pause, so measuring gets a fixed share of the time.
        self._next_disk_check = began + _DISK_CHECK_SPACING * seconds_taken
        return fault

    def _is_over_memory(self) -> bool:
        """Whether the entry's processes hold too much memory now, or one of them ever has."""
        limit = self._sandbox.memory * MEGABYTE
        peaks = [_peak_memory(pid) for pid in self._tree.processes]
        # The peaks may share pages, or have come at different times. So their sum proves nothing,
        # and only says when to look closer.
        if sum(peaks) <= limit:
            return False

        held_now = memory_of(self._tree.processes, limit)
        # A peak also catches memory that has been freed since. What the entry inherited from the
        # warden at the fork is not held against it.
        highest_peak = max(peaks) - self._inherited_memory
        return held_now > limit or highest_peak > limit

    def _check_disk(self) -> Fault | None:
        """Return a fault if the entry's files take too much disk or cannot be measured, else None.

        Files that it has deleted but still holds open count too.
        """
        try:
            size = self._folder.size() + _bytes_in_unnamed_files(self._tree.processes)
        except OSError as error:
            message = f"its use of the disk cannot be measured: {error.strerror}."
            return Fault(FaultKind.DISK, message)

        if size > DISK_LIMIT_MB * MEGABYTE:
            message = f"its files took over {DISK_LIMIT_MB:,} MB of disk. Let it write less."
            return Fault(FaultKind.DISK, message)
        return None


def _peak_memory(pid: int) -> int:
    """The most bytes of memory that a process has ever held at once, or 0 if it has ended."""
    try:
        with open(f"/proc/{pid}/status", "rb") as file:
            status = file.read()
        # The line looks like "VmHWM:     1234 kB". A zombie has none.
        kilobytes = status.split(b"\nVmHWM:")[1].split()[0]
    except (OSError, IndexError):
        return 0
    return int(kilobytes) * 1024


def _bytes_in_unnamed_files(processes: set[int]) -> int:
    """The size of the files that these processes have open, but that are in no folder.

    Such a file was deleted, or never had a name. It takes up room all the same, so it counts
    towards an entry's limit on disk. `processes` are pids.
    """
    size_by_file = {}  # a file that is open several times counts once
    for pid in processes:
        # A process may end, or close a file, while it is being looked at.
        with suppress(OSError), os.scandir(f"/proc/{pid}/fd") as descriptors:
            for descriptor in descriptors:
                try:
                    status = descriptor.stat()
                except OSError:
                    continue
                if status.st_nlink == 0:
                    identity = (status.st_dev, status.st_ino)
                    size_by_file[identity] = status.st_blocks * _STAT_BLOCK_BYTES
    return sum(size_by_file.values())
